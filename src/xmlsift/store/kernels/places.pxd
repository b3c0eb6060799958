# Places and spans, as store/places.py defines them.
from libc.stdint cimport int64_t


cdef enum:
    SPAN_BYTES = 24
    COMPLETE = 1 << 30  # set in the reference of a unit that is no worse for being short


cdef inline int64_t place_of(int64_t doc, int64_t position) noexcept nogil:
    return (doc << 32) + position


cdef inline int64_t doc_of(int64_t place) noexcept nogil:
    return place >> 32


cdef inline int64_t position_of(int64_t place) noexcept nogil:
    return place & <int64_t>0xFFFFFFFF
