"""Passes over phrases that read like an earlier one."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t


def unlike(
    phrases: cy.const[cy.int][:, :], numbers: cy.const[int64_t][:], vocabulary: int, most: int64_t
) -> np.ndarray:
    """Up to `most` of these, in order, less any that is one word doubled or shares over half its words with one kept.

    A phrase is compared with those whose least word it has. Negative numbers are no words.
    """
    most, width = min(most, numbers.shape[0]), phrases.shape[1]
    result = np.empty(most, np.int64)
    kept: int64_t[::1] = result
    words: cy.int[:, ::1] = np.empty((most + 1, width), np.intc)  # of those kept, and of the one at hand
    sizes: cy.int[::1] = np.empty(most + 1, np.intc)
    latest: cy.int[::1] = np.full(vocabulary, -1, np.intc)  # kept with each least word
    earlier: cy.int[::1] = np.empty(most, np.intc)
    held_by: int64_t[::1] = np.full(vocabulary, -1, np.int64)
    count: cy.int = 0
    for at in range(numbers.shape[0]):
        if count == most:
            break
        size: cy.int = 0
        least: cy.int = vocabulary
        for column in range(width):
            word: cy.int = phrases[numbers[at], column]
            if word >= 0 and held_by[word] != at:
                held_by[word], words[count, size] = at, word
                size, least = size + 1, min(least, word)
        is_new: cy.bint = size > 1
        for column in range(size):
            other: cy.int = latest[words[count, column]]
            while is_new and other >= 0:
                shared: cy.int = 0
                for i in range(sizes[other]):
                    shared += held_by[words[other, i]] == at
                is_new, other = 2 * shared <= size + sizes[other] - shared, earlier[other]
        if is_new:
            kept[count], sizes[count], earlier[count] = numbers[at], size, latest[least]
            latest[least], count = count, count + 1
    return result[:count]
