cimport cython

from xmlsift.kernels.buffers cimport Buffer


# What may stand before the next visible character. The greatest that is asked for wins.
cdef enum:
    NOTHING
    WORD_END   # a space, but only between letters
    SPACE
    WRAP       # a line end in the source: a space, except in Chinese and Japanese
    NEW_LINE


@cython.final
cdef class Writer:
    cdef unsigned int* text
    cdef readonly Buffer shown
    cdef readonly Buffer copies
    cdef readonly Buffer runs
    cdef unsigned int* out
    cdef int length
    cdef int visible_end
    cdef int run_count
    cdef int pending
    cdef int most          # the greatest separator that may come next
    cdef int usual_most    # and after that
    cdef bint opens_block
    cdef bint at_line_end  # of a printed line
    cdef bint joining
    cdef bint after_soft_hyphen
    cdef int blank_from    # where a block's first line starts, while it has only white space; else -1
    cdef Buffer waiting    # where to write the place of the next visible character

    cdef unsigned int last(self) noexcept
    cdef void ask(self, int separator) noexcept
    cdef int mark_start(self, int* start) except -1
    cdef int end_block(self) except -1
    cdef int generate(self, const char* characters, int element) except -1
    cdef int attach(self, unsigned int code, int element) except -1
    cdef int flowing(self, int start, int end, int element, bint is_hyphenated) except -1
    cdef int verbatim(self, int start, int end, int element) except -1
    cdef int line_break(self, int element) except -1
    cdef int finish(self) except -1
    cdef int _room(self, int count) except -1
    cdef void _put(self, unsigned int code) noexcept
    cdef int _note_copy(self, int source, int count, bint may_join) except -1
    cdef int _open_run(self, int element) except -1
    cdef void _cut(self, int length) noexcept
    cdef void _mend_word(self, int at, int end) noexcept
    cdef void _separate(self, unsigned int code) noexcept
