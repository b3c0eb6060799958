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
        self.marks, self.aliases = arrays["marks"], arrays["aliases"]
        self.unit_starts, self.units = arrays["unit_starts"], Table(arrays["units"])
        self.count = self.position_bits.shape[0]
        agree: cy.bint = self.word_starts.shape[0] == self.unit_starts.shape[0] == self.count + 1
        if not agree or self.terms.count != self.keys.shape[0] or self.stream.shape[0] < 8:
            raise DamagedIndexError

    def find(self, key):
        """The number of the term with this key, or -1."""
        row: int64_t = first_not_below(cy.address(self.keys[0]), self.keys.shape[0], key)
        return row if row < self.keys.shape[0] and self.keys[row] == key else -1

    def open(self, term, out):
        room: int64_t = 8 * (self.stream.shape[0] - 8)
        bit: int64_t = cell(self.terms, term, FIRST_BIT)
        if bit + 30 > room or cell(self.terms, term, DOCUMENTS) > self.count:
            raise DamagedIndexError
        out.shifts[0] = 0
        for field in range(6):
            out.widths[field] = read_bits(cy.address(self.stream[0]), bit + 5 * field, 5)
            out.shifts[field + 1] = out.shifts[field] + out.widths[field]
        out.count, out.records = cell(self.terms, term, DOCUMENTS), bit + 30
        out.positions = out.records + cy.cast(int64_t, out.count) * out.shifts[6]
        if out.positions > room or out.widths[1] > 28 or out.shifts[2] > 56:
            raise DamagedIndexError
        return 0

    def read_counts(self, term, base, docs, counts):
        """Writes each document's number plus `base`, and how often it has the term."""
        data = cy.address(self.stream[0])
        bit, step = term.records, term.shifts[6]
        gap_width, both_widths = term.widths[0], term.shifts[2]
        doc: int64_t = 0
        for i in range(term.count):
            both: uint64_t = read_bits(data, bit, both_widths)
            doc += both & (cy.cast(uint64_t, 1) << gap_width) - 1
            docs[i], counts[i] = base + doc, (both >> gap_width) + 1
            bit += step
        if doc >= self.count:
            raise DamagedIndexError
        return 0

    def add_zones(self, term, first, stop, extras, tfs):
        """Adds to each tf its counts in headings, the title, minor parts and inline phrases, times `extras`."""
        data = cy.address(self.stream[0])
        step: int64_t = term.shifts[6]
        for zone in range(4):
            width, extra = term.widths[2 + zone], extras[zone]
            bit: int64_t = term.records + first * step + term.shifts[2 + zone]
            for i in range(stop - first if width and extra else 0):
                tfs[i] += extra * cy.cast(cy.int, read_bits(data, bit + i * step, width))

    def locate(self, term, base, docs, counts, bits):
        """Writes the bit at which each document's positions start."""
        widths = cy.address(self.position_bits[0]) - base
        bit: int64_t = term.positions
        for i in range(term.count):
            bits[i] = bit
            bit += cy.cast(int64_t, counts[i]) * widths[docs[i]]
        if bit > 8 * (self.stream.shape[0] - 8):
            raise DamagedIndexError
        return 0

    def read_positions(self, doc, count, bit, out):
        data = cy.address(self.stream[0])
        width: cy.int = self.position_bits[doc]
        length: cy.int = self.word_starts[doc + 1] - self.word_starts[doc]
        previous: cy.int = -1
        if width > 30:
            raise DamagedIndexError
        for i in range(count):
            position: cy.int = read_bits(data, bit + cy.cast(int64_t, i) * width, width)
            if not previous < position < length:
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
        docs: cy.int[::1] = np.empty(self.count + 1, np.intc)
        counts: cy.int[::1] = np.empty(self.count + 1, np.intc)
        bits: int64_t[::1] = np.empty(self.count + 1, np.int64)
        scratch: Buffer = Buffer()
        found = cy.declare(TermList)
        for term in range(self.terms.count):
            self.open(term, cy.address(found))
            self.read_counts(cy.address(found), 0, cy.address(docs[0]), cy.address(counts[0]))
            self.locate(cy.address(found), 0, cy.address(docs[0]), cy.address(counts[0]), cy.address(bits[0]))
            for row in range(found.count):
                positions = cy.cast(cy.p_int, scratch.reserve(4 * cy.cast(int64_t, counts[row])))
                self.read_positions(docs[row], counts[row], bits[row], positions)
                first: int64_t = self.word_starts[docs[row]]
                if first + positions[counts[row] - 1] >= terms.shape[0]:
                    raise DamagedIndexError
                for i in range(counts[row]):
                    terms[first + positions[i]] = term
        return result
