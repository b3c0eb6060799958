# ruff: noqa: F821 (C types come from highlights.pxd)
"""Finds where a query's matches lie in some stretches of a document's readable text."""

import cython as cy
from cython.cimports.constants import marks as word_marks
from cython.cimports.constants import roles
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.xmlsift.retriever.match.kernels.merging import merged, position_in, term_in
from cython.cimports.xmlsift.store.kernels.cursors import Cursor, Occurrence, Postings, advance
from cython.cimports.xmlsift.store.kernels.forward import Walk
from cython.cimports.xmlsift.store.kernels.reader import Marks, marks_at, zone_at

# A block of this many characters is prose, which says more about a hit than a heading or a link does.
PROSE = cy.declare(cy.int, 60)
IN_BODY = cy.declare(cy.int, 1 << 30)


@cy.final
@cy.cclass
class Highlighter:
    """It has cursors, so it serves one thread."""

    def __init__(self, collection: Collection, terms: list) -> None:
        self.collection, self.cursors = collection, [cy.cast(Postings, postings).cursor() for postings in terms]
        self.memory, self.found = Buffer.__new__(Buffer), Buffer.__new__(Buffer)
        self.counts = cy.cast(cy.p_int, self.memory.extend(4 * len(terms)))

    def open(self, doc: cy.int, text: StoredText) -> object:
        self.doc, self.text = doc, text

    def read(self, stretches, beyond):
        """Each term's occurrences and their count. Those up to `beyond` words after a stretch may reach into it."""
        text: StoredText = self.text
        ranges = [
            (
                text.position_at(start) if start else 0,
                text.position_at(end) + beyond if end < text.length else text.words,
            )
            for start, end in stretches
        ]
        self.found.size = 0
        for number in range(len(self.cursors)):
            cursor = cy.cast(Cursor, self.cursors[number])
            self.counts[number] = 0
            if advance(cursor, self.doc) == self.doc:
                for first, stop in ranges:
                    self.counts[number] += cursor.read(first, stop, self.found)
        return 0

    def matches(self, stretches: list) -> list:
        """For each term, their starts and ends."""
        self.read(stretches, 1)
        text: StoredText = self.text
        walk = cy.declare(Walk)
        walk.position = -1
        each = cy.cast(cy.pointer[Occurrence], self.found.data)
        found = []
        for number in range(len(self.cursors)):
            own = []
            for _ in range(self.counts[number]):
                text.forward.go_to(text.first_word + each.first, cy.address(walk))
                start: cy.int = walk.start - text.base
                text.forward.go_to(text.first_word + each.last, cy.address(walk))
                own.append((start, walk.place - text.base))
                each += 1
            found.append(own)
        return found

    def lacking(self, stretches: list) -> list[int]:
        """The terms that the document has, but not there."""
        self.read(stretches, 0)
        return [
            number
            for number in range(len(self.cursors))
            if not self.counts[number] and advance(cy.cast(Cursor, self.cursors[number]), self.doc) == self.doc
        ]

    def best(self, stretches: list, reach: cy.int) -> tuple[int, bool]:
        """The place of the first match with the most terms within about `reach` characters, or -1; and if it is minor.

        The body comes before front and back matter, and prose before other text.
        """
        self.read(stretches, 0)
        count: int64_t = self.found.size // cy.sizeof(Occurrence)
        if not count:
            return -1, False
        marks = cy.declare(Marks)
        self.collection.marks_of(self.doc, cy.address(marks))
        entries: cy.pointer[uint64_t] = merged(self.found, self.counts, len(self.cursors), marks.length)
        words_a_character: cy.double = cy.cast(cy.double, marks.length) / self.text.length
        window, prose = max(cy.cast(cy.int, reach * words_a_character), 1), cy.cast(cy.int, PROSE * words_a_character)
        for number in range(len(self.cursors)):
            self.counts[number] = 0
        stop: int64_t = 0
        distinct: cy.int = 0
        most: cy.int = -1
        chosen: cy.int = 0
        for at in range(count):
            position: cy.int = position_in(entries[at])
            while stop < count and position_in(entries[stop]) - position < window:
                distinct += not self.counts[term_in(entries[stop])]
                self.counts[term_in(entries[stop])] += 1
                stop += 1
            merit: cy.int = 2 * distinct + (0 if zone_at(marks, position) == roles.MINOR_ZONE else IN_BODY)
            if merit >= most:
                merit += block_words(marks, position, prose) >= prose
                most, chosen = max(merit, most), position if merit > most else chosen
            self.counts[term_in(entries[at])] -= 1
            distinct -= not self.counts[term_in(entries[at])]
        return self.text.stretch_of_words(chosen, chosen + 1)[0], most < IN_BODY


@cy.cfunc
@cy.exceptval(check=False)
def block_words(marks: Marks, position: cy.int, most: cy.int) -> cy.int:
    """Of the block around a word, counted no further than `most`."""
    first, stop = position, position + 1
    while first and stop - first < most and not marks_at(marks, first) & word_marks.BLOCK:
        first -= 1
    while stop < marks.length and stop - first < most and not marks_at(marks, stop) & word_marks.BLOCK:
        stop += 1
    return stop - first
