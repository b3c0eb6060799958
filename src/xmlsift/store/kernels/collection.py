# ruff: noqa: F821 (structs and C types come from collection.pxd)
"""All segments as one collection. Documents are numbered through the segments; deleted ones are never seen.

A *place* is a document's number shifted left by 32 bits, plus a word's position in it.
A *span* is a row of three: the place of its first word, the place after its last, and a reference.
"""

import cython as cy
import numpy as np
from cython.cimports.xmlsift.store.kernels.bits import Table, cell

from xmlsift.errors import DamagedIndexError

# The columns of the table of units.
FIRST = cy.declare(cy.int, 0)
WORDS = cy.declare(cy.int, 1)
SCORABLE = cy.declare(cy.int, 2)
OFFSET = cy.declare(cy.int, 3)
LENGTH = cy.declare(cy.int, 4)
ROWS_TO_PARENT = cy.declare(cy.int, 5)
NAME = cy.declare(cy.int, 6)
ORDINAL = cy.declare(cy.int, 7)


@cy.cclass
class Postings:
    """Where something occurs: a Posting a document, in order. The base class occurs nowhere."""

    def seal(self, rows):
        self.rows, self.entries = rows, cy.cast(cy.pointer[Posting], rows.data)
        self.count = rows.size // cy.sizeof(Posting)
        for i in range(self.count):
            self.occurrences += self.entries[i].count
        return 0

    def find(self, doc):
        entry: cy.pointer[Posting] = self.entries
        span: cy.int = self.count
        while span > 1:
            half: cy.int = span >> 1
            entry += half if entry[half].doc <= doc else 0
            span -= half
        return entry if span and entry.doc == doc else cy.NULL

    def read_positions(self, posting, out):
        """Writes the posting's `count` positions, ascending."""
        return 0

    def docs(self) -> np.ndarray:
        result = np.empty(self.count, np.int64)
        docs: int64_t[::1] = result
        for i in range(self.count):
            docs[i] = self.entries[i].doc
        return result

    def places(self, docs: cy.const[int64_t][:] = None) -> np.ndarray:
        """The place of each occurrence in these documents, or in all."""
        result: Buffer = Buffer()
        scratch: Buffer = Buffer()
        for i in range(self.count if docs is None else docs.shape[0]):
            posting: cy.pointer[Posting] = self.entries + i if docs is None else self.find(docs[i])
            if posting != cy.NULL:
                count: int64_t = posting.count
                positions = cy.cast(cy.p_int, scratch.reserve(4 * count))
                self.read_positions(posting, positions)
                out = cy.cast(cy.pointer[int64_t], result.extend(8 * count))
                for j in range(count):
                    out[j] = cy.cast(int64_t, posting.doc) << 32 | positions[j]
        return np.frombuffer(result, np.int64)


@cy.cclass
class TermPostings(Postings):
    collection: Collection

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def read_positions(self, posting: cy.pointer[Posting], out: cy.p_int) -> cy.int:
        reader = cy.cast(SegmentReader, self.collection.readers[posting.source])
        return reader.read_positions(posting, self.collection.bases[posting.source], out)


@cy.cclass
class Collection:
    def __init__(self, readers: list, ranks: np.ndarray) -> None:
        """`ranks` has each document's place in the order of ids, or -1 if it is deleted."""
        self.readers, self.ranks, self.count = readers, ranks, len(ranks)
        self.bases = np.cumsum([0] + [reader.count for reader in readers]).astype(np.intc)
        if self.bases[len(readers)] != self.count:
            raise DamagedIndexError

    def segment_of(self, doc):
        if not 0 <= doc < self.count:
            raise DamagedIndexError
        low: cy.int = 0
        span: cy.int = len(self.readers)
        while span > 1:
            half: cy.int = span >> 1
            low += half if self.bases[low + half] <= doc else 0
            span -= half
        return low

    def marks_of(self, doc, out):
        segment: cy.int = self.segment_of(doc)
        return cy.cast(SegmentReader, self.readers[segment]).marks_of(doc - self.bases[segment], out)

    def locate(self, doc: int64_t) -> tuple[int, int]:
        """The document's segment, and its number there."""
        segment: cy.int = self.segment_of(doc)
        return segment, doc - self.bases[segment]

    def postings(self, key: uint64_t) -> Postings:
        postings: TermPostings = TermPostings.__new__(TermPostings)
        postings.collection = self
        rows: Buffer = Buffer.__new__(Buffer)
        for segment in range(len(self.readers)):
            reader = cy.cast(SegmentReader, self.readers[segment])
            term: int64_t = reader.find(key)
            if term >= 0:
                base: cy.int = self.bases[segment]
                reader.decode(term, base, cy.address(self.ranks[base]), segment, rows)
        postings.seal(rows)
        return postings

    def units(
        self, docs: cy.const[int64_t][:], roots_only: cy.bint = False, max_chars: int64_t = 0, by_depth: cy.bint = False
    ) -> np.ndarray:
        """The spans of these documents' scorable elements. The reference is the unit's row, or else its depth."""
        spans: Buffer = Buffer.__new__(Buffer)
        for i in range(docs.shape[0]):
            rows: Rows = Rows.__new__(Rows, self, docs[i])
            units: Table = rows.units
            span = cy.cast(cy.pointer[int64_t], spans.reserve(24 * (rows.end - rows.root)))
            for row in range(rows.root, rows.root + 1 if roots_only else rows.end):
                is_wanted: cy.bint = cell(units, row, SCORABLE) or (row == rows.root and (roots_only or by_depth))
                if is_wanted and not (max_chars and cell(units, row, LENGTH) > max_chars):
                    span[0] = (docs[i] << 32) + cy.cast(cy.uint, cell(units, row, FIRST))
                    span[1] = span[0] + cell(units, row, WORDS)
                    span[2] = rows.depth(row) if by_depth else row - rows.root
                    span += 3 if span[1] > span[0] else 0
            spans.size = cy.cast(cy.pointer[uint8_t], span) - spans.data
        return np.frombuffer(spans, np.int64).reshape(-1, 3)

    def describe(self, doc: int64_t, unit: int64_t) -> tuple[int, int]:
        """A unit's offset and length."""
        rows: Rows = Rows.__new__(Rows, self, doc)
        rows.units.check(rows.root + unit, rows.root + unit + 1)
        return cell(rows.units, rows.root + unit, OFFSET), cell(rows.units, rows.root + unit, LENGTH)

    def path(self, doc: int64_t, unit: int64_t, names: list) -> str:
        """A unit's path, given its segment's tag names."""
        rows: Rows = Rows.__new__(Rows, self, doc)
        row: int64_t = rows.root + unit
        rows.units.check(row, row + 1)
        steps = []
        while row >= rows.root:
            if cell(rows.units, row, NAME) >= len(names):
                raise DamagedIndexError
            steps.append(f"/{names[cell(rows.units, row, NAME)]}[{cell(rows.units, row, ORDINAL)}]")
            row = rows.parent(row)
        steps.reverse()
        return "".join(steps)

    def find_unit(self, doc: int64_t, first: int64_t, stop: int64_t, depth: int64_t) -> int:
        """The row of the unit with these words at this depth, or -1 if the table lacks that element."""
        rows: Rows = Rows.__new__(Rows, self, doc)
        for row in range(rows.root, rows.end):
            is_alike: cy.bint = cell(rows.units, row, FIRST) == first and cell(rows.units, row, WORDS) == stop - first
            if is_alike and rows.depth(row) == depth:
                return row - rows.root
        return -1


@cy.final
@cy.cclass
class Rows:
    """Where one document's units lie in its segment's table."""

    units: Table
    root: int64_t
    end: int64_t

    def __cinit__(self, collection: Collection, doc: int64_t) -> None:
        segment: cy.int = collection.segment_of(doc)
        reader = cy.cast(SegmentReader, collection.readers[segment])
        self.units = reader.units
        self.root = reader.unit_starts[doc - collection.bases[segment]]
        self.end = reader.unit_starts[doc - collection.bases[segment] + 1]
        self.units.check(self.root + 1, self.end)

    @cy.cfunc
    @cy.exceptval(check=False)
    def parent(self, row: int64_t) -> int64_t:
        return row - max(cell(self.units, row, ROWS_TO_PARENT), 1)

    @cy.cfunc
    @cy.exceptval(check=False)
    def depth(self, row: int64_t) -> cy.int:
        depth: cy.int = 0
        while row > self.root:
            row, depth = self.parent(row), depth + 1
        return depth
