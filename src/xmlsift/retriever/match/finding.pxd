cimport cython

from xmlsift.retriever.match.kernels.matches cimport Matches
from xmlsift.retriever.query.kernels.lookup cimport Entry
from xmlsift.retriever.query.words cimport Word
from xmlsift.store.kernels.cursors cimport Postings


@cython.final
cdef class Finder:
    cdef object _dictionary, _snapshot, _collection
    cdef dict _entries, _patterns, _forms
    cdef readonly int language
    cpdef Entry entry(self, str form)
    cpdef bint is_stop(self, Word word) except -1
    cpdef Postings any_form(self, Word word)
    cdef Postings _union(self, list parts)
    cdef Matches _in_sequence(self, list words)
    cdef Postings _spelt(self, Word word, spelling)
    cdef Postings _as_written(self, Word word)
    @cython.locals(word=Word)
    cpdef Matches near(self, list words, slop)
    cpdef Matches written(self, list words)
    @cython.locals(word=Word)
    cdef Matches _with_gaps(self, Matches found, list words)
    cdef Matches _as_whole_numbers(self, Matches found, list words)


cdef bint _is_in_number(Word earlier, Word word) except -1
