"""Finds the inline phrases: the elements that the paper duplicates (see indexer/duplication.py)."""

import cython as cy
from cython.cimports.constants import marks, roles
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element, Token
from cython.cimports.xmlsift.text.kernels.characters import LETTER, class_of


def mark_inline_phrases(
    characters: Buffer, table: Buffer, words: Buffer, min_text: cy.int, min_sibling_text: cy.int
) -> None:
    """Marks the words of each element that has no child, enough text in and beside it, and delimiters."""
    text = cy.cast(cy.p_uint, characters.data)
    elements = cy.cast(cy.pointer[Element], table.data)
    tokens = cy.cast(cy.pointer[Token], words.data)
    for number in range(1, elements.after):
        phrase: cy.pointer[Element] = elements + number
        if phrase.after > number + 1 or phrase.own_text < min_text or phrase.flow == roles.NOTE:
            continue
        # Look through wrappers: ancestors that hold nothing but the phrase.
        outer: cy.int = number
        while outer > 0 and is_wrapper(elements + elements[outer].parent, elements + outer):
            outer -= 1
        if outer == 0 or elements[elements[outer].parent].own_text < min_sibling_text:
            continue
        # The edges of the block around it are delimiters too.
        block: cy.pointer[Element] = elements + elements[outer].parent
        while block.flow != roles.BLOCK and block.flow != roles.NOTE:
            block = elements + block.parent
        if is_glued(text, phrase.start, block) or is_glued(text, phrase.end, block):
            continue
        for at in range(phrase.first, phrase.stop):
            opens: cy.bint = at == phrase.first or tokens[at].marks & marks.SENTENCE != 0
            tokens[at].marks |= marks.INLINE | (marks.INLINE_START if opens else 0)


@cy.cfunc
@cy.inline
def is_wrapper(parent: cy.pointer[Element], child: cy.pointer[Element]) -> cy.bint:
    return not parent.own_text and parent + 1 == child and parent.after == child.after


@cy.cfunc
@cy.inline
def is_glued(text: cy.p_uint, at: cy.int, block: cy.pointer[Element]) -> cy.int:
    return block.start < at < block.end and class_of(text[at - 1]) == LETTER and class_of(text[at]) == LETTER
