"""Finds where a phrase stands in a sentence that holds it."""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.libc.stdint import int64_t


def shortest_windows(
    words: cy.const[int64_t][:],
    marks: cy.const[cy.int][:],
    sentences: cy.const[int64_t][:],
    phrases: cy.const[cy.int][:, :],
) -> np.ndarray:
    """For each phrase, the positions of its words (-1 for padding) in the sentence's shortest stretch with all."""
    result = np.full((phrases.shape[0], phrases.shape[1]), -1, np.int64)
    best: int64_t[:, ::1] = result
    latest: int64_t[::1] = np.empty(phrases.shape[1], np.int64)
    for row in range(phrases.shape[0]):
        latest[:] = -1
        shortest: int64_t = words.shape[0]
        for at in range(sentences[row], words.shape[0]):
            if at > sentences[row] and marks[at] & word_marks.SENTENCE:
                break
            first: int64_t = at
            for column in range(phrases.shape[1]):
                if phrases[row, column] >= 0:
                    if phrases[row, column] == words[at]:
                        latest[column] = at
                    first = min(first, latest[column])
            if first >= 0 and at - first < shortest:
                shortest = at - first
                best[row, :] = latest
    return result
