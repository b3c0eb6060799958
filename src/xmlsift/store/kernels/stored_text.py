# ruff: noqa: F821 (C types come from stored_text.pxd)
"""One document's readable text, read from its segment. Any stretch of it costs only its own length."""

import cython as cy
import numpy as np
from cython.cimports.constants import layout
from cython.cimports.xmlsift.store.kernels.forward import Walk
from cython.cimports.xmlsift.store.kernels.tables import Row, cell, find_row, value_at


def text_of(collection: Collection, doc: int64_t) -> StoredText:
    segment: cy.int = collection.segment_of(doc)
    return StoredText(cy.cast(SegmentReader, collection.borrowed[segment]), doc - collection.bases[segment])


@cy.final
@cy.cclass
class StoredText:
    """Positions and places count from its own start."""

    def __init__(self, reader: SegmentReader, doc: cy.int) -> None:
        self.reader, self.forward = reader, reader.forward
        self.base = value_at(reader.text_starts, doc, 0)
        self.length = value_at(reader.text_starts, doc + 1, 0) - self.base - 1
        self.first_word, self.words = reader.word_starts[doc], reader.word_starts[doc + 1] - reader.word_starts[doc]

    def between(self, start: int64_t, end: int64_t) -> str:
        start, end = self.base + max(start, 0), self.base + min(end, self.length)
        return self.forward.between(start, end, self.first_word, self.first_word + self.words)

    def position_at(self, place: int64_t) -> cy.int:
        """The first word that ends after a place, or else the number of words."""
        return (
            self.forward.position_at(self.base + place, self.first_word, self.first_word + self.words) - self.first_word
        )

    def stretch_of_words(self, first: int64_t, stop: int64_t) -> tuple[int, int]:
        walk = cy.declare(Walk)
        walk.position = -1
        self.forward.go_to(self.first_word + first, cy.address(walk))
        start: int64_t = walk.start
        self.forward.go_to(self.first_word + stop - 1, cy.address(walk))
        return start - self.base, walk.place - self.base

    def at(self, positions: np.ndarray) -> np.ndarray:
        """As Forward.at."""
        found = self.forward.at(positions + self.first_word)
        found[1:3] -= self.base
        return found

    def landmarks(self, kind: cy.int, start: int64_t, end: int64_t) -> list[tuple[int, int]]:
        """Those that start between two places, and the one before if it reaches in."""
        table = cy.cast(Table, self.reader.landmarks[kind])
        first: int64_t = table.first_not_below(layout.LANDMARK_KEY, self.base + start, 0, table.count)
        found: list = self.stretches(table, max(first - 1, 0), self.base + end)
        return found[1:] if found and found[0][1] <= start else found

    def landmarks_for(self, kind: cy.int, place: int64_t) -> list[tuple[int, int]]:
        """Those with the last key that is not after a place."""
        table = cy.cast(Table, self.reader.landmarks[kind])
        stop: int64_t = table.first_not_below(layout.LANDMARK_KEY, self.base + place + 1, 0, table.count)
        key: int64_t = value_at(table, stop - 1, layout.LANDMARK_KEY) if stop else -1
        if key < self.base:
            return []
        return self.stretches(table, table.first_not_below(layout.LANDMARK_KEY, key, 0, stop), key + 1)

    def stretches(self, table, first, stop_key):
        row = cy.declare(Row)
        found = []
        for number in range(first, table.count):
            find_row(table, number, cy.address(row))
            key: int64_t = cell(cy.address(row), layout.LANDMARK_KEY)
            if key >= stop_key:
                break
            start: int64_t = key + cell(cy.address(row), layout.LANDMARK_START) - self.base
            found.append((start, start + cell(cy.address(row), layout.LANDMARK_LENGTH)))
        return found

    def headings_over(self, first: int64_t, stop: int64_t) -> list[tuple[int, int, bool]]:
        """Of each heading that all these words stand under, outermost first: its stretch, and if none is before it."""
        table: Table = self.reader.headings
        memory = cy.declare(Row)
        row: cy.pointer[Row] = cy.address(memory)
        earliest: int64_t = table.first_not_below(layout.HEADING_FIRST, self.first_word, 0, table.count)
        number: int64_t = (
            table.first_not_below(layout.HEADING_FIRST, self.first_word + first + 1, earliest, table.count) - 1
        )
        found = []
        while number >= earliest and self.words:
            find_row(table, number, row)
            if cell(row, layout.HEADING_FIRST) + cell(row, layout.HEADING_WORDS) >= self.first_word + stop:
                start: int64_t = cell(row, layout.HEADING_PLACE) - self.base
                found.append((start, start + cell(row, layout.HEADING_LENGTH), number == earliest))
            number -= cell(row, layout.HEADING_ROWS_TO_OUTER) or number + 1
        found.reverse()
        return found
