# Steps on the element table and the text that several kernels take.
from constants cimport roles

from xmlsift.kernels.structs cimport Element


cdef inline bint is_white(unsigned int code) noexcept:
    return code <= 32 or (code > 127 and (<Py_UCS4>code).isspace())


cdef inline bint is_alpha(unsigned int code) noexcept:
    return (code | 32) - 97 < 26 if code < 128 else (<Py_UCS4>code).isalpha()


cdef inline bint is_digit(unsigned int code) noexcept:
    return code - 48 < 10 if code < 128 else (<Py_UCS4>code).isdigit()


cdef inline bint is_alnum(unsigned int code) noexcept:
    return is_alpha(code) or is_digit(code)


cdef inline bint closes_clause(unsigned int code) noexcept:
    return <Py_UCS4>code in ",.;:!?)]}…”’»%。、，！？；：」』）"


cdef inline bint has_text(Element* element) noexcept:
    return element.traits & roles.HAS_TEXT != 0 and element.flow != roles.SKIP


cdef inline int trimmed_start(unsigned int* text, Element* element) noexcept:
    cdef int at = element.start
    while at < element.end and is_white(text[at]):
        at += 1
    return at


cdef inline int trimmed_end(unsigned int* text, Element* element) noexcept:
    cdef int at = element.end
    while at > element.start and is_white(text[at - 1]):
        at -= 1
    return at


cdef inline int next_with_text(Element* elements, int at, int stop) noexcept:
    # The first of the siblings from `at` on that has text, or `stop`.
    while at < stop and not has_text(elements + at):
        at = elements[at].after
    return at


cdef inline int find_ascii(unsigned int* text, int start, int end, const char* wanted) noexcept:
    # Where it first stands between two offsets, or -1.
    cdef int at, length
    for at in range(start, end):
        length = 0
        while wanted[length] and at + length < end and text[at + length] == <unsigned int>wanted[length]:
            length += 1
        if not wanted[length]:
            return at
    return -1


cdef inline bint is_head_row(Element* elements, int row) noexcept:
    # In a table's head, or with no text but in head cells.
    cdef int at = row + 1
    if elements[elements[row].parent].kind == roles.TABLE_HEAD:
        return True
    while at < elements[row].after and (elements[at].kind == roles.HEAD_CELL or not has_text(elements + at)):
        at = elements[at].after
    return at == elements[row].after


cdef inline void count_supplied(Element* elements, int* before) noexcept:
    # Writes how many characters were supplied before each element, and then how many in all.
    cdef int number
    cdef bint is_outermost
    before[0] = 0
    for number in range(elements.after):
        is_outermost = elements[number].traits & ~elements[max(elements[number].parent, 0)].traits & roles.SUPPLIED
        before[number + 1] = before[number] + (elements[number].end - elements[number].start if is_outermost else 0)
