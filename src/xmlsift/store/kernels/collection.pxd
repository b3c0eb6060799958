from libc.stdint cimport int64_t, uint8_t, uint64_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.postings cimport Marks, Posting, SegmentReader


cdef class Postings:
    cdef Buffer rows
    cdef Posting* entries
    cdef readonly int count
    cdef readonly int64_t occurrences
    cdef int seal(self, Buffer rows) except -1
    cdef Posting* find(self, int doc) noexcept
    cdef int read_positions(self, Posting* posting, int* out) except -1


cdef class Collection:
    cdef list readers
    cdef const int[::1] bases
    cdef const int[::1] ranks
    cdef readonly int count
    cdef int segment_of(self, int64_t doc) except -1
    cdef int marks_of(self, int64_t doc, Marks* out) except -1
