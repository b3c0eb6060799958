"""Chooses a document's units, the elements that can be hits, and cuts it into the paper's fragments."""

import cython as cy
from cython.cimports.constants import layout, marks, roles
from cython.cimports.libc.stdint import int64_t
from cython.cimports.xmlsift.documents.kernels.tree import count_supplied, is_head_row, next_with_text
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element, Token
from cython.cimports.xmlsift.store.kernels.tables import Rows

Elements = cy.typedef(cy.pointer[Element])
Row = cy.typedef(cy.pointer[int64_t])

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
class UnitChooser:
    """Adds rows to a segment's tables, whose columns are in store/layout.py."""

    units: Rows
    fragments: Rows
    shortest: cy.int
    longest: cy.int

    scratch: Buffer
    text: cy.p_uint
    elements: Elements
    tokens: cy.pointer[Token]
    flags: cy.p_int
    leads: cy.p_int  # the words of the terms before each definition, which belong to its unit
    supplied: cy.p_int  # how many characters were, before each element
    labels: cy.p_int  # how many words before each position are in links or headings

    def __init__(self, shortest_fragment: cy.int, longest_fragment: cy.int, units: Rows, fragments: Rows) -> None:
        self.shortest, self.longest = shortest_fragment, longest_fragment
        self.units, self.fragments, self.scratch = units, fragments, Buffer()

    def add(self, text: Buffer, table: Buffer, token_rows: Buffer) -> None:
        self.text, self.elements = cy.cast(cy.p_uint, text.data), cy.cast(Elements, table.data)
        self.tokens = tokens = cy.cast(cy.pointer[Token], token_rows.data)
        count: cy.Py_ssize_t = token_rows.size // cy.sizeof(Token)
        self.scratch.size = 0
        self.flags = cy.cast(cy.p_int, self.scratch.zeros(4 * (3 * self.elements.after + count + 2)))
        self.leads = self.flags + self.elements.after
        self.supplied = self.leads + self.elements.after
        self.labels = labels = self.supplied + self.elements.after + 1
        count_supplied(self.elements, self.supplied)
        for i in range(count):
            zone: cy.int = tokens[i].marks >> marks.ZONE_SHIFT & 3
            labels[i + 1] = labels[i] + (
                tokens[i].marks & marks.LINK != 0 or zone in (roles.HEADING_ZONE, roles.TITLE_ZONE)
            )

        first_fragment: int64_t = self.fragments.count
        self.choose_scorable()
        self.add_fragments(count)
        self.add_units()
        for number in range(first_fragment, self.fragments.count):
            row: Row = self.fragments.at(number)
            row[layout.FRAGMENT_UNIT] = self.flags[row[layout.FRAGMENT_UNIT]]

    @cy.cfunc
    @cy.exceptval(check=False)
    def offset_of(self, character: cy.int) -> cy.int:
        """Supplied text has no offsets."""
        low: cy.int = 0
        high: cy.int = self.elements.after if self.supplied[self.elements.after] else 0
        while low < high:
            middle: cy.int = (low + high) // 2
            if self.elements[middle].start < character:
                low = middle + 1
            else:
                high = middle
        # The last supplied element that starts before it may also end after it.
        outer: cy.int = max(low - 1, 0)
        while outer and self.elements[self.elements[outer].parent].traits & roles.SUPPLIED:
            outer = self.elements[outer].parent
        is_supplied: cy.bint = self.elements[outer].traits & roles.SUPPLIED
        return (max(character, self.elements[outer].end) if is_supplied else character) - self.supplied[low]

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
        if following == parent.after:  # a signature may be all that there is to say
            self.flags[root[term].parent if root[term].stop - lead == parent.first else term] |= (
                KEPT | SCORABLE | COMPLETE
            )
            return 0
        if root[following].first != root[term].stop:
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
        row: Row = self.fragments.add()
        row[layout.FRAGMENT_FIRST], row[layout.FRAGMENT_UNIT] = position, element
        row[layout.FRAGMENT_OFFSET] = self.offset_of(start)
        row[layout.FRAGMENT_LENGTH] = self.offset_of(end) - row[layout.FRAGMENT_OFFSET]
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
                self.add_unit(number, count - self.flags[self.elements[number].parent] if number else 0)
                self.flags[number] = count
                count += 1
        for number in range(self.units.count - 1, self.units.count - count - 1, -1):
            self.count_rows_within(number)
        return 0

    @cy.cfunc
    def count_rows_within(self, number: cy.long) -> cy.int:
        """The later rows have been counted."""
        own: Row = self.units.at(number)
        while number + 1 + own[layout.UNIT_ROWS_WITHIN] < self.units.count:
            row: Row = self.units.at(number + 1 + own[layout.UNIT_ROWS_WITHIN])
            start: cy.long = row[layout.UNIT_FIRST] - own[layout.UNIT_FIRST]
            if row[layout.UNIT_WORDS] and not 0 <= start <= own[layout.UNIT_WORDS] - row[layout.UNIT_WORDS]:
                break
            own[layout.UNIT_ROWS_WITHIN] += 1 + row[layout.UNIT_ROWS_WITHIN]
        return 0

    @cy.cfunc
    def add_unit(self, number: cy.int, rows_to_parent: cy.int) -> cy.int:
        element: Elements = self.elements + number
        row: Row = self.units.add()
        first: cy.int = element.first - self.leads[number]
        row[layout.UNIT_FIRST], row[layout.UNIT_WORDS] = first, element.stop - first
        if self.flags[number] & SCORABLE:
            row[layout.UNIT_FITNESS] = 2 if self.flags[number] & COMPLETE else 1
        row[layout.UNIT_OFFSET] = element.start - self.supplied[number]
        row[layout.UNIT_LENGTH] = element.end - self.supplied[element.after] - row[layout.UNIT_OFFSET]
        row[layout.UNIT_ROWS_TO_PARENT], row[layout.UNIT_KIND] = rows_to_parent, element.kind
        row[layout.UNIT_NAME], row[layout.UNIT_ORDINAL] = element.name, element.ordinal
        if element.first < element.stop:
            row[layout.UNIT_LEAD] = self.tokens[first].start - element.shown_start
            row[layout.UNIT_TRAIL] = element.shown_end - self.tokens[element.stop - 1].end
        return 0
