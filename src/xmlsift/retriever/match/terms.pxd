cimport cython
from libc.stdint cimport uint64_t

from xmlsift.store.kernels.cursors cimport Postings


@cython.final
cdef class Term:
    cdef public str text, kind
    cdef public Postings postings
    cdef public uint64_t key
    cdef public object symbols
    cdef public double weight
    cdef public int count
    cdef public tuple parts


@cython.final
cdef class Resolved:
    cdef public list terms, sequence, quoted
    cdef public object condition, region
    @cython.locals(term=Term)
    cpdef list postings(self)
