cimport cython


@cython.final
cdef class Word:
    cdef readonly str form, written, before, after
    cdef readonly bint is_unspaced, joined
    cdef readonly int column


cpdef list words_of(text)

@cython.locals(row=Py_ssize_t, start=Py_ssize_t, end=Py_ssize_t, last_end=Py_ssize_t, form=str)
cdef list _words(text, list found, list columns)

@cython.locals(word=Word)
cpdef list typed_words(list words)

@cython.locals(word=Word, at=Py_ssize_t)
cpdef str as_typed(list words, str lead=*, str trail=*)
