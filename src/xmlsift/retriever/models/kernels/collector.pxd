cimport cython
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.string cimport memcpy

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.kernels.overlap cimport Taken
from xmlsift.store.kernels.collection cimport Collection


cdef struct Scored:
    uint64_t key    # greater is better: the score as a 32-bit float, then the document's id in reverse
    int64_t start   # a span
    int64_t end
    int64_t ref


cdef inline uint64_t key_of(float score, int rank) noexcept nogil:
    # A float's bits sort as it does once the sign is flipped, and for a negative one all the others too.
    cdef uint32_t bits
    score += 0  # makes -0 equal to 0
    memcpy(&bits, &score, 4)
    bits = ~bits if bits >> 31 else bits | <uint32_t>1 << 31
    return <uint64_t>bits << 32 | ~<uint32_t>rank


cdef inline float score_of(uint64_t key) noexcept nogil:
    cdef uint32_t bits = key >> 32
    bits = bits << 1 >> 1 if bits >> 31 else ~bits
    cdef float score
    memcpy(&score, &bits, 4)
    return score


cdef void arrange(Scored* hits, int64_t count, int64_t first, int64_t stop) noexcept nogil


@cython.final
cdef class Collector:
    cdef Collection collection
    cdef Buffer memory
    cdef Scored* best
    cdef int64_t count
    cdef readonly int64_t k
    cdef int64_t per_doc
    cdef bint overlap
    cdef double threshold
    cdef Buffer waiting
    cdef Taken taken
    cdef void restart(self, int64_t k) noexcept nogil
    cdef int offer(self, double score, int64_t start, int64_t end, int64_t ref) except -1 nogil
    cdef void trim(self) noexcept nogil
    cdef void sort(self, int64_t count) noexcept nogil
    cdef int propose(self, double score, int64_t start, int64_t end, int64_t ref) except -1 nogil
    cdef int choose(self, bint capped, double cap) except -1 nogil
    cpdef tuple ranked(self)
