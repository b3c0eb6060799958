"""Counts of terms over a segment and over its fragments."""

import cython as cy
import numpy as np
from cython.cimports.libc.math import log
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t


def squared_norms(
    terms: cy.const[uint32_t][::1],
    marks: cy.const[uint8_t][::1],
    doubled: cy.int,
    bounds: cy.const[int64_t][::1],
    idf: cy.const[cy.double][::1],
) -> np.ndarray:
    """The sum of ((1 + ln tf) x idf)^2 in each fragment. Words that have the mark `doubled` count twice."""
    result = np.empty(bounds.shape[0] - 1, np.float32)
    norms: cy.float[::1] = result
    tf: uint32_t[::1] = np.zeros(idf.shape[0], np.uint32)
    factors: cy.double[::1] = np.append(0.0, 1 + np.log(np.arange(1, 256)))
    for fragment in range(norms.shape[0]):
        if not 0 <= bounds[fragment] <= bounds[fragment + 1] <= min(terms.shape[0], marks.shape[0]):
            raise IndexError("a fragment lies outside its segment")
        for at in range(bounds[fragment], bounds[fragment + 1]):
            tf[terms[at]] += 1 + (marks[at] & doubled != 0)
        total: cy.double = 0
        for at in range(bounds[fragment], bounds[fragment + 1]):
            count: uint32_t = tf[terms[at]]
            weight: cy.double = (factors[count] if count < 256 else 1 + log(count)) * idf[terms[at]]
            total += weight * weight
            tf[terms[at]] = 0
        norms[fragment] = total
    return result


def count_words(stream: cy.const[cy.int][::1], words: int64_t) -> np.ndarray:
    """How often each frequent word occurs in a stream (see stream.py)."""
    result = np.zeros(words + 3, np.int64)
    counts: int64_t[::1] = result
    for i in range(stream.shape[0]):
        counts[stream[i] + 3] += 1
    return result[3:]
