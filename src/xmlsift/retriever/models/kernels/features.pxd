cimport cython

from xmlsift.retriever.models.kernels.bm25 cimport Weights
from xmlsift.retriever.models.kernels.openers cimport Openers


@cython.final
cdef class Features:
    cdef list terms
    cdef list article_weights
    cdef list span_weights
    cdef list pairs
    cdef int window
    cdef Openers openers  # or None


@cython.final
cdef class ScoreFormula:
    cdef Weights article
    cdef double article_length
    cdef Weights span
    cdef double span_length
    cdef double context
    cdef double local_idf
    cdef double min_words
    cdef double minor
    cdef double above
