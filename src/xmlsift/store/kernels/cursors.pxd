from libc.limits cimport INT_MAX
from libc.stdint cimport int64_t, uint8_t

from xmlsift.kernels.buffers cimport Buffer

cdef enum:
    NO_MORE = INT_MAX  # the document after the last
    UNBOUNDED = INT_MAX
    ZONES = 4          # headings, the title, minor parts, inline phrases


# A run of words in a document.
cdef struct Occurrence:
    int first
    int last
    bint is_typed  # it is written as the query has it


# Neither is exceeded by any of some documents.
cdef struct Bounds:
    double tf
    double density  # tf over length
    int stop        # the document before which they hold


cdef class Cursor:
    # The block at hand. It is the answer for any document from `low` to its last.
    cdef int low
    cdef int size
    cdef int* docs
    cdef int* counts
    cdef int row
    cdef bint skips_counts  # set by a reader that needs only `docs`
    cdef int load(self, int doc) except -1 nogil
    cdef int add_zones(self, int first, int stop, const double* extras, double* tfs) except -1 nogil
    cdef int find_typed(self, int first, int stop, uint8_t* out) except -1 nogil
    cdef int read(self, int low, int high, Buffer out) except -1 nogil
    cdef int bound(self, int first_doc, int stop_doc, const double* extras, Bounds* out) except -1 nogil


cdef inline int advance(Cursor cursor, int doc) except -1 nogil:
    # Goes to the first document that is not before this one, and returns it. Going back is allowed.
    if not cursor.low <= doc <= cursor.docs[cursor.size - 1]:
        cursor.load(doc)
    cdef int row = cursor.row if cursor.docs[cursor.row] <= doc else 0
    cdef int span = 1
    cdef int half
    while cursor.docs[row + span - 1] < doc:
        row += span
        span = min(2 * span, cursor.size - row)
    while span > 1:
        half = span >> 1
        row += half if cursor.docs[row + half - 1] < doc else 0
        span -= half
    cursor.row = row
    return cursor.docs[row]


cdef class Postings:
    cdef readonly int count  # documents that are alive
    cdef readonly int64_t occurrences  # in those
    cdef const int* ranks  # of the collection's documents
    cdef object collection
    cdef Cursor cursor(self)
    cdef Cursor counting_cursor(self)
