cimport cython

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.retriever.models.kernels.bm25 cimport ArticleScorer
from xmlsift.store.kernels.cursors cimport Cursor, Postings
from xmlsift.store.kernels.reader cimport Marks


@cython.final
cdef class Openers:
    cdef Postings headings
    cdef Postings ids
    cdef int heading_words
    cdef bint takes_next
    cdef double article_bonus
    cdef double span_bonus
    cdef Cursor heading_cursor
    cdef Cursor id_cursor

    # The document at hand.
    cdef bint has_heading
    cdef bint has_id
    cdef Buffer found
    cdef int count
    cdef Marks marks
    cdef int words      # from an opener to the span after it, or 0
    cdef bint is_within  # one lies in the span at hand

    cpdef weigh(self, double article_bonus, double span_bonus)
    cpdef add_to(self, ArticleScorer articles)
    cdef double glance(self, int doc) except -1 nogil
    cdef int read(self, Marks marks) except -1 nogil
    cdef double most(self) noexcept nogil
    cdef double bonus(self, int start, int end, bint has_match) noexcept nogil


