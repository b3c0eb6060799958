"""Infers from one document alone how each element sits in the text: inline, as a block, or as a note."""

import cython as cy
from cython.cimports.constants import roles
from cython.cimports.xmlsift.documents.kernels.tree import has_text, is_alnum, is_alpha, is_white, next_with_text
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element

Elements = cy.typedef(cy.pointer[Element])
Tally = cy.struct(mixed=cy.int, parent=cy.int, seen=cy.int)

# Characters from which an element in running text may be a structure in its own right.
LONG = cy.declare(cy.int, 100)
# Letters on each side of a tag from which it hardly parts one word.
WORD_LETTERS = cy.declare(cy.int, 4)


def survey(table: Buffer, names: cy.int) -> tuple[Buffer, int, int]:
    """Bottom up: numbers siblings, and finds the elements that have text and the sure blocks.

    Returns how often each name has text beside it, the first element that names the language or else -1, and
    all the traits that any element has.
    """
    elements = cy.cast(Elements, table.data)
    result: Buffer = Buffer()
    tallies = cy.cast(cy.pointer[Tally], result.zeros(names * cy.sizeof(Tally)))
    language: cy.int = -1
    traits: cy.int = 0
    for number in range(elements.after - 1, -1, -1):
        element: Elements = elements + number
        children: cy.int = 0
        holds_block: cy.bint = False
        at: cy.int = number + 1
        while at < element.after:
            child: Elements = elements + at
            tally: cy.pointer[Tally] = tallies + child.name
            tally.seen = tally.seen + 1 if tally.parent == number + 1 else 1
            tally.parent = number + 1
            tally.mixed += 1 if element.own_text else -1
            child.ordinal = tally.seen
            if has_text(child):
                children += 1
                holds_block = holds_block or child.flow == roles.BLOCK
            at = child.after
        traits |= element.traits
        if children or element.own_text:
            element.traits |= roles.HAS_TEXT
        is_structure: cy.bint = children > 1 and not element.own_text and element.end - element.start >= LONG
        if element.flow == roles.AUTO and (holds_block or (is_structure and element.kind != roles.MATH)):
            element.flow = roles.BLOCK
        if element.kind == roles.LANGUAGE and (number == 0 or not elements[element.parent].own_text):
            language = number
    elements.flow = roles.BLOCK
    return result, language, traits


def settle_flows(characters: Buffer, table: Buffer, tallies: Buffer) -> None:
    """Top down: passes traits on, and gives a flow to each element that has none yet."""
    text, elements = cy.cast(cy.p_uint, characters.data), cy.cast(Elements, table.data)
    for number in range(1, elements.after):
        element: Elements = elements + number
        parent: Elements = elements + element.parent
        element.traits |= inherited_from(parent)
        if parent.flow == roles.SKIP:
            element.flow = roles.SKIP
        elif element.flow == roles.CHOICE:
            choose_reading(elements, number)
        elif element.traits & (roles.IN_REFERENCE | roles.IN_MATH) and element.flow in (roles.AUTO, roles.BLOCK):
            element.flow = roles.INLINE if element.end > element.start else roles.SPACE
        elif element.flow == roles.AUTO:
            votes: cy.int = cy.cast(cy.pointer[Tally], tallies.data)[element.name].mixed
            element.flow = inferred_flow(text, elements, number, votes)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def inherited_from(parent: Elements) -> cy.int:
    traits: cy.int = parent.traits & roles.INHERITED
    if parent.parent < 0:  # a root is no link or reference, whatever its name
        return traits & (roles.PRESERVE | roles.HYPHENATED)
    if parent.kind == roles.ROW:
        return traits | roles.IN_ROW
    if parent.kind == roles.REFERENCE:
        return traits | roles.IN_REFERENCE | roles.CITED
    return traits | roles.IN_MATH if parent.kind == roles.MATH else traits


@cy.cfunc
@cy.exceptval(check=False)
def inferred_flow(text: cy.p_uint, elements: Elements, number: cy.int, votes: cy.int) -> cy.int:
    """`votes` is above 0 if the element's name mostly has text beside it."""
    element: Elements = elements + number
    parent: Elements = elements + element.parent
    if element.start == element.end:
        return roles.SPACE
    if element.traits & roles.SUPPLIED and element.after > number + 1 and not element.own_text:
        return roles.BLOCK
    if parent.traits & roles.SUPPLIED and parent.flow == roles.BLOCK and not parent.own_text:
        return roles.BLOCK
    if parent.kind == roles.CODE or (parent.flow == roles.INLINE and element.traits & roles.PRESERVE):
        return roles.INLINE
    is_heading: cy.bint = element.traits & (roles.TITLE | roles.HEADING) != 0
    if is_heading and parent.flow == roles.BLOCK and opens(text, element, parent):
        return roles.BLOCK
    if parent.own_text and is_remark(text, elements, number):
        return roles.NOTE
    if parent.own_text or parent.flow == roles.INLINE or parent.flow == roles.CHOICE:
        return roles.BLOCK if votes < 0 and element.end - element.start >= LONG else roles.INLINE
    return roles.INLINE if votes > 0 else roles.BLOCK


@cy.cfunc
@cy.exceptval(check=False)
def opens(text: cy.p_uint, element: Elements, parent: Elements) -> cy.bint:
    """Whether the element comes before all of its parent's own text."""
    at: cy.int = element.start
    while at > parent.start and is_white(text[at - 1]):
        at -= 1
    return at == parent.start or not parent.own_text


@cy.cfunc
@cy.exceptval(check=False)
def is_remark(text: cy.p_uint, elements: Elements, number: cy.int) -> cy.bint:
    """An unknown element of whole words, stuck to the end of a word of the sentence, as an index term is."""
    element: Elements = elements + number
    parent: Elements = elements + element.parent
    if element.kind or element.traits & (roles.LINK | roles.SUPPLIED):
        return False
    if element.start - parent.start < WORD_LETTERS or element.end - element.start < WORD_LETTERS:
        return False
    for at in range(element.start - WORD_LETTERS, element.start + WORD_LETTERS):
        if not is_alpha(text[at]) or text[at] > 0x900:  # scripts without spaces are always stuck together
            return False
    if element.end < parent.end and is_alnum(text[element.end]):
        return False
    before: cy.int = number - 1
    while before > element.parent and elements[before].parent != element.parent:
        before = elements[before].parent
    if before > element.parent and elements[before].end == element.start > elements[before].start:
        return elements[before].flow == roles.NOTE  # or else it is one of several fields, such as a name's
    for inner in range(number + 1, min(element.after, number + 50)):
        if elements[inner].flow == roles.INLINE or elements[inner].traits & roles.LINK:
            return False
    return True


@cy.cfunc
@cy.exceptval(check=False)
def choose_reading(elements: Elements, choice: cy.int) -> cy.void:
    """The first child that is not a note reads on; failing that, the first child."""
    stop: cy.int = elements[choice].after
    chosen: cy.int = -1
    at: cy.int = choice + 1
    while at < stop:
        if elements[at].flow != roles.SKIP:
            if chosen < 0 and elements[at].flow != roles.NOTE:
                chosen = at
            elements[at].flow = roles.NOTE
        at = elements[at].after
    chosen = next_with_text(elements, choice + 1, stop) if chosen < 0 else chosen
    if chosen < stop:
        elements[chosen].flow = roles.INLINE
