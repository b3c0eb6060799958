# ruff: noqa: F821 (structs and C types come from collector.pxd)
"""Keeps the best k hits in a repeatable order: by score, then document id, then position."""

import cython as cy
import numpy as np
from cython.cimports.libc.math import INFINITY, fabs
from cython.cimports.xmlsift.kernels.buffers import mixed
from cython.cimports.xmlsift.store.kernels.places import SPAN_BYTES, doc_of, position_of

Hits = cy.typedef(cy.pointer[Scored])

new_array = cy.declare(object, np.ndarray)
INTEGERS = cy.declare(object, np.dtype(np.int64))
FLOATS = cy.declare(object, np.dtype(np.float64))
FEW = cy.declare(cy.int, 64)  # hits, which are kept in order all along


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def is_better(one: Hits, other: Hits) -> cy.bint:
    if one.key != other.key:
        return one.key > other.key
    if one.start != other.start:
        return one.start < other.start
    return one.end < other.end if one.end != other.end else one.ref > other.ref


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def insert(hits: Hits, at: int64_t, hit: Scored) -> cy.void:
    """Among the sorted hits before a row, which is free."""
    while at and is_better(cy.address(hit), hits + at - 1):
        hits[at] = hits[at - 1]
        at -= 1
    hits[at] = hit


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def partition(hits: Hits, count: int64_t) -> int64_t:
    """Around the middle one of three that are drawn by lot. Returns its row."""
    lot: uint64_t = mixed(count ^ hits.key ^ hits.start)
    one, other, third = hits + (lot & 0xFFFFF) * count // 2**20, hits + count // 2, hits + (lot >> 44) * count // 2**20
    if is_better(one, other) != is_better(other, third):
        other = one if is_better(one, other) != is_better(one, third) else third
    pivot: Scored = other[0]
    other[0] = hits[count - 1]
    better: int64_t = 0
    i: int64_t
    for i in range(count - 1):  # with no branch to mispredict
        hit: Scored = hits[i]
        hits[i] = hits[better]
        hits[better] = hit
        better += is_better(cy.address(hit), cy.address(pivot))
    hits[count - 1] = hits[better]
    hits[better] = pivot
    return better


def arrange(hits, count, first, stop):
    """Gives some rows the hits that they would have if all were sorted, with the better ones before them."""
    at: int64_t
    while count > 10 and first < count and stop > 0:
        at = partition(hits, count)
        arrange(hits, at, first, stop)
        hits, count, first, stop = hits + at + 1, count - at - 1, first - at - 1, stop - at - 1
    for at in range(1, count if first < count and stop > 0 else 0):
        insert(hits, at, hits[at])


@cy.final
@cy.cclass
class Collector:
    """A hit that scores below `threshold` cannot be among the best, and need not be offered."""

    def __init__(self, collection: Collection, k: int64_t, per_doc: int64_t = 0, overlap: cy.bint = False) -> None:
        self.collection, self.per_doc, self.overlap = collection, min(per_doc or k, k), overlap
        self.memory, self.waiting, self.taken = Buffer.__new__(Buffer), Buffer.__new__(Buffer), Taken.__new__(Taken)
        self.restart(k)

    def restart(self, k):
        self.k, self.count, self.threshold = k, 0, -INFINITY

    def offer(self, score, start, end, ref):
        if not 0 <= doc_of(start) < self.collection.count:
            raise IndexError("the collection has no such document")
        hit: Scored = Scored(key_of(score, self.collection.ranks[doc_of(start)]), start, end, ref)
        self.memory.size = self.count * cy.sizeof(Scored)
        self.best = cy.cast(Hits, self.memory.reserve((FEW // 2) * cy.sizeof(Scored))) - self.count
        if self.k <= FEW:
            insert(self.best, self.count, hit)
        else:
            self.best[self.count] = hit
        self.count += 1
        if self.k <= FEW or self.count >= 2 * self.k:
            self.trim()
        return 0

    def trim(self):
        """Drops all but the best k, and so raises the threshold."""
        if self.count < self.k:
            return
        if self.k > FEW:
            arrange(self.best, self.count, self.k - 1, self.k)
        least: cy.double = score_of(self.best[self.k - 1].key)
        self.count, self.threshold = self.k, least - fabs(least) * 1e-6  # since a score may round up to a tie

    def sort(self, count):
        """Puts so many of the best first, in order."""
        if self.k > FEW:
            arrange(self.best, self.count, 0, count)

    def propose(self, score, start, end, ref):
        """Adds a candidate from the document at hand."""
        cy.cast(Hits, self.waiting.extend(cy.sizeof(Scored)))[0] = Scored(key_of(score, 0), start, end, ref)
        return 0

    def choose(self, capped, cap):
        """Offers the document's candidates, best first, each unless it overlaps a better one.

        If `capped`, their scores are scaled so that the best has `cap`.
        """
        hits = cy.cast(Hits, self.waiting.data)
        count: int64_t = self.waiting.size // cy.sizeof(Scored)
        self.waiting.size = self.taken.bits.size = 0
        if not count:
            return 0
        i: int64_t
        for i in range(1, count):
            if is_better(hits + i, hits):
                hits[0], hits[i] = hits[i], hits[0]
        scale: cy.double = 1
        if capped:
            scale = cap / score_of(hits.key) if score_of(hits.key) else 0
        offered: int64_t = 0
        at: int64_t = 0
        while at < count and offered < self.per_doc and score_of(hits[at].key) * scale >= self.threshold:
            if self.overlap or count == 1 or self.taken.take(position_of(hits[at].start), position_of(hits[at].end)):
                self.offer(score_of(hits[at].key) * scale, hits[at].start, hits[at].end, hits[at].ref)
                offered += 1
            if at == 0 and self.per_doc > 1:
                count = 1 + sort_rest(self, hits + 1, count - 1, scale)
            at += 1
        return 0

    def offer_spans(self, spans: cy.const[int64_t][:, ::1], scores: cy.const[cy.double][::1]) -> None:
        """The spans of one document must be together."""
        i: int64_t
        with cy.nogil:
            for i in range(spans.shape[0]):
                if scores[i] >= self.threshold:
                    self.propose(scores[i], spans[i, 0], spans[i, 1], spans[i, 2])
                if i + 1 == spans.shape[0] or doc_of(spans[i + 1, 0]) != doc_of(spans[i, 0]):
                    self.choose(False, 0)

    def ranked(self) -> tuple[np.ndarray, np.ndarray]:
        """The spans, best first, and their scores."""
        count: int64_t = min(self.count, self.k)
        if self.k > FEW:
            with cy.nogil:
                self.sort(count)
        rows: Buffer = Buffer.__new__(Buffer)
        spans = cy.cast(cy.pointer[int64_t], rows.extend((SPAN_BYTES + cy.sizeof(cy.double)) * count))
        scores = cy.cast(cy.p_double, spans + 3 * count)
        for i in range(count):
            hit: Hits = self.best + i
            spans[3 * i], spans[3 * i + 1], spans[3 * i + 2], scores[i] = hit.start, hit.end, hit.ref, score_of(hit.key)
        return new_array((count, 3), INTEGERS, rows), new_array(count, FLOATS, rows, SPAN_BYTES * count)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def sort_rest(collector: Collector, hits: Hits, count: int64_t, scale: cy.double) -> int64_t:
    """The best hit rules out most others, so only those that are left are sorted. Returns their number."""
    left: int64_t = 0
    i: int64_t
    for i in range(count):
        hits[left] = hits[i]
        if score_of(hits[i].key) * scale >= collector.threshold:
            left += collector.taken.is_free(position_of(hits[i].start), position_of(hits[i].end))
    arrange(hits, left, 0, left)
    return left
