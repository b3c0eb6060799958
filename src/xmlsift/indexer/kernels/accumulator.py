"""Collects the words and the tables of a segment, one analysed document at a time."""

import cython as cy
from cython.cimports.constants import marks, roles
from cython.cimports.libc.stdint import uint8_t, uint32_t
from cython.cimports.xmlsift.documents.kernels.tree import is_head_row, next_with_text
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element, Token

Elements = cy.typedef(cy.pointer[Element])
Row = cy.typedef(cy.pointer[uint32_t])

# The bytes of a row of each table.
SIZE_BYTES = cy.declare(cy.int, 16)
UNIT_BYTES = cy.declare(cy.int, 32)
FRAGMENT_BYTES = cy.declare(cy.int, 16)
EXTENT_BYTES = cy.declare(cy.int, 16)

# A block is worth returning from this many words, or from this share of a short document.
ENOUGH_WORDS = cy.declare(cy.int, 8)
ENOUGH_SHARE = cy.declare(cy.int, 20)

KEPT = cy.declare(cy.int, 1)
SCORABLE = cy.declare(cy.int, 2)
COMPLETE = cy.declare(cy.int, 4)  # a row or a definition, which says all that it has to say however short it is
# A table is answer enough unless it is this many times as long as a row.
ROWS_OF_A_LONG_TABLE = cy.declare(cy.int, 8)


@cy.final
@cy.cclass
class Accumulator:
    """Rows are of 32-bit numbers; positions count words in the document unless said otherwise.

    sizes      a document: words, units, fragments, bytes of XML
    units      an element that can be a hit, or an ancestor of one:
               first position, words, 0 or 1 if it can be a hit or 2 if it is also complete,
               offset, length, rows back to its parent, name, ordinal
    fragments  one of the paper's fragments: first position, offset, length, the unit that is or holds it
    extents    an element with words: name, first position in the segment, words, depth
    """

    words = cy.declare(Buffer, visibility="readonly")
    word_marks = cy.declare(Buffer, visibility="readonly")
    sizes = cy.declare(Buffer, visibility="readonly")
    units = cy.declare(Buffer, visibility="readonly")
    fragments = cy.declare(Buffer, visibility="readonly")
    extents = cy.declare(Buffer, visibility="readonly")
    shortest: cy.int
    longest: cy.int

    scratch: Buffer
    text: cy.p_uint
    elements: Elements
    flags: cy.p_int
    leads: cy.p_int  # the words of the terms before each definition, which belong to its unit
    labels: cy.p_int  # how many words before each position are in links or headings

    def __init__(self, shortest_fragment: cy.int, longest_fragment: cy.int) -> None:
        self.shortest, self.longest = shortest_fragment, longest_fragment
        self.words, self.word_marks, self.sizes, self.scratch = Buffer(), Buffer(), Buffer(), Buffer()
        self.units, self.fragments, self.extents = Buffer(), Buffer(), Buffer()

    def add(self, text: Buffer, table: Buffer, token_rows: Buffer, xml_size: cy.uint) -> None:
        self.text, self.elements = cy.cast(cy.p_uint, text.data), cy.cast(Elements, table.data)
        tokens = cy.cast(cy.pointer[Token], token_rows.data)
        count: cy.Py_ssize_t = token_rows.size // cy.sizeof(Token)
        self.scratch.size = 0
        self.flags = cy.cast(cy.p_int, self.scratch.zeros(4 * (2 * self.elements.after + count + 1)))
        self.leads = self.flags + self.elements.after
        self.labels = self.leads + self.elements.after
        self.add_extents(self.word_marks.size)

        words = cy.cast(Row, self.words.extend(4 * count))
        word_marks = cy.cast(cy.pointer[uint8_t], self.word_marks.extend(count))
        labels: cy.p_int = self.labels
        for i in range(count):
            words[i], word_marks[i] = tokens[i].word, tokens[i].marks
            zone: cy.int = tokens[i].marks >> marks.ZONE_SHIFT & 3
            labels[i + 1] = labels[i] + (
                tokens[i].marks & marks.LINK != 0 or zone in (roles.HEADING_ZONE, roles.TITLE_ZONE)
            )

        units: cy.Py_ssize_t = self.units.size
        fragments: cy.Py_ssize_t = self.fragments.size
        self.choose_scorable()
        self.add_fragments(count)
        self.add_units()
        row: Row = cy.cast(Row, self.fragments.data + fragments)
        for i in range((self.fragments.size - fragments) // FRAGMENT_BYTES):
            row[4 * i + 3] = self.flags[row[4 * i + 3]]
        row = cy.cast(Row, self.sizes.extend(SIZE_BYTES))
        row[0], row[3] = count, xml_size
        row[1], row[2] = (self.units.size - units) // UNIT_BYTES, (self.fragments.size - fragments) // FRAGMENT_BYTES

    @cy.cfunc
    def add_extents(self, base: cy.Py_ssize_t) -> cy.int:
        row: Row = cy.cast(Row, self.extents.reserve(EXTENT_BYTES * cy.cast(cy.Py_ssize_t, self.elements.after)))
        element: Elements
        for element in self.elements[: self.elements.after]:
            if element.first < element.stop and not element.traits & roles.SUPPLIED:
                row[0], row[1] = element.name, base + element.first
                row[2], row[3] = element.stop - element.first, element.depth
                row += 4
        self.extents.size = cy.cast(cy.pointer[uint8_t], row) - self.extents.data
        return 0

    @cy.cfunc
    def choose_scorable(self) -> cy.int:
        """Blocks that say something: not mostly headings and links, not mere wrappers of another block."""
        root: Elements = self.elements
        enough: cy.int = max(1, min(ENOUGH_WORDS, root.stop // ENOUGH_SHARE))
        self.flags[0] = KEPT | SCORABLE
        for number in range(1, root.after):
            element: Elements = root + number
            words: cy.int = element.stop - element.first
            if not words or (element.flow != roles.BLOCK and element.flow != roles.NOTE):
                continue
            if element.traits & (roles.SUPPLIED | roles.IN_ROW) or (words == root.stop and not element.own_text):
                continue
            if element.kind == roles.TERM:
                self.add_definition(number)
                continue
            if element.kind == roles.ROW:
                group: Elements = root + element.parent
                if is_head_row(root, number):
                    continue
                if group.stop - group.first >= ROWS_OF_A_LONG_TABLE * words:
                    self.flags[number] = COMPLETE
            elif not self.flags[number] & COMPLETE and (
                words < enough or 3 * (self.labels[element.stop] - self.labels[element.first]) > 2 * words
            ):
                continue
            self.flags[number] |= KEPT | SCORABLE
            words += self.leads[number]
            wrapper: cy.int = element.parent
            while wrapper >= 0 and root[wrapper].stop - root[wrapper].first + self.leads[wrapper] == words:
                self.flags[wrapper] &= ~SCORABLE
                wrapper = root[wrapper].parent
        return 0

    @cy.cfunc
    def add_definition(self, term: cy.int) -> cy.int:
        """A term and its definition are one unit: the element around them if it holds no other, else the definition."""
        root: Elements = self.elements
        parent: Elements = root + root[term].parent
        following: cy.int = next_with_text(root, root[term].after, parent.after)
        lead: cy.int = self.leads[term] + root[term].stop - root[term].first
        if following == parent.after or root[following].first != root[term].stop:
            return 0
        if root[following].first - lead == parent.first and root[following].stop == parent.stop:
            self.flags[root[term].parent] |= KEPT | SCORABLE | COMPLETE
        else:
            self.leads[following] = lead
            self.flags[following] = COMPLETE if root[following].kind != roles.TERM else 0
        return 0

    @cy.cfunc
    def add_fragments(self, words: cy.int) -> cy.int:
        """Going down the tree, each first element of the right length; and the stretches between them."""
        root: Elements = self.elements
        position: cy.int = 0
        offset: cy.int = 0
        number: cy.int = 0
        while number < root.after:
            element: Elements = root + number
            length: cy.int = element.end - element.start
            # Notes are read after their block, so inside one the order of words is not that of the text.
            is_displaced: cy.bint = number > 0 and element.flow != roles.BLOCK and self.moves_notes(element)
            if element.traits & roles.SUPPLIED:
                number = element.after
                continue
            if length > self.longest and not is_displaced:
                number += 1
                continue
            if length >= self.shortest and position <= element.first < element.stop and not is_displaced:
                if position < element.first:
                    self.add_stretch(position, offset, element.start, number)
                self.add_fragment(element.first, element.start, element.end, number)
                position, offset = element.stop, element.end
            number = element.after
        if position < words:
            self.add_stretch(position, offset, root.end, root.after)
        return 0

    @cy.cfunc
    def moves_notes(self, element: Elements) -> cy.bint:
        host: Elements = self.elements + element.parent
        while host.flow != roles.BLOCK and host.flow != roles.NOTE:
            host = self.elements + host.parent
        return host.traits & roles.HOSTS_NOTES != 0 and host.own_text > 0

    @cy.cfunc
    def add_stretch(self, position: cy.int, start: cy.int, end: cy.int, following: cy.int) -> cy.int:
        while start < end and cy.cast(cy.Py_UCS4, self.text[start]).isspace():
            start += 1
        while start < end and cy.cast(cy.Py_UCS4, self.text[end - 1]).isspace():
            end -= 1
        around: cy.int = max(following - 1, 0)
        while around > 0 and self.elements[around].start > start:
            around -= 1
        while self.elements[around].end < end or self.elements[around].traits & roles.SUPPLIED:
            around = self.elements[around].parent
        return self.add_fragment(position, start, end, around)

    @cy.cfunc
    def add_fragment(self, position: cy.int, start: cy.int, end: cy.int, element: cy.int) -> cy.int:
        row: Row = cy.cast(Row, self.fragments.extend(FRAGMENT_BYTES))
        row[0], row[1], row[2], row[3] = position, start, end - start, element
        self.flags[element] |= KEPT
        return 0

    @cy.cfunc
    def add_units(self) -> cy.int:
        """Afterwards `flags` holds the row of each kept element."""
        for number in range(self.elements.after - 1, 0, -1):
            self.flags[self.elements[number].parent] |= self.flags[number] & KEPT
        count: cy.int = 0
        for number in range(self.elements.after):
            if self.flags[number] & KEPT:
                element: Elements = self.elements + number
                row: Row = cy.cast(Row, self.units.extend(UNIT_BYTES))
                row[0] = element.first - self.leads[number]
                row[1] = element.stop - row[0]
                row[2] = 1 + (self.flags[number] & COMPLETE != 0) if self.flags[number] & SCORABLE else 0
                row[3], row[4] = element.start, element.end - element.start
                row[5] = count - self.flags[element.parent] if number else 0
                row[6], row[7] = element.name, element.ordinal
                self.flags[number] = count
                count += 1
        return 0
