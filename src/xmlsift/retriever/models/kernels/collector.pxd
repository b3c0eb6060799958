from libc.stdint cimport int64_t, uint32_t, uint64_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.kernels.overlap cimport Taken


cdef struct Scored:
    uint64_t key    # greater is better: the score as a 32-bit float, then the document's id in reverse
    int64_t start   # a span
    int64_t end
    int64_t ref


cdef class Collector:
    cdef const int[::1] ranks
    cdef Buffer memory
    cdef Scored* best
    cdef readonly int64_t count
    cdef readonly int64_t k
    cdef int64_t per_doc
    cdef bint overlap
    cdef readonly double threshold
    cdef Buffer waiting
    cdef Taken taken
    cdef int offer(self, double score, int64_t start, int64_t end, int64_t ref) except -1 nogil
    cdef int _keep(self, Scored* hit) except -1 nogil
    cdef int propose(self, double score, const int64_t* span) except -1
    cdef int choose(self, bint capped, double cap) except -1
    cdef Buffer order(self)
    cdef int64_t _sort_rest(self, Scored* hits, int64_t count, double scale) noexcept
