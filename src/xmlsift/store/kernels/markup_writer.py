"""Takes documents' XML apart into the events of events.pxd, from which markup.py puts it together again.

Events are cut into pieces that can be read alone: each begins by opening the elements that it lies in, and ends by
closing them, with bare events. Text is copied only where it is seen to be equal, so nothing can be lost.
"""

from collections.abc import Callable

import cython as cy
from cython.cimports.constants import layout, roles
from cython.cimports.libc.stdint import int64_t, uint8_t, uint64_t
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memchr, memcmp, memset, strncmp, strstr
from cython.cimports.xmlsift.documents.kernels.attributes import Attribute, after_name, is_named, take_attribute
from cython.cimports.xmlsift.documents.kernels.tree import count_supplied
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Copy, Element
from cython.cimports.xmlsift.kernels.utf8 import put_character
from cython.cimports.xmlsift.store.kernels import events
from cython.cimports.xmlsift.store.kernels.bits import put_varint
from cython.cimports.xmlsift.store.kernels.events import Guess, guess_ordinal, type_after
from cython.cimports.xmlsift.store.kernels.tables import Rows
from cython.cimports.xmlsift.store.kernels.tags import Tags

Bytes = cy.typedef(cy.pointer[cy.const[uint8_t]])
Elements = cy.typedef(cy.pointer[Element])
Open = cy.struct(element=cy.int, tag=cy.int, row=cy.int, offset=cy.int)

EVENTS_A_PIECE = cy.declare(cy.int, 4096)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def by_source(one: cy.p_const_void, other: cy.p_const_void) -> cy.int:
    return cy.cast(cy.pointer[Copy], one).source - cy.cast(cy.pointer[Copy], other).source


@cy.cfunc
@cy.inline
@cy.exceptval(-1, check=False)
def put(stream: Buffer, number: uint64_t) -> cy.int:
    stream.size += put_varint(stream.reserve(10), number)
    return 0


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def zigzag(number: int64_t) -> uint64_t:
    return 2 * number if number >= 0 else -2 * number - 1


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def are_plain_and_equal(text: cy.p_uint, xml: Bytes) -> cy.bint:
    """For sixteen characters, with no branch, so that the compiler can vectorise it."""
    differences: cy.uint = 0
    for i in range(16):
        differences |= (text[i] ^ xml[i]) | (xml[i] >> 7) | (xml[i] == ord("&")) | (xml[i] == ord("<"))
    return not differences


@cy.final
@cy.cclass
class MarkupWriter:
    """`store(streams, literals)` is given each finished piece, and returns where it put the two."""

    tags = cy.declare(Tags, visibility="readonly")
    pieces = cy.declare(Rows, visibility="readonly")
    store: object
    doc: cy.int

    # The piece at hand.
    codes: Buffer
    tag_numbers: Buffer
    lengths: Buffer
    positions: Buffer
    numbers: Buffer
    literals: Buffer
    piece: cy.pointer[int64_t]
    rows: cy.int
    guesses: Guess[256]
    last_type: cy.int
    offset: cy.int
    place: cy.int
    position: cy.int

    # The document at hand.
    base: int64_t  # its place in the segment
    xml: Bytes
    shown: cy.p_uint
    elements: Elements
    copy: cy.pointer[Copy]
    last_copy: cy.pointer[Copy]
    stack: Buffer
    depth: cy.int
    scratch: Buffer
    supplied: cy.p_int  # how many characters were, before each element
    next_element: cy.int
    written: Bytes  # up to where the events give the XML
    at: Bytes  # and up to where it has been read,
    source: cy.int  # which is this character of the text
    cdata_end: Bytes

    def __init__(self, store: Callable[[list[Buffer], Buffer], tuple[int, int]]) -> None:
        self.store, self.tags, self.pieces = store, Tags(), Rows(layout.PIECE_COLUMNS)
        self.stack, self.scratch = Buffer(), Buffer()

    def add(self, xml: bytes, table: Buffer, shown: Buffer, copy_rows: Buffer, place: int64_t) -> None:
        copies: Buffer = in_order_of_source(copy_rows)
        self.copy = cy.cast(cy.pointer[Copy], copies.data)
        self.last_copy = self.copy + copies.size // cy.sizeof(Copy)
        self.xml = self.written = self.at = xml
        self.shown, self.elements = cy.cast(cy.p_uint, shown.data), cy.cast(Elements, table.data)
        self.base, self.next_element = place, 0
        self.supplied = cy.cast(cy.p_int, self.scratch.reserve(4 * (self.elements.after + 1)))
        count_supplied(self.elements, self.supplied)
        for number in range(self.elements.after):
            while self.depth > self.elements[number].depth:
                self.close()
            self.open(number)
        while self.depth:
            self.close()
        self.doc += 1

    def finish(self) -> None:
        if self.piece != cy.NULL:
            streams = [self.codes, self.tag_numbers, self.lengths, self.positions, self.numbers]
            self.piece[layout.PIECE_EVENTS], self.piece[layout.PIECE_LITERALS] = self.store(streams, self.literals)
            self.piece = cy.NULL

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def opened(self, depth: cy.int) -> cy.pointer[Open]:
        return cy.cast(cy.pointer[Open], self.stack.data) + depth

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def offset_in(self, depth: cy.int, source: cy.int, following: cy.int) -> cy.int:
        """Of a character in the element open at this depth, before the `following` one. Supplied text has none."""
        is_supplied: cy.bint = self.elements[self.opened(depth).element].traits & roles.SUPPLIED
        return self.opened(depth).offset if is_supplied else source - self.supplied[following]

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def open(self, number: cy.int) -> cy.int:
        element: Elements = self.elements + number
        start: Bytes = self.xml + element.source_start
        self.text_until(element.start, start)
        self.make_room()
        name_end: Bytes = after_name(start + 1)
        attribute = cy.declare(Attribute)
        is_link: cy.bint = (name_end - 1)[0] == ord("a") and (name_end - 2)[0] in b"<:"
        is_anchor: cy.bint = False
        self.at, self.source = name_end, element.start
        while take_attribute(cy.address(self.at), cy.address(attribute)):
            if element.traits & roles.IDENTIFIED and attribute.value_size:
                is_anchor |= is_named(cy.address(attribute), b"id", 2)
                is_anchor |= is_link and is_named(cy.address(attribute), b"name", 4)
        self.at += 1
        is_anchor &= number > 0 and element.flow != roles.SKIP and not element.traits & roles.SUPPLIED
        self.piece[layout.PIECE_ANCHORS] += is_anchor
        tag: cy.int = self.tags.number_of(element, self.elements, start + 1, name_end - start - 1, is_anchor)
        offset: cy.int = self.offset_in(self.depth - 1, element.start, number) if self.depth else 0
        self.stack.reserve((self.depth + 1) * cy.sizeof(Open))
        self.opened(self.depth)[0] = Open(number, tag, 0, offset)
        self.put_open(self.depth, 0, start)
        self.depth, self.written, self.next_element = self.depth + 1, name_end, number + 1
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def close(self) -> cy.int:
        element: Elements = self.elements + self.opened(self.depth - 1).element
        end: Bytes = self.xml + element.source_end
        name: Bytes = self.xml + element.source_start + 1
        size: cy.int = self.tags.name_size(self.opened(self.depth - 1).tag)
        start: Bytes = end - size - len("</>")
        is_usual: cy.bint = start > name and start[0] == ord("<") and start[1] == ord("/")
        is_usual = is_usual and memcmp(start + 2, name, size) == 0
        self.text_until(element.end, start if is_usual else end)
        self.make_room()
        self.depth -= 1
        self.put_close(self.depth, 0 if is_usual else events.BARE, start if is_usual else end)
        self.written = self.at = end
        self.source = element.end
        return 0

    @cy.cfunc
    @cy.inline
    @cy.exceptval(-1, check=False)
    def text_until(self, source: cy.int, limit: Bytes) -> cy.int:
        """Writes the copies of the text node that ends there."""
        self.cdata_end = cy.NULL
        while self.copy < self.last_copy and self.copy.source < source:
            while self.source < self.copy.source:
                self.skip_character(limit)
            self.put_copy(self.copy.start, self.copy.start + self.copy.length, limit)
            self.copy += 1
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def put_copy(self, place: cy.int, end: cy.int, limit: Bytes) -> cy.int:
        """It is cut where the XML writes a character in another way."""
        while place < end:
            self.make_room()
            self.skip_asides(limit)
            start: Bytes = self.at
            offset: cy.int = self.offset_in(self.depth - 1, self.source, self.next_element)
            count: cy.int = self.match(self.shown + place, end - place, limit)
            if count:
                self.put_event(events.COPY, offset, place, self.position, start)
                self.written = self.at
            else:
                count = 1 if self.at[0] in b"&\r" else end - place
                self.put_event(events.COPY | events.BARE, offset, place, self.position, start)
                self.written = start
                for _ in range(count):
                    self.skip_character(limit)
            put(self.lengths, count)
            self.piece[layout.PIECE_LOW] = min(self.piece[layout.PIECE_LOW], self.base + place)
            self.place = place = place + count
            self.piece[layout.PIECE_HIGH] = max(self.piece[layout.PIECE_HIGH], self.base + place)
            self.offset = self.offset_in(self.depth - 1, self.source, self.next_element)
        return 0

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def match(self, text: cy.p_uint, most: cy.int, limit: Bytes) -> cy.int:
        """Passes over as many of these characters as the XML has next, and returns their number."""
        at: Bytes = self.at
        encoded = cy.declare(uint8_t[4])
        limit = self.cdata_end if self.cdata_end else limit
        count: cy.int = 0
        while count + 16 <= most and at + 16 <= limit and are_plain_and_equal(text + count, at):
            at, count = at + 16, count + 16
        while count < most and at < limit:
            size: cy.int = 1
            if text[count] >= 128:
                size = put_character(encoded, text[count])
                if at + size > limit or memcmp(at, encoded, size):
                    break
            elif text[count] != at[0] or (at[0] in b"&<" and not self.cdata_end):
                break
            at, count = at + size, count + 1
        self.at, self.source = at, self.source + count
        return count

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def skip_asides(self, limit: Bytes) -> cy.void:
        """Comments, instructions, and the brackets of CDATA."""
        while self.at < limit:
            at = cy.cast(cy.p_const_char, self.at)
            if self.cdata_end and self.at >= self.cdata_end:
                self.at, self.cdata_end = self.cdata_end + len("]]>"), cy.NULL
            elif self.cdata_end or at[0] != ord("<") or at[1] not in b"!?":
                return
            elif strncmp(at, b"<![CDATA[", 9) == 0:
                self.at, self.cdata_end = self.at + 9, cy.cast(Bytes, strstr(at, b"]]>"))
            elif at[1] == ord("!"):
                self.at = cy.cast(Bytes, strstr(at + 4, b"-->")) + len("-->")
            else:
                self.at = cy.cast(Bytes, strstr(at + 2, b"?>")) + len("?>")

    @cy.cfunc
    @cy.exceptval(check=False)
    def skip_character(self, limit: Bytes) -> cy.void:
        self.skip_asides(limit)
        self.source += 1
        if self.at >= limit:
            return
        if self.at[0] == ord("&") and not self.cdata_end:
            end: Bytes = cy.cast(Bytes, memchr(self.at, ord(";"), limit - self.at))
            self.at = end + 1 if end else limit
            return
        self.at += 2 if self.at[0] == 13 and self.at[1] == 10 else 1
        while self.at < limit and self.at[0] & 0xC0 == 0x80:
            self.at += 1

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def put_open(self, depth: cy.int, flags: cy.int, start: Bytes) -> cy.int:
        own: cy.pointer[Open] = self.opened(depth)
        element: Elements = self.elements + own.element
        parent: cy.int = (own - 1).row if depth else -1 - self.rows
        if not depth:
            self.offset = self.place = self.position = 0
            self.piece[layout.PIECE_LAST_DOC] = self.doc
        is_guessed: cy.bint = guess_ordinal(self.guesses, parent, element.name) == element.ordinal
        self.guesses[element.name % events.ORDINAL_SLOTS] = Guess(parent, element.name, element.ordinal)
        code: cy.int = flags | (events.OPEN if is_guessed else events.OPEN_NUMBERED)
        if element.first < element.stop:
            self.put_event(code, own.offset, element.shown_start, element.first, start)
        else:
            self.put_event(code, own.offset, self.place, self.position, start)
        put(self.tag_numbers, own.tag)
        if not is_guessed:
            put(self.numbers, element.ordinal)
        own.row, self.rows = self.rows, self.rows + 1
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def put_close(self, depth: cy.int, flags: cy.int, start: Bytes) -> cy.int:
        element: Elements = self.elements + self.opened(depth).element
        offset: cy.int = self.offset_in(depth, element.end, element.after)
        if element.first < element.stop:
            return self.put_event(events.CLOSE | flags, offset, element.shown_end, element.stop, start)
        return self.put_event(events.CLOSE | flags, offset, self.place, self.position, start)

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def put_event(self, code: cy.int, offset: cy.int, place: cy.int, position: cy.int, start: Bytes) -> cy.int:
        """Its literal is the XML up to `start`."""
        step: cy.int = offset - self.offset
        if not self.is_implied(code, step, start):
            code |= events.HAS_LITERAL
            self.literals.append(self.written, start - self.written)
            self.literals.zeros(1)
        if step >= events.LONG_STEP:
            put(self.numbers, step)
        code |= min(step, events.LONG_STEP) << events.OFFSET_SHIFT
        is_expected: cy.bint = self.last_type == events.COPY and code & events.TYPE != events.COPY
        step = place - self.place
        if not 0 <= step < events.LONG_STEP or position < self.position or (position > self.position) > is_expected:
            put(self.numbers, zigzag(step))
            put(self.numbers, zigzag(position - self.position))
            step = events.LONG_STEP
        elif is_expected:
            put(self.positions, position - self.position)
        self.codes.reserve(1)[0] = code | step << events.PLACE_SHIFT
        self.codes.size += 1
        self.offset, self.place, self.position, self.last_type = offset, place, position, type_after(code)
        return 0

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def is_implied(self, code: cy.int, step: cy.int, start: Bytes) -> cy.bint:
        """The usual literal ends the start tag before it, if any, and has a line end for each character passed."""
        if code & events.BARE:
            return start == self.written
        ends_tag: cy.bint = self.last_type <= events.OPEN_NUMBERED
        if step >= events.LONG_STEP or start - self.written != ends_tag + step:
            return False
        for at in range(ends_tag + step):
            if self.written[at] != (ord(">") if at < ends_tag else 10):
                return False
        return True

    @cy.cfunc
    @cy.inline
    @cy.exceptval(-1, check=False)
    def make_room(self) -> cy.int:
        """A piece never ends at a start tag, whose attributes are the next event's literal."""
        if self.piece == cy.NULL:
            return self.next_piece()
        is_full: cy.bint = self.codes.size >= EVENTS_A_PIECE + 4 * self.depth
        return self.next_piece() if is_full and self.last_type >= events.CLOSE else 0

    @cy.cfunc
    def next_piece(self) -> cy.int:
        for depth in range(self.depth - 1, -1, -1):
            self.put_close(depth, events.BARE, self.written)
        self.finish()
        self.codes, self.tag_numbers, self.lengths = Buffer(), Buffer(), Buffer()
        self.positions, self.numbers, self.literals = Buffer(), Buffer(), Buffer()
        self.piece, self.rows, self.last_type = self.pieces.add(), 0, events.CLOSE
        self.piece[layout.PIECE_FIRST_DOC], self.piece[layout.PIECE_LOW] = self.doc, 1 << 46
        memset(self.guesses, 0, cy.sizeof(self.guesses))
        for depth in range(self.depth):
            self.put_open(depth, events.BARE, self.written)
        return 0


def in_order_of_source(copy_rows: Buffer) -> Buffer:
    """They are so already, unless notes were moved."""
    copies = cy.cast(cy.pointer[Copy], copy_rows.data)
    count: int64_t = copy_rows.size // cy.sizeof(Copy)
    for i in range(1, count):
        if copies[i].source < copies[i - 1].source:
            ordered: Buffer = copy_rows.copy()
            qsort(ordered.data, count, cy.sizeof(Copy), by_source)
            return ordered
    return copy_rows
