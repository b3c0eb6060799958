cimport cython

from xmlsift.retriever.match.finding cimport Finder
from xmlsift.retriever.match.terms cimport Resolved, Term
from xmlsift.retriever.query.words cimport Word
from xmlsift.store.kernels.cursors cimport Postings


@cython.final
cdef class _Scope:
    cdef double boost
    cdef bint scores, is_optional, is_excluded
    cdef tuple within
    cdef object region
    cdef _Scope boosted(self, double factor)
    cdef _Scope required(self, bint scores=*, bint is_excluded=*)
    cdef _Scope inside(self, tag, elements)
    cdef _Scope confined(self, region)


cdef _Scope _WHOLE_QUERY, _NO_SCORE


@cython.final
cdef class Resolver:
    cdef readonly Resolved result
    cdef readonly object root
    cdef readonly list words
    cdef readonly set names_in_text
    cdef object _searchable, _style, _collection, _naming, _substituter
    cdef Finder _finder
    cdef dict _rows, _meeting
    cdef list _notes, _missed
    cdef bint _is_plain, _keeps_stops
    cdef _Scope _scope
    cdef resolve(self, node, _Scope scope)
    cdef _with_fields(self, node, _Scope scope)
    cdef _group(self, group, _Scope scope)
    cdef _within(self, node, _Scope scope)
    cdef bint _is_passed_over(self, node) except -1
    cdef bint _is_dropped(self, Word word) except -1
    cdef bint _is_meant(self, Word word) except -1
    cdef list _typed_words(self, list words)
    cdef _loose(self, node, _Scope scope)
    @cython.locals(first=Word, pieces=list, found=list)
    cdef list _any_of(self, list words, bint is_prose, _Scope scope)
    cdef list _with_synonyms(self, list words, synonyms, _Scope scope)
    cdef list _in_prose(self, list pieces, _Scope scope)
    @cython.locals(word=Word)
    cdef list _typed_word(self, list pieces, _Scope scope)
    cdef list _pieces(self, list pieces, _Scope scope)
    cdef list _unspaced(self, list run, _Scope scope)
    cdef Postings _word(self, Word word, _Scope scope)
    @cython.locals(finder=Finder, term=Term, words=list)
    cdef _phrase(self, phrase, _Scope scope)
    @cython.locals(finder=Finder)
    cdef Postings _occurrences(self, phrase, bint is_as_typed)
    cdef _hinted(self, list words, _Scope scope)
    @cython.locals(known=Term, terms=list)
    cdef Postings _add(self, Term term, _Scope scope)
