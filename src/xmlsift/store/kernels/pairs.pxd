cimport cython
from libc.stdint cimport int64_t, uint64_t

from xmlsift.store.kernels.pages cimport Region
from xmlsift.store.kernels.tables cimport Table


@cython.final
cdef class PairTable:
    cdef Region keys
    cdef Table starts
    cdef Table rows
    cpdef int64_t word(self, uint64_t key) except -2
    cpdef int64_t support(self, int64_t first, int64_t second) except -1
