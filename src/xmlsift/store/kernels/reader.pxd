cimport cython
from constants cimport marks as word_marks
from libc.stdint cimport int64_t, uint8_t, uint32_t

from xmlsift.store.kernels.forward cimport Forward, low_marks
from xmlsift.store.kernels.pages cimport Region
from xmlsift.store.kernels.tables cimport Table


# The marks of one document's words for sentences, blocks and zones.
cdef struct Marks:
    const uint8_t* data
    int64_t first
    int length


cdef inline int marks_at(Marks marks, int position) noexcept nogil:
    return low_marks(marks.data, marks.first + position)


cdef inline int zone_at(Marks marks, int position) noexcept nogil:
    return marks_at(marks, position) >> word_marks.ZONE_SHIFT


@cython.final
cdef class SegmentReader:
    cdef readonly int count
    cdef Region keys
    cdef Region alias_keys
    cdef Region alias_terms
    cdef readonly Table terms
    cdef readonly Table spellings
    cdef Region postings
    cdef const uint32_t[::1] word_starts
    cdef const uint8_t[::1] position_bits
    cdef const uint32_t[::1] unit_starts
    cdef Table units
    cdef readonly Forward forward
    cdef readonly Table text_starts
    cdef Table headings
    cdef list landmarks
    cdef int headed_stop(self, int doc, int position) except -1 nogil
    cdef int marks_of(self, int doc, Marks* out) except -1 nogil
