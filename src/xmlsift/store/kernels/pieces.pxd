cimport cython
from libc.stdint cimport int64_t, uint8_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.events cimport Guess


# An element. `start` and `end` are offsets, and all numbers are within the document.
cdef struct Node:
    int doc
    int tag
    int parent
    int depth
    int ordinal
    int start
    int end
    int shown_start
    int shown_end
    int first
    int stop
    int literal      # the number of the one with its attributes, or -1
    int is_reopened


cdef struct Event:
    int code
    int node
    int offset
    int place
    int length


# Where some of the readable text was written.
cdef struct Source:
    int low   # offsets
    int high
    int node  # at its start
    int first_place
    int last_place


@cython.final
cdef class Piece:
    cdef readonly Buffer node_rows
    cdef Buffer event_rows
    cdef Node* nodes
    cdef int node_count
    cdef Event* events
    cdef int event_count
    cdef Buffer copy_rows
    cdef const int64_t[:, ::1] tags
    cdef void decode(self, const uint8_t** streams, int doc) noexcept
    cdef int open(self, int code, int parent, int doc, const uint8_t** streams, Guess* guesses) noexcept
    cdef bint has(self, int node, int trait) noexcept
    cdef bint is_minor(self, int node) noexcept
    cdef int list_copies(self) except -1
    cdef bint find_source(self, int doc, int start, int end, Source* out) except -1
    cpdef int around(self, int node, int offset, int place) noexcept
    cpdef str path(self, int number, list names)
    cdef int write_event(self, Event* event, str text, list names, Buffer xml) except -1
