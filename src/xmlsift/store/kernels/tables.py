# ruff: noqa: F821 (inline functions and C types come from tables.pxd)
"""Tables of whole numbers. In each block of rows, a column takes only the bits that its range there needs.

rows | columns | a directory: for each block, an entry for itself and one for each column | the blocks
"""

import cython as cy
import numpy as np
from cython.cimports.xmlsift.store.kernels.bits import bit_length, write_bits

LARGEST = cy.declare(int64_t, 2**47 - 1)
SPARE_BYTES = cy.declare(cy.int, 16)


@cy.final
@cy.cclass
class Rows:
    """A table in the making."""

    def __init__(self, columns: cy.int) -> None:
        self.memory, self.columns, self.count = Buffer(), columns, 0

    def add(self):
        """A new row, of zeros. Earlier ones may move."""
        self.count += 1
        return cy.cast(cy.pointer[int64_t], self.memory.zeros(8 * self.columns))

    def at(self, row):
        return cy.cast(cy.pointer[int64_t], self.memory.data) + row * self.columns

    def array(self) -> np.ndarray:
        return np.frombuffer(self.memory, np.int64).reshape(-1, self.columns)


def pack_table(rows: np.ndarray) -> Buffer:
    values: cy.const[int64_t][:, ::1] = np.ascontiguousarray(rows, np.int64)
    count: int64_t = values.shape[0]
    columns: cy.int = values.shape[1]
    if columns > MAX_COLUMNS:
        raise ValueError(f"a table has at most {MAX_COLUMNS} columns")
    blocks: int64_t = (count + BLOCK_ROWS - 1) // BLOCK_ROWS
    packed: Buffer = Buffer()
    header = cy.cast(cy.pointer[int64_t], packed.zeros(8 * (2 + blocks * (columns + 1))))
    header[0], header[1] = count, columns
    for block in range(blocks):
        size: cy.int = min(BLOCK_ROWS, count - block * BLOCK_ROWS)
        packed.reserve(8 * size * columns + SPARE_BYTES)
        entries = cy.cast(cy.pointer[int64_t], packed.data) + 2 + block * (columns + 1)
        pack_block(cy.address(values[block * BLOCK_ROWS, 0]), size, columns, entries, packed)
    packed.zeros(SPARE_BYTES)
    return packed


@cy.cfunc
def pack_block(
    values: cy.pointer[cy.const[int64_t]], size: cy.int, columns: cy.int, entries: cy.pointer[int64_t], packed: Buffer
) -> cy.int:
    least = cy.declare(int64_t[MAX_COLUMNS])
    widths = cy.declare(cy.int[MAX_COLUMNS])
    row_bits: cy.int = 0
    for column in range(columns):
        least[column] = values[column]
        most: int64_t = values[column]
        for row in range(size):
            least[column] = min(least[column], values[row * columns + column])
            most = max(most, values[row * columns + column])
        if least[column] < -LARGEST or most > LARGEST:
            raise OverflowError("a table holds no numbers of more than 47 bits")
        widths[column] = bit_length(most - least[column])
        entries[1 + column] = least[column] * (1 << NUMBER_SHIFT) + (row_bits << WIDTH_BITS) + widths[column]
        row_bits += widths[column]
    entries[0] = packed.size << NUMBER_SHIFT | row_bits
    bit: uint64_t = 8 * packed.size
    for row in range(size):
        for column in range(columns):
            write_bits(packed.data, bit, values[row * columns + column] - least[column])
            bit += widths[column]
    packed.size = (bit + 7) // 8
    return 0


@cy.final
@cy.cclass
class Table:
    def __init__(self, region: Region) -> None:
        header = cy.cast(cy.pointer[cy.const[int64_t]], checked(region, 0, 16))
        self.region, self.count, self.columns = region, header[0], header[1]

    def first_not_below(self, column, value, low, high):
        """The first such row from `low` up to `high`, in a column that ascends there; or else `high`."""
        middle: int64_t
        while low < high:
            middle = (low + high) >> 1
            if value_at(self, middle, column) < value:
                low = middle + 1
            else:
                high = middle
        return low

    def __len__(self) -> int:
        return self.count

    def row(self, number: int64_t) -> list[int]:
        row = cy.declare(Row)
        find_row(self, number, cy.address(row))
        return [cell(cy.address(row), column) for column in range(self.columns)]

    def column(self, column: cy.int, rows: np.ndarray | None = None) -> np.ndarray:
        """The column's values in the given rows, or in all."""
        result = np.arange(self.count, dtype=np.int64) if rows is None else np.array(rows, np.int64)
        values: int64_t[::1] = result
        if not 0 <= column < self.columns:
            raise IndexError(f"the table has {self.columns} columns")
        for i in range(values.shape[0]):
            values[i] = value_at(self, values[i], column)
        return result
