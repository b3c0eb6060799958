cimport cython

ctypedef Py_ssize_t place


@cython.final
cdef class Excerpt:
    cdef readonly object text
    cdef readonly list stretches
    cdef str _plain
    @cython.locals(start=place, end=place)
    cpdef Excerpt part(self, place low, place high)
    @cython.locals(start=place, end=place, shift=place)
    cpdef place place_of(self, place at) except -1
    @cython.locals(ordered=list, start=place, end=place, low=place, high=place, at=Py_ssize_t, shift=place, reach=place)
    cpdef list within(self, stretches)
    cpdef list landmarks(self, kind)
    @cython.locals(start=place, end=place, low=place, high=place)
    cpdef Excerpt without(self, list removed)
