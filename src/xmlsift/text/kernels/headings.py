"""A title or heading is also a term by itself, so that a query that is one, word for word, finds it at once."""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.xmlsift.kernels.buffers import Buffer, hash_bytes
from cython.cimports.xmlsift.kernels.structs import Element, Heading
from cython.cimports.xmlsift.text.kernels.keys import term_key

from xmlsift.text.terms import fold

MOST_WORDS = cy.declare(cy.int, 40)


def heading_key(forms: list) -> int:
    """It is marked as a stop word's is, since it is no word to mine."""
    memory: Buffer = Buffer.__new__(Buffer)
    codes = cy.cast(cy.pointer[uint64_t], memory.extend(8 * len(forms)))
    for i in range(len(forms)):
        codes[i] = code_of(forms[i])
    return key_of(codes, len(forms))


@cy.cfunc
def code_of(form: str) -> uint64_t:
    return term_key(form if form.isascii() else fold(form), 0, True)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def key_of(codes: cy.pointer[uint64_t], count: int64_t) -> uint64_t:
    return hash_bytes(cy.cast(cy.pointer[uint8_t], codes), 8 * count, 0) | 1


@cy.cfunc
def is_label(form: str, before_punctuation: cy.bint) -> cy.bint:
    if form.isdigit():
        return before_punctuation or len(form) <= 2
    return before_punctuation and (len(form) == 1 or not form.strip("ivxlc"))


@cy.final
@cy.cclass
class HeadingWords:
    """The words of a segment's titles and headings."""

    ranges: Buffer

    def __init__(self) -> None:
        self.ranges = Buffer()

    def add(self, table: Buffer, headings: Buffer, title: cy.int, position: int64_t) -> None:
        elements = cy.cast(cy.pointer[Element], table.data)
        if title >= 0:
            self.add_range(position + elements[title].first, position + elements[title].stop)
        heading: cy.pointer[Heading]
        for heading in cy.cast(cy.pointer[Heading], headings.data)[: headings.size // cy.sizeof(Heading)]:
            own: cy.pointer[Element] = elements + heading.element
            self.add_range(position + own.first, position + own.stop)
            if heading.start < own.shown_start and heading.first < own.first <= heading.first + word_marks.LABEL_WORDS:
                self.add_range(position + heading.first, position + own.stop)

    @cy.cfunc
    def add_range(self, first: int64_t, stop: int64_t) -> cy.int:
        if 0 < stop - first <= MOST_WORDS:
            self.ranges.append(cy.address(first), 8)
            self.ranges.append(cy.address(stop), 8)
        return 0

    def keys(self, words: cy.const[uint32_t][::1], marks: cy.const[uint8_t][::1], forms: list) -> np.ndarray:
        """Rows of a position and a key: for each heading, and for what follows its number."""
        found: Buffer = Buffer()
        known: uint64_t[::1] = np.zeros(len(forms), np.uint64)
        codes = cy.declare(uint64_t[40])
        ranges = cy.cast(cy.pointer[int64_t], self.ranges.data)
        for row in range(self.ranges.size // 16):
            first, count = ranges[2 * row], ranges[2 * row + 1] - ranges[2 * row]
            label: cy.int = 0
            for i in range(count):
                word: uint32_t = words[first + i]
                codes[i] = known[word] = known[word] or code_of(forms[word])
                is_early: cy.bint = i + 1 < count and i < word_marks.LABEL_WORDS
                if is_early and is_label(forms[word], marks[first + i + 1] & word_marks.CLAUSE):
                    label = i + 1
            for skipped in range(0, label + 1, max(label, 1)):
                out = cy.cast(cy.pointer[uint64_t], found.extend(16))
                out[0], out[1] = first + skipped, key_of(codes + skipped, count - skipped)
        return np.frombuffer(found, np.uint64).reshape(-1, 2)
