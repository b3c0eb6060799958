cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.retriever.match.kernels.matchers cimport Matcher
from xmlsift.retriever.models.kernels.collector cimport Collector
from xmlsift.store.kernels.collection cimport Collection
from xmlsift.store.kernels.cursors cimport Cursor, Postings


@cython.final
cdef class Weights:
    cdef readonly double k1, b
    cdef double[4] zones   # what a word counts for in the body, a heading, the title and a minor part
    cdef double[4] extras  # what it counts for beyond 1 in the last three of those, and in an inline phrase
    cdef double other_forms  # the share of its score that a term keeps where it is never written as it was typed


cdef inline double saturation(double tf, double k1, double b, double relative_length) noexcept nogil:
    # The tiny term keeps 0 / 0 out when k1 is 0.
    return tf * (k1 + 1) / (tf + k1 * (1 - b + b * relative_length) + 1e-300)


cdef struct Scoring:
    void* cursor
    double idf
    bint is_bonus
    double bound
    double reach  # the sum of the bounds of this term and of those before it


cdef enum:
    WINDOW_WORDS = 32
    WINDOW = 64 * WINDOW_WORDS  # documents, each with a bit in those
    BATCH = 64     # rows of one term that are scored together


@cython.final
cdef class ArticleScorer:
    cdef Collection collection
    cdef Weights weights
    cdef float* lengths
    cdef double per_word
    cdef list cursors
    cdef Buffer memory
    cdef Scoring* terms  # by ascending bound
    cdef int term_count
    cdef const uint8_t[::1] allowed
    cdef bint is_filtered
    cdef Matcher driver

    # The window at hand.
    cdef int first
    cdef int stop
    cdef Buffer window
    cdef double* scores
    cdef int* candidates
    cdef int candidate_count
    cdef uint64_t[WINDOW_WORDS] touched

    cdef int add(self, Postings postings, double idf, bint is_bonus) except -1
    cdef int confine(self, object allowed, Matcher driver) except -1
    cdef int offer_all(self, Collector collector) except -1 nogil
    cdef int next_window(self, int size) except -1 nogil
    cdef int bound_term(self, Scoring* term, int first, int stop) except -1 nogil
    cdef int set_aside(self, double threshold) except -1 nogil
    cdef int add_term(self, Scoring* term, double needed) except -1 nogil
    cdef int add_rows(self, Scoring* term, Cursor cursor, int count) except -1 nogil
    cdef int list_touched(self, double needed) except -1 nogil
    cdef int list_driven(self) except -1 nogil
    cdef int look_up(self, Scoring* term, double needed) except -1 nogil
