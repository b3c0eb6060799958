"""Finds the elements that a NEXI query names, with its paths and filters taken strictly."""

from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from xmlsift.documents.document import Document
from xmlsift.documents.limits import MAX_DEPTH
from xmlsift.retriever.match.attributes import bearers
from xmlsift.retriever.match.conditions import Clause, Condition, needs_a_term
from xmlsift.retriever.match.kernels.matchers import possible_docs, satisfied
from xmlsift.retriever.match.kernels.searching import count_before
from xmlsift.retriever.match.nexi_values import accepts, clues_of
from xmlsift.retriever.match.regions import Region
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.spans import Mask, Spans, docs_of
from xmlsift.retriever.query.nexi import About, Atom, Exists, Filter, Junction, Not, Step
from xmlsift.store.places import doc_of, position_of
from xmlsift.store.segment import Ints

_DEPTHS = MAX_DEPTH + 2  # an attribute step changes a depth by one
_DEEPER = np.array([0, 0, 1])


def _combined(needs: list[Condition | None], needs_all: bool) -> Condition | None:
    known = [each for each in needs if each is not None]
    if not known or (len(known) < len(needs) and not needs_all):
        return None
    return Clause([], known, []) if needs_all else Clause(known, [], [])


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
        self._with_attribute: dict[tuple[int, int], Spans] = {}
        self._document = lru_cache(4)(lambda doc: searchable.texts.text(doc).document)

    def needs_a_term(self) -> bool:
        return self._needed(self._steps, self._words_needed) is not None

    @cached_property
    def _docs_with_words(self) -> Mask:
        return self._docs_meeting(self._needed(self._steps, self._words_needed))

    @cached_property
    def possible_docs(self) -> Mask:
        """Those with the words that the query needs, or, if it needs none, with the attributes."""
        if self.needs_a_term():
            return self._docs_with_words
        return self._docs_meeting(self._needed(self._steps, self._attribute_needed))

    def _docs_meeting(self, condition: Condition | None) -> Mask:
        count = self._searchable.snapshot.collection.count
        return np.ones(count, bool) if condition is None else possible_docs(condition, count)

    def _words_needed(self, test: Atom) -> Condition | None:
        if isinstance(test, About) and not (test.path and test.path[-1].attribute):
            return condition if needs_a_term(condition := self._conditions[id(test)]) else None
        return None

    def _attribute_needed(self, test: Atom) -> Condition | None:
        if not (test.path and test.path[-1].attribute):
            return None
        docs = doc_of(self._bearing(test.path[-1], test)[:, 0])
        return Region(np.bincount(docs, minlength=self._searchable.snapshot.collection.count) > 0)

    def _needed(self, steps: list[Step], of_atom: Callable[[Atom], Condition | None]) -> Condition | None:
        """What a document must have for anything to be found down these steps. None: nothing."""

        def needed_by(test: Filter) -> Condition | None:
            if isinstance(test, Junction):
                return _combined(list(map(needed_by, test.filters)), test.needs_all)
            return None if isinstance(test, Not) else _combined([self._needed(test.path, of_atom), of_atom(test)], True)

        return _combined([needed_by(step.filter) for step in steps if step.filter and not step.attribute], True)

    def _bearing(self, step: Step, test: Atom | None) -> Spans:
        """The elements whose attribute passes. After `//`, one without words is stood for by an ancestor."""
        if (key := (id(step), id(test))) not in self._with_attribute:

            def passes(value: str) -> bool:
                return accepts(step.filter, value) and accepts(test, value)

            snapshot, is_deep = self._searchable.snapshot, test is not None and not step.is_child
            clues = clues_of(test) or clues_of(step.filter)
            self._with_attribute[key] = bearers(snapshot, step.attribute, passes, clues, is_deep, self._docs_with_words)
        return self._with_attribute[key]

    def _have_attribute(self, spans: Spans, step: Step, test: Atom | None) -> Mask:
        found = self._bearing(step, test)
        found = found[np.isin(doc_of(found[:, 0]), docs_of(spans), kind="table")]
        if test is None or step.is_child:
            return _parents(spans + _DEEPER, found) >= 0
        return _has_descendant(spans, found + _DEEPER)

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
            found = outer if step.is_child else found[_has_ancestor(found, outer - _DEEPER)]
        return found[self._have_attribute(found, step, None)]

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
                return satisfied(self._conditions[id(test)], spans)
            if isinstance(test, Exists):
                return np.ones(len(spans), bool)
            return self._read(spans, lambda document, at: accepts(test, document.text_of(at)))
        if path[0].attribute:
            return self._have_attribute(spans, path[0], test)
        inner = self._chosen(spans, path[0], docs_of(spans))
        inner = inner[self._reaches(inner, path[1:], test)]
        if path[0].is_child:
            return np.isin(np.arange(len(spans)), _parents(inner, spans))
        return _has_descendant(spans, inner)

    def _read(self, spans: Spans, passes: Callable[[Document, int], bool]) -> Mask:
        """A test that needs the document itself."""
        documents = ((self._document(doc_of(span[0])), span) for span in spans.tolist())
        return np.array([passes(document, element_at(document, *span)) for document, span in documents], bool)
