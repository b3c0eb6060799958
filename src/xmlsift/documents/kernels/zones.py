"""Finds a document's own title, and gives each element its zone."""

import cython as cy
from cython.cimports.constants import roles
from cython.cimports.xmlsift.documents.kernels.tree import has_text
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element

Elements = cy.typedef(cy.pointer[Element])

TITLES = cy.declare(cy.int, roles.TITLE | roles.LIKELY_TITLE | roles.OUTER_TITLE)
# A longer "heading" is a paragraph in a heading's tag, as an unclosed <h1> makes.
LONGEST_HEADING = cy.declare(cy.int, 500)
LONGEST_TITLE = cy.declare(cy.int, 1000)
PROSE = cy.declare(cy.int, 100)  # characters in one text node
CANDIDATES_TRIED = cy.declare(cy.int, 30)


def assign_zones(table: Buffer, language: cy.int) -> int:
    """Returns the number of the title element, or -1. Elements that declare no language get this one."""
    elements = cy.cast(Elements, table.data)
    has_main: cy.bint = False
    for number in range(1, elements.after):
        element: Elements = elements + number
        if element.traits & (TITLES | roles.HEADING | roles.MAIN):
            drop_unfit_traits(element)
            has_main = has_main or element.traits & roles.MAIN != 0
    title: cy.int = own_title(elements)
    elements.traits &= ~roles.LINK
    elements.zone = roles.MINOR_ZONE if has_main else roles.BODY_ZONE
    untitled_until: cy.int = 0  # the end of a part whose title has not come yet
    for number in range(elements.after):
        element = elements + number
        element.language = language if element.language < 0 else element.language
        if number == 0:
            continue
        element.zone = elements[element.parent].zone
        if element.kind == roles.PART:
            untitled_until = element.after
        if number == title:
            element.zone, untitled_until = roles.TITLE_ZONE, 0
        elif number < untitled_until and element.traits & (TITLES | roles.HEADING) and is_in_front(elements, number):
            element.zone, untitled_until = roles.HEADING_ZONE, 0
            element.traits |= roles.HEADING
        elif element.traits & roles.MAIN:
            element.zone = roles.BODY_ZONE
        elif element.traits & (roles.MINOR | roles.FURNITURE):
            element.zone = roles.MINOR_ZONE
        elif element.traits & roles.HEADING and element.zone == roles.BODY_ZONE:
            element.zone = roles.HEADING_ZONE
    return title


@cy.cfunc
@cy.exceptval(check=False)
def drop_unfit_traits(element: Elements) -> cy.void:
    length: cy.int = element.end - element.start
    if not has_text(element) or element.traits & roles.IN_REFERENCE:
        element.traits &= ~(TITLES | roles.HEADING | roles.MAIN)
    elif length > (LONGEST_HEADING if element.traits & roles.HEADING else LONGEST_TITLE):
        element.traits &= ~(TITLES | roles.HEADING)
    elif element.flow != roles.BLOCK:
        # In running text, a plain `title` names some other work.
        element.traits &= ~(TITLES | roles.HEADING | roles.MAIN if element.traits & roles.HEADING else roles.MAIN)


@cy.cfunc
@cy.exceptval(check=False)
def is_in_front(elements: Elements, number: cy.int) -> cy.bint:
    """Whether only elements that hold titles stand between it and its part."""
    above: cy.int = elements[number].parent
    while above > 0 and elements[above].kind == roles.FRONT:
        above = elements[above].parent
    return elements[above].kind == roles.PART


@cy.cfunc
@cy.exceptval(check=False)
def own_title(elements: Elements) -> cy.int:
    likely: cy.int = -1
    outer: cy.int = -1
    tried: cy.int = 0
    first_prose: cy.int = elements.after
    for number in range(1, elements.after):
        element: Elements = elements + number
        if element.traits & roles.TITLE:
            return number
        if element.traits & roles.LIKELY_TITLE and likely < 0 and tried < CANDIDATES_TRIED:
            tried += 1
            likely = number if is_of_the_whole(elements, number, first_prose) else -1
        if element.traits & roles.OUTER_TITLE and outer < 0 and not element.traits & roles.CITED:
            outer = number
        if element.own_text >= PROSE and first_prose > number:
            first_prose = number
    return likely if likely >= 0 else outer


@cy.cfunc
@cy.exceptval(check=False)
def is_of_the_whole(elements: Elements, number: cy.int, first_prose: cy.int) -> cy.bint:
    """Whether a title is the document's, and not that of a section, a table or a cited work."""
    element: Elements = elements + number
    # Such a name as `title` or `head` serves sections too, where `docTitle` does not.
    is_vague: cy.bint = element.traits & roles.HEADING != 0
    if element.traits & (roles.CITED | roles.IN_ROW) or (is_vague and heads_one_of_many(elements, number)):
        return False
    if is_vague and first_prose < element.parent and has_prose(elements, element.parent):
        return False
    above: cy.int = element.parent
    while above > 0:
        outer: Elements = elements + above
        if outer.traits & roles.FURNITURE or outer.flow == roles.NOTE:
            return False
        if outer.kind in (roles.SECTION, roles.CALLOUT, roles.TABLE, roles.CAPTION, roles.LIST, roles.NUMBERED_LIST):
            return False
        if (is_vague or outer.kind == roles.PART) and next_namesake(elements, above) != 0:
            return False
        above = outer.parent
    return True


@cy.cfunc
@cy.exceptval(check=False)
def next_namesake(elements: Elements, number: cy.int) -> cy.int:
    """The next sibling of its name; -1 if there is an earlier one; 0 if there is none."""
    if elements[number].ordinal > 1:
        return -1
    at: cy.int = elements[number].after
    while at < elements[elements[number].parent].after:
        if elements[at].name == elements[number].name:
            return at
        at = elements[at].after
    return 0


@cy.cfunc
@cy.exceptval(check=False)
def heads_one_of_many(elements: Elements, number: cy.int) -> cy.bint:
    """Headings have text between them. Titles side by side are one title in several forms."""
    other: cy.int = next_namesake(elements, number)
    return other != 0 and other != elements[number].after


@cy.cfunc
@cy.exceptval(check=False)
def has_prose(elements: Elements, number: cy.int) -> cy.bint:
    at: cy.int = number
    while at < elements[number].after and elements[at].own_text < PROSE:
        at += 1
    return at < elements[number].after
