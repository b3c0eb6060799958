from libc.stdint cimport uint64_t


cpdef uint64_t term_key(str stem, int language, bint is_stop) except? 0
