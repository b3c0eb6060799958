cpdef bint is_about_fields(node) except -1
cpdef list all_words(node)
