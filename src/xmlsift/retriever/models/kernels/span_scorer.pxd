cimport cython
from libc.stdint cimport int64_t, uint64_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.retriever.models.kernels.features cimport Features, ScoreFormula
from xmlsift.retriever.models.kernels.openers cimport Openers
from xmlsift.store.kernels.collection cimport Collection
from xmlsift.store.kernels.cursors cimport Cursor
from xmlsift.store.kernels.reader cimport Marks
from xmlsift.store.kernels.units cimport Unit


# Features are the terms and then the pairs.
cdef struct Feature:
    double weight      # in an article's score
    double hit_weight
    void* cursor       # of a term
    int first          # the terms of a pair
    int second
    bint any_order
    double article_tf  # in the document at hand
    double span_tf     # likewise, with the weights that zones have in a span
    double article     # what it adds to that document's score
    double local       # its weight in that document's hits
    double tf          # in the span at hand
    int seen
    bint is_typed      # somewhere in that span


cdef struct Match:
    int position
    int feature
    int zone
    bint is_typed


# A match in a heading, which counts for the words up to `stop` too.
cdef struct Heading:
    Match match
    int stop
    int outer  # the last one before it that reaches it, or -1


# A pair occurs where its second term follows its first by at most `window` positions, in one sentence.
cdef struct Link:
    int feature
    int next


@cython.final
cdef class SpanScorer:
    cdef Collection collection
    cdef Features query
    cdef ScoreFormula formula
    cdef list cursors
    cdef Openers openers  # or None
    cdef int term_count
    cdef int feature_count
    cdef Buffer memory
    cdef Feature* features
    cdef int* counts       # of each feature, in the document at hand
    cdef int* touched
    cdef int* first_links  # for each two terms, their first Link plus 1
    cdef Buffer links

    # The document at hand.
    cdef int doc
    cdef int length
    cdef Marks marks
    cdef Buffer scratch
    cdef Buffer found
    cdef int opener_count
    cdef Buffer heading_rows
    cdef Heading* headings
    cdef int heading_count
    cdef Match* matches
    cdef int match_count
    cdef bint matches_in_body
    cdef double heading_score
    cdef double word_score
    cdef double base  # what the article gives each of its hits

    # The span at hand.
    cdef int start
    cdef int first_match
    cdef bint is_minor
    cdef bint is_matched
    cdef bint may_match_within
    cdef double most_within  # that a span within it can score

    cdef int link(self, int first, int second, int feature) except -1
    cdef double glance(self, int doc) except -1 nogil
    cdef double read(self) except -1 nogil
    cdef int find_pairs(self, uint64_t* entries, int64_t count) except -1 nogil
    cdef int find_headings(self) except -1 nogil
    cdef double score(self, Unit* span, double* parts) noexcept nogil
    cdef double share_of_article(self) noexcept nogil
    cdef bint has_match(self, int start, int end) noexcept nogil
    cdef int count_features(self, int end) noexcept nogil
    cdef int count_headings(self, int start, int end, int touched) noexcept nogil
