cimport cython
from libc.stdint cimport uint64_t

from xmlsift.store.kernels.collection cimport Collection
from xmlsift.store.kernels.postings cimport Spelling


@cython.final
cdef class Entry:
    cdef readonly uint64_t key
    cdef readonly bint is_stop
    cdef readonly list keys
    cdef readonly list parts  # the postings of those keys
    cdef Spelling spelling
    cdef int most
    cdef int add(self, Collection collection, uint64_t key) except -1
