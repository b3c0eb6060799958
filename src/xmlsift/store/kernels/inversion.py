"""Turns a segment's sequence of terms into postings. kernels/postings.py reads them.

A term's bits are: six field widths of five bits each; for each document a record of those six fields (gap to the
document before, occurrences less one, and occurrences in headings, title, minor parts and inline phrases); then
each document's positions, in as many bits as that document's length needs.
"""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.bits import bit_length, write_bits
from cython.cimports.xmlsift.store.kernels.places import place_of

# An occurrence is a place followed by the word's marks, in 64 bits.
MARK_BITS = cy.declare(cy.int, 8)
DOC_SHIFT = cy.declare(cy.int, 40)
MAX_DOCUMENTS = 1 << 64 - DOC_SHIFT


def invert(
    terms: cy.const[uint32_t][::1],
    marks: cy.const[uint8_t][::1],
    word_starts: cy.const[uint32_t][::1],
    position_bits: cy.const[uint8_t][::1],
    term_counts: np.ndarray,
) -> tuple[Buffer, np.ndarray, np.ndarray]:
    """The postings, and each term's first bit and number of documents."""
    counts: int64_t[::1] = term_counts
    cursors: int64_t[::1] = np.cumsum(term_counts) - term_counts
    # Sorted by term.
    occurrences: uint64_t[::1] = np.empty(terms.shape[0] + 1, np.uint64)
    for doc in range(word_starts.shape[0] - 1):
        for at in range(word_starts[doc], word_starts[doc + 1]):
            place: uint64_t = place_of(doc, at - word_starts[doc])
            occurrences[cursors[terms[at]]] = place << MARK_BITS | marks[at]
            cursors[terms[at]] += 1

    first_bits, frequencies = np.empty_like(term_counts), np.empty_like(term_counts)
    first_bit: int64_t[::1] = first_bits
    frequency: int64_t[::1] = frequencies
    records: uint32_t[:, ::1] = np.empty((word_starts.shape[0], 6), np.uint32)
    stream: Buffer = Buffer()
    bit: uint64_t = 0
    for term in range(counts.shape[0]):
        own: cy.pointer[uint64_t] = cy.address(occurrences[cursors[term] - counts[term]])
        first_bit[term] = bit
        frequency[term] = count_by_document(own, counts[term], records)
        stream.reserve(24 * frequency[term] + 4 * counts[term] + 24)
        bit = write_records(stream.data, bit, records, frequency[term])
        for i in range(counts[term]):
            write_bits(stream.data, bit, cy.cast(uint32_t, own[i] >> MARK_BITS))
            bit += position_bits[own[i] >> DOC_SHIFT]
        stream.size = (bit + 7) // 8
    stream.zeros(8)
    return stream, first_bits, frequencies


@cy.cfunc
def count_by_document(occurrences: cy.pointer[uint64_t], count: int64_t, records: uint32_t[:, ::1]) -> int64_t:
    documents: int64_t = 0
    previous: int64_t = 0
    at: int64_t = 0
    while at < count:
        doc: uint64_t = occurrences[at] >> DOC_SHIFT
        first: int64_t = at
        record: cy.pointer[uint32_t] = cy.address(records[documents, 0])
        record[1] = record[2] = record[3] = record[4] = record[5] = 0
        while at < count and occurrences[at] >> DOC_SHIFT == doc:
            record[1 + (occurrences[at] >> word_marks.ZONE_SHIFT & 3)] += 1
            record[5] += occurrences[at] & word_marks.INLINE != 0
            at += 1
        record[0], record[1] = doc - previous, at - first - 1
        previous = doc
        documents += 1
    return documents


@cy.cfunc
def write_records(data: cy.pointer[uint8_t], bit: uint64_t, records: uint32_t[:, ::1], count: int64_t) -> uint64_t:
    widths = cy.declare(cy.int[6])
    for field in range(6):
        union: uint32_t = 0
        for i in range(count):
            union |= records[i, field]
        widths[field] = bit_length(union)
        write_bits(data, bit, widths[field])
        bit += 5
    for i in range(count):
        for field in range(6):
            write_bits(data, bit, records[i, field])
            bit += widths[field]
    return bit
