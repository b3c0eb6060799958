"""Names what a ranker learns from: a hit's words, those of its headings, the tags around it, and where it stands.

A name is a letter for its kind and then a word in lower case, a tag, or a digit. Every number is the word 0.
"""

import cython as cy
import numpy as np
from cython.cimports.libc.math import sqrt
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t
from cython.cimports.libc.stdlib import qsort
from cython.cimports.xmlsift.kernels.buffers import Buffer, Interner
from cython.cimports.xmlsift.kernels.deadlines import keep_going
from cython.cimports.xmlsift.store.kernels.forward import Entry, find_bytes
from cython.cimports.xmlsift.store.kernels.places import doc_of, position_of
from cython.cimports.xmlsift.store.kernels.stored_text import StoredText, text_of
from cython.cimports.xmlsift.store.kernels.units import Units

MOST_WORDS = cy.declare(cy.int, 200)  # the start of a longer hit or heading stands for it
LONGEST_WORD = cy.declare(cy.int, 60)  # bytes
FEW_WORDS = cy.declare(cy.double, 25)  # each of more words counts for less


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def ascending(one: cy.p_const_void, other: cy.p_const_void) -> cy.int:
    return cy.cast(cy.p_int, one)[0] - cy.cast(cy.p_int, other)[0]


@cy.final
@cy.cclass
class TraitNames:
    """Numbers them in order of first sight. Given a list, it knows only those, and threads may share it."""

    known: Interner
    is_closed: cy.bint

    def __init__(self, names: list | None = None) -> None:
        self.known, self.is_closed = Interner(names or ()), names is not None

    def all(self) -> list[str]:
        return str(self.known.keys, "utf-8", "replace").split("\n")[: self.known.count]

    def of_spans(self, units: Units, spans: cy.const[int64_t][:, :]) -> tuple[np.ndarray, ...]:
        """For each trait of a span: the span's row, the trait's number and its value.

        Then for each span: its words, the share of them that are numbers, and how far into its document it starts.
        """
        reader: Reader = Reader.__new__(Reader)
        reader.names, reader.units = self, units
        reader.found, reader.rows, reader.values, reader.words = Buffer(), Buffer(), Buffer(), Buffer()
        shape = np.empty((3, spans.shape[0]))
        out: cy.double[:, ::1] = shape
        for row in range(spans.shape[0]):
            keep_going()
            text: StoredText = text_of(units.collection, doc_of(spans[row, 0]))
            first: cy.int = position_of(spans[row, 0])
            stop: cy.int = min(first + spans[row, 1] - spans[row, 0], text.words)
            out[0, row], out[2, row] = stop - first, first / cy.cast(cy.double, max(text.words, 1))
            out[1, row] = reader.describe(row, doc_of(spans[row, 0]), text, first, stop)
        rows, numbers = np.frombuffer(reader.rows, np.intc), np.frombuffer(reader.found, np.intc)
        return rows, numbers, np.frombuffer(reader.values, np.float64), shape


@cy.final
@cy.cclass
class Reader:
    names: TraitNames
    units: Units
    found: Buffer
    rows: Buffer
    values: Buffer
    words: Buffer

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def describe(self, row: cy.int, doc: int64_t, text: StoredText, first: cy.int, stop: cy.int) -> cy.double:
        """Returns the share of its words that are numbers."""
        numbers: cy.double = self.add_words(ord("w"), text, first, stop)
        self.finish(row, True)
        for start, end, _ in text.headings_over(first, stop):
            self.add_words(ord("h"), text, text.position_at(start), text.position_at(end))
        for tag in self.units.names_around(doc, first, stop):
            name: bytes = f"t{tag}".encode()
            self.add(name, len(name))
        tenth = cy.declare(uint8_t[2])
        tenth[0], tenth[1] = ord("p"), ord("0") + 10 * cy.cast(int64_t, first) // max(text.words, 1)
        self.add(tenth, 2)
        self.finish(row, False)
        return numbers

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def add_words(self, kind: uint8_t, text: StoredText, first: cy.int, stop: cy.int) -> cy.double:
        count: cy.int = max(0, min(stop - first, MOST_WORDS))
        words = cy.cast(cy.pointer[uint32_t], self.words.reserve(4 * (count + 1)))
        text.forward.read_words(text.first_word + first, text.first_word + first + count, words)
        entry, name = cy.declare(Entry), cy.declare(uint8_t[64])
        name[0] = kind
        numbers: cy.int = 0
        for i in range(count):
            is_ascii: cy.bint = not find_bytes(text.forward.words, words[i], cy.address(entry))
            if ord("0") <= entry.data[0] <= ord("9"):
                name[1], numbers = ord("0"), numbers + 1
                self.add(name, 2)
            elif entry.size <= LONGEST_WORD and (is_ascii or entry.data[0] >= 0xE3):  # those scripts have no capitals
                for at in range(entry.size):
                    name[at + 1] = entry.data[at] + 32 * (ord("A") <= entry.data[at] <= ord("Z"))
                self.add(name, entry.size + 1)
            elif entry.size <= LONGEST_WORD:
                lowered: bytes = f"{chr(kind)}{entry.data[: entry.size].decode().lower()}".encode()
                self.add(lowered, len(lowered))
        return numbers / cy.cast(cy.double, max(count, 1))

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def add(self, name: cy.pointer[cy.const[uint8_t]], size: cy.int) -> cy.int:
        number: cy.int = self.names.known.find(name, size) if self.names.is_closed else self.names.known.add(name, size)
        return self.found.append(cy.address(number), 4)

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def finish(self, row: cy.int, is_diluted: cy.bint) -> cy.int:
        """Keeps each known one of the latest traits once."""
        added = cy.cast(cy.p_int, self.found.data + self.rows.size)
        count: cy.int = (self.found.size - self.rows.size) // 4
        value: cy.double = sqrt(FEW_WORDS / count) if is_diluted and count > FEW_WORDS else 1
        qsort(added, count, 4, ascending)
        kept: cy.int = 0
        for i in range(count):
            if added[i] >= 0 and (not kept or added[i] != added[kept - 1]):
                added[kept], kept = added[i], kept + 1
                self.rows.append(cy.address(row), 4)
                self.values.append(cy.address(value), 8)
        self.found.size = self.rows.size
        return 0
