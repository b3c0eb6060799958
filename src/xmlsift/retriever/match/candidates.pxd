cimport cython

from xmlsift.retriever.match.kernels.sources cimport Source
from xmlsift.retriever.match.terms cimport Resolved


@cython.final
cdef class Candidates:
    cdef object _searchable, _filters, _paths, _where, _collection, _max_chars, _parts
    cdef Resolved _query
    cdef readonly object region, unit, kind
    cdef readonly tuple tags
    cdef readonly list conditions
    cdef readonly bint are_units, are_articles, takes_articles, covers_text, unmatched_docs, unmatched_spans
    cpdef filtered_docs(self)
    cpdef leading_matcher(self)
    @cython.locals(source=Source)
    cpdef Source source(self)
