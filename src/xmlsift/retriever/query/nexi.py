"""Parses NEXI, the structured query language of INEX.

query  = step+                          step = ("//" | "/") node ["[" filter "]"]
node   = NAME | "*" | "@" NAME | "(" NAME ("|" NAME)* ")"
filter = atoms joined by and, or        path = ("." | node ["[" filter "]"]) step*
atom   = "about(" path "," terms ")" | path COMPARISON (NUMBER | STRING) | path | ["not"] "(" filter ")"
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from xmlsift.errors import UsageError
from xmlsift.retriever.query.syntax import REGEX, Syntax
from xmlsift.retriever.query.tree import Node

NodeTest: TypeAlias = tuple[str, ...]  # names; ("*",); or one name that starts with @


class About(NamedTuple):
    path: "list[Step]"
    terms: Node


class Comparison(NamedTuple):
    path: "list[Step]"
    operator: str
    value: float | str


class Exists(NamedTuple):
    path: "list[Step]"


class Junction(NamedTuple):
    needs_all: bool
    filters: "list[Filter]"


class Not(NamedTuple):
    filter: "Filter"


Atom: TypeAlias = About | Comparison | Exists
Filter: TypeAlias = Atom | Junction | Not


class Step(NamedTuple):
    names: NodeTest
    filter: Filter | None
    is_child: bool

    @property
    def attribute(self) -> str:
        return self.names[0][1:] if self.names[0].startswith("@") else ""


_NAME = r"(?:[\w.-]+:)?[^\W\d][\w.-]*"
_DEEPEST = 30
_NODE = r"(?:\*|@?[^\W\d][\w.:-]*+|\([\w|. -]*\))"
_LOOKS_LIKE_NEXI = re.compile(
    rf"""\s*(?: /(?:/{_NODE})(?://?{_NODE})*+\s*(?:\[|\Z) | (?://?{_NODE})++\[
              | [^"]*?(?<!\w)(?i:about)\s*+\(\s*+\.\s*+[,/] )""",
    re.VERBOSE,
)


def is_nexi_path(text: str, syntax: Syntax) -> bool:
    """NEXI without a path is a list of terms."""
    if "/" not in text and "(" not in text:
        return False
    if syntax is Syntax.NEXI:
        return text.lstrip().startswith("/")
    return syntax is Syntax.QUERY and _LOOKS_LIKE_NEXI.match(text) is not None and not re.match(REGEX, text.lstrip())


def parse_nexi(text: str, parse_terms: Callable[[str], Node]) -> list[Step]:
    try:
        return _Parser(text, parse_terms).steps()
    except UsageError as error:
        for mended in _mends(text.strip()):
            with suppress(UsageError):
                _Parser(mended, parse_terms).steps()
                error = UsageError(f"{error}. Did you mean: {mended}")
                break
        raise error from None


def _mends(text: str) -> Iterator[str]:
    text = f"//*[{text}]" if text.lower().startswith("about") else text if text.startswith("/") else f"//{text}"
    text = re.sub(r"(?<=[\w*])(?<!\bnot)\((about\s*\([^()]*\))\)", r"[\1]", text)
    return (text + ending for ending in ("", "]", ")]"))


def walk(steps: list[Step], is_wanted: bool = True) -> Iterator[tuple[Step | Atom, bool]]:
    """All steps and atoms, those within filters too, each with whether it is wanted: under no `not`, or two."""
    for step in steps:
        yield step, is_wanted
        yield from _walk_filter(step.filter, is_wanted)


def _walk_filter(test: Filter | None, is_wanted: bool) -> Iterator[tuple[Step | Atom, bool]]:
    if isinstance(test, Junction):
        for inner in test.filters:
            yield from _walk_filter(inner, is_wanted)
    elif isinstance(test, Not):
        yield from _walk_filter(test.filter, not is_wanted)
    elif test is not None:
        yield test, is_wanted
        yield from walk(test.path, is_wanted)


class _Parser:
    def __init__(self, text: str, parse_terms: Callable[[str], Node]) -> None:
        self._text, self._parse_terms, self._at, self._depth = text, parse_terms, 0, 0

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
        steps = self._steps(self._step(self._expect("//?", "'//'") == "/"))
        self._expect(r"\Z", "the end after an attribute" if steps[-1].attribute else "'//', '[' or the end")
        return steps

    def _steps(self, *first: Step) -> list[Step]:
        steps = list(first)
        while not (steps and steps[-1].attribute) and len(steps) < _DEEPEST and (slashes := self._accept("//?")):
            steps.append(self._step(slashes == "/"))
        return steps

    def _step(self, is_child: bool) -> Step:
        names = self._node()
        return Step(names, self._closed_by("]") if self._accept(r"\[") else None, is_child)

    def _closed_by(self, bracket: str) -> Filter:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise UsageError(f"the query nests brackets deeper than {_DEEPEST}")
        inner = self._any()
        self._depth -= 1
        self._expect(re.escape(bracket), f"'{bracket}', 'and' or 'or'")
        return inner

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
        if self._accept(r"not\s*\("):
            return Not(self._closed_by(")"))
        if self._accept(r"\((?![\w.: -]+\|)"):
            return self._closed_by(")")
        if self._accept(r"about\s*\("):
            path = self._path("a path such as '.' or './/title'")
            self._expect(",", "','")
            terms = self._expect(r'(?:"[^"]*+"|\([^()]*+\)|[^()\[\]])++', "words")
            self._expect(r"\)", "')'")
            return About(path, self._parse_terms(terms))
        path = self._path("'about(', '(' or a path")
        # Elements without words are not indexed, so whether one is there cannot be asked.
        if path and (path[-1].attribute or path[-1].filter) and self._accept(r"(?![\s<>=!])") is not None:
            return Exists(path)
        operator = self._expect("[<>]=?|!?=", "a comparison such as '>'")
        if operator in ("=", "!=") and (text := self._accept(""""[^"]*"|'[^']*'""")):
            return Comparison(path, operator, " ".join(text[1:-1].split()))
        expected = "a number" if operator[0] in "<>" else "a number, or text in quotes"
        return Comparison(path, operator, float(self._expect(r"[+-]?\d+(?:\.\d+)?", expected)))

    def _path(self, expected: str) -> list[Step]:
        if self._accept(r"\."):
            return self._steps()
        self._expect(r"(?=[*@(]|[^\W\d][\w.:-]*+(?!\s*\())", expected)
        return self._steps(self._step(is_child=True))
