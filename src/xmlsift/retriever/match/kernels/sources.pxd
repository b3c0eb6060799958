from libc.stdint cimport int64_t

from xmlsift.retriever.match.kernels.matchers cimport Matcher
from xmlsift.store.kernels.collection cimport Collection
from xmlsift.store.kernels.units cimport Unit, UnitRows


cdef class Source:
    cdef Collection collection
    cdef bint takes_unmatched  # spans without any of the query's terms
    cdef Matcher condition     # that its spans are yet to be tested for, or None
    cdef Matcher enough        # what one of a document's spans must meet for it to have a hit. None: it always has
    cdef int doc
    cdef int length
    cdef int64_t row
    cdef int64_t stop_row
    cpdef begin(self, Collection collection, bint takes_unmatched, Matcher condition, Matcher enough)
    cdef int prepare(self, const int64_t* places, int stride, int count) except -1 nogil
    cdef int open(self, int number, int doc) except -1 nogil
    cdef int next(self, Unit* span, bint skips_within) except -1 nogil
    cdef int pass_over(self, int first, int stop) except -1 nogil
    cdef int stop_of(self, Unit* span) noexcept nogil
    cdef bint has_hit(self, int number, int doc) except -1 nogil


cdef class UnitSource(Source):
    cdef bint roots_only
    cdef int64_t max_chars
    cdef UnitRows rows


cdef class ListedSource(Source):
    cdef object candidates
    cdef const int64_t[:, ::1] spans
    cdef int64_t[:, ::1] bounds
    cdef int fetch(self, const int64_t* places, int stride, int count) except -1
