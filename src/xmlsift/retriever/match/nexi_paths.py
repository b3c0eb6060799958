"""Finds the elements that a NEXI query names, with its paths and filters taken strictly."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np

from xmlsift.documents.document import Document
from xmlsift.documents.limits import MAX_DEPTH
from xmlsift.retriever.match.conditions import Condition, combined, possible_docs, satisfied
from xmlsift.retriever.match.kernels.searching import count_before
from xmlsift.retriever.match.nexi_values import accepts, attribute_test
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.spans import Mask, Spans, docs_of
from xmlsift.retriever.query.nexi import About, Atom, Exists, Filter, Junction, Not, Step
from xmlsift.store.places import doc_of, position_of
from xmlsift.store.segment import Ints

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


def _parents(spans: Spans, outer: Spans) -> Ints:
    """The row of each span's parent among the outer ones, or -1."""
    starts = np.sort(np.concatenate([outer[:, 0], spans[:, 0]]))
    # Spans of one depth lie apart, so a parent is the last of its depth to start no later than its child.
    keys, own = (each[:, 2] * len(starts) + count_before(starts, each[:, 0]) for each in (outer, spans))
    order = keys.argsort()
    rows: Ints = np.append(-1, order)[keys[order].searchsorted(own - len(starts), "right")]
    if not len(outer):
        return rows
    return np.where((outer[rows, 2] + 1 == spans[:, 2]) & (outer[rows, 1] >= spans[:, 1]), rows, -1)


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
        self._steps, self._conditions, self._searchable = steps, conditions, searchable
        self._document = lru_cache(4)(lambda doc: searchable.texts.text(doc).document)

    def possible_docs(self) -> Mask | None:
        """The documents that have the words that the query needs. None if it needs no word."""
        return self._possible_down(self._steps)

    def _possible_down(self, steps: list[Step]) -> Mask | None:
        tests = [step.filter for step in steps if step.filter and not step.attribute]
        return combined(list(map(self._possible, tests)), needs_all=True)

    def _possible(self, test: Filter) -> Mask | None:
        if isinstance(test, Junction):
            return combined(list(map(self._possible, test.filters)), test.needs_all)
        if isinstance(test, Not):
            return None
        masks = [self._possible_down(test.path)]
        if isinstance(test, About) and not (test.path and test.path[-1].attribute):
            masks.append(possible_docs(self._conditions[id(test)], self._searchable.snapshot.collection.count))
        return combined(masks, needs_all=True)

    def spans(self, docs: Ints) -> Spans:
        """An attribute is returned as the element that bears it."""
        found = None
        for step in self._steps:
            found = self._bearers(found, step, docs) if step.attribute else self._chosen(found, step, docs)
            docs = docs_of(found)
        assert found is not None
        return found

    def _chosen(self, outer: Spans | None, step: Step, docs: Ints) -> Spans:
        """The elements of a step, below some others or below the document itself."""
        if self._is_any_unit(step):
            found = self._searchable.snapshot.units.spans(docs, by_depth=True)
        else:
            found = self._searchable.tags.elements(*step.names).within(docs)
        if outer is not None:
            found = found[_parents(found, outer) >= 0 if step.is_child else _has_ancestor(found, outer)]
        elif step.is_child:
            found = found[found[:, 2] == 0]
        return found[self._passes(step.filter, found)] if step.filter else found

    def _is_any_unit(self, step: Step) -> bool:
        """At the end of a path of descendants, `*` means the elements that are fit to return, and the root."""
        is_end = step is self._steps[-1] or (step is self._steps[0] and not step.filter)  # there the root will do
        return step.names == ("*",) and is_end and not any(each.is_child or each.attribute for each in self._steps)

    def _bearers(self, outer: Spans | None, step: Step, docs: Ints) -> Spans:
        found = self._searchable.tags.elements("*").within(docs)
        if outer is not None:
            found = outer if step.is_child else found[_has_ancestor(found, outer - np.array([0, 0, 1]))]
        return found[self._read(found, attribute_test(step._replace(is_child=True), None))]

    def _passes(self, test: Filter, spans: Spans) -> Mask:
        if isinstance(test, Not):
            return ~self._passes(test.filter, spans)
        if not isinstance(test, Junction):
            return self._reaches(spans, test.path, test)
        # Each filter sees only the undecided spans, and those that must read documents come last.
        undecided = np.ones(len(spans), bool)
        for inner in sorted(test.filters, key=lambda inner: not isinstance(inner, About)):
            undecided[undecided] = self._passes(inner, spans[undecided]) == test.needs_all
        return undecided if test.needs_all else ~undecided

    def _reaches(self, spans: Spans, path: list[Step], test: Atom) -> Mask:
        """Which spans have, down this path, something that passes."""
        if not path:
            if isinstance(test, About):
                return satisfied(self._conditions[id(test)], spans, docs_of(spans))
            if isinstance(test, Exists):
                return np.ones(len(spans), bool)
            return self._read(spans, lambda document, at: accepts(test, document.text_of(at)))
        if path[0].attribute:
            return self._read(spans, attribute_test(path[0], test))
        inner = self._chosen(spans, path[0], docs_of(spans))
        inner = inner[self._reaches(inner, path[1:], test)]
        if path[0].is_child:
            return np.isin(np.arange(len(spans)), _parents(inner, spans))
        return _has_descendant(spans, inner)

    def _read(self, spans: Spans, passes: Callable[[Document, int], bool]) -> Mask:
        """A test that needs the document itself."""
        documents = ((self._document(doc_of(span[0])), span) for span in spans.tolist())
        return np.array([passes(document, element_at(document, *span)) for document, span in documents], bool)
