cimport cython

cdef int _UNSIGNED, _PLUS, _MINUS, _NOT


cpdef parse(text, syntax, names)
cpdef parse_query(text, names, bint is_condition=*)


@cython.final
cdef class _Clause:
    cdef int sign
    cdef object node
    cdef bint is_negative
    cdef _Clause required(self)


cdef _required(node)
cdef _alone(_Clause clause)

@cython.locals(clause=_Clause)
cdef _group(list clauses, bint needs_all)


@cython.final
cdef class _Parser:
    cdef object _names
    cdef Py_ssize_t _at
    cdef list _tokens
    cdef bint _may_open_with_not
    cdef bint _has_operand(self, Py_ssize_t ahead=*) except -1
    cdef str _coming(self)
    cdef bint _take(self, str operator) except -1
    @cython.locals(clause=_Clause, clauses=list, alternatives=list)
    cdef query(self)
    @cython.locals(clause=_Clause, last=_Clause)
    cdef list _run(self)
    @cython.locals(negations=int)
    cdef _Clause _signed(self)
    cdef _Clause _near(self)
    cdef _Clause _marked(self)


cdef _leaf(token)
cdef _quoted(token)


@cython.locals(clause=_Clause, last=_Clause)
cdef list _with_neighbours_joined(list clauses)
