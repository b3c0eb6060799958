from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.bits cimport Table


# A term in one document.
cdef struct Posting:
    int doc
    int length    # of the document, in words
    int count
    int heading   # how much of `count` is in headings, and so on
    int title
    int minor
    int inline
    int source    # with `place`, where the positions are
    int64_t place


# The marks of one document's words, four bits each.
cdef struct Marks:
    const uint8_t* data
    int64_t first
    int length


cdef inline int marks_at(Marks marks, int position) noexcept:
    return marks.data[(marks.first + position) >> 1] >> ((marks.first + position) & 1) * 4 & 15


cdef class SegmentReader:
    cdef const uint64_t[::1] keys
    cdef Table terms
    cdef const uint8_t[::1] stream
    cdef const uint32_t[::1] word_starts
    cdef const uint8_t[::1] position_bits
    cdef const uint8_t[::1] marks
    cdef const uint32_t[::1] unit_starts
    cdef Table units
    cdef readonly int count
    cdef int64_t find(self, uint64_t key) noexcept
    cdef int decode(self, int64_t term, int base, const int* ranks, int source, Buffer out) except -1
    cdef int read_positions(self, Posting* posting, int base, int* out) except -1
    cdef int marks_of(self, int doc, Marks* out) except -1
