from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.bits cimport Table


# Where one term's postings lie in one segment.
cdef struct TermList:
    int64_t records    # the first bit of the records
    int64_t positions  # and of the positions
    int count          # documents
    int[6] widths
    int[7] shifts      # of each field in a record; the last is a record's size


# The marks of one document's words, four bits each.
cdef struct Marks:
    const uint8_t* data
    int64_t first
    int length


cdef inline int marks_at(Marks marks, int position) noexcept:
    return marks.data[(marks.first + position) >> 1] >> ((marks.first + position) & 1) * 4 & 15


cdef inline int64_t first_not_below(const uint64_t* keys, int64_t count, uint64_t key) noexcept:
    cdef int64_t low = 0
    cdef int64_t half
    count += 1
    while count > 1:
        half = count >> 1
        low += half if keys[low + half - 1] < key else 0
        count -= half
    return low


cdef class SegmentReader:
    cdef const uint64_t[::1] keys
    cdef const uint64_t[:, ::1] aliases
    cdef Table terms
    cdef const uint8_t[::1] stream
    cdef const uint32_t[::1] word_starts
    cdef const uint8_t[::1] position_bits
    cdef const uint8_t[::1] marks
    cdef const uint32_t[::1] unit_starts
    cdef Table units
    cdef readonly int count
    cdef int64_t find(self, uint64_t key) noexcept
    cdef int open(self, int64_t term, TermList* out) except -1
    cdef int read_counts(self, TermList* term, int base, int* docs, int* counts) except -1
    cdef void add_zones(self, TermList* term, int first, int stop, const double* extras, double* tfs) noexcept
    cdef int locate(self, TermList* term, int base, const int* docs, const int* counts, int64_t* bits) except -1
    cdef int read_positions(self, int doc, int count, int64_t bit, int* out) except -1
    cdef int marks_of(self, int doc, Marks* out) except -1
