# ruff: noqa: F821 (structs and C types come from matches.pxd)
"""Postings that are worked out for a query and held in memory, such as those of a phrase or a pattern."""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.cursors import UNBOUNDED, ZONES, Bounds, Occurrence
from cython.cimports.xmlsift.store.kernels.places import doc_of, place_of, position_of
from cython.cimports.xmlsift.store.kernels.reader import Marks, marks_at, zone_at


@cy.cclass
class Matches(Postings):
    """Runs of words, by the places of their first and last words, which both ascend.

    Those that leave their block are dropped. Without `typed`, all are written as the query has them.
    """

    def __init__(self, collection: Collection, firsts: np.ndarray, lasts: np.ndarray, typed: object = None) -> None:
        firsts, lasts = np.array(firsts, np.int64), np.array(lasts, np.int64)
        typed = np.ones(len(firsts), np.uint8) if typed is None else np.array(typed, np.uint8)
        first: int64_t[::1] = firsts
        last: int64_t[::1] = lasts
        is_typed: uint8_t[::1] = typed
        most: int64_t = min(first.shape[0], collection.count)
        self.collection, self.ranks, self.memory = collection, cy.address(collection.ranks[0]), Buffer.__new__(Buffer)
        self.tallies = cy.cast(cy.pointer[Tally], self.memory.zeros(most * (cy.sizeof(Tally) + 8)))
        self.doc_numbers = cy.cast(cy.p_int, self.tallies + most)
        self.counts = self.doc_numbers + most
        marks = cy.declare(Marks)
        row: cy.int = -1
        doc: int64_t = -1
        count: cy.Py_ssize_t = 0
        for i in range(first.shape[0]):
            if doc != doc_of(first[i]):
                doc = doc_of(first[i])
                collection.marks_of(doc, cy.address(marks))
            start: int64_t = position_of(first[i])
            at: int64_t = last[i] - place_of(doc, 0)
            if not start <= at < marks.length or (row >= 0 and doc < self.doc_numbers[row]):
                raise ValueError("a run lies outside its document, or out of order")
            while at > start and not marks_at(marks, at) & word_marks.BLOCK:
                at -= 1
            if at > start or collection.ranks[doc] < 0:
                continue
            if row < 0 or self.doc_numbers[row] != doc:
                row += 1
                self.doc_numbers[row], self.tallies[row].start = doc, count
            self.counts[row] += 1
            self.tallies[row].has_typed |= is_typed[i]
            if zone_at(marks, start):
                self.tallies[row].zones[zone_at(marks, start) - 1] += 1
            first[count], last[count], is_typed[count] = first[i], last[i], is_typed[i]
            count += 1
        self.first = self.firsts = firsts[:count]
        self.last = self.lasts = lasts[:count]
        self.is_typed = self.typed = typed[:count]
        self.count, self.occurrences = row + 1, count

    def cursor(self):
        cursor: MatchCursor = MatchCursor.__new__(MatchCursor)
        cursor.matches = self
        cursor.load(0)
        return cursor

    def where(self, is_kept: np.ndarray) -> Matches:
        return Matches(self.collection, self.firsts[is_kept], self.lasts[is_kept], self.typed[is_kept])


@cy.final
@cy.cclass
class MatchCursor(Cursor):
    """All the documents are one block."""

    matches: Matches

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def load(self, doc: cy.int) -> cy.int:
        if not self.matches.count or doc > self.matches.doc_numbers[self.matches.count - 1]:
            return Cursor.load(self, doc)
        self.low, self.row, self.size = 0, 0, self.matches.count
        self.docs, self.counts = self.matches.doc_numbers, self.matches.counts
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def add_zones(self, first: cy.int, stop: cy.int, extras: cy.p_const_double, tfs: cy.p_double) -> cy.int:
        row: cy.int
        zone: cy.int
        for row in range(first, stop):
            for zone in range(ZONES - 1):  # which runs are in inline phrases is not known
                tfs[row - first] += extras[zone] * self.matches.tallies[row].zones[zone]
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def find_typed(self, first: cy.int, stop: cy.int, out: cy.pointer[uint8_t]) -> cy.int:
        row: cy.int
        for row in range(first, stop):
            out[row - first] = self.matches.tallies[row].has_typed
        return 1

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def read(self, low: cy.int, high: cy.int, out: Buffer) -> cy.int:
        at: int64_t = self.matches.tallies[self.row].start
        stop: int64_t = at + self.counts[self.row]
        span: int64_t = stop - at + 1 if low else 0
        while span > 1:
            half: int64_t = span >> 1
            at += half if position_of(self.matches.last[at + half - 1]) < low else 0
            span -= half
        count: cy.int = 0
        while at + count < stop and position_of(self.matches.first[at + count]) < high:
            found = cy.cast(cy.pointer[Occurrence], out.reserve(cy.sizeof(Occurrence)))
            found.first, found.last = (
                position_of(self.matches.first[at + count]),
                position_of(self.matches.last[at + count]),
            )
            found.is_typed = self.matches.is_typed[at + count]
            out.size, count = out.size + cy.sizeof(Occurrence), count + 1
        return count

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def bound(self, first_doc: cy.int, stop_doc: cy.int, extras: cy.p_const_double, out: cy.pointer[Bounds]) -> cy.int:
        out.tf = out.density = UNBOUNDED
        return 0
