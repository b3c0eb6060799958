# ruff: noqa: F821 (structs and C types come from collector.pxd)
"""Keeps the best k hits in a repeatable order: by score, then document id, then position."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memcpy

from xmlsift.errors import DamagedIndexError

new_array = cy.declare(object, np.ndarray)
INTEGERS = cy.declare(object, np.dtype(np.int64))
FLOATS = cy.declare(object, np.dtype(np.float64))


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def key_of(score: cy.float, rank: cy.int) -> uint64_t:
    """Scores are never negative, so their bits sort as they do."""
    bits: uint32_t = 0
    memcpy(cy.address(bits), cy.address(score), 4)
    return cy.cast(uint64_t, bits) << 32 | ~cy.cast(uint32_t, rank)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def score_of(key: uint64_t) -> cy.float:
    bits: uint32_t = key >> 32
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

    def offer(self, score, start, end, ref):
        if not 0 <= start >> 32 < self.ranks.shape[0]:
            raise DamagedIndexError
        hit: Scored = Scored(key_of(score if score > 0 else 0, self.ranks[start >> 32]), start, end, ref)
        return self._keep(cy.address(hit))

    def _keep(self, hit):
        if self.count < self.k:
            self.memory.append(hit, cy.sizeof(Scored))
            self.best = cy.cast(cy.pointer[Scored], self.memory.data)
            self.count += 1
            if self.count < self.k:
                return 0
            for at in range(self.k // 2, -1, -1):
                sift_down(self.best, self.k, at, self.best[at])
        elif is_better(hit, self.best):
            sift_down(self.best, self.k, 0, hit[0])
        # A little lower, since a score may round up to a tie.
        self.threshold = score_of(self.best.key) * (1 - 1e-6)
        return 0

    def propose(self, score, span):
        """Adds a candidate from the document at hand."""
        hit = cy.cast(cy.pointer[Scored], self.waiting.extend(cy.sizeof(Scored)))
        hit[0] = Scored(key_of(score if score > 0 else 0, 0), span[0], span[1], span[2])
        return 0

    def choose(self, cap):
        """Offers the document's candidates, best first, each unless it overlaps a better one.

        A `cap` that is not negative scales their scores so that the best has that one.
        """
        hits = cy.cast(cy.pointer[Scored], self.waiting.data)
        count: int64_t = self.waiting.size // cy.sizeof(Scored)
        self.waiting.size = 0
        scale: cy.double = 1
        is_sorted: cy.bint = False
        for taken in range(min(self.per_doc, count)):
            # Picking the best each time is quickest while few are taken, as when one rules out most others.
            if taken == 8:
                qsort(hits, count, cy.sizeof(Scored), best_first)
                is_sorted = True
            best: int64_t = 0
            for i in range(1, 0 if is_sorted else count):
                if is_better(hits + i, hits + best):
                    best = i
            hit: Scored = hits[best]
            score: cy.double = score_of(hit.key)
            if taken == 0 and cap >= 0:
                scale = cap / score if score else 0
            if score * scale < self.threshold:
                break
            self.offer(score * scale, hit.start, hit.end, hit.ref)
            left: int64_t = 0
            for i in range(count):
                hits[left] = hits[i]
                left += i != best and (self.overlap or hits[i].end <= hit.start or hits[i].start >= hit.end)
            count = left
            if not count:
                break
        return 0

    def offer_spans(self, spans: cy.const[int64_t][:, ::1], scores: cy.const[cy.double][::1]) -> None:
        """The spans of one document must be together."""
        for i in range(spans.shape[0]):
            if scores[i] >= self.threshold:
                self.propose(scores[i], cy.address(spans[i, 0]))
            if i + 1 == spans.shape[0] or spans[i + 1, 0] >> 32 != spans[i, 0] >> 32:
                self.choose(-1)

    def ranked(self) -> tuple[np.ndarray, np.ndarray]:
        """The spans, best first, and their scores."""
        count: int64_t = self.count
        rows: Buffer = Buffer.__new__(Buffer)
        spans = cy.cast(cy.pointer[int64_t], rows.extend(32 * count))
        scores = cy.cast(cy.p_double, spans + 3 * count)
        order: Buffer = self.order()
        for i in range(count):
            hit: cy.pointer[Scored] = self.best + cy.cast(cy.p_int, order.data)[i]
            spans[3 * i], spans[3 * i + 1], spans[3 * i + 2], scores[i] = hit.start, hit.end, hit.ref, score_of(hit.key)
        return new_array((count, 3), INTEGERS, rows), new_array(count, FLOATS, rows, 24 * count)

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
