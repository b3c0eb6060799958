# ruff: noqa: F821 (structs and C types come from reader.pxd)
"""The parts of one segment that kernels read."""

import cython as cy
from cython.cimports.constants import landmarks, layout
from cython.cimports.xmlsift.store.kernels.pages import checked
from cython.cimports.xmlsift.store.kernels.tables import Row, cell, find_row

from xmlsift.errors import DamagedIndexError


@cy.final
@cy.cclass
class SegmentReader:
    def __init__(self, file: object) -> None:
        region = file.region
        self.keys, self.alias_keys, self.alias_terms = region("keys"), region("alias_keys"), region("alias_terms")
        self.terms, self.spellings = Table(region("terms")), Table(region("spellings"))
        self.postings = region("postings")
        self.word_starts, self.position_bits = file["word_starts"], file["position_bits"]
        self.count = self.position_bits.shape[0]
        self.unit_starts, self.units = file["unit_starts"], Table(region("units"))
        if self.units.columns != layout.UNIT_COLUMNS:
            raise DamagedIndexError("its table of units is not that of this format")
        self.forward, self.text_starts = Forward(file), Table(region("text_starts"))
        self.headings = Table(region("headings"))
        self.landmarks = [Table(region(f"landmarks.{kind}")) for kind in range(landmarks.KINDS)]

    def headed_stop(self, doc, position):
        """The end of the words that stand under the heading at a position, or 0."""
        base: int64_t = self.word_starts[doc]
        number: int64_t = self.headings.first_not_below(
            layout.HEADING_FIRST, base + position + 1, 0, self.headings.count
        )
        if not number:
            return 0
        row = cy.declare(Row)
        find_row(self.headings, number - 1, cy.address(row))
        first: int64_t = cell(cy.address(row), layout.HEADING_FIRST) - base
        return first + cell(cy.address(row), layout.HEADING_WORDS) if first >= 0 else 0

    def marks_of(self, doc, out):
        checked(self.forward.marks, self.word_starts[doc] >> 1, (self.word_starts[doc + 1] >> 1) + 1)
        out.data, out.first = self.forward.marks.data, self.word_starts[doc]
        out.length = self.word_starts[doc + 1] - self.word_starts[doc]
        return 0
