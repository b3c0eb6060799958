"""Collects the tables that say where elements, headings and landmarks lie in a segment."""

import cython as cy
import numpy as np
from cython.cimports.constants import layout, roles
from cython.cimports.libc.stdint import int64_t, uint32_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element, Heading, Landmark
from cython.cimports.xmlsift.store.kernels.tables import Rows

Extent = cy.struct(name=uint32_t, first=uint32_t, words=uint32_t, depth=uint32_t)


@cy.final
@cy.cclass
class StructureWriter:
    """`position` and `place` are those at which a document starts."""

    extent_rows: Buffer
    heading_rows: Rows
    landmark_rows: Rows

    def __init__(self) -> None:
        self.extent_rows, self.heading_rows, self.landmark_rows = Buffer(), Rows(layout.HEADING_COLUMNS), Rows(4)

    @property
    def size(self) -> int:
        return self.extent_rows.size + self.heading_rows.memory.size + self.landmark_rows.memory.size

    def add_elements(self, table: Buffer, position: int64_t) -> None:
        elements = cy.cast(cy.pointer[Element], table.data)
        row = cy.cast(
            cy.pointer[Extent], self.extent_rows.reserve(cy.sizeof(Extent) * cy.cast(int64_t, elements.after))
        )
        element: cy.pointer[Element]
        for element in elements[: elements.after]:
            row[0] = Extent(element.name, position + element.first, element.stop - element.first, element.depth)
            is_kept: cy.bint = element.first < element.stop and not element.traits & roles.SUPPLIED
            row += is_kept
        self.extent_rows.size = cy.cast(cy.p_uchar, row) - self.extent_rows.data

    def add_headings(self, rows: Buffer, position: int64_t, place: int64_t) -> None:
        heading: cy.pointer[Heading]
        for heading in cy.cast(cy.pointer[Heading], rows.data)[: rows.size // cy.sizeof(Heading)]:
            row: cy.pointer[int64_t] = self.heading_rows.add()
            row[layout.HEADING_FIRST], row[layout.HEADING_WORDS] = (
                position + heading.first,
                heading.stop - heading.first,
            )
            row[layout.HEADING_PLACE], row[layout.HEADING_LENGTH] = place + heading.start, heading.end - heading.start

    def add_landmarks(self, rows: cy.const[cy.uchar][::1], place: int64_t) -> None:
        each: cy.pointer[Landmark]
        for each in cy.cast(cy.pointer[Landmark], cy.address(rows[0]))[: rows.shape[0] // cy.sizeof(Landmark)]:
            row: cy.pointer[int64_t] = self.landmark_rows.add()
            row[layout.LANDMARK_KEY], row[layout.LANDMARK_START] = place + each.key, each.start - each.key
            row[layout.LANDMARK_LENGTH], row[3] = each.end - each.start, each.kind

    def extents(self) -> np.ndarray:
        """For each element with words: its name, first position, words and depth."""
        return np.frombuffer(self.extent_rows, np.uint32).reshape(-1, 4)

    def landmarks(self, kind: cy.int) -> np.ndarray:
        rows = self.landmark_rows.array()
        rows = rows[rows[:, 3] == kind, :3]
        return rows[rows[:, layout.LANDMARK_KEY].argsort(kind="stable")]

    def headings(self) -> np.ndarray:
        result = self.heading_rows.array()
        result = result[result[:, layout.HEADING_FIRST].argsort(kind="stable")]
        rows: int64_t[:, ::1] = result
        for row in range(rows.shape[0]):
            outer: int64_t = row - 1
            first: int64_t = rows[row, layout.HEADING_FIRST]
            while outer >= 0 and rows[outer, layout.HEADING_FIRST] + rows[outer, layout.HEADING_WORDS] <= first:
                outer -= rows[outer, layout.HEADING_ROWS_TO_OUTER] or outer + 1
            rows[row, layout.HEADING_ROWS_TO_OUTER] = row - outer if outer >= 0 else 0
        return result
