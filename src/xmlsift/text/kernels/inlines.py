# ruff: noqa: F821 (Element and Writer come from inlines.pxd)
"""How an inline element meets the letters around it: as part of their word, as a power, or as a mark."""

import cython as cy
from cython.cimports.constants import roles
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.xmlsift.documents.kernels.tree import (
    closes_clause,
    is_alnum,
    is_alpha,
    is_digit,
    is_white,
    trimmed_end,
    trimmed_start,
)
from cython.cimports.xmlsift.kernels.buffers import Interner
from cython.cimports.xmlsift.text.kernels.writer import NEW_LINE, NOTHING, WRAP

# Raised endings of ordinals and abbreviations, as in 1st, XIXe and Mme.
_ENDINGS = "st nd rd th e er re ère ème es me mes lle lles o os r rs ste"
ENDINGS = cy.declare(Interner, Interner(ending.encode("latin-1") for ending in _ENDINGS.split()))
# No more of an element is looked at, so that nested ones are not read again and again.
REACH = cy.declare(cy.int, 200)


def is_ordinal(writer, element):
    """Whether a superscript is the ending of a number, or of an abbreviation in one or two letters or numerals."""
    ending = cy.declare(uint8_t[4])
    length: cy.int = element.end - element.start
    if length > 4 or element.traits & (roles.LINK | roles.IN_MATH) or not is_alnum(writer.last()):
        return False
    for i in range(length):
        ending[i] = min(writer.text[element.start + i], 255)
    at: cy.int = writer.length
    small: cy.int = 0
    while at and at > writer.length - 10 and is_alpha(writer.out[at - 1]):
        at -= 1
        small += cy.cast(cy.Py_UCS4, writer.out[at]) not in "IVXLC"
    # After a decimal, or after a unit, a letter or two mark a footnote.
    is_decimal: cy.bint = at > 2 and cy.cast(cy.Py_UCS4, writer.out[at - 2]) in ".," and is_digit(writer.out[at - 3])
    return ENDINGS.find(ending, length) >= 0 and small <= 1 and not is_decimal


def takes_caret(text, element):
    """Signs such as * and ® are raised by nature."""
    at: cy.int = element.start
    while at + 1 < min(element.end, element.start + REACH) and is_white(text[at]):
        at += 1
    return is_alnum(text[at]) or cy.cast(cy.Py_UCS4, text[at]) in "+-−–(∞"


def is_isotope(text, element, end):
    """A number before the symbol of a chemical element. One digit marks a note, unless that is among the lightest."""
    at: cy.int = element.end
    while at < min(end, element.end + 3) and is_alpha(text[at]):
        at += 1
    if not (is_digit(text[element.start]) and 0 < at - element.end < 3):
        return False
    initial: cy.Py_UCS4 = text[element.end]
    return initial in "HLB" if element.end - element.start == 1 else initial.isupper()


def is_compound(text, element):
    """Whether an operator stands inside it, so that it needs brackets to read as one."""
    if element.end - element.start > REACH:
        return False
    start, end = trimmed_start(text, element), trimmed_end(text, element)
    if start == end or (text[start] == ord("(") and text[end - 1] == ord(")")):
        return False
    for at in range(start + 1, end - 1):
        sign: cy.Py_UCS4 = text[at]
        # Between numbers, a dash is mostly a range of citations.
        if sign in "+/*×=" or (sign in "-−" and (element.traits & roles.IN_MATH or not is_digit(text[at - 1]))):
            return True
    return False


def is_mark(writer, element, end):
    """A citation or a footnote's mark: digits straight after three letters, or a short link at a word's end."""
    text: cy.p_uint = writer.text
    if not is_alnum(writer.last()) or element.traits & (roles.LOWERED | roles.PRESERVE | roles.IN_MATH):
        return False
    is_number: cy.bint = is_digit(text[element.start])
    for at in range(element.start, min(element.end, element.start + REACH)):
        is_number &= not is_alpha(text[at])
    if element.traits & roles.LINK and (element.end == end or not is_alnum(text[element.end])):
        return is_number or element.end - element.start == 1 or text[element.start + 1] == ord(",")
    for at in range(max(writer.length - 3, 0), writer.length):
        is_number &= is_alpha(writer.out[at])
    return is_number and writer.length >= 3 and element.kind != roles.CHARACTER


def continues_word(text, before, element):
    """Whether two elements that touch are pieces of one word, and not two fields, links or tokens."""
    if element.traits & (roles.PRESERVE | roles.RAISED | roles.LOWERED) or before.traits & roles.LOWERED:
        return True
    if (before.traits ^ element.traits) & roles.LINK == 0 and element.traits & roles.LINK:
        return False
    starts_anew: cy.bint = cy.cast(cy.Py_UCS4, text[element.start]).isupper()
    if starts_anew and not cy.cast(cy.Py_UCS4, text[before.end - 1]).isupper():
        return False
    return is_styling(before) and is_styling(element)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def is_styling(element: cy.pointer[Element]) -> cy.bint:
    return element.kind in (roles.STYLE, roles.EMPHASIS, roles.STRONG, roles.CHARACTER)


def space_token(writer, element):
    """In tokenised text the white space is layout, so spaces go where a printer would put them."""
    if writer.pending == NEW_LINE or not writer.length:
        return
    first: cy.Py_UCS4 = writer.text[trimmed_start(writer.text, element)]
    last: cy.Py_UCS4 = writer.out[writer.length - 1]
    is_sign: cy.bint = trimmed_end(writer.text, element) - trimmed_start(writer.text, element) == 1
    is_closing: cy.bint = closes_clause(first) and (is_sign or first not in ".’")
    is_hyphen: cy.bint = first == "-" and element.kind == roles.CHARACTER
    if is_closing or is_hyphen or last in "([{“‘«¿¡「『（":
        writer.pending = NOTHING
    elif last == "-" and writer.length > 1 and is_alpha(writer.out[writer.length - 2]):
        writer.pending = writer.pending if writer.at_line_end else NOTHING
    elif element.kind == roles.WORD and last not in "'’\"":
        writer.ask(WRAP)
