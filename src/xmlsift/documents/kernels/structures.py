"""Checks each element's kind against its content, since one name means many things, and infers some kinds."""

import cython as cy
from cython.cimports.constants import roles
from cython.cimports.xmlsift.documents.kernels.tree import (
    closes_clause,
    find_ascii,
    has_text,
    is_alnum,
    is_alpha,
    is_digit,
    is_white,
    next_with_text,
    trimmed_end,
    trimmed_start,
)
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element

Elements = cy.typedef(cy.pointer[Element])

# A cell of several blocks and more characters than this lays out a page, and holds no value.
LONGEST_CELL = cy.declare(cy.int, 1000)
LONGEST_TOKEN = cy.declare(cy.int, 100)
LONGEST_LABEL = cy.declare(cy.int, 30)


def settle_containers(characters: Buffer, table: Buffer) -> None:
    """Rows, code, formulas and tokenised text, which decide the flows of what they hold."""
    text, elements = cy.cast(cy.p_uint, characters.data), cy.cast(Elements, table.data)
    if elements.kind == roles.CODE:
        elements.traits |= roles.PRESERVE
    elif elements.kind != roles.DELETION:
        elements.kind = elements.kind if elements.kind in (roles.TABLE, roles.LIST, roles.NUMBERED_LIST) else 0
    for number in range(elements.after):
        element: Elements = elements + number
        parent: Elements = elements + max(element.parent, 0)
        if element.kind == roles.ROW:
            settle_row(text, elements, number)
        elif element.kind in (roles.CELL, roles.HEAD_CELL) and parent.kind != roles.ROW:
            element.kind = roles.PLAIN
        elif element.kind == roles.LITERAL and not parent.own_text and parent.kind != roles.CODE:
            if element.flow != roles.INLINE and has_lines(text, element):
                element.kind, element.flow = roles.CODE, roles.BLOCK
        elif element.kind == roles.WORD and element.flow == roles.AUTO:
            is_word: cy.bint = is_token(text, element) or not has_text(element)
            is_word |= element.traits & roles.SUPPLIED != 0 and element.after == number + 1 and not parent.own_text
            element.kind, element.flow = (roles.WORD, roles.INLINE) if is_word else (roles.PLAIN, roles.AUTO)
        elif element.kind in (roles.POWER, roles.INDEX):
            settle_scripts(elements, number)
        elif element.kind in (roles.VERSE, roles.DEFINITION) and parent.own_text:
            element.kind = roles.PLAIN
        if element.kind == roles.CODE:
            element.traits |= roles.PRESERVE
        elif element.after > number + 3 and not element.own_text and element.kind != roles.ROW:
            find_tokens(text, elements, number)


def settle_openers(characters: Buffer, table: Buffer) -> None:
    """Terms and labels, which are known by the blocks that follow them."""
    text, elements = cy.cast(cy.p_uint, characters.data), cy.cast(Elements, table.data)
    for number in range(elements.after - 1, 0, -1):
        element: Elements = elements + number
        if element.kind != roles.TERM and element.kind != roles.LABEL:
            continue
        stop: cy.int = elements[element.parent].after
        following: cy.int = next_with_text(elements, element.after, stop) if has_text(element) else stop
        if element.kind == roles.LABEL:
            is_last: cy.bint = following == stop and not elements[element.parent].own_text
            if is_last or not has_text(element) or not is_number(text, element):
                element.kind = roles.PLAIN
        elif element.flow != roles.BLOCK or element.traits & roles.IN_ROW:
            element.kind = roles.PLAIN
        elif following == stop:  # with an id, it is a signature that needs no more said
            element.kind = roles.TERM if has_text(element) and element.traits & roles.IDENTIFIED else roles.PLAIN
        elif elements[following].name == element.name and elements[following].kind != roles.TERM:
            element.kind = roles.PLAIN  # one of a list of terms that nothing defines
        else:
            element.traits |= roles.HEADING
            if elements[following].kind in (roles.PLAIN, roles.ITEM):
                elements[following].kind = roles.DEFINITION


@cy.cfunc
@cy.exceptval(check=False)
def has_lines(text: cy.p_uint, element: Elements) -> cy.bint:
    return find_ascii(text, trimmed_start(text, element), trimmed_end(text, element), b"\n") >= 0


@cy.cfunc
@cy.exceptval(check=False)
def settle_row(text: cy.p_uint, elements: Elements, number: cy.int) -> cy.void:
    """A row needs cells, and none that holds more than fits on a line. In a table, any child will do as a cell."""
    row: Elements = elements + number
    parent_kind: cy.int = elements[row.parent].kind
    is_tabular: cy.bint = parent_kind == roles.TABLE or parent_kind == roles.TABLE_HEAD
    cells: cy.int = 0
    blocks: cy.int = 0
    row.kind = roles.PLAIN
    for at in range(number + 1, row.after):
        inner: Elements = elements + at
        if inner.kind in (roles.TABLE, roles.ROW) or roles.LEVEL_1 <= inner.kind <= roles.LEVEL_6:
            return
        if inner.kind == roles.CODE and has_lines(text, inner):
            return
        if inner.parent == number:
            is_tabular |= inner.kind == roles.CELL or inner.kind == roles.HEAD_CELL
            cells, blocks = cells + (inner.flow != roles.SKIP), 0
            cell_length: cy.int = inner.end - inner.start
        elif inner.flow == roles.BLOCK:
            blocks += 1
            if blocks > 1 and cell_length > LONGEST_CELL:
                return
    if not is_tabular or not cells or row.own_text:
        return
    row.kind = roles.ROW
    at = number + 1
    while at < row.after:
        if elements[at].flow != roles.SKIP:
            elements[at].flow = roles.BLOCK
            elements[at].kind = roles.HEAD_CELL if elements[at].kind == roles.HEAD_CELL else roles.CELL
        at = elements[at].after


@cy.cfunc
@cy.exceptval(check=False)
def settle_scripts(elements: Elements, number: cy.int) -> cy.void:
    """After the base, the last child is the power or the index. One between them is an index."""
    stop: cy.int = elements[number].after
    at: cy.int = elements[number + 1].after if number + 1 < stop else stop
    while at < stop:
        is_power: cy.bint = elements[number].kind == roles.POWER and elements[at].after == stop
        elements[at].traits |= roles.RAISED if is_power else roles.LOWERED
        at = elements[at].after


@cy.cfunc
@cy.exceptval(check=False)
def is_token(text: cy.p_uint, element: Elements) -> cy.bint:
    if element.end - element.start > LONGEST_TOKEN:
        return False
    at, end = trimmed_start(text, element), trimmed_end(text, element)
    while at < end and not is_white(text[at]):
        at += 1
    return at >= end


@cy.cfunc
@cy.exceptval(check=False)
def find_tokens(text: cy.p_uint, elements: Elements, parent: cy.int) -> cy.void:
    """Unknown children are a sentence's tokens if each is one, and both words and punctuation are among them."""
    words: cy.int = 0
    marks: cy.int = 0
    for at in range(parent + 1, elements[parent].after):
        child: Elements = elements + at
        if child.parent != parent or child.flow != roles.AUTO or not is_token(text, child):
            return
        if child.own_text:
            first: cy.uint = text[trimmed_start(text, child)]
            words += is_alpha(first) and child.ordinal > 1
            marks += child.own_text == 1 and closes_clause(first)
    for at in range(parent + 1, elements[parent].after if words and marks else 0):
        elements[at].kind, elements[at].flow = roles.WORD, roles.INLINE


@cy.cfunc
@cy.exceptval(check=False)
def is_number(text: cy.p_uint, element: Elements) -> cy.bint:
    """Such as `2.1`, `(a)`, `Table 3`, `CHAPTER IV` or a bullet: short, with a digit or with a numeral last."""
    if element.end - element.start > LONGEST_TOKEN:
        return False
    start, end = trimmed_start(text, element), trimmed_end(text, element)
    if end - start > LONGEST_LABEL:
        return False
    for at in range(start, end):
        if is_digit(text[at]):
            return True
    while end > start and not is_alnum(text[end - 1]):
        end -= 1
    at = end
    is_roman: cy.bint = True
    while at > start and is_alpha(text[at - 1]):
        at -= 1
        is_roman &= cy.cast(cy.Py_UCS4, text[at]) in "IVXLCivx"
    return is_roman or end - at == 1 or (end - at == 2 and text[at] == text[at + 1])
