"""Numbers the variants of each term."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.xmlsift.kernels.buffers import Interner


def number_variants(
    terms: cy.const[int64_t][::1], forms: cy.const[uint64_t][::1], order: cy.const[int64_t][::1], term_count: int64_t
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's variant, by first sight in this order, and whether it is the first of that variant.

    Words of one term are one variant if their numbers in `forms` are equal.
    """
    results = np.zeros(terms.shape[0], np.uint32), np.zeros(terms.shape[0], np.uint8)
    variants: uint32_t[::1] = results[0]
    is_first: uint8_t[::1] = results[1]
    taken: uint32_t[::1] = np.zeros(term_count, np.uint32)
    first_forms: uint64_t[::1] = np.zeros(term_count, np.uint64)
    of_pair: uint32_t[::1] = np.empty(terms.shape[0], np.uint32)
    pairs: Interner = Interner()
    pair = cy.declare(uint64_t[2])
    for i in range(order.shape[0]):
        word: int64_t = order[i]
        term: int64_t = terms[word]
        if not taken[term]:  # most terms have no other, and so need no hashing
            first_forms[term], taken[term], is_first[word] = forms[word], 1, True
        elif first_forms[term] != forms[word]:
            pair[0], pair[1] = term, forms[word]
            known: cy.int = pairs.count
            number: cy.int = pairs.add(cy.cast(cy.pointer[uint8_t], pair), cy.sizeof(pair))
            if pairs.count > known:
                of_pair[number], is_first[word] = taken[term], True
                taken[term] += 1
            variants[word] = of_pair[number]
    return results[0], results[1].view(bool)
