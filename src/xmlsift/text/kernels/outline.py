"""What each heading of a document heads."""

import cython as cy
from cython.cimports.constants import marks, roles
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.xmlsift.documents.kernels.tree import next_with_text
from cython.cimports.xmlsift.kernels.buffers import Buffer, Interner
from cython.cimports.xmlsift.kernels.structs import Element, Heading

Elements = cy.typedef(cy.pointer[Element])
# A heading that later ones may stand under: until an element, or one whose rank is no greater.
Open = cy.struct(row=cy.int, rank=cy.int, until=cy.int)

HEADING_FIELDS = ("element", "start", "end", "first", "stop", "depth")
NESTED = cy.declare(cy.int, 10)  # headings that state no level rank below all that do

CALLOUTS = cy.declare(Interner, Interner(b"note notes warning tip caution important hint attention danger".split()))


def outline(shown: Buffer, table: Buffer) -> Buffer:
    """Rows of Heading in order, less the title and the headings of minor parts."""
    text, elements = cy.cast(cy.p_uint, shown.data), cy.cast(Elements, table.data)
    result: Buffer = Buffer()
    memory: Buffer = Buffer()
    count: cy.int = 0
    depth: cy.int = 0
    for number in range(1, elements.after):
        element: Elements = elements + number
        if not element.traits & roles.HEADING or element.zone != roles.HEADING_ZONE or element.first >= element.stop:
            continue
        if elements[element.parent].zone == roles.HEADING_ZONE or element.traits & roles.IN_ROW:
            continue
        result.extend(cy.sizeof(Heading))
        rows = cy.cast(cy.pointer[Heading], result.data)
        stack = cy.cast(cy.pointer[Open], memory.reserve((depth + 1) * cy.sizeof(Open)))
        own: Open = describe(text, elements, number, rows + count)
        while depth and (stack[depth - 1].until <= number or stack[depth - 1].rank >= own.rank):
            depth -= 1
            if stack[depth].until > number:
                rows[stack[depth].row].stop = min(rows[stack[depth].row].stop, rows[count].first)
        rows[count].depth = depth + 1
        stack[depth] = Open(count, own.rank, own.until)
        count, depth = count + 1, depth + 1
    return result


@cy.cfunc
@cy.exceptval(check=False)
def describe(text: cy.p_uint, elements: Elements, number: cy.int, row: cy.pointer[Heading]) -> Open:
    element: Elements = elements + number
    opener: Elements = with_label(elements, number)
    row[0] = Heading(number, opener.shown_start, element.shown_end, opener.first, 0, 0)
    scope: cy.int = element.parent
    if element.kind == roles.TERM:
        row.stop = definition_stop(elements, number)
        return Open(0, NESTED + element.depth, elements[scope].after)
    # Up through mere wrappers, and those that hold a section's title with its authors and dates.
    while scope and (elements[scope].kind == roles.FRONT or is_all_of(opener, element, elements + scope)):
        scope = elements[scope].parent
    opens_scope: cy.bint = opener.first - elements[scope].first <= marks.LABEL_WORDS
    is_callout: cy.bint = elements[scope].kind == roles.CALLOUT
    is_callout |= opens_scope and elements[scope].kind != roles.SECTION and scope != 0 and names_callout(text, element)
    if roles.LEVEL_1 <= element.kind <= roles.LEVEL_6 and not is_callout:
        # It heads all up to the next of its level, whatever the tree says, unless that says where its section ends.
        while scope and elements[scope].kind != roles.SECTION and elements[scope].kind != roles.CALLOUT:
            scope = elements[scope].parent
        if elements[scope].kind != roles.CALLOUT:
            row.stop = elements[scope].stop
            row.first = elements[scope].first if row.first - elements[scope].first <= marks.LABEL_WORDS else row.first
            return Open(0, element.kind, elements[scope].after)
    if opens_scope or elements[element.parent].kind == roles.FRONT:
        row.first = elements[scope].first
    row.stop = elements[scope].stop
    return Open(0, NESTED + elements[scope].depth + 1, elements[scope].after)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def is_all_of(opener: Elements, heading: Elements, outer: Elements) -> cy.bint:
    is_wrapper: cy.bint = outer.kind != roles.SECTION and outer.first >= opener.first and outer.stop == heading.stop
    return is_wrapper or outer.kind == roles.CAPTION


@cy.cfunc
@cy.exceptval(check=False)
def with_label(elements: Elements, number: cy.int) -> Elements:
    """The number that stands before a heading or its caption, or else the heading."""
    inner: cy.int = number
    while inner > 1 and elements[inner].parent == inner - 1 and elements[inner - 1].kind == roles.CAPTION:
        inner -= 1
    before: cy.int = inner - 1
    while before > elements[inner].parent and elements[before].parent != elements[inner].parent:
        before = elements[before].parent
    is_label: cy.bint = before > elements[inner].parent and elements[before].kind == roles.LABEL
    if is_label and elements[before].first == elements[before].stop:  # a bullet
        return elements + number
    return elements + before if is_label and elements[before].stop == elements[number].first else elements + number


@cy.cfunc
@cy.exceptval(check=False)
def definition_stop(elements: Elements, term: cy.int) -> cy.int:
    stop: cy.int = elements[elements[term].parent].after
    at: cy.int = next_with_text(elements, elements[term].after, stop)
    while at < stop and (elements[at].kind != roles.TERM or elements[at].first >= elements[at].stop):
        at = next_with_text(elements, elements[at].after, stop)
    return elements[at].first if at < stop else elements[elements[term].parent].stop


@cy.cfunc
@cy.exceptval(check=False)
def names_callout(text: cy.p_uint, heading: Elements) -> cy.bint:
    word = cy.declare(uint8_t[10])
    length: cy.int = heading.shown_end - heading.shown_start
    length -= length > 0 and text[heading.shown_end - 1] == ord(":")
    if not 0 < length <= cy.cast(cy.int, cy.sizeof(word)):
        return False
    for i in range(length):
        word[i] = min(text[heading.shown_start + i] | 32, 255)
    return CALLOUTS.find(word, length) >= 0
