"""A word's *form* is the word as written, less its case and whatever is invisible in it."""

import cython as cy
from cython.cimports.cpython.unicode import PyUnicode_DecodeASCII
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.text.kernels.characters import IGNORED, class_of

from xmlsift.languages import TURKISH
from xmlsift.text.terms import normalize


@cy.ccall
def form_of(written: str) -> str:
    character: cy.Py_UCS4
    for character in written:
        if character == "^" or class_of(character) == IGNORED:
            return form_of(written.replace(character, ""))
    return normalize(written)


def forms_of(lines: cy.const[uint8_t][::1], languages: cy.const[uint8_t][:], skipped: cy.int = 0) -> list[str]:
    """From a line of UTF-8 a word, less so many bytes at the start of each."""
    turkish: cy.int = TURKISH
    memory: Buffer = Buffer()
    lowered: cy.pointer[uint8_t] = memory.reserve(lines.shape[0])
    forms = []
    start: cy.Py_ssize_t = skipped
    while start < lines.shape[0]:
        end: cy.Py_ssize_t = start
        is_turkish: cy.bint = languages[len(forms)] == turkish
        is_plain: cy.bint = not is_turkish
        while lines[end] != 10:
            is_plain &= (lines[end] < 128) & (lines[end] != ord("^"))
            lowered[end - start] = lines[end] | 32
            end += 1
        if is_plain:
            forms.append(PyUnicode_DecodeASCII(cy.cast(cy.p_char, lowered), end - start, cy.NULL))
        else:
            written: str = cy.cast(cy.p_const_char, cy.address(lines[0]))[start:end].decode()
            forms.append(form_of(written.replace("I", "ı") if is_turkish else written))
        start = end + 1 + skipped
    return forms
