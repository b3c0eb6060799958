"""Completes the element table from one document alone: inline or block, zones, and ordinals for paths."""

import cython as cy
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element

from xmlsift.documents import roles

Elements = cy.typedef(cy.pointer[Element])
Tally = cy.struct(mixed=cy.int, parent=cy.int, seen=cy.int)

AUTO = cy.declare(cy.int, roles.AUTO)
INLINE = cy.declare(cy.int, roles.INLINE)
BLOCK = cy.declare(cy.int, roles.BLOCK)
NOTE = cy.declare(cy.int, roles.NOTE)
SKIP = cy.declare(cy.int, roles.SKIP)
CHOICE = cy.declare(cy.int, roles.CHOICE)
SPACE = cy.declare(cy.int, roles.SPACE)
TITLE = cy.declare(cy.int, roles.TITLE)
HEADING = cy.declare(cy.int, roles.HEADING)
MINOR = cy.declare(cy.int, roles.MINOR)
MAIN = cy.declare(cy.int, roles.MAIN)
LINK = cy.declare(cy.int, roles.LINK)
BODY_ZONE = cy.declare(cy.int, roles.BODY_ZONE)
HEADING_ZONE = cy.declare(cy.int, roles.HEADING_ZONE)
TITLE_ZONE = cy.declare(cy.int, roles.TITLE_ZONE)
MINOR_ZONE = cy.declare(cy.int, roles.MINOR_ZONE)

# Characters from which an element in running text may be a structure in its own right.
LONG = cy.declare(cy.int, 100)
# A longer "heading" is a paragraph in a heading's tag, as an unclosed <h1> makes.
LONGEST_HEADING = cy.declare(cy.int, 500)


def infer_roles(text: Buffer, table: Buffer, names: cy.int) -> int:
    """Returns the number of the title element, or -1."""
    elements = cy.cast(Elements, table.data)
    scratch: Buffer = Buffer()
    tallies = cy.cast(cy.pointer[Tally], scratch.zeros(names * cy.sizeof(Tally)))
    find_blocks(elements, tallies)
    settle_flows(cy.cast(cy.p_uint, text.data), elements, tallies)
    return assign_zones(elements)


@cy.cfunc
@cy.exceptval(check=False)
def find_blocks(elements: Elements, tallies: cy.pointer[Tally]) -> cy.void:
    """Bottom up: numbers siblings, tallies how often each name has text beside it, and finds sure blocks."""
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
            if child.end > child.start:
                children += 1
                holds_block = holds_block or child.flow == BLOCK
            at = child.after
        is_structure: cy.bint = children > 1 and not element.own_text and element.end - element.start >= LONG
        if element.flow == AUTO and (holds_block or is_structure):
            element.flow = BLOCK
    elements.flow = BLOCK


@cy.cfunc
@cy.exceptval(check=False)
def settle_flows(text: cy.p_uint, elements: Elements, tallies: cy.pointer[Tally]) -> cy.void:
    for number in range(1, elements.after):
        element: Elements = elements + number
        parent: Elements = elements + element.parent
        in_running_text: cy.bint = parent.own_text > 0 or parent.flow == INLINE or parent.flow == CHOICE
        votes: cy.int = tallies[element.name].mixed
        if parent.flow == SKIP:
            element.flow = SKIP
        elif element.flow == CHOICE:
            choose_alternative(elements, number)
        elif element.flow != AUTO:
            continue
        elif element.start == element.end:
            element.flow = SPACE
        elif element.traits & (TITLE | HEADING) and parent.flow == BLOCK and opens(text, element, parent):
            element.flow = BLOCK
        elif in_running_text:
            element.flow = BLOCK if votes < 0 and element.end - element.start >= LONG else INLINE
        else:
            element.flow = INLINE if votes > 0 else BLOCK


@cy.cfunc
def opens(text: cy.p_uint, element: Elements, parent: Elements) -> cy.bint:
    """Whether the element comes before all of its parent's own text."""
    at: cy.int = element.start
    while at > parent.start and cy.cast(cy.Py_UCS4, text[at - 1]).isspace():
        at -= 1
    return at == parent.start or not parent.own_text


@cy.cfunc
@cy.exceptval(check=False)
def choose_alternative(elements: Elements, choice: cy.int) -> cy.void:
    """The first child that is not a note reads on; failing that, the first child."""
    chosen: cy.int = -1
    at: cy.int = choice + 1
    while at < elements[choice].after:
        if chosen < 0 and elements[at].flow != NOTE:
            chosen = at
        elements[at].flow = NOTE
        at = elements[at].after
    if at > choice + 1:
        elements[max(chosen, choice + 1)].flow = INLINE


@cy.cfunc
def assign_zones(elements: Elements) -> cy.int:
    title: cy.int = -1
    first_heading: cy.int = -1
    has_main: cy.bint = False
    for number in range(1, elements.after):
        element: Elements = elements + number
        has_text: cy.bint = element.own_text > 0 or (element.after > number + 1 and element.end > element.start)
        if element.flow != BLOCK or not has_text:
            element.traits &= ~(TITLE | HEADING | MAIN)
        if element.end - element.start > LONGEST_HEADING:
            element.traits &= ~(TITLE | HEADING)
        has_main = has_main or element.traits & MAIN != 0
        if title < 0 and element.traits & TITLE:
            title = number
        if first_heading < 0 and element.traits & HEADING:
            first_heading = number
    if title < 0:
        title = first_heading
    elements.traits &= ~LINK  # a root is no link, whatever its name
    elements.zone = MINOR_ZONE if has_main else BODY_ZONE
    for number in range(1, elements.after):
        element = elements + number
        element.zone = elements[element.parent].zone
        element.traits |= elements[element.parent].traits & LINK
        if number == title:
            element.zone = TITLE_ZONE
        elif element.traits & MAIN:
            element.zone = BODY_ZONE
        elif element.traits & MINOR:
            element.zone = MINOR_ZONE
        elif element.traits & HEADING and element.zone == BODY_ZONE:
            element.zone = HEADING_ZONE
    return title
