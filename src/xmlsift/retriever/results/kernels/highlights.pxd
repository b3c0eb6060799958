cimport cython

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.collection cimport Collection
from xmlsift.store.kernels.stored_text cimport StoredText


@cython.final
cdef class Highlighter:
    cdef Collection collection
    cdef Buffer memory
    cdef int* counts
    cdef Buffer found
    cdef list cursors
    cdef int doc
    cdef StoredText text
    cpdef open(self, int doc, StoredText text)
    cdef int read(self, list stretches, int beyond) except -1
    cpdef list matches(self, list stretches)
    cpdef list lacking(self, list stretches)
    cpdef tuple best(self, list stretches, int reach)
