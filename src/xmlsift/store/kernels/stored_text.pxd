cimport cython
from libc.stdint cimport int64_t

from xmlsift.store.kernels.collection cimport Collection
from xmlsift.store.kernels.forward cimport Forward
from xmlsift.store.kernels.reader cimport SegmentReader
from xmlsift.store.kernels.tables cimport Table


@cython.final
cdef class StoredText:
    cdef SegmentReader reader
    cdef Forward forward
    cdef readonly int64_t first_word  # where it starts in its segment
    cdef readonly int64_t base        # and the place of that
    cdef readonly int words
    cdef readonly int length
    cpdef str between(self, int64_t start, int64_t end)
    cpdef tuple stretch_of_words(self, int64_t first, int64_t stop)
    cpdef list landmarks(self, int kind, int64_t start, int64_t end)
    cpdef list headings_over(self, int64_t first, int64_t stop)
    cdef list stretches(self, Table table, int64_t first, int64_t stop_key)
    cpdef int position_at(self, int64_t place) except -1


cpdef StoredText text_of(Collection collection, int64_t doc)
