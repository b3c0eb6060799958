# ruff: noqa: F821 (inline functions and C types come from bits.pxd)
"""Tables of whole numbers in which each column takes only the bits that its largest value needs."""

import cython as cy
import numpy as np

from xmlsift.errors import DamagedIndexError

# Eight bytes of row count, then eight column widths (0 for no column, else the width plus 1).
HEADER = cy.declare(cy.int, 16)
WIDEST = cy.declare(cy.int, 56)


def pack_table(rows: np.ndarray) -> Buffer:
    values: cy.const[int64_t][:, ::1] = np.ascontiguousarray(rows, np.int64)
    count: int64_t = values.shape[0]
    if values.shape[1] > MAX_COLUMNS:
        raise ValueError(f"a table has at most {MAX_COLUMNS} columns")
    widths = cy.declare(cy.int[MAX_COLUMNS])
    row_bits: int64_t = 0
    for column in range(values.shape[1]):
        union: uint64_t = 0
        for row in range(count):
            union |= values[row, column]
        if union >> WIDEST:
            raise OverflowError("a table holds no negative or huge numbers")
        widths[column] = bit_length(union)
        row_bits += widths[column]
    packed: Buffer = Buffer()
    data = cy.cast(cy.pointer[uint8_t], packed.zeros(HEADER + (count * row_bits + 7) // 8 + 8))
    memcpy(data, cy.address(count), 8)
    for column in range(values.shape[1]):
        data[8 + column] = widths[column] + 1
    bit: uint64_t = 8 * HEADER
    for row in range(count):
        for column in range(values.shape[1]):
            write_bits(data, bit, values[row, column])
            bit += widths[column]
    return packed


@cy.cclass
class Table:
    def __init__(self, packed: np.ndarray) -> None:
        self.memory = packed
        room: int64_t = 8 * (self.memory.shape[0] - HEADER - 8)
        if room < 0:
            raise DamagedIndexError
        self.data = cy.address(self.memory[HEADER])
        memcpy(cy.address(self.count), cy.address(self.memory[0]), 8)
        for column in range(MAX_COLUMNS):
            self.columns += self.memory[8 + column] > 0
            self.widths[column], self.shifts[column] = max(self.memory[8 + column] - 1, 0), self.row_bits
            self.row_bits += self.widths[column]
            if self.widths[column] > WIDEST:
                raise DamagedIndexError
        if not 0 <= self.count < 1 << 32 or self.count * self.row_bits > room:
            raise DamagedIndexError

    def check(self, first, stop):
        if not 0 <= first <= stop <= self.count:
            raise DamagedIndexError
        return 0

    def row(self, row: int64_t) -> list[int]:
        self.check(row, row + 1)
        return [cell(self, row, column) for column in range(self.columns)]

    def column(self, column: cy.int, rows: np.ndarray | None = None) -> np.ndarray:
        """The column's values in the given rows, or in all."""
        result = np.arange(self.count, dtype=np.int64) if rows is None else np.array(rows, np.int64)
        values: int64_t[::1] = result
        if not 0 <= column < MAX_COLUMNS:
            raise IndexError(f"a table has at most {MAX_COLUMNS} columns")
        for i in range(values.shape[0]):
            self.check(values[i], values[i] + 1)
            values[i] = cell(self, values[i], column)
        return result
