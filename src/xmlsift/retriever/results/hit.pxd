cimport cython
from libc.stdint cimport int64_t

from xmlsift.retriever.results.locating cimport Locator
from xmlsift.store.kernels.stored_text cimport StoredText
from xmlsift.text.excerpts cimport Excerpt

cdef int _POSITION_BITS


@cython.final
@cython.no_gc
cdef class Hit:
    cdef public int64_t rank
    cdef public double score
    cdef object _hits
    cdef Locator _locator
    cdef int64_t _number, _start, _end, _ref
    cdef tuple _extent
    cdef StoredText _text
    cdef list _title_parts, _highlights
    cdef Excerpt _excerpt
    cdef tuple _located(self)
    cdef StoredText _stored(self)
    @cython.locals(text=StoredText)
    cdef list _titles(self)
    cdef tuple _words(self)
    @cython.locals(text=StoredText)
    cdef list _trail(self, last)
    cdef Excerpt _shown(self)


@cython.locals(hit=Hit, locator=Locator, row=Py_ssize_t)
cpdef list hits_at(hits, const int64_t[:, :] spans, const double[:] scores, int64_t first_rank)
