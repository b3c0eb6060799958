cimport cython
from libc.stdint cimport int64_t, uint8_t

from xmlsift.kernels.buffers cimport Buffer, Interner
from xmlsift.kernels.structs cimport Element
from xmlsift.store.kernels.tables cimport Rows


cdef struct Known:
    int64_t signature
    int64_t name_start  # in the keys
    int name_size


@cython.final
cdef class Tags:
    cdef readonly Rows rows
    cdef Interner numbers
    cdef Buffer known
    cdef Buffer latest  # for each name, its last tag plus 1: most names have the same roles each time
    cdef Buffer key
    cdef int number_of(self, Element* element, Element* elements, const uint8_t* name, int size, bint is_anchor) except -1
    cdef int name_size(self, int tag) noexcept
