cimport cython

from xmlsift.retriever.match.candidates cimport Candidates
from xmlsift.retriever.match.resolving cimport Resolver
from xmlsift.retriever.match.terms cimport Resolved, Term
from xmlsift.retriever.query.words cimport Word
from xmlsift.store.kernels.cursors cimport Postings


cdef _checked(text)


@cython.final
cdef class Request:
    cdef readonly object text, options, searchable, named_id
    cdef readonly Resolved query
    cdef readonly Candidates candidates
    cdef readonly Postings ids
    cdef object _naming, _style, _tree
    cdef list _resolvers
    @cython.locals(found=Postings)
    cdef Postings _add_ids(self)
    @cython.locals(word=Word, term=Term, found=Postings)
    cpdef tuple heading(self)
