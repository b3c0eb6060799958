"""Postings made from other postings: any of several terms, and runs of words such as phrases."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import qsort
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.collection import Collection, Postings
from cython.cimports.xmlsift.store.kernels.postings import Marks, Posting, marks_at

from xmlsift.documents import roles
from xmlsift.errors import DamagedIndexError
from xmlsift.text import marks as word_marks

BLOCK = cy.declare(cy.int, word_marks.BLOCK)
ZONE_SHIFT = cy.declare(cy.int, word_marks.ZONE_SHIFT)
HEADING_ZONE = cy.declare(cy.int, roles.HEADING_ZONE)
TITLE_ZONE = cy.declare(cy.int, roles.TITLE_ZONE)
MINOR_ZONE = cy.declare(cy.int, roles.MINOR_ZONE)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def ascending(one: cy.p_const_void, other: cy.p_const_void) -> cy.int:
    return cy.cast(cy.p_int, one)[0] - cy.cast(cy.p_int, other)[0]


@cy.final
@cy.cclass
class Either(Postings):
    """Two terms as one. A posting's `source` and `place` are its rows in the two, or -1."""

    left: Postings
    right: Postings

    def __init__(self, left: Postings, right: Postings) -> None:
        self.left, self.right = left, right
        rows: Buffer = Buffer()
        out = cy.cast(cy.pointer[Posting], rows.reserve((left.count + right.count) * cy.sizeof(Posting)))
        i: cy.int = 0
        j: cy.int = 0
        while i < left.count or j < right.count:
            in_left: cy.bint = j == right.count or (i < left.count and left.entries[i].doc <= right.entries[j].doc)
            in_right: cy.bint = not in_left or (j < right.count and left.entries[i].doc == right.entries[j].doc)
            out[0] = left.entries[i] if in_left else right.entries[j]
            if in_left and in_right:
                other: cy.pointer[Posting] = right.entries + j
                if cy.cast(int64_t, out.count) + other.count > 1 << 30:
                    raise DamagedIndexError
                out.count += other.count
                out.heading += other.heading
                out.title += other.title
                out.minor += other.minor
                out.inline += other.inline
            out.source, out.place = i if in_left else -1, j if in_right else -1
            i, j, out = i + in_left, j + in_right, out + 1
            rows.size += cy.sizeof(Posting)
        self.seal(rows)

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def read_positions(self, posting: cy.pointer[Posting], out: cy.p_int) -> cy.int:
        if posting.source < 0:
            return self.right.read_positions(self.right.entries + posting.place, out)
        self.left.read_positions(self.left.entries + posting.source, out)
        if posting.place >= 0:
            rest: cy.p_int = out + self.left.entries[posting.source].count
            self.right.read_positions(self.right.entries + posting.place, rest)
            qsort(out, posting.count, 4, ascending)
        return 0


def any_of(terms: list) -> Postings:
    if len(terms) <= 1:
        return terms[0] if terms else Postings()
    return Either(any_of(terms[: len(terms) // 2]), any_of(terms[len(terms) // 2 :]))


@cy.final
@cy.cclass
class Matches(Postings):
    """Runs of words, by the places of their first and last words. Those that leave their block are dropped."""

    firsts = cy.declare(object, visibility="readonly")
    lasts = cy.declare(object, visibility="readonly")
    kept: cy.const[int64_t][::1]

    def __init__(self, collection: Collection, firsts: np.ndarray, lasts: np.ndarray) -> None:
        self.firsts, self.lasts = np.array(firsts, np.int64), np.array(lasts, np.int64)
        first: int64_t[::1] = self.firsts
        last: int64_t[::1] = self.lasts
        rows: Buffer = Buffer()
        marks = cy.declare(Marks)
        posting: cy.pointer[Posting] = cy.NULL
        count: cy.Py_ssize_t = 0
        for i in range(first.shape[0]):
            doc: int64_t = first[i] >> 32
            if i == 0 or doc != first[i - 1] >> 32:
                collection.marks_of(doc, cy.address(marks))
            start: int64_t = first[i] - (doc << 32)
            at: int64_t = last[i] - (doc << 32)
            if not start <= at < marks.length:
                raise DamagedIndexError
            while at > start and not marks_at(marks, at) & BLOCK:
                at -= 1
            if at > start:
                continue
            if posting == cy.NULL or posting.doc != doc:
                posting = cy.cast(cy.pointer[Posting], rows.zeros(cy.sizeof(Posting)))
                posting.doc, posting.length, posting.place = doc, marks.length, count
            zone: cy.int = marks_at(marks, start) >> ZONE_SHIFT
            posting.count += 1
            posting.heading += zone == HEADING_ZONE
            posting.title += zone == TITLE_ZONE
            posting.minor += zone == MINOR_ZONE
            first[count], last[count] = first[i], last[i]
            count += 1
        self.firsts, self.lasts = self.firsts[:count], self.lasts[:count]
        self.kept = self.firsts
        self.seal(rows)

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def read_positions(self, posting: cy.pointer[Posting], out: cy.p_int) -> cy.int:
        for i in range(posting.count):
            out[i] = cy.cast(cy.int, self.kept[posting.place + i])
        return 0


def exact_phrase(collection: Collection, words: list) -> Matches:
    """Where the words follow each other."""
    order = sorted(range(len(words)), key=lambda offset: words[offset].count)
    rarest: Postings = words[order[0]]
    found: Buffer = Buffer()
    start_memory: Buffer = Buffer()
    scratch: Buffer = Buffer()
    posting: cy.pointer[Posting]
    offset: cy.int
    for posting in rarest.entries[: rarest.count]:
        count: int64_t = posting.count
        starts = cy.cast(cy.p_int, start_memory.reserve(4 * count))
        rarest.read_positions(posting, starts)
        lead: cy.int = order[0]
        for turn in range(1, len(order)):
            offset = order[turn]
            word = cy.cast(Postings, words[offset])
            other: cy.pointer[Posting] = word.find(posting.doc)
            kept: int64_t = 0
            if other != cy.NULL:
                positions = cy.cast(cy.p_int, scratch.reserve(4 * cy.cast(int64_t, other.count)))
                word.read_positions(other, positions)
                at: cy.int = 0
                for i in range(count):
                    wanted: cy.int = starts[i] - lead + offset
                    while at + 1 < other.count and positions[at] < wanted:
                        at += 1
                    starts[kept] = starts[i]
                    kept += positions[at] == wanted
            count = kept
            if not count:
                break
        out = cy.cast(cy.pointer[int64_t], found.extend(8 * count))
        for i in range(count):
            out[i] = (cy.cast(int64_t, posting.doc) << 32) + starts[i] - lead
    firsts = np.frombuffer(found, np.int64)
    return Matches(collection, firsts, firsts + (len(words) - 1))
