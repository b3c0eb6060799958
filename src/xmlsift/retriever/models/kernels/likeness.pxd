cimport cython
from libc.stdint cimport uint32_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.word_weights cimport WeightedTerm, WordWeights

cdef enum:
    EXEMPLARS = 10


cdef struct Cell:
    uint32_t code
    float value


@cython.final
cdef class Likeness:
    cdef WordWeights weights
    cdef double least
    cdef int most_words
    cdef Buffer memory
    cdef Cell* centre  # a hash table
    cdef uint32_t centre_mask
    cdef double squared_norm
    cdef Cell* counts  # likewise, and empty between documents
    cdef uint32_t counts_mask
    cdef Buffer vector
    cdef int read_vector(self, int doc) except -1 nogil
    cdef int add_exemplar(self, int doc, int rank, double share) except -1 nogil
    cdef double factor(self, int doc) except -1 nogil
