from libc.stdint cimport int64_t, uint8_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.cursors cimport Cursor, Postings


cdef struct Tally:
    int64_t start  # of the document's runs
    int[3] zones
    bint has_typed


cdef class Matches(Postings):
    cdef readonly object firsts
    cdef readonly object lasts
    cdef readonly object typed
    cdef const int64_t[::1] first
    cdef const int64_t[::1] last
    cdef const uint8_t[::1] is_typed
    cdef Buffer memory
    cdef Tally* tallies
    cdef int* doc_numbers
    cdef int* counts
    cdef Cursor cursor(self)
