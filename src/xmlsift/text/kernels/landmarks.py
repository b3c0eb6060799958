"""Finds a document's landmarks (see text/landmarks.py), so that a hit can be shown without its element table."""

import cython as cy
from cython.cimports.constants import landmarks, marks, roles
from cython.cimports.xmlsift.documents.kernels.tree import is_head_row
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element, Landmark, Token

Elements = cy.typedef(cy.pointer[Element])

CAPTION_PARTS = cy.declare(cy.int, 6)  # a caption is among the first children of its table
LONGEST_CAPTION = cy.declare(cy.int, 600)  # characters; of a longer one, the first line is shown
MOST_HEAD_ROWS = cy.declare(cy.int, 20)
MOST_WRAPPERS = cy.declare(cy.int, 4)  # of a table


def find_landmarks(shown: Buffer, table: Buffer, words: Buffer, title: cy.int) -> Buffer:
    """Rows of Landmark."""
    finder: Finder = Finder()
    finder.text, finder.elements, finder.found = cy.cast(cy.p_uint, shown.data), cy.cast(Elements, table.data), Buffer()
    if title >= 0:
        finder.title(title)
    finder.body(cy.cast(cy.pointer[Token], words.data), words.size // cy.sizeof(Token))
    finder.walk()
    return finder.found


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def is_shown(element: Elements) -> cy.bint:
    return element.shown_start < element.shown_end


@cy.final
@cy.cclass
class Finder:
    text: cy.p_uint
    elements: Elements
    found: Buffer
    last_terms: cy.Py_ssize_t  # where their landmark ends in `found`

    @cy.cfunc
    def add(self, kind: cy.int, key: cy.int, start: cy.int, end: cy.int) -> cy.int:
        cy.cast(cy.pointer[Landmark], self.found.extend(cy.sizeof(Landmark)))[0] = Landmark(kind, key, start, end)
        return 0

    @cy.cfunc
    def add_whole(self, kind: cy.int, element: Elements) -> cy.int:
        return self.add(kind, element.shown_start, element.shown_start, element.shown_end) if is_shown(element) else 0

    @cy.cfunc
    def title(self, number: cy.int) -> cy.int:
        title: Elements = self.elements + number
        self.add_whole(landmarks.TITLE, title)
        stop: cy.int = self.elements[title.parent].after if number else 0
        at: cy.int = title.after
        while at < stop and not self.elements[at].traits & roles.SUBTITLE:
            at = self.elements[at].after
        return self.add_whole(landmarks.TITLE, self.elements + at) if at < stop else 0

    @cy.cfunc
    def body(self, tokens: cy.pointer[Token], count: cy.int) -> cy.int:
        start: cy.int = -1
        for at in range(count + 1):
            if at < count and tokens[at].marks >> marks.ZONE_SHIFT & 3 != roles.MINOR_ZONE:
                start = tokens[at].start if start < 0 else start
            elif start >= 0:
                self.add(landmarks.BODY, start, start, tokens[at - 1].end)
                start = -1
        return 0

    @cy.cfunc
    def walk(self) -> cy.int:
        main: cy.int = 0  # the next element with the main text: an unclosed menu may hold the whole page
        group: cy.int = -1  # of the last row
        for number in range(self.elements.after):
            element: Elements = self.elements + number
            if not is_shown(element):
                continue
            if element.traits & roles.FURNITURE and element.zone == roles.MINOR_ZONE:
                while main < self.elements.after and (main < number or not self.elements[main].traits & roles.MAIN):
                    main += 1
                if main >= element.after:
                    self.add_whole(landmarks.FURNITURE, element)
            if element.kind == roles.ROW or element.traits & roles.PRESERVE:
                self.lines(element)
            if element.kind == roles.ROW and number and element.parent != group:
                group = element.parent
                self.row_context(element)
            elif element.kind == roles.TERM and number:
                self.terms(number)
        return 0

    @cy.cfunc
    def lines(self, element: Elements) -> cy.int:
        """Joined to the last ones, if it is within them or straight after."""
        last: cy.pointer[Landmark] = cy.cast(cy.pointer[Landmark], self.found.data + self.found.size) - 1
        if self.found.size and last.kind == landmarks.LINES and last.start <= element.shown_start <= last.end + 1:
            last.end = max(last.end, element.shown_end)
            return 0
        return self.add_whole(landmarks.LINES, element)

    @cy.cfunc
    def terms(self, number: cy.int) -> cy.int:
        """From the first of some terms in a row."""
        last: cy.pointer[Landmark] = cy.cast(cy.pointer[Landmark], self.found.data + self.last_terms) - 1
        term: Elements = self.elements + number
        stop: cy.int = self.elements[term.parent].after
        at: cy.int = term.after
        while at < stop and not is_shown(self.elements + at):
            at = self.elements[at].after
        if at == stop or self.elements[at].kind not in (roles.TERM, roles.DEFINITION):
            return 0
        key: cy.int = self.elements[at].shown_start
        if self.last_terms and last.key == term.shown_start:
            last.key = last.end = key
            return 0
        self.add(landmarks.TERMS, key, term.shown_start, key)
        self.last_terms = self.found.size
        return 0

    @cy.cfunc
    def row_context(self, row: Elements) -> cy.int:
        """Of a row's group, its table, and the elements that wrap a table with its caption."""
        key: cy.int = row.shown_start
        self.add(landmarks.ROW_CONTEXT, key, key, key)  # ends the reach of the last table's, whatever follows
        group: Elements = self.elements + row.parent
        grid: Elements = group
        if group.kind != roles.TABLE and group.parent >= 0 and self.elements[group.parent].kind == roles.TABLE:
            grid = self.elements + group.parent
        self.captions(group, key, MOST_WRAPPERS)
        heads: cy.int = 0
        for number in range(grid - self.elements + 1, grid.after):
            head: Elements = self.elements + number
            if head.kind == roles.ROW and is_shown(head):
                if heads == MOST_HEAD_ROWS or not is_head_row(self.elements, number):
                    break
                self.add(landmarks.ROW_CONTEXT, key, head.shown_start, head.shown_end)
                heads += 1
        return 0

    @cy.cfunc
    def captions(self, table: Elements, key: cy.int, wrappers: cy.int) -> cy.int:
        """The outermost first."""
        if wrappers and table.parent >= 0 and self.elements[table.parent].kind == roles.TABLE:
            self.captions(self.elements + table.parent, key, wrappers - 1)
        child: Elements = table + 1
        for _ in range(CAPTION_PARTS):
            if child == self.elements + table.after:
                break
            if is_shown(child) and (child.kind in (roles.CAPTION, roles.LABEL) or child.traits & roles.HEADING):
                end: cy.int = child.shown_end
                if end - child.shown_start > LONGEST_CAPTION:
                    end = child.shown_start + 1
                    while end < child.shown_end and self.text[end] != 10:
                        end += 1
                self.add(landmarks.ROW_CONTEXT, key, child.shown_start, end)
            child = self.elements + child.after
        return 0
