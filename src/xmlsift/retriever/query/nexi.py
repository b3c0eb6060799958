"""Parses NEXI, the structured query language of INEX.

query  = step+                          step = "//" node ["[" filter "]"]
node   = NAME | "*" | "@" NAME | "(" NAME ("|" NAME)* ")"
filter = atoms joined by and, or        path = "." ("//" node)*
atom   = "about(" path "," terms ")" | path COMPARISON NUMBER | "(" filter ")"
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from xmlsift.errors import UsageError
from xmlsift.retriever.query.syntax import Syntax, parse_hints
from xmlsift.retriever.query.tree import Node

NodeTest: TypeAlias = tuple[str, ...]  # names; ("*",); or one name that starts with @


class About(NamedTuple):
    path: list[NodeTest]
    terms: Node


class Comparison(NamedTuple):
    path: list[NodeTest]
    operator: str
    number: float


class Junction(NamedTuple):
    needs_all: bool
    filters: "list[Filter]"


Filter: TypeAlias = About | Comparison | Junction


class Step(NamedTuple):
    names: NodeTest
    filter: Filter | None


_NAME = r"(?:[\w.-]+:)?[^\W\d][\w.-]*"
_DEEPEST = 50
_LOOKS_LIKE_NEXI = re.compile(r"\s*(?://(?:\*|@?[^\W\d][\w.-]*+|\([\w|. -]*\)))+\s*(?:\[|\Z)")


def is_nexi_path(text: str, syntax: Syntax) -> bool:
    """NEXI without a path is a list of terms."""
    if not text.lstrip().startswith("/"):
        return False
    return syntax is Syntax.NEXI or (syntax is Syntax.QUERY and _LOOKS_LIKE_NEXI.match(text) is not None)


def parse_nexi(text: str) -> list[Step]:
    return _Parser(text).steps()


def atoms(test: Filter | None) -> Iterator[About | Comparison]:
    if isinstance(test, Junction):
        for inner in test.filters:
            yield from atoms(inner)
    elif test is not None:
        yield test


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at, self._depth = text, 0, 0

    def _accept(self, pattern: str) -> str | None:
        found = re.compile(rf"\s*({pattern})", re.IGNORECASE).match(self._text, self._at)
        if found:
            self._at = found.end()
        return found[1] if found else None

    def _expect(self, pattern: str, expected: str) -> str:
        found = self._accept(pattern)
        if found is None:
            rest = self._text[self._at :].lstrip()
            seen = repr(rest[:15]) if rest else "the end"
            raise UsageError(f"NEXI, column {len(self._text) - len(rest) + 1}: expected {expected}, found {seen}")
        return found

    def steps(self) -> list[Step]:
        steps: list[Step] = []
        while not steps or self._accept(r"\Z") is None:
            self._expect("//", "'//', '[' or the end" if steps else "'//'")
            names, test = self._node(), None
            if self._accept(r"\["):
                test = self._any()
                self._expect(r"\]", "']', 'and' or 'or'")
            steps.append(Step(names, test))
            if names[0].startswith("@"):
                self._expect(r"\Z", "the end after an attribute")
                break
        return steps

    def _node(self) -> NodeTest:
        if not self._accept(r"\("):
            return (self._name(rf"\*|@?{_NAME}", "a tag, '*', '@' or '('"),)
        names = [self._name(_NAME, "a tag")]
        while self._accept(r"\|"):
            names.append(self._name(_NAME, "a tag"))
        self._expect(r"\)", "'|' or ')'")
        return tuple(names)

    def _name(self, pattern: str, expected: str) -> str:
        return re.sub(r"[\w.-]+:", "", self._expect(pattern, expected))

    def _joined(self, word: str, operand: Callable[[], Filter]) -> Filter:
        filters = [operand()]
        while self._accept(rf"{word}\b"):
            filters.append(operand())
        return filters[0] if len(filters) == 1 else Junction(word == "and", filters)

    def _any(self) -> Filter:
        return self._joined("or", lambda: self._joined("and", self._atom))

    def _atom(self) -> Filter:
        if self._depth < _DEEPEST and self._accept(r"\("):
            self._depth += 1
            inner = self._any()
            self._depth -= 1
            self._expect(r"\)", "')', 'and' or 'or'")
            return inner
        if self._accept(r"about\s*\("):
            path = self._path("a path such as '.' or './/title'")
            self._expect(",", "','")
            terms = self._expect(r'(?:"[^"]*+"|\([^()]*+\)|[^()\[\]])++', "words")
            self._expect(r"\)", "')'")
            return About(path, parse_hints(terms))
        path = self._path("'about(', '(' or a path")
        operator = self._expect("[<>]=?|=", "a comparison such as '>'")
        return Comparison(path, operator, float(self._expect(r"[+-]?\d+(?:\.\d+)?", "a number")))

    def _path(self, expected: str) -> list[NodeTest]:
        self._expect(r"\.", expected)
        path: list[NodeTest] = []
        while not (path and path[-1][0].startswith("@")) and self._accept("//"):
            path.append(self._node())
        return path
