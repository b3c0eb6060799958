cimport cython
from libc.stdint cimport int64_t

from xmlsift.retriever.match.terms cimport Term
from xmlsift.retriever.request cimport Request
from xmlsift.retriever.results.kernels.highlights cimport Highlighter
from xmlsift.store.kernels.stored_text cimport StoredText
from xmlsift.store.kernels.strings cimport Ids
from xmlsift.store.kernels.units cimport Units
from xmlsift.text.excerpts cimport Excerpt

ctypedef int64_t number


@cython.final
cdef class Locator:
    cdef readonly Request request
    cdef readonly object snapshot
    cdef Units units
    cdef Ids ids
    cdef bint are_units
    cdef dict _read
    cdef list _idle
    cpdef tuple extent(self, start, end, ref)
    cpdef Excerpt excerpt(self, number doc, StoredText text, number start, number end, ref)
    @cython.locals(rest=Excerpt)
    cdef Excerpt _without_furniture(self, number doc, Excerpt whole, list furniture)
    @cython.locals(highlighter=Highlighter)
    cdef Highlighter _highlighter(self, number doc, Excerpt excerpt)
    @cython.locals(term=Term, row=Py_ssize_t)
    cdef list _matches(self, number doc, Excerpt excerpt)
    @cython.locals(own=list)
    cpdef list highlights(self, number doc, Excerpt excerpt)
    cpdef tuple best_match(self, number doc, Excerpt excerpt, number width)
    @cython.locals(rest=Excerpt, window=Excerpt, skipped=number, place=number, best=number)
    cpdef tuple snippet(self, number doc, Excerpt excerpt, list labels, number width)
