cdef enum:
    UNKNOWN
    LETTER      # or digit
    MARK        # belongs to the character before it
    UNSPACED    # of a script without spaces: a word by itself
    IGNORED     # soft hyphens and joiners
    WHITE
    CONNECTOR   # parts words but not clauses
    PUNCTUATION
    STOP        # ends a sentence if white space follows
    FULL_STOP   # ends a sentence


cdef unsigned char[0x110000] classes

cdef int classify(unsigned int code) except -1


cdef inline int class_of(unsigned int code) except -1:
    return classes[code] or classify(code)
