# ruff: noqa: F821 (structs and C types come from pieces.pxd)
"""Reads one piece of the markup (see events.pxd): its elements, where their text is shown, and its XML."""

import cython as cy
import numpy as np
from cython.cimports.constants import layout, roles
from cython.cimports.libc.stdint import uint32_t, uint64_t
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import memset, strlen
from cython.cimports.xmlsift.kernels.deadlines import keep_going
from cython.cimports.xmlsift.kernels.utf8 import put_character
from cython.cimports.xmlsift.store.kernels import events
from cython.cimports.xmlsift.store.kernels.bits import take_varint
from cython.cimports.xmlsift.store.kernels.events import guess_ordinal, type_after
from cython.cimports.xmlsift.store.kernels.places import place_of

Bytes = cy.typedef(cy.pointer[cy.const[uint8_t]])
ListedCopy = cy.struct(key=int64_t, event=cy.int)


def node_fields() -> list[str]:
    row = cy.declare(Node)
    memset(cy.address(row), 0, cy.sizeof(Node))
    return list(cy.cast(dict, row))


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def unzigzag(number: uint64_t) -> int64_t:
    return -cy.cast(int64_t, number >> 1) - 1 if number & 1 else cy.cast(int64_t, number >> 1)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def by_key(one: cy.p_const_void, other: cy.p_const_void) -> cy.int:
    return -1 if cy.cast(cy.pointer[ListedCopy], one).key < cy.cast(cy.pointer[ListedCopy], other).key else 1


@cy.final
@cy.cclass
class Piece:
    def __init__(self, data: bytes, first_doc: cy.int, tags: np.ndarray) -> None:
        """`data` has the size of each stream, and then the streams."""
        keep_going()
        streams = cy.declare(Bytes[5])
        sizes = cy.cast(cy.pointer[cy.const[uint32_t]], cy.cast(cy.p_const_char, data))
        streams[0] = cy.cast(Bytes, sizes + events.STREAMS)
        for i in range(1, events.STREAMS):
            streams[i] = streams[i - 1] + sizes[i - 1]
        self.tags, self.event_count, self.node_rows, self.event_rows = tags, sizes[events.EVENTS], Buffer(), Buffer()
        self.nodes = cy.cast(cy.pointer[Node], self.node_rows.reserve(sizes[events.TAGS] * cy.sizeof(Node)))
        self.events = cy.cast(cy.pointer[Event], self.event_rows.reserve(self.event_count * cy.sizeof(Event)))
        self.decode(streams, first_doc - 1)
        self.node_rows.size = self.node_count * cy.sizeof(Node)

    def decode(self, streams, doc):
        guesses = cy.declare(Guess[256])
        memset(guesses, 0, cy.sizeof(guesses))
        current: cy.int = -1
        last_type: cy.int = events.CLOSE
        offset: cy.int = 0
        place: cy.int = 0
        position: cy.int = 0
        literals: cy.int = 0
        for number in range(self.event_count):
            code: cy.int = streams[events.EVENTS][number]
            kind: cy.int = code & events.TYPE
            if current < 0:
                doc += 1
                offset = place = position = 0
            if code & events.HAS_LITERAL:
                if last_type < events.CLOSE:
                    self.nodes[current].literal = literals
                literals += 1
            step: cy.int = code >> events.OFFSET_SHIFT & 3
            offset += take_varint(streams + events.NUMBERS) if step == events.LONG_STEP else step
            if code >> events.PLACE_SHIFT == events.LONG_STEP:
                place += unzigzag(take_varint(streams + events.NUMBERS))
                position += unzigzag(take_varint(streams + events.NUMBERS))
            else:
                place += code >> events.PLACE_SHIFT
                if last_type == events.COPY and kind != events.COPY:
                    position += take_varint(streams + events.POSITIONS)
            if kind < events.CLOSE:
                current = self.open(code, current, doc, streams, guesses)
                self.nodes[current].start, self.nodes[current].shown_start = offset, place
                self.nodes[current].first = position
            self.events[number] = Event(code, current, offset, place, 0)
            if kind == events.CLOSE:
                node: cy.pointer[Node] = self.nodes + current
                node.end, node.shown_end, node.stop, current = offset, place, position, node.parent
            elif kind == events.COPY:
                length: cy.int = take_varint(streams + events.LENGTHS)
                self.events[number].length = length
                place += length
                offset += 0 if self.has(current, roles.SUPPLIED) else length
            last_type = type_after(code)

    def open(self, code, parent, doc, streams, guesses):
        node: cy.pointer[Node] = self.nodes + self.node_count
        node.doc, node.parent, node.literal, node.is_reopened = doc, parent, -1, code & events.BARE != 0
        node.tag, node.depth = take_varint(streams + events.TAGS), self.nodes[parent].depth + 1 if parent >= 0 else 0
        name: cy.int = self.tags[node.tag, layout.TAG_NAME]
        parent = parent if parent >= 0 else -1 - self.node_count
        if code & events.TYPE == events.OPEN_NUMBERED:
            node.ordinal = take_varint(streams + events.NUMBERS)
        else:
            node.ordinal = guess_ordinal(guesses, parent, name)
        guesses[name % events.ORDINAL_SLOTS] = Guess(parent, name, node.ordinal)
        self.node_count += 1
        return self.node_count - 1

    def has(self, node, trait):
        return self.tags[self.nodes[node].tag, layout.TAG_TRAITS] & trait != 0

    def is_minor(self, node):
        return self.tags[self.nodes[node].tag, layout.TAG_ZONE] == roles.MINOR_ZONE

    def list_copies(self):
        """By document and end. That is their own order, unless notes were moved."""
        rows: Buffer = Buffer()
        copies = cy.cast(cy.pointer[ListedCopy], rows.reserve(self.event_count * cy.sizeof(ListedCopy)))
        count: cy.int = 0
        is_sorted: cy.bint = True
        for number in range(self.event_count):
            event: cy.pointer[Event] = self.events + number
            if event.length:
                copies[count] = ListedCopy(place_of(self.nodes[event.node].doc, event.place + event.length), number)
                is_sorted &= not count or copies[count - 1].key < copies[count].key
                count += 1
        if not is_sorted:
            qsort(copies, count, cy.sizeof(ListedCopy), by_key)
        rows.size, self.copy_rows = count * cy.sizeof(ListedCopy), rows
        return 0

    def find_source(self, doc, start, end, out):
        """Of the text between two places. Returns whether the piece has any of it."""
        if self.copy_rows is None:
            self.list_copies()
        copies = cy.cast(cy.pointer[ListedCopy], self.copy_rows.data)
        count: cy.int = self.copy_rows.size // cy.sizeof(ListedCopy)
        at: cy.int = 0
        span: cy.int = count + 1
        while span > 1:
            half: cy.int = span >> 1
            at += half if copies[at + half - 1].key <= place_of(doc, start) else 0
            span -= half
        out.node, out.high = -1, 0
        while at < count:
            event: cy.pointer[Event] = self.events + copies[at].event
            if self.nodes[event.node].doc != doc or event.place >= end:
                break
            advances: cy.bint = not self.has(event.node, roles.SUPPLIED)
            if out.node < 0:
                out.node, out.first_place = event.node, max(start, event.place)
                out.low = event.offset + advances * (out.first_place - event.place)
            out.last_place = min(end, event.place + event.length)
            out.high = max(out.high, event.offset + advances * (out.last_place - event.place))
            at += 1
        return out.node >= 0

    def sources(self, doc: cy.int, start: cy.int, end: cy.int) -> tuple[int, int, int, int] | None:
        """For the text between two places: its least offset and the node there, its end offset, and its last place."""
        found = cy.declare(Source)
        if not self.find_source(doc, start, end, cy.address(found)):
            return None
        return found.low, found.node, found.high, found.last_place

    def locate_all(self, stretches: cy.const[int64_t][:, :], names: list, found: list) -> None:
        """Goes on with rows of a document and two places, for as long as it has all of their text.

        For each, it appends an offset, a length and the path of the smallest element around.
        """
        source = cy.declare(Source)
        last_node: cy.int = -1
        for row in range(len(found), stretches.shape[0]):
            start, end = stretches[row, 1], stretches[row, 2]
            if not self.find_source(stretches[row, 0], start, end, cy.address(source)):
                return
            if source.first_place > start or source.last_place < end or source.low >= source.high:
                return
            node: cy.int = self.around(source.node, source.high, end)
            if node != last_node:
                last_node, path = node, self.path(node, names)
            found.append((source.low, source.high - source.low, path))

    def around(self, node: cy.int, offset: cy.int, place: cy.int) -> cy.int:
        """The node, or its nearest ancestor, that is of the source and reaches to this offset and this place."""
        while self.nodes[node].parent >= 0:
            own: cy.pointer[Node] = self.nodes + node
            if own.end >= offset and own.shown_end >= place and not self.has(node, roles.SUPPLIED):
                break
            node = own.parent
        return node

    def find(self, doc: cy.int, first: cy.int, stop: cy.int, depth: cy.int) -> int:
        """The first node with these words at this depth, or -1."""
        for number in range(self.node_count):
            node: cy.pointer[Node] = self.nodes + number
            if node.first == first and node.stop == stop and node.depth == depth and node.doc == doc:
                return number
        return -1

    def node(self, number: cy.int) -> dict[str, int]:
        if not 0 <= number < self.node_count:
            raise IndexError("the piece has no such node")
        return self.nodes[number]

    def path(self, number: cy.int, names: list) -> str:
        steps = []
        while number >= 0:
            steps.append(f"/{names[self.tags[self.nodes[number].tag, layout.TAG_NAME]]}[{self.nodes[number].ordinal}]")
            number = self.nodes[number].parent
        return "".join(reversed(steps))

    def last_anchor(self, doc: cy.int, offset: cy.int, minor_too: cy.bint) -> int:
        """The last that starts by this offset, or -1. A minor one that ends before it counts only if asked for."""
        for number in range(self.node_count - 1, -1, -1):
            node: cy.pointer[Node] = self.nodes + number
            is_candidate: cy.bint = node.doc == doc and node.start <= offset and not node.is_reopened
            is_useful: cy.bint = minor_too or offset < node.end or not self.is_minor(number)
            if is_candidate and is_useful and self.has(number, roles.IDENTIFIED):
                return number
        return -1

    def write_xml(self, doc: cy.int, literals: bytes, text: str, names: list, xml: Buffer) -> None:
        """Appends the document's share. `names` has the tags' names as written, and `text` is its readable text."""
        literal: cy.p_const_char = literals
        last_type: cy.int = events.CLOSE
        event: cy.pointer[Event]
        for event in self.events[: self.event_count]:
            size: int64_t = strlen(literal) if event.code & events.HAS_LITERAL else -1
            if self.nodes[event.node].doc == doc:
                if size >= 0:
                    xml.append(literal, size)
                elif not event.code & events.BARE:
                    implied: cy.p_const_char = b">\n\n"
                    ends_tag: cy.bint = last_type < events.CLOSE
                    xml.append(implied + 1 - ends_tag, ends_tag + (event.code >> events.OFFSET_SHIFT & 3))
                if not event.code & events.BARE:
                    self.write_event(event, text, names, xml)
            literal += size + 1
            last_type = type_after(event.code)

    def write_event(self, event, text, names, xml):
        kind: cy.int = event.code & events.TYPE
        if kind == events.COPY:
            if event.place + event.length > len(text):
                raise IndexError("a copy lies outside its text")
            xml.reserve(4 * cy.cast(int64_t, event.length))
            for at in range(event.place, event.place + event.length):
                xml.size += put_character(xml.data + xml.size, cy.cast(cy.Py_UCS4, text[at]))
            return 0
        name: bytes = names[self.nodes[event.node].tag]
        xml.append(cy.cast(cy.p_char, b"</"), 2 if kind == events.CLOSE else 1)
        xml.append(cy.cast(cy.p_char, name), len(name))
        return xml.append(cy.cast(cy.p_char, b">"), kind == events.CLOSE)


def pieces_of(rows: cy.const[int64_t][:, ::1], start: int64_t, end: int64_t) -> list[int]:
    """Those of some rows of the table of pieces whose text may lie between two places."""
    found = []
    for row in range(rows.shape[0]):
        if rows[row, layout.PIECE_LOW] < end and rows[row, layout.PIECE_HIGH] > start:
            found.append(row)
    return found
