"""Searches over sorted places and over the list of phrases."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint8_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.deadlines import keep_going
from cython.cimports.xmlsift.store.kernels.places import doc_of


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def first_from(places: cy.pointer[cy.const[int64_t]], size: int64_t, near: int64_t, limit: int64_t) -> int64_t:
    """The first row that is not below a limit. It gallops there from a row that is near."""
    low: int64_t = near
    high: int64_t = near
    step: int64_t = 1
    while high < size and places[high] < limit:
        low, high, step = high + 1, min(size, high + step), 2 * step
    while low > 0 and places[low - 1] >= limit:
        low, high, step = max(0, low - step), low - 1, 2 * step
    while low < high:
        middle: int64_t = (low + high) >> 1
        low, high = (middle + 1, high) if places[middle] < limit else (low, middle)
    return low


def count_before(places: cy.const[int64_t][::1], limits: cy.const[int64_t][:]) -> np.ndarray:
    """As places.searchsorted(limits), but quick when each limit is near the one before."""
    result = np.empty(limits.shape[0], np.int64)
    counts: int64_t[::1] = result
    at: int64_t = 0
    keep_going()
    for i in range(limits.shape[0]):
        counts[i] = at = first_from(cy.address(places[0]), places.shape[0], at, limits[i])
    return result


def count_words(phrases: cy.const[cy.int][:, :], words: np.ndarray, vocabulary: cy.uint) -> np.ndarray:
    """How many of each phrase's words are among these. Negative numbers are no words."""
    table = np.zeros(vocabulary + 1, np.uint8)
    table[words[words >= 0]] = 1
    is_wanted: uint8_t[::1] = table
    result = np.zeros(phrases.shape[0], np.uint8)
    counts: uint8_t[::1] = result
    for column in range(phrases.shape[1]):
        for row in range(phrases.shape[0]):
            counts[row] += is_wanted[min(cy.cast(cy.uint, phrases[row, column]), vocabulary)]
    return result


def sparse_counts(places: cy.const[int64_t][::1], spans: cy.const[int64_t][:, :]) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the spans that hold any of some sorted places, and how many each holds. Spans are sorted by start."""
    found: Buffer = Buffer()
    at: int64_t = 0
    row: int64_t = 0
    with cy.nogil:
        while at < places.shape[0] and row < spans.shape[0]:
            keep_going()
            step: int64_t = 1
            while row < spans.shape[0] and doc_of(spans[row, 0]) < doc_of(places[at]):
                is_before: cy.bint = row + step < spans.shape[0] and doc_of(spans[row + step, 0]) < doc_of(places[at])
                row, step = row + (step if is_before else 1), 2 * step if is_before else 1
            doc: int64_t = doc_of(places[at])
            while row < spans.shape[0] and doc_of(spans[row, 0]) == doc:
                while at < places.shape[0] and places[at] < spans[row, 0]:
                    at += 1
                stop: int64_t = at
                while stop < places.shape[0] and places[stop] < spans[row, 1]:
                    stop += 1
                out = cy.cast(cy.pointer[int64_t], found.reserve(16))
                out[0], out[1], row = row, stop - at, row + 1
                found.size += 16 if stop > at else 0
            while at < places.shape[0] and doc_of(places[at]) == doc:
                at += 1
    rows, counts = np.frombuffer(found, np.int64).reshape(-1, 2).T
    return rows, counts


def holders(starts: cy.const[int64_t][::1], places: cy.const[int64_t][:]) -> tuple[np.ndarray, np.ndarray]:
    """The same for the stretches from each start to the next, which is far quicker."""
    result = np.zeros((2, places.shape[0]), np.int64)
    out: int64_t[:, ::1] = result
    count: int64_t = 0
    after: int64_t = 0  # the first start after the place
    for i in range(places.shape[0]):
        if not i or (after < starts.shape[0] and starts[after] <= places[i]):
            after = first_from(cy.address(starts[0]), starts.shape[0], after, places[i] + 1)
            out[0, count], count = after - 1, count + 1
        out[1, count - 1] += 1
    return result[0, :count].copy(), result[1, :count].copy()
