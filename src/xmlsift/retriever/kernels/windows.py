"""Finds where a phrase stands in a sentence that holds it."""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.libc.stdint import int64_t
from cython.cimports.xmlsift.store.kernels.forward import Forward, Walk


def shortest_windows(
    forward: Forward, numbers: cy.const[int64_t][:], sentences: cy.const[int64_t][:], phrases: cy.const[cy.int][:, :]
) -> tuple[list[str], np.ndarray]:
    """For each phrase, its sentence's shortest stretch with all its words, and those words as written there.

    `numbers` has each written word's number in the phrases. Sentences start at positions in the segment.
    """
    result = np.zeros((phrases.shape[0], phrases.shape[1]), np.int64)
    best: int64_t[:, ::1] = result
    latest: int64_t[:, ::1] = np.empty((3, phrases.shape[1]), np.int64)  # each word's position, start and number
    walk = cy.declare(Walk)
    walk.position = -1
    texts = []
    for row in range(phrases.shape[0]):
        latest[:, :] = -1
        shortest, last = forward.count, sentences[row]
        start: int64_t = 0
        end: int64_t = 0
        for at in range(sentences[row], forward.count):
            forward.go_to(at, cy.address(walk))
            if at > sentences[row] and forward.gap_marks[walk.gap] & word_marks.SENTENCE:
                break
            earliest: cy.int = 0
            for column in range(phrases.shape[1]):
                if phrases[row, column] >= 0:
                    if phrases[row, column] == numbers[walk.word]:
                        latest[0, column], latest[1, column], latest[2, column] = at, walk.start, walk.word
                    earliest = column if latest[0, column] < latest[0, earliest] else earliest
            if latest[0, earliest] >= 0 and at - latest[0, earliest] < shortest:
                shortest, last, start, end = at - latest[0, earliest], at, latest[1, earliest], walk.place
                best[row, :] = latest[2, :]
        texts.append(forward.between(start, end, sentences[row], last + 1))
    return texts, result
