# ruff: noqa: F821 (Interval and C types come from overlap.pxd)
"""The one rule for overlap: going from the best result down, each stays unless it shares text with one that did."""

import cython as cy
import numpy as np
from cython.cimports.libc.string import memmove


@cy.cclass
class Taken:
    """The intervals of one document that have stayed, in order. Setting `count` to 0 frees them all."""

    def __cinit__(self) -> None:
        self.memory = Buffer.__new__(Buffer)

    def _first_ending_after(self, start):
        intervals = cy.cast(cy.pointer[Interval], self.memory.data)
        low: int64_t = 0
        high: int64_t = self.count
        while low < high:
            middle: int64_t = (low + high) // 2
            low, high = (middle + 1, high) if intervals[middle].end <= start else (low, middle)
        return low

    def is_free(self, start, end):
        at: int64_t = Taken._first_ending_after(self, start)
        return start >= end or at == self.count or cy.cast(cy.pointer[Interval], self.memory.data)[at].start >= end

    def take(self, start, end):
        """Returns whether the interval was free."""
        if not Taken.is_free(self, start, end):
            return False
        if start < end:
            at: int64_t = Taken._first_ending_after(self, start)
            intervals = cy.cast(cy.pointer[Interval], self.memory.reserve((self.count + 1) * cy.sizeof(Interval)))
            memmove(intervals + at + 1, intervals + at, (self.count - at) * cy.sizeof(Interval))
            intervals[at] = Interval(start, end)
            self.count += 1
        return True


def staying(
    docs: cy.const[int64_t][:],
    starts: cy.const[int64_t][:],
    ends: cy.const[int64_t][:],
    per_doc: int64_t = 0,
    overlap: cy.bint = False,
) -> np.ndarray:
    """Which of some ranked results stay, with at most `per_doc` (0: any number) from a document."""
    if not docs.shape[0] == starts.shape[0] == ends.shape[0]:
        raise ValueError("each result needs a document, a start and an end")
    order: int64_t[::1] = np.argsort(docs, kind="stable").astype(np.int64)
    result = np.zeros(docs.shape[0], np.uint8)
    stays: cy.uchar[::1] = result
    taken: Taken = Taken()
    kept: int64_t = 0
    for i in range(order.shape[0]):
        row: int64_t = order[i]
        if i and docs[row] != docs[order[i - 1]]:
            taken.count = kept = 0
        if (not per_doc or kept < per_doc) and (overlap or taken.take(starts[row], ends[row])):
            stays[row] = True
            kept += 1
    return result.view(bool)
