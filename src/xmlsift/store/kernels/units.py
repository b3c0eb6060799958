"""The table of units: the elements that can be hits, and their ancestors. A unit is a row within its document."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint8_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.bits import Table, cell
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.places import COMPLETE, SPAN_BYTES, place_of
from cython.cimports.xmlsift.store.kernels.postings import SegmentReader

from xmlsift.errors import DamagedIndexError

# The columns.
FIRST = cy.declare(cy.int, 0)
WORDS = cy.declare(cy.int, 1)
SCORABLE = cy.declare(cy.int, 2)
OFFSET = cy.declare(cy.int, 3)
LENGTH = cy.declare(cy.int, 4)
ROWS_TO_PARENT = cy.declare(cy.int, 5)
NAME = cy.declare(cy.int, 6)
ORDINAL = cy.declare(cy.int, 7)

Rows = cy.struct(segment=cy.int, root=int64_t, end=int64_t)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def parent_of(table: Table, row: int64_t) -> int64_t:
    return row - max(cell(table, row, ROWS_TO_PARENT), 1)


@cy.cfunc
@cy.exceptval(check=False)
def depth_of(table: Table, row: int64_t, root: int64_t) -> cy.int:
    depth: cy.int = 0
    while row > root:
        row, depth = parent_of(table, row), depth + 1
    return depth


@cy.final
@cy.cclass
class Units:
    collection: Collection
    segments: list

    def __init__(self, collection: Collection, segments: list) -> None:
        self.collection, self.segments = collection, segments

    @cy.cfunc
    def table_of(self, doc: int64_t, unit: int64_t, rows: cy.pointer[Rows]) -> Table:
        """Sets where the document's rows lie in the table, and checks that `unit` is among them."""
        rows.segment = self.collection.segment_of(doc)
        reader = cy.cast(SegmentReader, self.collection.readers[rows.segment])
        local: int64_t = doc - self.collection.bases[rows.segment]
        rows.root, rows.end = reader.unit_starts[local], reader.unit_starts[local + 1]
        if not 0 <= unit < rows.end - rows.root or rows.end > reader.units.count:
            raise DamagedIndexError
        return reader.units

    def spans(
        self, docs: cy.const[int64_t][:], roots_only: cy.bint = False, max_chars: int64_t = 0, by_depth: cy.bint = False
    ) -> np.ndarray:
        """The spans of these documents' scorable units. The reference is the unit, or else its depth."""
        spans: Buffer = Buffer.__new__(Buffer)
        rows = cy.declare(Rows)
        for i in range(docs.shape[0]):
            table: Table = self.table_of(docs[i], 0, cy.address(rows))
            root, start = rows.root, place_of(docs[i], 0)
            span = cy.cast(cy.pointer[int64_t], spans.reserve(SPAN_BYTES * (rows.end - root)))
            for row in range(root, root + 1 if roots_only else rows.end):
                first, words = cy.cast(cy.uint, cell(table, row, FIRST)), cell(table, row, WORDS)
                fitness: int64_t = cell(table, row, SCORABLE)
                is_wanted: cy.bint = fitness | ((row == root) & (roots_only | by_depth))
                if max_chars and cell(table, row, LENGTH) > max_chars:
                    continue
                span[0], span[1] = start + first, start + first + words
                span[2] = depth_of(table, row, root) if by_depth else row - root | (COMPLETE if fitness > 1 else 0)
                span += 3 if is_wanted and words else 0
            spans.size = cy.cast(cy.pointer[uint8_t], span) - spans.data
        return np.ndarray((spans.size // SPAN_BYTES, 3), np.int64, spans)

    def extent(self, doc: int64_t, unit: int64_t) -> tuple[int, int]:
        """The unit's offset and length."""
        unit &= ~COMPLETE
        rows = cy.declare(Rows)
        table: Table = self.table_of(doc, unit, cy.address(rows))
        return cell(table, rows.root + unit, OFFSET), cell(table, rows.root + unit, LENGTH)

    def path(self, doc: int64_t, unit: int64_t) -> str:
        unit &= ~COMPLETE
        rows = cy.declare(Rows)
        table: Table = self.table_of(doc, unit, cy.address(rows))
        names: list = self.segments[rows.segment].tag_names
        row: int64_t = rows.root + unit
        pieces = []
        while row >= rows.root:
            if cell(table, row, NAME) >= len(names):
                raise DamagedIndexError
            pieces += (f"[{cell(table, row, ORDINAL)}]", names[cell(table, row, NAME)], "/")
            row = parent_of(table, row)
        pieces.reverse()
        return "".join(pieces)

    def find(self, doc: int64_t, first: int64_t, stop: int64_t, depth: int64_t) -> int:
        """The unit with these words at this depth, or -1 if the table lacks that element."""
        rows = cy.declare(Rows)
        table: Table = self.table_of(doc, 0, cy.address(rows))
        for row in range(rows.root, rows.end):
            is_alike: cy.bint = cell(table, row, FIRST) == first and cell(table, row, WORDS) == stop - first
            if is_alike and depth_of(table, row, rows.root) == depth:
                return row - rows.root
        return -1
