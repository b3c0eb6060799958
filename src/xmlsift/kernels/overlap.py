# ruff: noqa: F821 (C types come from overlap.pxd)
"""The one rule for overlap: going from the best result down, each stays unless it shares text with one that did."""

import cython as cy
import numpy as np

ALL = cy.declare(uint64_t, 2**64 - 1)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def bits_between(word: int64_t, start: int64_t, end: int64_t) -> uint64_t:
    return ALL << max(start - 64 * word, 0) & ALL >> max(64 * word + 64 - end, 0)


@cy.final
@cy.cclass
class Taken:
    """A bit for each position that a result has taken. Setting the size of `bits` to 0 frees them all."""

    def __cinit__(self) -> None:
        self.bits = Buffer.__new__(Buffer)

    def is_free(self, start, end):
        words = cy.cast(cy.pointer[uint64_t], self.bits.data)
        word: int64_t
        for word in range(start >> 6, min((end + 63) >> 6, self.bits.size >> 3)):
            if words[word] & bits_between(word, start, end):
                return False
        return True

    def take(self, start, end):
        """Returns whether the interval was free."""
        if not self.is_free(start, end):
            return False
        self.bits.zeros(max(8 * ((end + 63) >> 6) - self.bits.size, 0))
        word: int64_t
        for word in range(start >> 6, (end + 63) >> 6):
            cy.cast(cy.pointer[uint64_t], self.bits.data)[word] |= bits_between(word, start, end)
        return True


def staying(
    docs: np.ndarray, starts: np.ndarray, ends: np.ndarray, per_doc: int64_t = 0, overlap: cy.bint = False
) -> np.ndarray:
    """Which of some ranked results stay, with at most `per_doc` (0: any number) from a document."""
    count: int64_t = len(docs)
    if not count == len(starts) == len(ends):
        raise ValueError("each result needs a document, a start and an end")
    # Only the order of the bounds counts, so they are numbered through all the documents.
    numbers, bounds = _ranks(docs), _ranks(np.concatenate([starts, ends]))
    positions: int64_t[::1] = _ranks(np.tile(numbers, 2) * 2 * count + bounds)
    owners: int64_t[::1] = numbers
    kept: int64_t[::1] = np.zeros(count, np.int64)
    result = np.zeros(count, np.uint8)
    stays: cy.uchar[::1] = result
    taken: Taken = Taken()
    for row in range(count):
        if not per_doc or kept[owners[row]] < per_doc:
            stays[row] = overlap or taken.take(positions[row], positions[count + row])
            kept[owners[row]] += stays[row]
    return result.view(bool)


def _ranks(numbers: np.ndarray) -> np.ndarray:
    return np.unique(numbers, return_inverse=True)[1].astype(np.int64)
