cimport cython
from constants cimport layout
from libc.stdint cimport int64_t, uint8_t, uint64_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.bits cimport read_bits
from xmlsift.store.kernels.pages cimport Region, checked

cdef enum:
    BLOCK_ROWS = 1 << layout.TABLE_BLOCK_BITS
    # An entry of the directory has a number in its upper 48 bits. For a block, that is its first byte, and below it
    # are the bits of a row. For a column, it is the least value, and below it are the column's shift and width.
    NUMBER_SHIFT = 16
    WIDTH_BITS = 6
    MAX_COLUMNS = 16


cdef struct Row:
    const int64_t* columns  # their entries
    const uint8_t* data
    int64_t bit


@cython.final
cdef class Rows:
    cdef Buffer memory
    cdef int columns
    cdef readonly int64_t count
    cdef int64_t* add(self) except NULL
    cdef int64_t* at(self, int64_t row) noexcept


@cython.final
cdef class Table:
    cdef Region region
    cdef readonly int64_t count
    cdef readonly int columns
    cdef int64_t first_not_below(self, int column, int64_t value, int64_t low, int64_t high) except -1 nogil


cdef inline int find_row(Table table, int64_t number, Row* row) except -1 nogil:
    if not 0 <= number < table.count:
        table.region.verify(-1, -1)  # raises
    cdef int64_t size = 8 * (table.columns + 1)
    cdef int64_t start = 16 + size * (number >> layout.TABLE_BLOCK_BITS)
    cdef const int64_t* entries = <const int64_t*>checked(table.region, start, start + size)
    cdef int64_t row_bits = entries[0] & ((1 << NUMBER_SHIFT) - 1)
    cdef int64_t bit = (number & (BLOCK_ROWS - 1)) * row_bits
    start = (entries[0] >> NUMBER_SHIFT) + (bit >> 3)
    row.columns, row.bit = entries + 1, bit & 7
    row.data = checked(table.region, start, start + (row_bits >> 3) + 2)
    return 0


cdef inline int64_t cell(Row* row, int column) noexcept nogil:
    cdef int64_t entry = row.columns[column]
    cdef int shift = (entry & ((1 << NUMBER_SHIFT) - 1)) >> WIDTH_BITS
    return (entry >> NUMBER_SHIFT) + <int64_t>read_bits(row.data, row.bit + shift, entry & ((1 << WIDTH_BITS) - 1))


cdef inline int64_t value_at(Table table, int64_t number, int column) except? -1 nogil:
    cdef Row row
    find_row(table, number, &row)
    return cell(&row, column)
