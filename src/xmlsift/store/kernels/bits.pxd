from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from xmlsift.kernels.buffers cimport Buffer


cdef inline uint64_t read_bits(const uint8_t* data, uint64_t bit, int width) noexcept:
    # Loads eight bytes, which is why every bit stream ends with eight spare ones.
    cdef uint64_t word
    memcpy(&word, data + (bit >> 3), 8)
    return (word >> (bit & 7)) & ((<uint64_t>1 << width) - 1)


cdef inline void write_bits(uint8_t* data, uint64_t bit, uint64_t value) noexcept:
    # Streams are written in order, so all that follows `bit` may be overwritten.
    cdef uint64_t word = (data[bit >> 3] & ((1 << (bit & 7)) - 1)) | value << (bit & 7)
    memcpy(data + (bit >> 3), &word, 8)


cdef inline int bit_length(uint64_t value) noexcept:
    cdef int length = 0
    while value >> length:
        length += 1
    return length


cdef enum:
    MAX_COLUMNS = 8


cdef class Table:
    cdef const uint8_t[::1] memory
    cdef const uint8_t* data
    cdef readonly int64_t count
    cdef readonly int columns
    cdef int row_bits
    cdef int[MAX_COLUMNS] widths
    cdef int[MAX_COLUMNS] shifts
    cdef int check(self, int64_t first, int64_t stop) except -1


cdef inline int64_t cell(Table table, int64_t row, int column) noexcept:
    # The caller has checked the row.
    return read_bits(table.data, row * table.row_bits + table.shifts[column], table.widths[column])
