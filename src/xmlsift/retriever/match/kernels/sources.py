# ruff: noqa: F821 (structs and C types come from sources.pxd)
"""Hands a model the candidates of one document after another."""

import cython as cy
import numpy as np
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE
from cython.cimports.xmlsift.store.kernels.places import doc_of, place_of, position_of
from cython.cimports.xmlsift.store.kernels.units import expect_units, find_units, read_unit


@cy.cclass
class Source:
    def begin(
        self, collection: Collection, takes_unmatched: cy.bint, condition: Matcher | None, enough: Matcher | None
    ) -> object:
        self.collection, self.takes_unmatched, self.condition, self.enough = (
            collection,
            takes_unmatched,
            condition,
            enough,
        )

    def prepare(self, places, stride, count):
        """For the documents of some places, which lie `stride` numbers apart. Returns how many it takes at once."""
        return count

    def open(self, number, doc):
        """One of those, by its number among them."""
        self.doc, self.length = doc, self.collection.length_of(doc)
        return 0

    def next(self, span, skips_within):
        """Replaces a span by the next, and returns whether there was one. It may pass over those within the last."""
        return False

    def pass_over(self, first, stop):
        """It may leave out the next spans, as long as they lie within these words."""
        return 0

    def stop_of(self, span):
        """For a matcher, which needs no positions for a whole document."""
        return NO_MORE if not span.first and span.stop >= self.length else span.stop

    def has_hit(self, number, doc):
        span = cy.declare(Unit)
        if self.enough is None:
            return True
        self.open(number, doc)
        may_hold: cy.bint = True
        while self.next(cy.address(span), not may_hold):
            stop: cy.int = self.stop_of(cy.address(span))
            may_hold = self.enough.may_hold_within(doc, span.first, stop)
            if may_hold and span.is_fit and self.enough.holds(doc, span.first, stop):
                return True
        return False


@cy.cclass
class UnitSource(Source):
    """Reads them straight from the table of units."""

    def __init__(self, roots_only: cy.bint, max_chars: int64_t) -> None:
        self.roots_only, self.max_chars = roots_only, max_chars

    def open(self, number, doc):
        find_units(self.collection, doc, cy.address(self.rows))
        self.row, self.stop_row = 0, 1 if self.roots_only else self.rows.count
        expect_units(cy.address(self.rows), self.stop_row)
        return Source.open(self, number, doc)

    def next(self, span, skips_within):
        self.row += span.rows_within if skips_within else 0
        if self.row >= self.stop_row:
            return False
        read_unit(cy.address(self.rows), self.row, span)
        span.is_fit = (span.first < span.stop if self.roots_only else span.is_fit) and (
            not 0 < self.max_chars < span.characters
        )
        self.row += 1
        return True

    def pass_over(self, first, stop):
        unit = cy.declare(Unit)
        while self.row < self.stop_row:
            read_unit(cy.address(self.rows), self.row, cy.address(unit))
            if unit.first < first or unit.stop > stop:
                break
            self.row += 1 + unit.rows_within
        return 0


@cy.cclass
class ListedSource(Source):
    """Has `Candidates` list them, for a batch of documents at a time."""

    def __init__(self, candidates: object) -> None:
        self.candidates = candidates

    def prepare(self, places, stride, count):
        with cy.gil:
            return self.fetch(places, stride, count)

    def fetch(self, places, stride, count):
        wanted = [doc_of(places[stride * i]) for i in range(count)]
        docs = self.candidates.batch_of(np.array(wanted, np.int64))
        self.spans = np.ascontiguousarray(self.candidates.within(docs))
        self.bounds = np.zeros((len(docs), 2), np.int64)
        numbers = dict(zip(wanted, range(count), strict=True))
        start: int64_t = 0
        for row in range(1, self.spans.shape[0] + 1):
            if row == self.spans.shape[0] or doc_of(self.spans[row, 0]) != doc_of(self.spans[start, 0]):
                number: cy.int = numbers[doc_of(self.spans[start, 0])]
                self.bounds[number, 0], self.bounds[number, 1], start = start, row, row
        return len(docs)

    def open(self, number, doc):
        self.row, self.stop_row = self.bounds[number, 0], self.bounds[number, 1]
        return Source.open(self, number, doc)

    def next(self, span, skips_within):
        if self.row == self.stop_row:
            return False
        stop: int64_t = min(self.spans[self.row, 1] - place_of(self.doc, 0), NO_MORE)
        span[0] = Unit(position_of(self.spans[self.row, 0]), stop, self.spans[self.row, 2], True, 0, 0)
        self.row += 1
        return True
