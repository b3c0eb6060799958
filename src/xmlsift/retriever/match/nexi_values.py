"""NEXI's tests on what is not indexed: attributes, numbers and whole strings."""

import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from xmlsift.documents.document import Document
from xmlsift.errors import UsageError
from xmlsift.languages import ENGLISH
from xmlsift.retriever.query.nexi import Atom, Comparison, Exists, Filter, Junction, Not, Step
from xmlsift.retriever.query.reading import describe
from xmlsift.retriever.query.tree import Boost, Group, Loose, Match, Node, Phrase, Symbols
from xmlsift.retriever.query.words import Word, as_typed, typed_words, words_of
from xmlsift.text.terms import analyzer

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_NUMBER = re.compile(r"\s*[+-]?(?:\d+\.?\d*|\.\d+)\s*")


def accepts(test: Filter | None, value: str) -> bool:
    """Whether a value passes, leaving aside the path that led to it."""
    if test is None or isinstance(test, Exists):
        return True
    if isinstance(test, Junction):
        return (all if test.needs_all else any)(accepts(inner, value) for inner in test.filters)
    if isinstance(test, Not):
        return not accepts(test.filter, value)
    if not isinstance(test, Comparison):
        return _holds(test.terms, value, words_of(value))
    if isinstance(test.value, str):
        return _COMPARISONS[test.operator](" ".join(value.split()), test.value)
    return _COMPARISONS[test.operator](float(value if _NUMBER.fullmatch(value) else "nan"), test.value)


def _line(words: list[Word], as_stems: bool) -> str:
    forms = [word.form for word in words]
    return f" {' '.join(analyzer(ENGLISH).stems(forms) if as_stems else forms)} "


def _holds(node: Node, value: str, words: list[Word]) -> bool:
    is_plain = isinstance(node, Loose | Phrase) and not any(word.column for word in node.words)
    if isinstance(node, Loose) and is_plain:
        return any(_line(pieces, True) in _line(words, True) for pieces in typed_words(node.words))
    if isinstance(node, Phrase) and is_plain and node.match is Match.LITERAL:
        literal = as_typed(node.words, node.words[0].before, node.words[-1].after)
        return _line(node.words, False) in _line(words, False) and literal in " ".join(value.split())
    if isinstance(node, Phrase) and is_plain and node.slop is None:
        return _line(node.words, node.match is not Match.WRITTEN) in _line(words, node.match is not Match.WRITTEN)
    if isinstance(node, Symbols):
        return node.text in value
    if isinstance(node, Boost):
        return _holds(node.node, value, words)
    if not isinstance(node, Group):
        raise UsageError(f"an attribute can be searched for words and phrases, but not for {describe(node)}")
    should, must, must_not = ([_holds(child, value, words) for child in children] for children in node)
    return (all(must) if must or not should else any(should)) and not any(must_not)


def attribute_test(step: Step, test: Atom | None) -> Callable[[Document, int], bool]:
    """Tests an attribute of an element; after `//`, those of its descendants too."""
    written = re.compile(re.escape(step.attribute.encode()) + rb"\s*=", re.IGNORECASE)

    def passes(document: Document, element: int) -> bool:
        bearers = [element]
        if not step.is_child:
            row, starts = document.elements[element], document.elements["source_start"]
            found = written.finditer(document.xml, row["source_start"], row["source_end"])
            bearers = np.unique(starts.searchsorted([each.start() for each in found]) - 1).tolist()
        values = (document.attribute(at, step.attribute) for at in bearers)
        return any(accepts(step.filter, value) and accepts(test, value) for value in values if value is not None)

    return passes
