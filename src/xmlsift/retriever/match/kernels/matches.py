# ruff: noqa: F821 (structs and C types come from matches.pxd)
"""Postings that are worked out for a query and held in memory, such as those of a phrase or a pattern."""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, UNBOUNDED, ZONES, Bounds
from cython.cimports.xmlsift.store.kernels.places import doc_of, place_of, position_of
from cython.cimports.xmlsift.store.kernels.reader import Marks, marks_at, zone_at

Tallies = cy.typedef(cy.pointer[Tally])


def no_matches(collection):
    """To add to."""
    matches: Matches = Matches.__new__(Matches)
    matches.collection = matches.owner = collection
    matches.ranks = cy.address(collection.ranks[0])
    matches.found, matches.tallies = Buffer.__new__(Buffer), Buffer.__new__(Buffer)
    matches.doc_numbers, matches.counts = Buffer.__new__(Buffer), Buffer.__new__(Buffer)
    return matches


def matches_at(collection: Collection, firsts: np.ndarray, lasts: np.ndarray, typed: object = None) -> Matches:
    """From the places of their first and last words. Without `typed`, all are written as the query has them."""
    first: cy.const[int64_t][:] = np.asarray(firsts, np.int64)
    last: cy.const[int64_t][:] = np.asarray(lasts, np.int64)
    is_typed: cy.const[uint8_t][:] = np.ones(len(firsts), np.uint8) if typed is None else np.asarray(typed, np.uint8)
    matches: Matches = no_matches(collection)
    runs: Buffer = Buffer.__new__(Buffer)
    i: int64_t
    with cy.nogil:
        for i in range(first.shape[0]):
            doc: int64_t = doc_of(first[i])
            run = cy.cast(cy.pointer[Occurrence], runs.extend(cy.sizeof(Occurrence)))
            run[0] = Occurrence(position_of(first[i]), min(last[i] - place_of(doc, 0), NO_MORE), is_typed[i])
            if i + 1 == first.shape[0] or doc_of(first[i + 1]) != doc:
                matches.add(doc, cy.cast(cy.pointer[Occurrence], runs.data), runs.size // cy.sizeof(Occurrence))
                runs.size = 0
    return matches


@cy.cclass
class Matches(Postings):
    """Runs of words, whose first and last words both ascend. Those that leave their block are dropped."""

    def add(self, doc, runs, count):
        """All of one document's, after those of any earlier ones."""
        if not count:
            return 0
        marks = cy.declare(Marks)
        self.owner.marks_of(doc, cy.address(marks))
        if self.count and doc <= cy.cast(cy.p_int, self.doc_numbers.data)[self.count - 1]:
            raise ValueError("runs are out of order")
        tally: Tallies = cy.cast(Tallies, self.tallies.zeros(cy.sizeof(Tally)))
        found = cy.cast(cy.pointer[Occurrence], self.found.reserve(cy.cast(int64_t, count) * cy.sizeof(Occurrence)))
        kept: cy.int = 0
        i: cy.int
        for i in range(count if self.ranks[doc] >= 0 else 0):
            at: cy.int = runs[i].last
            if not 0 <= runs[i].first <= at < marks.length:
                raise ValueError("a run lies outside its document")
            while at > runs[i].first and not marks_at(marks, at) & word_marks.BLOCK:
                at -= 1
            if at == runs[i].first:
                found[kept], kept = runs[i], kept + 1
                tally.has_typed |= runs[i].is_typed
                if zone_at(marks, at):
                    tally.zones[zone_at(marks, at) - 1] += 1
        if not kept:
            self.tallies.size -= cy.sizeof(Tally)
            return 0
        self.doc_numbers.append(cy.address(doc), 4)
        self.counts.append(cy.address(kept), 4)
        tally.start, self.count, self.occurrences = self.occurrences, self.count + 1, self.occurrences + kept
        self.found.size += cy.cast(int64_t, kept) * cy.sizeof(Occurrence)
        return 0

    def cursor(self):
        cursor: MatchCursor = MatchCursor.__new__(MatchCursor)
        cursor.matches, cursor.tallies = self, cy.cast(Tallies, self.tallies.data)
        cursor.load(0)
        return cursor

    def _columns(self) -> np.ndarray:
        if self.columns is None:
            self.columns = np.ascontiguousarray(self.runs())
        return self.columns

    @property
    def firsts(self) -> np.ndarray:
        return self._columns()[0]

    @property
    def lasts(self) -> np.ndarray:
        return self._columns()[1]

    def where(self, is_kept: np.ndarray) -> Matches:
        return matches_at(self.owner, *self._columns()[:, is_kept])


@cy.final
@cy.cclass
class MatchCursor(Cursor):
    """All the documents are one block."""

    matches: Matches
    tallies: Tallies

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def load(self, doc: cy.int) -> cy.int:
        docs = cy.cast(cy.p_int, self.matches.doc_numbers.data)
        if not self.matches.count or doc > docs[self.matches.count - 1]:
            return Cursor.load(self, doc)
        self.low, self.row, self.size = 0, 0, self.matches.count
        self.docs, self.counts = docs, cy.cast(cy.p_int, self.matches.counts.data)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def add_zones(self, first: cy.int, stop: cy.int, extras: cy.p_const_double, tfs: cy.p_double) -> cy.int:
        row: cy.int
        zone: cy.int
        for row in range(first, stop):
            for zone in range(ZONES - 1):  # which runs are in inline phrases is not known
                tfs[row - first] += extras[zone] * self.tallies[row].zones[zone]
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def find_typed(self, first: cy.int, stop: cy.int, out: cy.pointer[uint8_t]) -> cy.int:
        row: cy.int
        for row in range(first, stop):
            out[row - first] = self.tallies[row].has_typed
        return 1

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def read(self, low: cy.int, high: cy.int, out: Buffer) -> cy.int:
        runs = cy.cast(cy.pointer[Occurrence], self.matches.found.data) + self.tallies[self.row].start
        at: cy.int = 0
        span: cy.int = self.counts[self.row] + 1 if low else 0
        while span > 1:
            half: cy.int = span >> 1
            at += half if runs[at + half - 1].last < low else 0
            span -= half
        stop: cy.int = self.counts[self.row] if high == NO_MORE else at
        while stop < self.counts[self.row] and runs[stop].first < high:
            stop += 1
        out.append(runs + at, cy.cast(int64_t, stop - at) * cy.sizeof(Occurrence))
        return stop - at

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def bound(self, first_doc: cy.int, stop_doc: cy.int, extras: cy.p_const_double, out: cy.pointer[Bounds]) -> cy.int:
        out[0] = Bounds(UNBOUNDED, UNBOUNDED, NO_MORE)
        return 0
