from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from xmlsift.kernels.processor cimport leading_zeros


cdef inline uint64_t read_bits(const uint8_t* data, uint64_t bit, int width) noexcept nogil:
    # Loads eight bytes, which is why every bit stream ends with eight spare ones.
    cdef uint64_t word
    memcpy(&word, data + (bit >> 3), 8)
    return (word >> (bit & 7)) & ((<uint64_t>1 << width) - 1)


cdef inline void write_bits(uint8_t* data, uint64_t bit, uint64_t value) noexcept nogil:
    # Streams are written in order, so all that follows `bit` may be overwritten.
    cdef uint64_t word = (data[bit >> 3] & ((1 << (bit & 7)) - 1)) | value << (bit & 7)
    memcpy(data + (bit >> 3), &word, 8)


cdef inline int bit_length(uint64_t value) noexcept nogil:
    return 64 - leading_zeros(value) if value else 0


cdef inline int put_varint(uint8_t* out, uint64_t value) noexcept nogil:
    # Seven bits a byte, the lowest first. Returns the number of bytes.
    cdef int size = 0
    while value >= 128:
        out[size] = value | 128
        value >>= 7
        size += 1
    out[size] = value
    return size + 1


cdef inline uint64_t take_varint(const uint8_t** at) noexcept nogil:
    cdef uint64_t value = 0
    cdef int shift = 0
    while at[0][0] >= 128:
        value |= <uint64_t>(at[0][0] & 127) << shift
        at[0] += 1
        shift += 7
    value |= <uint64_t>at[0][0] << shift
    at[0] += 1
    return value
