"""The postings of runs of words, such as phrases."""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.string import memset
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.collection import Collection, Postings
from cython.cimports.xmlsift.store.kernels.places import doc_of, place_of, position_of
from cython.cimports.xmlsift.store.kernels.postings import Marks, marks_at

from xmlsift.errors import DamagedIndexError


@cy.final
@cy.cclass
class Matches(Postings):
    """Runs of words, by the places of their first and last words. Those that leave their block are dropped."""

    firsts = cy.declare(object, visibility="readonly")
    lasts = cy.declare(object, visibility="readonly")
    kept: cy.const[int64_t][::1]
    starts: cy.p_int  # of each row's runs in `kept`
    zones: cy.p_int  # four counts a row

    def __init__(self, collection: Collection, firsts: np.ndarray, lasts: np.ndarray) -> None:
        firsts, lasts = np.array(firsts, np.int64), np.array(lasts, np.int64)
        first: int64_t[::1] = firsts
        last: int64_t[::1] = lasts
        most: int64_t = min(first.shape[0], collection.count)
        self.allocate(collection, most, 20 * most)
        self.starts = cy.cast(cy.p_int, memset(self.memory.data, 0, self.memory.size))
        self.zones = self.starts + most
        marks = cy.declare(Marks)
        row: cy.int = -1
        count: cy.Py_ssize_t = 0
        for i in range(first.shape[0]):
            doc: int64_t = doc_of(first[i])
            if i == 0 or doc != doc_of(first[i - 1]):
                collection.marks_of(doc, cy.address(marks))
            start: int64_t = position_of(first[i])
            at: int64_t = last[i] - place_of(doc, 0)
            if not start <= at < marks.length or (row >= 0 and doc < self.doc_numbers[row]):
                raise DamagedIndexError
            while at > start and not marks_at(marks, at) & word_marks.BLOCK:
                at -= 1
            if at > start or collection.ranks[doc] < 0:
                continue
            if row < 0 or self.doc_numbers[row] != doc:
                row += 1
                self.doc_numbers[row], self.starts[row] = doc, count
            self.counts[row] += 1
            self.zones[4 * row + (marks_at(marks, start) >> word_marks.ZONE_SHIFT)] += 1
            first[count], last[count] = first[i], last[i]
            count += 1
        self.kept = self.firsts = firsts[:count]
        self.lasts = lasts[:count]
        self.seal(row + 1)

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def add_zones(self, first: cy.int, stop: cy.int, extras: cy.p_const_double, tfs: cy.p_double) -> cy.int:
        for row in range(first, stop):
            for zone in range(1, 4):
                tfs[row - first] += extras[zone - 1] * self.zones[4 * row + zone]
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def read_positions(self, row: cy.int, out: cy.p_int) -> cy.int:
        for i in range(self.counts[row]):
            out[i] = cy.cast(cy.int, self.kept[self.starts[row] + i])
        return 0


def exact_phrase(collection: Collection, words: list) -> Matches:
    """Where the words follow each other."""
    order = sorted(range(len(words)), key=lambda offset: words[offset].count)
    rarest: Postings = words[order[0]]
    found: Buffer = Buffer()
    start_memory: Buffer = Buffer()
    scratch: Buffer = Buffer()
    offset: cy.int
    for row in range(rarest.size):
        doc: int64_t = rarest.doc_numbers[row]
        count: int64_t = rarest.counts[row]
        starts = cy.cast(cy.p_int, start_memory.reserve(4 * count))
        rarest.read_positions(row, starts)
        lead: cy.int = order[0]
        for turn in range(1, len(order)):
            offset = order[turn]
            word = cy.cast(Postings, words[offset])
            other: cy.int = word.find(doc)
            kept: int64_t = 0
            if other >= 0:
                positions = cy.cast(cy.p_int, scratch.reserve(4 * cy.cast(int64_t, word.counts[other])))
                word.read_positions(other, positions)
                at: cy.int = 0
                for i in range(count):
                    wanted: cy.int = starts[i] - lead + offset
                    while at + 1 < word.counts[other] and positions[at] < wanted:
                        at += 1
                    starts[kept] = starts[i]
                    kept += positions[at] == wanted
            count = kept
            if not count:
                break
        out = cy.cast(cy.pointer[int64_t], found.extend(8 * count))
        for i in range(count):
            out[i] = place_of(doc, starts[i] - lead)
    firsts = np.frombuffer(found, np.int64)
    return Matches(collection, firsts, firsts + (len(words) - 1))
