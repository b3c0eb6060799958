"""Finds where some written forms stand, as for a pattern."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint8_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, Cursor, Occurrence, advance
from cython.cimports.xmlsift.store.kernels.places import place_of
from cython.cimports.xmlsift.store.kernels.postings import TYPED, TermPostings, new_postings


def places_of_variants(collection: Collection, segment: cy.int, chosen: cy.const[int64_t][:, ::1]) -> np.ndarray:
    """Where some words of one segment stand, in no order. `chosen` has sorted rows of a term's number and a variant."""
    found: Buffer = Buffer()
    scratch: Buffer = Buffer()
    postings: TermPostings = new_postings(collection, None)
    postings.traits = Buffer()
    at: int64_t = 0
    while at < chosen.shape[0]:
        term: int64_t = chosen[at, 0]
        postings.part_count = postings.part_rows.size = postings.traits.size = 0
        postings.add_part(segment, term)
        postings.parts.variants = 0
        postings.traits.zeros(postings.parts.spellings)
        while at < chosen.shape[0] and chosen[at, 0] == term:
            postings.traits.data[chosen[at, 1]] = TYPED
            at += 1
        cursor: Cursor = postings.cursor()
        doc: cy.int = advance(cursor, 0)
        while doc != NO_MORE:
            scratch.size = 0
            count: int64_t = cursor.read(0, NO_MORE, scratch) if postings.ranks[doc] >= 0 else 0
            occurrence: cy.pointer[Occurrence]
            out = cy.cast(cy.pointer[int64_t], found.reserve(8 * count))
            for occurrence in cy.cast(cy.pointer[Occurrence], scratch.data)[:count]:
                out[0] = place_of(doc, occurrence.first)
                out += occurrence.is_typed
            found.size = cy.cast(cy.pointer[uint8_t], out) - found.data
            doc = advance(cursor, doc + 1)
    return np.frombuffer(found, np.int64)
