from libc.stdint cimport int64_t, uint8_t, uint64_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.postings cimport Marks, SegmentReader, TermList, first_not_below


cdef class Collection


cdef class Postings:
    cdef Collection collection
    cdef Buffer memory
    cdef int size  # rows, those of deleted documents included
    cdef int* doc_numbers
    cdef int* counts
    cdef readonly int count  # documents that are alive
    cdef readonly int64_t occurrences  # in those
    cdef int allocate(self, Collection collection, int64_t rows, int64_t spare) except -1
    cdef void seal(self, int size) noexcept
    cdef int find(self, int doc) noexcept
    cdef int add_zones(self, int first, int stop, const double* extras, double* tfs) except -1
    cdef int read_positions(self, int row, int* out) except -1


cdef class Collection:
    cdef list readers
    cdef const int[::1] bases
    cdef const int[::1] ranks
    cdef bint has_deletions
    cdef Buffer length_memory
    cdef readonly int count
    cdef int segment_of(self, int64_t doc) except -1
    cdef float* lengths(self) except NULL
    cdef int marks_of(self, int64_t doc, Marks* out) except -1
