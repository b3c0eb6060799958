"""Reads a segment's fields.

A column's rows ascend. Each has a start, a value's number, and for a part its words and how many of those lead it. The
start is a document's number, or a part's first position in the segment.
"""

from enum import IntEnum

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t
from cython.cimports.xmlsift.store.kernels.tables import Table, value_at

from xmlsift.store.columns import strings_in
from xmlsift.store.kernels.strings import Strings
from xmlsift.text.fields import LISTS, STANDARD

START = cy.declare(cy.int, 0)
VALUE = cy.declare(cy.int, 1)
WORDS = cy.declare(cy.int, 2)


class Scope(IntEnum):
    DOCUMENT = 0
    PART = 1
    MILESTONE = 2


PART = cy.declare(cy.int, Scope.PART)


@cy.final
@cy.cclass
class FieldColumn:
    name = cy.declare(str, visibility="readonly")
    scope = cy.declare(cy.int, visibility="readonly")
    table: Table
    strings: object
    first_row: int64_t
    stop_row: int64_t
    first_value: int64_t
    stop_value: int64_t

    def __init__(self, name: str, table: Table, strings: object, starts: list, stops: list) -> None:
        self.name, self.table, self.strings = name, table, strings
        self.first_row, self.first_value, self.scope = starts
        self.stop_row, self.stop_value, _ = stops

    def values(self) -> list[str]:
        return self.strings.between(self.first_value, self.stop_value)

    def rows(self) -> list[np.ndarray]:
        """Starts and values' numbers; and for parts, words and leads."""
        numbers = np.arange(self.first_row, self.stop_row)
        return [self.table.column(column, numbers) for column in range(self.table.columns if self.scope else WORDS)]

    @cy.cfunc
    def describe(self, start: int64_t, meta: dict) -> cy.int:
        """Enters the values of the rows with this start."""
        row: int64_t = self.table.first_not_below(START, start, self.first_row, self.stop_row)
        values = []
        while row < self.stop_row and value_at(self.table, row, START) == start:
            values.append(self.strings[self.first_value + value_at(self.table, row, VALUE)])
            row += 1
        if values and self.name == "year" and not self.scope:
            meta["year"] = int(values[0])
        elif values:
            meta[self.name] = values if len(values) > 1 or self.name in LISTS else values[0]
        return 0


@cy.final
@cy.cclass
class FieldTable:
    columns = cy.declare(list, visibility="readonly")
    of_documents: list
    of_parts: list

    def __init__(self, file: object) -> None:
        table, strings = Table(file.region("field_rows")), Strings(file, "field_values")
        starts = file["field_columns"].tolist()
        names = enumerate(strings_in(file["field_names"]))
        self.columns = [FieldColumn(name, table, strings, starts[at], starts[at + 1]) for at, name in names]
        shown = sorted([column for column in self.columns if column.name[0] != "~"], key=_standard_first)
        self.of_documents = [column for column in shown if not column.scope]
        self.of_parts = [column for column in shown if column.scope]

    def of_document(self, doc: int64_t) -> dict[str, object]:
        meta = {}
        column: FieldColumn
        for column in self.of_documents:
            column.describe(doc, meta)
        return meta

    def add_parts(self, first: int64_t, stop: int64_t, meta: dict) -> dict[str, object]:
        """Enters the fields of the part that holds all these words, and of the milestone before the first."""
        column: FieldColumn
        for column in self.of_parts:
            row: int64_t = column.table.first_not_below(START, first + 1, column.first_row, column.stop_row) - 1
            if row >= column.first_row:
                start: int64_t = value_at(column.table, row, START)
                if start + value_at(column.table, row, WORDS) >= (stop if column.scope == PART else first + 1):
                    column.describe(start, meta)
        return meta


def _standard_first(column: FieldColumn) -> int:
    return STANDARD.index(column.name) if column.name in STANDARD else len(STANDARD)
