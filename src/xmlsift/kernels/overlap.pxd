from libc.stdint cimport int64_t

from xmlsift.kernels.buffers cimport Buffer


cdef struct Interval:
    int64_t start
    int64_t end


cdef class Taken:
    cdef Buffer memory
    cdef int64_t count
    cdef int64_t _first_ending_after(self, int64_t start) noexcept
    cdef bint is_free(self, int64_t start, int64_t end) noexcept
    cdef bint take(self, int64_t start, int64_t end) except -1
