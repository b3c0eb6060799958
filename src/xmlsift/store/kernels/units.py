"""The table of units: the elements that can be hits, and their ancestors. A unit is a row within its document."""

import cython as cy
import numpy as np
from cython.cimports.constants import layout
from cython.cimports.libc.stdint import int64_t, uint8_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.places import COMPLETE, SPAN_BYTES, place_of
from cython.cimports.xmlsift.store.kernels.reader import SegmentReader
from cython.cimports.xmlsift.store.kernels.tables import Row, Table, cell, find_row, value_at

Range = cy.struct(segment=cy.int, root=int64_t, end=int64_t)


@cy.cfunc
@cy.exceptval(-1, check=False)
def depth_of(table: Table, row: int64_t, root: int64_t) -> cy.int:
    depth: cy.int = 0
    while row > root:
        row, depth = row - value_at(table, row, layout.UNIT_ROWS_TO_PARENT), depth + 1
    return depth


@cy.final
@cy.cclass
class Units:
    collection: Collection
    segments: list

    def __init__(self, collection: Collection, segments: list) -> None:
        self.collection, self.segments = collection, segments

    @cy.cfunc
    def table_of(self, doc: int64_t, rows: cy.pointer[Range]) -> Table:
        """Sets where the document's rows lie in the table."""
        rows.segment = self.collection.segment_of(doc)
        reader = cy.cast(SegmentReader, self.collection.readers[rows.segment])
        local: int64_t = doc - self.collection.bases[rows.segment]
        rows.root, rows.end = reader.unit_starts[local], reader.unit_starts[local + 1]
        return reader.units

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def find_unit(self, doc: int64_t, unit: int64_t, row: cy.pointer[Row]) -> cy.int:
        rows = cy.declare(Range)
        table: Table = self.table_of(doc, cy.address(rows))
        return find_row(table, rows.root + (unit & ~COMPLETE), row)

    def spans(
        self, docs: cy.const[int64_t][:], roots_only: cy.bint = False, max_chars: int64_t = 0, by_depth: cy.bint = False
    ) -> np.ndarray:
        """The spans of these documents' scorable units. The reference is the unit, or else its depth."""
        spans: Buffer = Buffer.__new__(Buffer)
        rows, memory = cy.declare(Range), cy.declare(Row)
        row: cy.pointer[Row] = cy.address(memory)
        for i in range(docs.shape[0]):
            table: Table = self.table_of(docs[i], cy.address(rows))
            root, start = rows.root, place_of(docs[i], 0)
            span = cy.cast(cy.pointer[int64_t], spans.reserve(SPAN_BYTES * (1 if roots_only else rows.end - root)))
            for number in range(root, root + 1 if roots_only else rows.end):
                find_row(table, number, row)
                words, fitness = cell(row, layout.UNIT_WORDS), cell(row, layout.UNIT_FITNESS)
                is_wanted: cy.bint = fitness | ((number == root) & (roots_only | by_depth))
                if max_chars and cell(row, layout.UNIT_LENGTH) > max_chars:
                    continue
                span[0] = start + cell(row, layout.UNIT_FIRST)
                span[1] = span[0] + words
                span[2] = (
                    depth_of(table, number, root) if by_depth else number - root | (COMPLETE if fitness > 1 else 0)
                )
                span += 3 if is_wanted and words else 0
            spans.size = cy.cast(cy.pointer[uint8_t], span) - spans.data
        return np.ndarray((spans.size // SPAN_BYTES, 3), np.int64, spans)

    def extent(self, doc: int64_t, unit: int64_t) -> tuple[int, int]:
        """The unit's offset and length."""
        row = cy.declare(Row)
        self.find_unit(doc, unit, cy.address(row))
        return cell(cy.address(row), layout.UNIT_OFFSET), cell(cy.address(row), layout.UNIT_LENGTH)

    def shown(self, doc: int64_t, unit: int64_t, text: object) -> tuple[int, int, int]:
        """Where it starts and ends in its document's StoredText, and its kind."""
        if not unit & ~COMPLETE:
            return 0, text.length, 0
        memory = cy.declare(Row)
        row: cy.pointer[Row] = cy.address(memory)
        self.find_unit(doc, unit, row)
        first: int64_t = cell(row, layout.UNIT_FIRST)
        start, end = text.stretch_of_words(first, first + cell(row, layout.UNIT_WORDS))
        return start - cell(row, layout.UNIT_LEAD), end + cell(row, layout.UNIT_TRAIL), cell(row, layout.UNIT_KIND)

    def path(self, doc: int64_t, unit: int64_t) -> str:
        rows, memory = cy.declare(Range), cy.declare(Row)
        row: cy.pointer[Row] = cy.address(memory)
        table: Table = self.table_of(doc, cy.address(rows))
        names: list = self.segments[rows.segment].tag_names
        number: int64_t = rows.root + (unit & ~COMPLETE)
        pieces = []
        while number >= rows.root:
            find_row(table, number, row)
            pieces += (f"[{cell(row, layout.UNIT_ORDINAL)}]", names[cell(row, layout.UNIT_NAME)], "/")
            number -= max(cell(row, layout.UNIT_ROWS_TO_PARENT), 1)
        pieces.reverse()
        return "".join(pieces)

    def find(self, doc: int64_t, first: int64_t, stop: int64_t, depth: int64_t) -> int:
        """The unit with these words at this depth, or -1. Among notes, which are out of order, it may be missed."""
        rows = cy.declare(Range)
        table: Table = self.table_of(doc, cy.address(rows))
        for number in range(table.first_not_below(layout.UNIT_FIRST, first, rows.root, rows.end), rows.end):
            if value_at(table, number, layout.UNIT_FIRST) != first:
                break
            if (
                value_at(table, number, layout.UNIT_WORDS) == stop - first
                and depth_of(table, number, rows.root) == depth
            ):
                return number - rows.root
        return -1
