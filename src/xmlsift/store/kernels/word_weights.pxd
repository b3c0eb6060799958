cimport cython
from libc.stdint cimport int64_t, uint32_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.collection cimport Collection


# It is aligned and written at once, so threads may share it.
cdef struct WeightedTerm:
    uint32_t code  # from its key; 0 until it has been looked up
    float idf      # 0 for a stop word, and for one that no two documents share


@cython.final
cdef class WordWeights:
    cdef Collection collection
    cdef list segments
    cdef list owned
    cdef Buffer memory
    cdef WeightedTerm** known  # for each segment, by the numbers of its words
    cdef double documents
    cdef int read(self, int64_t doc, int most, Buffer out) except -1 nogil
    cdef int look_up(self, int segment, const uint32_t* words, int count) except -1
