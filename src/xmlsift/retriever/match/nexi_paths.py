"""Finds the elements that a NEXI query names, with its paths and filters taken strictly."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from xmlsift.documents.document import Document
from xmlsift.documents.limits import MAX_DEPTH
from xmlsift.languages import ENGLISH
from xmlsift.retriever.match.conditions import Condition, combined, possible_docs, satisfied
from xmlsift.retriever.match.kernels.searching import count_before
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.spans import Mask, Spans, docs_of
from xmlsift.retriever.query.nexi import About, Comparison, Filter, Junction, NodeTest, Step
from xmlsift.retriever.query.tree import all_words, words_of
from xmlsift.store.places import doc_of, position_of
from xmlsift.store.segment import Ints
from xmlsift.text.terms import analyzer

_COMPARISONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt}
_NUMBER = re.compile(r"\s*[+-]?(?:\d+\.?\d*|\.\d+)\s*")
_DEPTHS = MAX_DEPTH + 2  # an attribute step lowers a depth by one


def _tree_keys(outer: Spans, inner: Spans) -> tuple[Ints, Ints, Ints]:
    """The outer spans' first and stop keys, and the inner ones' keys: first < key < stop just for a descendant."""
    # A place times the depths would overflow, so each is replaced by its rank.
    starts = np.sort(np.concatenate([outer[:, 0], inner[:, 0]]))
    first, stop, own = (count_before(starts, places) * _DEPTHS for places in (outer[:, 0], outer[:, 1], inner[:, 0]))
    # Of spans that start together, the shallower comes first.
    return first + outer[:, 2], stop, own + inner[:, 2]


def _has_ancestor(spans: Spans, ancestors: Spans) -> Mask:
    first, stop, own = _tree_keys(ancestors, spans)
    order = first.argsort()
    return np.append(-1, np.maximum.accumulate(stop[order]))[first[order].searchsorted(own)] > own


def _has_descendant(spans: Spans, descendants: Spans) -> Mask:
    first, stop, own = _tree_keys(spans, descendants)
    own.sort()
    return own.searchsorted(stop) > own.searchsorted(first, "right")


def element_at(document: Document, start: int, end: int, depth: int) -> int:
    """The element of an analysed document that a span with a depth stands for."""
    elements = document.elements
    same = (
        (elements["first"] == position_of(start))
        & (elements["stop"] == position_of(end))
        & (elements["depth"] == depth)
    )
    return int(np.flatnonzero(same)[0])


class NexiPaths:
    def __init__(self, steps: list[Step], conditions: dict[int, Condition], searchable: Searchable) -> None:
        """`conditions` has the resolved terms of each About, by its id()."""
        *self._above, self._target = steps
        self._conditions, self._searchable = conditions, searchable
        self._document = lru_cache(4)(lambda doc: searchable.texts.text(doc).document)

    def possible_docs(self) -> Mask | None:
        """The documents that have the words that the query needs. None if it needs no word."""
        count, steps = self._searchable.snapshot.collection.count, (*self._above, self._target)
        return combined([self._possible(step, step.filter, count) for step in steps if step.filter], needs_all=True)

    def _possible(self, step: Step, test: Filter, count: int) -> Mask | None:
        if isinstance(test, Junction):
            return combined([self._possible(step, inner, count) for inner in test.filters], test.needs_all)
        is_text = isinstance(test, About) and not (step.names, *test.path)[-1][0].startswith("@")
        return possible_docs(self._conditions[id(test)], count) if is_text else None

    def spans(self, docs: Ints) -> Spans:
        ancestors = None
        for step in (*self._above, self._target):
            is_attribute = step.names[0].startswith("@")
            found = self._elements(
                ("*",) if is_attribute else step.names, docs, is_outer=ancestors is None or step is self._target
            )
            if ancestors is not None:
                found = found[_has_ancestor(found, ancestors + np.array([0, 0, -is_attribute]))]
            if is_attribute:
                found = found[self._attribute_step(found, step)]
            elif step.filter:
                found = found[self._passes(step.filter, found)]
            ancestors, docs = found, docs_of(found)
        return found

    def _elements(self, names: NodeTest, docs: Ints, is_outer: bool = False) -> Spans:
        """At either end of the main path, `*` means the elements that are fit to return, and the root."""
        if names == ("*",) and is_outer and not self._target.names[0].startswith("@"):
            return self._searchable.snapshot.units.spans(docs, by_depth=True)
        return self._searchable.tags.elements(*names).within(docs)

    def _passes(self, test: Filter, spans: Spans) -> Mask:
        if isinstance(test, Junction):
            # Each filter sees only the undecided spans, and those that must read documents come last.
            undecided = np.ones(len(spans), bool)
            for inner in sorted(test.filters, key=lambda inner: not isinstance(inner, About)):
                undecided[undecided] = self._passes(inner, spans[undecided]) == test.needs_all
            return undecided if test.needs_all else ~undecided
        if test.path and test.path[-1][0].startswith("@"):
            name, accepts = test.path[-1][0][1:], _value_test(test)
            return self._reaches(spans, test.path[:-1], lambda found: self._read(found, _below(name, accepts)))
        if isinstance(test, Comparison):
            accepts = _value_test(test)
            return self._reaches(
                spans, test.path, lambda found: self._read(found, lambda doc, at: accepts(doc.text_of(at)))
            )
        return self._reaches(
            spans, test.path, lambda found: satisfied(self._conditions[id(test)], found, docs_of(found))
        )

    def _reaches(self, spans: Spans, path: list[NodeTest], passes: Callable[[Spans], Mask]) -> Mask:
        """Which spans have, down this path, an element that passes."""
        if not path:
            return passes(spans)
        inner = self._elements(path[0], docs_of(spans))
        inner = inner[_has_ancestor(inner, spans)]
        return _has_descendant(spans, inner[self._reaches(inner, path[1:], passes)])

    def _read(self, spans: Spans, passes: Callable[[Document, int], bool]) -> Mask:
        """A test that needs the document itself."""
        documents = ((self._document(doc_of(span[0])), span) for span in spans.tolist())
        return np.array([passes(document, element_at(document, *span)) for document, span in documents], bool)

    def _attribute_step(self, spans: Spans, step: Step) -> Mask:
        """An attribute is returned as the element that bears it."""

        def accepts(value: str, test: Filter | None) -> bool:
            if isinstance(test, Junction):
                return (all if test.needs_all else any)(accepts(value, inner) for inner in test.filters)
            return test is None or (not test.path and _value_test(test)(value))

        name = step.names[0][1:]
        return self._read(
            spans, lambda doc, at: (value := doc.attribute(at, name)) is not None and accepts(value, step.filter)
        )


def _value_test(test: About | Comparison) -> Callable[[str], bool]:
    if isinstance(test, Comparison):
        compare = _COMPARISONS[test.operator]
        return lambda value: bool(_NUMBER.fullmatch(value)) and compare(float(value), test.number)
    stems = analyzer(ENGLISH).stems
    wanted = set(stems([word.form for word in all_words(test.terms)]))
    return lambda value: not wanted.isdisjoint(stems([word.form for word in words_of(value)]))


def _below(name: str, accepts: Callable[[str], bool]) -> Callable[[Document, int], bool]:
    """Tests an attribute of an element and of all its descendants, as `.//@name` does."""
    written = re.compile(re.escape(name.encode()) + rb"\s*=", re.IGNORECASE)

    def passes(document: Document, element: int) -> bool:
        row, starts = document.elements[element], document.elements["source_start"]
        offsets = [found.start() for found in written.finditer(document.xml, row["source_start"], row["source_end"])]
        values = (document.attribute(at, name) for at in np.unique(starts.searchsorted(offsets) - 1).tolist())
        return any(accepts(value) for value in values if value is not None)

    return passes
