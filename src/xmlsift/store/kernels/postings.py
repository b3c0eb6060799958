# ruff: noqa: F821 (structs and C types come from postings.pxd)
"""Reads one segment's postings (laid out in inversion.py), checking every number before using it as an index."""

from collections.abc import Mapping

import cython as cy
import numpy as np
from cython.cimports.xmlsift.store.kernels.bits import Table, cell, read_bits

from xmlsift.errors import DamagedIndexError

FIRST_BIT = cy.declare(cy.int, 0)
DOCUMENTS = cy.declare(cy.int, 1)


@cy.cclass
class SegmentReader:
    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.keys, self.terms, self.stream = arrays["keys"], Table(arrays["terms"]), arrays["postings"]
        self.word_starts, self.position_bits = arrays["word_starts"], arrays["position_bits"]
        self.marks = arrays["marks"]
        self.unit_starts, self.units = arrays["unit_starts"], Table(arrays["units"])
        self.count = self.position_bits.shape[0]
        agree: cy.bint = self.word_starts.shape[0] == self.unit_starts.shape[0] == self.count + 1
        if not agree or self.terms.count != self.keys.shape[0] or self.stream.shape[0] < 8:
            raise DamagedIndexError

    def find(self, key):
        """The number of the term with this key, or -1."""
        low: int64_t = 0
        span: int64_t = self.keys.shape[0]
        while span > 1:
            half: int64_t = span >> 1
            low += half if self.keys[low + half] <= key else 0
            span -= half
        return low if span and self.keys[low] == key else -1

    def decode(self, term, base, ranks, source, out):
        """Appends a Posting for each of the term's documents, unless `ranks` says that it is deleted."""
        data = cy.address(self.stream[0])
        room: int64_t = 8 * (self.stream.shape[0] - 8)
        bit: int64_t = cell(self.terms, term, FIRST_BIT)
        count: int64_t = cell(self.terms, term, DOCUMENTS)
        if bit + 30 > room or count > self.count:
            raise DamagedIndexError
        widths = cy.declare(cy.int[6])
        shifts = cy.declare(cy.int[7])
        shifts[0] = 0
        for field in range(6):
            widths[field] = read_bits(data, bit + 5 * field, 5)
            shifts[field + 1] = shifts[field] + widths[field]
        bit += 30
        place: int64_t = bit + count * shifts[6]
        if place > room:
            raise DamagedIndexError

        first = cy.cast(cy.pointer[Posting], out.reserve(count * cy.sizeof(Posting)))
        posting: cy.pointer[Posting] = first
        starts = cy.address(self.word_starts[0])
        position_bits = cy.address(self.position_bits[0])
        documents: int64_t = self.count
        doc: int64_t = 0
        for _ in range(count):
            doc += read_bits(data, bit, widths[0])
            if doc >= documents:
                raise DamagedIndexError
            occurrences: int64_t = read_bits(data, bit + shifts[1], widths[1]) + 1
            posting.doc, posting.length, posting.count = (base + doc, starts[doc + 1] - starts[doc], occurrences)
            posting.heading = read_bits(data, bit + shifts[2], widths[2])
            posting.title = read_bits(data, bit + shifts[3], widths[3])
            posting.minor = read_bits(data, bit + shifts[4], widths[4])
            posting.inline = read_bits(data, bit + shifts[5], widths[5])
            posting.source, posting.place = source, place
            # Each occurrence takes at least a bit, so the check below also bounds the counts.
            place += occurrences * max(position_bits[doc], 1)
            bit += shifts[6]
            posting += ranks == cy.NULL or ranks[doc] >= 0
        if place > room or widths[1] > 30:
            raise DamagedIndexError
        out.size += (posting - first) * cy.sizeof(Posting)
        return 0

    def read_positions(self, posting, base, out):
        data = cy.address(self.stream[0])
        width: cy.int = self.position_bits[posting.doc - base]
        previous: cy.int = -1
        if width > 30:
            raise DamagedIndexError
        for i in range(posting.count):
            position: cy.int = read_bits(data, posting.place + cy.cast(int64_t, i) * width, width)
            if not previous < position < posting.length:
                raise DamagedIndexError
            out[i] = previous = position
        return 0

    def marks_of(self, doc, out):
        first: int64_t = self.word_starts[doc]
        stop: int64_t = self.word_starts[doc + 1]
        if not first <= stop <= min(2 * self.marks.shape[0], first + (1 << 30)):
            raise DamagedIndexError
        out.data, out.first, out.length = cy.address(self.marks[0]), first, stop - first
        return 0

    def forward(self) -> np.ndarray:
        """The term number of every word of the segment, in order: the postings turned back."""
        result = np.zeros(min(self.word_starts[self.count], 2 * self.marks.shape[0]), np.uint32)
        terms: uint32_t[::1] = result
        entries: Buffer = Buffer()
        scratch: Buffer = Buffer()
        posting: cy.pointer[Posting]
        for term in range(self.terms.count):
            entries.size = 0
            self.decode(term, 0, cy.NULL, 0, entries)
            for posting in cy.cast(cy.pointer[Posting], entries.data)[: entries.size // cy.sizeof(Posting)]:
                positions = cy.cast(cy.p_int, scratch.reserve(4 * cy.cast(int64_t, posting.count)))
                self.read_positions(posting, 0, positions)
                first: int64_t = self.word_starts[posting.doc]
                if first + posting.length > terms.shape[0]:
                    raise DamagedIndexError
                for i in range(posting.count):
                    terms[first + positions[i]] = term
        return result
