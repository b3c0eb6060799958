# Steps over the attributes of a start tag that the scanner has accepted.
from libc.stdint cimport uint8_t
from libc.string cimport strchr


cdef struct Attribute:
    const uint8_t* name  # the local name
    int name_size
    const uint8_t* value
    int value_size


cdef inline const uint8_t* after_name(const uint8_t* at) noexcept nogil:
    while at[0] > 32 and at[0] != b"/" and at[0] != b">":
        at += 1
    return at


cdef inline bint take_attribute(const uint8_t** cursor, Attribute* out) noexcept nogil:
    # From after the tag's name or the last attribute. If there is no other, it stops at the tag's "/" or ">".
    cdef const uint8_t* at = cursor[0]
    while 0 < at[0] <= 32:
        at += 1
    cursor[0] = at
    if at[0] == b"/" or at[0] == b">" or not at[0]:
        return False
    out.name = at
    at += 1
    while at[0] > 32 and at[0] != b"=":
        if at[0] == b":":
            out.name = at + 1
        at += 1
    out.name_size = at - out.name
    while at[0] != b'"' and at[0] != b"'":
        at += 1
    out.value = at + 1
    at = <const uint8_t*>strchr(<const char*>out.value, at[0])
    out.value_size, cursor[0] = at - out.value, at + 1
    return True


cdef inline bint is_named(Attribute* attribute, const char* name, int size) noexcept nogil:
    # `name` is in lower case, and the attribute's ASCII letters may be in either.
    cdef int i
    cdef uint8_t letter
    if attribute.name_size != size:
        return False
    for i in range(size):
        letter = attribute.name[i]
        if letter + 32 * (b"A" <= letter <= b"Z") != <uint8_t>name[i]:
            return False
    return True
