cimport cython
from libc.stdint cimport int64_t

from xmlsift.retriever.match.kernels.sources cimport Source
from xmlsift.retriever.models.kernels.bm25 cimport ArticleScorer
from xmlsift.retriever.models.kernels.collector cimport Collector, Scored
from xmlsift.retriever.models.kernels.likeness cimport Likeness
from xmlsift.retriever.models.kernels.span_scorer cimport SpanScorer


@cython.final
cdef class Stages:
    cdef ArticleScorer articles
    cdef SpanScorer scorer
    cdef Source source
    cdef Likeness likeness  # or None
    cdef bint takes_whole
    cdef double ceiling
    cdef bint is_capped
    cdef bint is_listed
    cdef Collector ranked
    cdef Collector hits
    cdef int64_t left  # deep articles that are yet to be found
    cdef int64_t deep  # how far down the ranking those reach
    cpdef collect(self, Collector hits)
    cdef int run(self) except -1 nogil
    cdef int choose_exemplars(self) except -1 nogil
    cdef bint is_hopeless(self, int64_t row) noexcept nogil
    cdef int search_batch(self, int64_t first) except -1 nogil
    cdef bint search(self, int number, int doc) except -1 nogil
