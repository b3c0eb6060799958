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
from xmlsift.retriever.query.tree import Boost, Group, Loose, Node, Phrase, Word, words_of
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
        return _holds(test.terms, _stems(words_of(value)))
    if isinstance(test.value, str):
        return _COMPARISONS[test.operator](" ".join(value.split()), test.value)
    return _COMPARISONS[test.operator](float(value if _NUMBER.fullmatch(value) else "nan"), test.value)


def _stems(words: list[Word]) -> str:
    return f" {' '.join(analyzer(ENGLISH).stems([word.form for word in words]))} "


def _holds(node: Node, stems: str) -> bool:
    if isinstance(node, Loose):
        return any(_stems([word]) in stems for word in node.words)
    if isinstance(node, Phrase) and node.slop is None:
        return _stems(node.words) in stems
    if isinstance(node, Boost):
        return _holds(node.node, stems)
    if not isinstance(node, Group):
        raise UsageError(f"an attribute can be searched for words and phrases, but not for {describe(node)}")
    should, must, must_not = ([_holds(child, stems) for child in children] for children in node)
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
