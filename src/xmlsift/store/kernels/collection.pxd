cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.reader cimport Marks, SegmentReader


@cython.final
cdef class Collection:
    cdef list readers
    cdef int segment_count
    cdef Buffer reader_memory
    cdef void** borrowed  # the readers again, for code that runs without the GIL
    cdef const int[::1] bases
    cdef const int[::1] ranks
    cdef const uint8_t[::1] has_deletions  # for each segment
    cdef Buffer length_memory
    cdef readonly int count
    cdef int segment_of(self, int64_t doc) except -1 nogil
    cdef float* lengths(self) except NULL
    cdef int length_of(self, int64_t doc) except -1 nogil
    cdef int marks_of(self, int64_t doc, Marks* out) except -1 nogil
    cdef int headed_stop(self, int64_t doc, int position) except -1 nogil
    cdef void expect_keys(self, const uint64_t* keys, int count) noexcept nogil
    cpdef list aliases(self, uint64_t spelling)
