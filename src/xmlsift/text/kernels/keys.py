"""Terms are known by a 64-bit key: a hash of language and stem, whose lowest bit marks stop words."""

import cython as cy
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.xmlsift.kernels.buffers import hash_bytes


def term_key(stem: str, language: cy.int, is_stop: cy.bint) -> uint64_t:
    length: cy.Py_ssize_t = 0
    data = cy.cast(cy.pointer[cy.const[uint8_t]], PyUnicode_AsUTF8AndSize(stem, cy.address(length)))
    seed: uint64_t = cy.cast(uint64_t, language) << 32
    return hash_bytes(data, length, seed) << 1 | is_stop


def term_keys(words: list, stems: list, language: cy.int, stop_words: frozenset) -> np.ndarray:
    """The key of each word: of its stem or, for a stop word, of the word itself."""
    result = np.empty(len(words), np.uint64)
    keys: uint64_t[::1] = result
    for i in range(len(words)):
        is_stop: cy.bint = words[i] in stop_words
        keys[i] = term_key(words[i] if is_stop else stems[i], language, is_stop)
    return result
