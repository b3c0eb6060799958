# ruff: noqa: F821 (structs and C types come from collector.pxd)
"""Keeps the best k hits in a repeatable order: by score, then document id, then position."""

import cython as cy
import numpy as np
from cython.cimports.libc.math import INFINITY, fabs
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memcpy
from cython.cimports.xmlsift.store.kernels.places import SPAN_BYTES, doc_of

new_array = cy.declare(object, np.ndarray)
SIGN = cy.declare(uint32_t, 1 << 31)
INTEGERS = cy.declare(object, np.dtype(np.int64))
FLOATS = cy.declare(object, np.dtype(np.float64))


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def key_of(score: cy.float, rank: cy.int) -> uint64_t:
    """A float's bits sort as it does once the sign is flipped, and for a negative one all the others too."""
    bits: uint32_t = 0
    score += 0  # makes -0 equal to 0
    memcpy(cy.address(bits), cy.address(score), 4)
    bits = ~bits if bits & SIGN else bits | SIGN
    return cy.cast(uint64_t, bits) << 32 | ~cy.cast(uint32_t, rank)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def score_of(key: uint64_t) -> cy.float:
    bits: uint32_t = key >> 32
    bits = bits & ~SIGN if bits & SIGN else ~bits
    score: cy.float = 0
    memcpy(cy.address(score), cy.address(bits), 4)
    return score


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def is_better(one: cy.pointer[Scored], other: cy.pointer[Scored]) -> cy.bint:
    if one.key != other.key:
        return one.key > other.key
    if one.start != other.start:
        return one.start < other.start
    return one.end < other.end if one.end != other.end else one.ref > other.ref


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def best_first(one: cy.p_const_void, other: cy.p_const_void) -> cy.int:
    return -1 if is_better(cy.cast(cy.pointer[Scored], one), cy.cast(cy.pointer[Scored], other)) else 1


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def sift_down(heap: cy.pointer[Scored], count: int64_t, at: int64_t, hit: Scored) -> cy.void:
    """The heap has its worst hit on top."""
    while 2 * at + 1 < count:
        child: int64_t = 2 * at + 1
        child += child + 1 < count and is_better(heap + child, heap + child + 1)
        if not is_better(cy.address(hit), heap + child):
            break
        heap[at], at = heap[child], child
    heap[at] = hit


@cy.cclass
class Collector:
    """A hit that scores below `threshold` cannot be among the best, and need not be offered."""

    def __init__(self, ranks: np.ndarray, k: int64_t, per_doc: int64_t = 0, overlap: cy.bint = False) -> None:
        self.ranks, self.k, self.per_doc, self.overlap = ranks, k, min(per_doc or k, k), overlap
        self.memory, self.waiting = Buffer.__new__(Buffer), Buffer.__new__(Buffer)
        self.taken, self.threshold = Taken.__new__(Taken), -INFINITY

    def is_full(self) -> bool:
        return self.count == self.k

    def offer(self, score, start, end, ref):
        if not 0 <= doc_of(start) < self.ranks.shape[0]:
            raise IndexError("the collection has no such document")
        hit: Scored = Scored(key_of(score, self.ranks[doc_of(start)]), start, end, ref)
        return self._keep(cy.address(hit))

    def _keep(self, hit):
        if self.count < self.k:
            self.memory.append(hit, cy.sizeof(Scored))
            self.best = cy.cast(cy.pointer[Scored], self.memory.data)
            self.count += 1
            if self.count < self.k:
                return 0
            at: int64_t
            for at in range(self.k // 2, -1, -1):
                sift_down(self.best, self.k, at, self.best[at])
        elif is_better(hit, self.best):
            sift_down(self.best, self.k, 0, hit[0])
        # A little lower, since a score may round up to a tie.
        self.threshold = score_of(self.best.key) - fabs(score_of(self.best.key)) * 1e-6
        return 0

    def propose(self, score, span):
        """Adds a candidate from the document at hand."""
        hit = cy.cast(cy.pointer[Scored], self.waiting.extend(cy.sizeof(Scored)))
        hit[0] = Scored(key_of(score, 0), span[0], span[1], span[2])
        return 0

    def choose(self, capped, cap):
        """Offers the document's candidates, best first, each unless it overlaps a better one.

        If `capped`, their scores are scaled so that the best has `cap`.
        """
        hits = cy.cast(cy.pointer[Scored], self.waiting.data)
        count: int64_t = self.waiting.size // cy.sizeof(Scored)
        self.waiting.size = self.taken.count = 0
        if not count:
            return 0
        for i in range(1, count):
            if is_better(hits + i, hits):
                hits[0], hits[i] = hits[i], hits[0]
        scale: cy.double = 1
        if capped:
            scale = cap / score_of(hits.key) if score_of(hits.key) else 0
        offered: int64_t = 0
        at: int64_t = 0
        while at < count and offered < self.per_doc and score_of(hits[at].key) * scale >= self.threshold:
            if self.overlap or self.taken.take(hits[at].start, hits[at].end):
                self.offer(score_of(hits[at].key) * scale, hits[at].start, hits[at].end, hits[at].ref)
                offered += 1
            if at == 0 and self.per_doc > 1:
                count = 1 + self._sort_rest(hits + 1, count - 1, scale)
            at += 1
        return 0

    def _sort_rest(self, hits, count, scale):
        """The best hit rules out most others, so only those that are left are sorted. Returns their number."""
        left: int64_t = 0
        for i in range(count):
            hits[left] = hits[i]
            left += score_of(hits[i].key) * scale >= self.threshold and self.taken.is_free(hits[i].start, hits[i].end)
        qsort(hits, left, cy.sizeof(Scored), best_first)
        return left

    def offer_spans(self, spans: cy.const[int64_t][:, ::1], scores: cy.const[cy.double][::1]) -> None:
        """The spans of one document must be together."""
        for i in range(spans.shape[0]):
            if scores[i] >= self.threshold:
                self.propose(scores[i], cy.address(spans[i, 0]))
            if i + 1 == spans.shape[0] or doc_of(spans[i + 1, 0]) != doc_of(spans[i, 0]):
                self.choose(False, 0)

    def ranked(self) -> tuple[np.ndarray, np.ndarray]:
        """The spans, best first, and their scores."""
        count: int64_t = self.count
        rows: Buffer = Buffer.__new__(Buffer)
        spans = cy.cast(cy.pointer[int64_t], rows.extend((SPAN_BYTES + cy.sizeof(cy.double)) * count))
        scores = cy.cast(cy.p_double, spans + 3 * count)
        order: Buffer = self.order()
        for i in range(count):
            hit: cy.pointer[Scored] = self.best + cy.cast(cy.p_int, order.data)[i]
            spans[3 * i], spans[3 * i + 1], spans[3 * i + 2], scores[i] = hit.start, hit.end, hit.ref, score_of(hit.key)
        return new_array((count, 3), INTEGERS, rows), new_array(count, FLOATS, rows, SPAN_BYTES * count)

    def order(self):
        """The rows of `best`, best first. numpy sorts many of them by key; the rest is done by insertion."""
        result: Buffer = Buffer.__new__(Buffer)
        order = cy.cast(cy.p_int, result.extend(4 * self.count))
        for i in range(self.count):
            order[i] = self.count - 1 - i  # a heap has its best hits last
        if self.count > 40:
            keys = new_array(self.count, np.uint64, self.memory, 0, cy.sizeof(Scored))
            np.frombuffer(result, np.intc)[::-1] = keys.argsort()
        for i in range(1, self.count):
            at: int64_t = i
            while at and is_better(self.best + order[at], self.best + order[at - 1]):
                order[at], order[at - 1] = order[at - 1], order[at]
                at -= 1
        return result
