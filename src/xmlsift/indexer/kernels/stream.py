"""What is mined: each sentence's words less stop words, with inline phrases duplicated in place."""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.libc.stdint import uint8_t, uint32_t

# In a stream, frequent words are numbered from 0, and these stand for all else.
END, RARE, STOP_WORD = -1, -2, -3
_END = cy.declare(cy.int, END)
_STOP_WORD = cy.declare(cy.int, STOP_WORD)


def word_stream(
    terms: cy.const[uint32_t][::1], marks: cy.const[uint8_t][::1], word_of: cy.const[cy.int][::1], duplicate: cy.bint
) -> tuple[np.ndarray, np.ndarray]:
    """The stream, with END after each sentence of two words or more, and the number of each of those."""
    count: cy.Py_ssize_t = min(terms.shape[0], marks.shape[0])
    stream, numbers = np.empty(3 * count + 1, np.intc), np.empty(count + 1, np.uint32)
    out: cy.int[::1] = stream
    sentence_numbers: uint32_t[::1] = numbers
    length: cy.Py_ssize_t = 0
    sentences: cy.Py_ssize_t = 0
    sentence_start: cy.Py_ssize_t = 0
    phrase_start: cy.Py_ssize_t = -1
    begun: uint32_t = 0
    for at in range(count + 1):
        mark: cy.int = marks[at] if at < count else word_marks.SENTENCE
        if (
            phrase_start >= 0
            and mark & (word_marks.INLINE | word_marks.INLINE_START | word_marks.SENTENCE) != word_marks.INLINE
        ):
            for copied in range(phrase_start, length):
                out[length] = out[copied]
                length += 1
            phrase_start = -1
        if mark & word_marks.SENTENCE:
            if length - sentence_start >= 2:
                out[length] = _END
                sentence_start = length + 1
                sentences += 1
            length = sentence_start
            sentence_numbers[sentences] = begun
            begun += 1
        if duplicate and mark & word_marks.INLINE_START:
            phrase_start = length
        if at < count:
            out[length] = word_of[terms[at]]
            length += out[length] != _STOP_WORD
    return stream[:length], numbers[:sentences]
