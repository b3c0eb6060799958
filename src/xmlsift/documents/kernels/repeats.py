"""Finds what a document gives twice, and what only looks like its text, and marks it to be skipped."""

import cython as cy
from cython.cimports.constants import roles
from cython.cimports.xmlsift.documents.kernels.tree import has_text, is_alpha, is_digit, is_white, next_with_text
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element

Elements = cy.typedef(cy.pointer[Element])


def skip_repeats(characters: Buffer, table: Buffer) -> None:
    text, elements = cy.cast(cy.p_uint, characters.data), cy.cast(Elements, table.data)
    number: cy.int = 0
    while number < elements.after:
        element: Elements = elements + number
        if not has_text(element):
            number = element.after
            continue
        if element.kind == roles.ALTERNATIVES:
            keep_only(elements, number, most_readable(elements, number))
        elif element.kind == roles.CODE:
            skip_line_numbers(text, elements, number)
        elif element.after > number + 2 and not element.own_text:
            skip_among_children(text, elements, number)
        number += 1


@cy.cfunc
@cy.exceptval(check=False)
def keep_only(elements: Elements, parent: cy.int, kept: cy.int) -> cy.void:
    at: cy.int = parent + 1
    while at < elements[parent].after:
        if at != kept:
            elements[at].flow = roles.SKIP
        at = elements[at].after


@cy.cfunc
@cy.exceptval(check=False)
def most_readable(elements: Elements, parent: cy.int) -> cy.int:
    """The first child that has text, unless that is TeX or describes an image, and a later one does not."""
    stop: cy.int = elements[parent].after
    first: cy.int = next_with_text(elements, parent + 1, stop)
    at: cy.int = first
    while at < stop and (elements[at].kind == roles.TEX or not holds_body_text(elements, at)):
        at = next_with_text(elements, elements[at].after, stop)
    return at if at < stop else first


@cy.cfunc
@cy.exceptval(check=False)
def holds_body_text(elements: Elements, number: cy.int) -> cy.bint:
    inner: cy.int = number
    while inner < elements[number].after:
        if elements[inner].traits & (roles.FURNITURE | roles.SUPPLIED) or elements[inner].flow == roles.NOTE:
            inner = elements[inner].after
        elif elements[inner].own_text:
            return True
        else:
            inner += 1
    return False


@cy.cfunc
@cy.exceptval(check=False)
def skip_among_children(text: cy.p_uint, elements: Elements, parent: cy.int) -> cy.void:
    stop: cy.int = elements[parent].after
    first: cy.int = next_with_text(elements, parent + 1, stop)
    last: cy.int = first
    tex: cy.int = -1
    has_math: cy.bint = False
    at: cy.int = first
    while at < stop:
        if elements[at].kind == roles.WHOLE:
            keep_only(elements, parent, at)
            return
        tex = at if elements[at].kind == roles.TEX else tex
        has_math |= elements[at].kind == roles.MATH
        last, at = at, next_with_text(elements, elements[at].after, stop)
    if has_math and tex >= 0:
        elements[tex].flow = roles.SKIP
    elif first < last and sums_up(text, elements, first, last):
        keep_only(elements, parent, last)
        elements[last].traits |= roles.HYPHENATED


@cy.cfunc
@cy.exceptval(check=False)
def sums_up(text: cy.p_uint, elements: Elements, first: cy.int, last: cy.int) -> cy.bint:
    """Whether the last child repeats, white space aside, the children of its name that its siblings have."""
    whole: Elements = elements + last
    read: cy.int = whole.start
    if elements[first].name == whole.name:
        return False
    while first < last:
        piece: cy.int = first + 1
        while piece < elements[first].after and elements[piece].name != whole.name:
            piece = elements[piece].after
        if piece == elements[first].after:
            return False
        for at in range(elements[piece].start, elements[piece].end):
            if not is_white(text[at]):
                while read < whole.end and is_white(text[read]):
                    read += 1
                if read == whole.end or text[read] != text[at]:
                    return False
                read += 1
        first = next_with_text(elements, elements[first].after, last)
    return read > whole.start


@cy.cfunc
@cy.exceptval(check=False)
def skip_line_numbers(text: cy.p_uint, elements: Elements, code: cy.int) -> cy.void:
    """They are elements that open their lines and count up, and one at least is stuck to a word."""
    count: cy.int = 0
    expected: cy.long = 0
    is_stuck: cy.bint = False
    for number in range(code + 1, elements[code].after):
        if elements[number].kind == roles.CODE:
            return
        value: cy.long = line_number(text, elements + number, elements + code, number)
        if value >= 0:
            if count and value != expected:
                return
            count, expected = count + 1, value + 1
            is_stuck |= elements[number].end < elements[code].end and is_alpha(text[elements[number].end])
    for number in range(code + 1, elements[code].after if count > 1 and is_stuck else 0):
        if line_number(text, elements + number, elements + code, number) >= 0:
            elements[number].flow = roles.SKIP


@cy.cfunc
@cy.exceptval(check=False)
def line_number(text: cy.p_uint, element: Elements, code: Elements, number: cy.int) -> cy.long:
    """The number that a leaf at the start of a line holds, or -1."""
    if element.after > number + 1 or not element.own_text or element.end - element.start > 8:
        return -1
    if element.start > code.start and text[element.start - 1] != 10:
        return -1
    value: cy.long = 0
    for at in range(element.start, element.end):
        if text[at] < 128 and is_digit(text[at]):
            value = 10 * value + text[at] - ord("0")
        elif not is_white(text[at]):
            return -1
    return value
