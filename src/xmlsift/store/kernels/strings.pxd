cimport cython
from libc.stdint cimport int64_t, uint64_t

from xmlsift.store.kernels.collection cimport Collection
from xmlsift.store.kernels.pages cimport Region
from xmlsift.store.kernels.tables cimport Table


@cython.final
cdef class Strings:
    cdef Region data
    cdef Table starts
    cdef const char* bytes_at(self, int64_t row) except NULL
    cdef str lines(self, int64_t first, int64_t stop)


@cython.final
cdef class Ids:
    cdef Collection collection
    cdef list names
    cdef const uint64_t[::1] renamed
    cdef Strings new_ids
    cpdef str of(self, int64_t doc)
