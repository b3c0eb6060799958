"""Puts a document's text in reading order: runs of text, with what parts each from the one before."""

import cython as cy
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element, Run

from xmlsift.documents import roles

Elements = cy.typedef(cy.pointer[Element])

INLINE = cy.declare(cy.int, roles.INLINE)
BLOCK = cy.declare(cy.int, roles.BLOCK)
NOTE = cy.declare(cy.int, roles.NOTE)
SKIP = cy.declare(cy.int, roles.SKIP)
JOIN = cy.declare(cy.int, roles.JOIN)
CHOICE = cy.declare(cy.int, roles.CHOICE)
SPACE = cy.declare(cy.int, roles.SPACE)
HOSTS_NOTES = cy.declare(cy.int, roles.HOSTS_NOTES)
NO_GAP = cy.declare(cy.int, roles.NO_GAP)
WORD_GAP = cy.declare(cy.int, roles.WORD_GAP)
BLOCK_GAP = cy.declare(cy.int, roles.BLOCK_GAP)

# No more of a list of citations is looked at, so that nested elements are not read again and again.
LONGEST_CITATION = cy.declare(cy.int, 200)


def reading_order(text: Buffer, table: Buffer) -> Buffer:
    """Rows of Run. Each element's `first` and `stop` are set to the runs that it holds."""
    walk: Walk = Walk()
    walk.text = cy.cast(cy.p_uint, text.data)
    walk.elements = cy.cast(Elements, table.data)
    runs: Buffer = Buffer()
    notes: Buffer = Buffer()
    walk.runs = cy.cast(cy.pointer[Run], runs.reserve(2 * walk.elements.after * cy.sizeof(Run)))
    walk.notes = cy.cast(cy.p_int, notes.reserve(walk.elements.after * cy.sizeof(cy.int)))
    walk.block(0)
    runs.size = walk.count * cy.sizeof(Run)
    return runs


@cy.final
@cy.cclass
class Walk:
    text: cy.p_uint
    elements: Elements
    runs: cy.pointer[Run]
    count: cy.int
    gap: cy.int
    joining: cy.bint
    notes: cy.p_int
    notes_met: cy.int
    notes_read: cy.int

    @cy.cfunc
    @cy.exceptval(check=False)
    def block(self, number: cy.int) -> cy.void:
        self.end_block()
        self.elements[number].first = self.count
        self.content(number, number)
        self.end_block()
        self.elements[number].stop = self.count

    @cy.cfunc
    @cy.exceptval(check=False)
    def end_block(self) -> cy.void:
        self.gap, self.joining = BLOCK_GAP, False
        first: cy.int = self.notes_read
        self.notes_read = self.notes_met
        for waiting in range(first, self.notes_met):
            self.block(self.notes[waiting])

    @cy.cfunc
    @cy.exceptval(check=False)
    def content(self, number: cy.int, host: cy.int) -> cy.void:
        element: Elements = self.elements + number
        # Indentation around alternatives or ruby readings is not part of the sentence.
        has_text: cy.bint = element.flow != CHOICE or element.own_text > 0
        offset: cy.int = element.start
        touched: cy.int = -1
        at: cy.int = number + 1
        while at < element.after:
            child: Elements = self.elements + at
            if has_text:
                self.run(offset, child.start, number)
            if child.flow == BLOCK:
                self.block(at)
            elif child.flow == NOTE:
                self.elements[host].traits |= HOSTS_NOTES
                self.notes[self.notes_met] = at
                self.notes_met += 1
            elif child.flow == SPACE:
                self.gap = max(self.gap, WORD_GAP)
            elif child.flow == JOIN and child.start == child.end:
                self.join()
            elif child.flow != SKIP and child.end > child.start:
                self.inline(at, host, touched == child.start and child.flow == INLINE)
                touched = child.end if child.flow == INLINE else -1
            offset, at = child.end, child.after
        if has_text:
            self.run(offset, element.end, number)

    @cy.cfunc
    @cy.exceptval(check=False)
    def inline(self, number: cy.int, host: cy.int, touches_sibling: cy.bint) -> cy.void:
        element: Elements = self.elements + number
        is_citation: cy.bint = self.is_citation(element)
        if is_citation or (touches_sibling and not self.joining):
            self.gap = max(self.gap, WORD_GAP)
        element.first = self.count
        self.content(number, host)
        element.stop = self.count
        if is_citation:
            self.gap = max(self.gap, WORD_GAP)

    @cy.cfunc
    def is_citation(self, element: Elements) -> cy.bint:
        """Numbers straight after three letters, as in insulin<xref>12</xref> but not H<sub>2</sub>O."""
        if element.start < 3 or not cy.cast(cy.Py_UCS4, self.text[element.start]).isdigit():
            return False
        for at in range(element.start - 3, min(element.end, element.start + LONGEST_CITATION)):
            if cy.cast(cy.Py_UCS4, self.text[at]).isalpha() != (at < element.start):
                return False
        return True

    @cy.cfunc
    @cy.exceptval(check=False)
    def join(self) -> cy.void:
        """Drops the hyphen and white space around a break in mid-word."""
        self.joining = True
        if self.gap == BLOCK_GAP:
            return
        self.gap = NO_GAP
        if self.count:
            last: cy.pointer[Run] = self.runs + self.count - 1
            while last.end > last.start and self.text[last.end - 1] <= 32:
                last.end -= 1
            if last.end > last.start and cy.cast(cy.Py_UCS4, self.text[last.end - 1]) in "-‐¬":
                last.end -= 1

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def run(self, start: cy.int, end: cy.int, element: cy.int) -> cy.void:
        while (self.joining or self.gap == BLOCK_GAP) and start < end and self.text[start] <= 32:
            start += 1
        if start < end:
            self.runs[self.count] = Run(start, end, element, self.gap, 0, 0)
            self.count += 1
            self.gap, self.joining = NO_GAP, False
