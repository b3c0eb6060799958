from libc.stdint cimport int64_t, uint8_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.collection cimport Collection
from xmlsift.store.kernels.cursors cimport Cursor, Occurrence, Postings


cdef struct Tally:
    int64_t start  # of the document's runs
    int[3] zones
    bint has_typed


cdef class Matches(Postings):
    cdef Collection owner
    cdef Buffer found  # Occurrences
    cdef Buffer tallies
    cdef Buffer doc_numbers
    cdef Buffer counts
    cdef object columns
    cdef int add(self, int doc, const Occurrence* runs, int count) except -1 nogil
    cdef Cursor cursor(self)


cdef Matches no_matches(Collection collection)
