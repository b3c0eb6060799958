# ruff: noqa: F821 (structs and C types come from units.pxd)
"""The table of units: the elements that can be hits, and their ancestors. A unit is a row within its document."""

import cython as cy
import numpy as np
from cython.cimports.cpython.unicode import PyUnicode_AsUTF8AndSize
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.libc.string import memcpy
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.deadlines import keep_going
from cython.cimports.xmlsift.store.kernels.places import SPAN_BYTES, doc_of, place_of
from cython.cimports.xmlsift.store.kernels.tables import value_at

STEP_BYTES = cy.declare(cy.int, 16)  # of a path, beside the name


@cy.cfunc
@cy.exceptval(-1, check=False)
def depth_of(rows: cy.pointer[UnitRows], number: int64_t) -> cy.int:
    depth: cy.int = 0
    while number > 0:
        number -= value_at(cy.cast(Table, rows.table), rows.root + number, layout.UNIT_ROWS_TO_PARENT)
        depth += 1
    return depth


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def put_step(end: cy.p_char, name: cy.p_const_char, size: cy.Py_ssize_t, ordinal: cy.uint) -> cy.p_char:
    """Writes /name[ordinal] so that it ends there, and returns its start."""
    end -= 1
    end[0] = ord("]")
    while ordinal:
        end -= 1
        end[0], ordinal = ord("0") + ordinal % 10, ordinal // 10
    start: cy.p_char = end - size - 2
    start[0], start[size + 1] = ord("/"), ord("[")
    memcpy(start + 1, name, size)
    return start


@cy.final
@cy.cclass
class Units:
    def __init__(self, collection: Collection, segments: list) -> None:
        self.collection, self.segments, self.names = collection, segments, [None] * len(segments)

    def find_unit(self, doc, unit, row):
        rows = cy.declare(UnitRows)
        find_units(self.collection, doc, cy.address(rows))
        return find_row(cy.cast(Table, rows.table), rows.root + (unit & ~COMPLETE), row)

    def spans(
        self, docs: cy.const[int64_t][:], roots_only: cy.bint = False, max_chars: int64_t = 0, by_depth: cy.bint = False
    ) -> np.ndarray:
        """The spans of these documents' scorable units. The reference is the unit, or else its depth."""
        spans: Buffer = Buffer.__new__(Buffer)
        rows, unit = cy.declare(UnitRows), cy.declare(Unit)
        for i in range(docs.shape[0]):
            keep_going()
            find_units(self.collection, docs[i], cy.address(rows))
            count: cy.int = 1 if roots_only else rows.count
            span = cy.cast(cy.pointer[int64_t], spans.reserve(SPAN_BYTES * cy.cast(int64_t, count)))
            for number in range(count):
                read_unit(cy.address(rows), number, cy.address(unit))
                is_wanted: cy.bint = unit.is_fit or (not number and (roots_only or by_depth) and unit.first < unit.stop)
                span[0], span[1] = place_of(docs[i], unit.first), place_of(docs[i], unit.stop)
                span[2] = depth_of(cy.address(rows), number) if by_depth else unit.reference
                span += 3 if is_wanted and not 0 < max_chars < unit.characters else 0
            spans.size = cy.cast(cy.pointer[uint8_t], span) - spans.data
        return np.ndarray((spans.size // SPAN_BYTES, 3), np.int64, spans)

    def extent(self, doc: int64_t, unit: int64_t) -> tuple[int, int]:
        """The unit's offset and length."""
        row = cy.declare(Row)
        self.find_unit(doc, unit, cy.address(row))
        return cell(cy.address(row), layout.UNIT_OFFSET), cell(cy.address(row), layout.UNIT_LENGTH)

    def extents(self, spans: cy.const[int64_t][:, :]) -> np.ndarray:
        """The same as two rows, for the spans of units."""
        result = np.empty((2, spans.shape[0]), np.int64)
        out: int64_t[:, ::1] = result
        row = cy.declare(Row)
        for i in range(spans.shape[0]):
            self.find_unit(doc_of(spans[i, 0]), spans[i, 2], cy.address(row))
            out[0, i], out[1, i] = cell(cy.address(row), layout.UNIT_OFFSET), cell(cy.address(row), layout.UNIT_LENGTH)
        return result

    def shown(self, doc: int64_t, unit: int64_t, text: StoredText) -> tuple[int, int, int]:
        """Where it starts and ends in its document's text, and its kind."""
        if not unit & ~COMPLETE:
            return 0, text.length, 0
        memory = cy.declare(Row)
        row: cy.pointer[Row] = cy.address(memory)
        self.find_unit(doc, unit, row)
        first: int64_t = cell(row, layout.UNIT_FIRST)
        start, end = text.stretch_of_words(first, first + cell(row, layout.UNIT_WORDS))
        return start - cell(row, layout.UNIT_LEAD), end + cell(row, layout.UNIT_TRAIL), cell(row, layout.UNIT_KIND)

    def names_in(self, segment):
        if self.names[segment] is None:
            self.names[segment] = self.segments[segment].tag_names
        return self.names[segment]

    def names_around(self, doc: int64_t, first: cy.int, stop: cy.int) -> list[str]:
        """Of the units that hold all these words, outermost first."""
        rows, unit = cy.declare(UnitRows), cy.declare(Unit)
        find_units(self.collection, doc, cy.address(rows))
        table, names, found = cy.cast(Table, rows.table), self.names_in(rows.segment), []
        number: int64_t = table.first_not_below(layout.UNIT_FIRST, first + 1, rows.root + 1, rows.root + rows.count)
        number -= rows.root + 1
        while number >= 0:
            read_unit(cy.address(rows), number, cy.address(unit))
            if unit.first <= first and stop <= unit.stop:
                found.append(names[value_at(table, rows.root + number, layout.UNIT_NAME)])
            number -= max(value_at(table, rows.root + number, layout.UNIT_ROWS_TO_PARENT), 1)
        return found[::-1]

    def path(self, doc: int64_t, unit: int64_t) -> str:
        rows, row = cy.declare(UnitRows), cy.declare(Row)
        find_units(self.collection, doc, cy.address(rows))
        names: list = self.names_in(rows.segment)
        # It is written from its end. What does not fit goes on in `tail`.
        text = cy.declare(cy.char[512])
        end: cy.p_char = cy.cast(cy.p_char, text) + 512
        start: cy.p_char = end
        tail: str = ""
        size: cy.Py_ssize_t = 0
        number: int64_t = unit & ~COMPLETE
        while number >= 0:
            find_row(cy.cast(Table, rows.table), rows.root + number, cy.address(row))
            name, ordinal = names[cell(cy.address(row), layout.UNIT_NAME)], cell(cy.address(row), layout.UNIT_ORDINAL)
            encoded: cy.p_const_char = PyUnicode_AsUTF8AndSize(name, cy.address(size))
            if size + STEP_BYTES < start - cy.cast(cy.p_char, text):
                start = put_step(start, encoded, size, ordinal)
            else:
                start, tail = end, f"/{name}[{ordinal}]{start[: end - start].decode()}{tail}"
            number -= max(cell(cy.address(row), layout.UNIT_ROWS_TO_PARENT), 1)
        return start[: end - start].decode() + tail

    def find(self, doc: int64_t, first: int64_t, stop: int64_t, depth: int64_t) -> int:
        """The unit with these words at this depth, or -1. Among notes, which are out of order, it may be missed."""
        rows, unit = cy.declare(UnitRows), cy.declare(Unit)
        find_units(self.collection, doc, cy.address(rows))
        table = cy.cast(Table, rows.table)
        start: int64_t = table.first_not_below(layout.UNIT_FIRST, first, rows.root, rows.root + rows.count)
        for number in range(start - rows.root, rows.count):
            read_unit(cy.address(rows), number, cy.address(unit))
            if unit.first != first:
                break
            if unit.stop == stop and depth_of(cy.address(rows), number) == depth:
                return number
        return -1
