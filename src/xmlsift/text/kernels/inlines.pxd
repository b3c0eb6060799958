from xmlsift.kernels.structs cimport Element
from xmlsift.text.kernels.writer cimport Writer


cdef bint is_ordinal(Writer writer, Element* element) noexcept
cdef bint takes_caret(unsigned int* text, Element* element) noexcept
cdef bint is_isotope(unsigned int* text, Element* element, int end) noexcept
cdef bint is_compound(unsigned int* text, Element* element) noexcept
cdef bint is_mark(Writer writer, Element* element, int end) noexcept
cdef bint continues_word(unsigned int* text, Element* before, Element* element) noexcept
cdef void space_token(Writer writer, Element* element) noexcept
