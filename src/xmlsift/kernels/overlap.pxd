cimport cython
from libc.stdint cimport int64_t, uint64_t

from xmlsift.kernels.buffers cimport Buffer


@cython.final
cdef class Taken:
    cdef Buffer bits
    cdef bint is_free(self, int64_t start, int64_t end) noexcept nogil
    cdef bint take(self, int64_t start, int64_t end) except -1 nogil
