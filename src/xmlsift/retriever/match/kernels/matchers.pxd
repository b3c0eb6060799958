from libc.stdint cimport uint64_t


cdef class Matcher:
    cdef int next_doc(self, int doc) except -1 nogil
    cdef bint holds(self, int doc, int first, int stop) except -1 nogil
    cdef bint may_hold_within(self, int doc, int first, int stop) except -1 nogil
    cdef int mark(self, uint64_t* bits, int count) except -1 nogil


cpdef Matcher matcher_of(condition, bint only_docs=*)
