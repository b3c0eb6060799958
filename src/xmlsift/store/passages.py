"""Cuts a stored text into passages for neural models: whole blocks under one heading, tables and code kept together."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from xmlsift.documents import roles
from xmlsift.store.kernels.stored_text import StoredText
from xmlsift.store.segment import Ints
from xmlsift.text import landmarks, marks
from xmlsift.text.excerpts import element_excerpt, passage_stretch
from xmlsift.text.outline import heading_trail, joined_title, title_lines

MOST_WORDS = 170  # with their headings, about the 256 tokens that a model reads
_ENOUGH_WORDS = 50  # a passage with fewer takes in the next block too
_LONGEST_LABEL = 200  # characters
_HEADINGS_SHOWN = 2

Words = tuple[int, int]  # the positions of the first, and of the one after the last


class Passages:
    """Of one document."""

    def __init__(self, text: StoredText) -> None:
        self._text = text
        self._titles = title_lines(text)

    def within(self, first: int, stop: int) -> list[Words]:
        """Headings are left out, since they go with what they head; and so are minor parts, unless there is no body."""
        if first >= stop:
            return []
        _, places, _, _, own = self._text.at(np.arange(first, stop))
        starts = np.union1d(0, np.flatnonzero(own & marks.BLOCK))
        stops = np.append(starts[1:], len(own))
        zones = own[stops - 1] >> marks.ZONE_SHIFT & 3
        is_body = np.add.reduceat(own >> marks.ZONE_SHIFT & 3 == roles.BODY_ZONE, starts) > 0
        is_kept = next(each for each in (is_body, zones == roles.MINOR_ZONE, zones >= 0) if each.any())
        lines = np.array(self._text.landmarks(landmarks.LINES, places[0], places[-1] + 1), np.int64).ravel()
        sides = lines.searchsorted(places[starts], "right")  # odd within code or a table
        blocks = zip(starts[is_kept].tolist(), stops[is_kept].tolist(), sides[is_kept].tolist(), strict=True)
        pieces = (piece for whole in _wholes(blocks) for piece in _pieces(*whole, own))
        return [(first + start, first + end) for start, end in _packed(pieces)]

    def text_of(self, first: int, stop: int) -> str:
        """After the title and its headings. Rows come with their table's column heads."""
        text = self._text
        start, end = passage_stretch(text, first, stop)
        headings = heading_trail(text, text.headings_over(first, stop)[-_HEADINGS_SHOWN:], "".join(self._titles[:1]))
        body = element_excerpt(text, start, end, roles.ROW if is_in_row(text, start) else roles.PLAIN).plain
        labels = [label[:_LONGEST_LABEL] for label in (joined_title(self._titles), *headings) if label]
        return "\n".join([*(label for label in labels if not body.startswith(label)), body])


def is_in_row(text: StoredText, place: int) -> bool:
    """Rows are lines with tabs that do not start with one, as indented code may."""
    lines = text.landmarks(landmarks.LINES, place, place + 1)
    return bool(lines) and "\t" in text.between(place, min(lines[0][1], place + 2000)).partition("\n")[0].strip()


def _wholes(blocks: Iterator[tuple[int, int, int]]) -> list[Words]:
    """Each block, but the rows of a table as one."""
    wholes: list[Words] = []
    last_side = 0
    for start, stop, side in blocks:
        goes_on = side % 2 and side == last_side and wholes[-1][1] == start
        wholes.append((wholes.pop()[0] if goes_on else start, stop))
        last_side = side
    return wholes


def _pieces(start: int, stop: int, own: Ints) -> Iterator[Words]:
    """What is too long is cut into about equal parts: between rows if it can be, or else between sentences."""
    count = -((start - stop) // MOST_WORDS)
    cuts = [start]
    for aim in np.linspace(start, stop, count + 1)[1:-1].astype(int).tolist():
        low = aim - MOST_WORDS // 5
        near = own[low : aim + MOST_WORDS // 5]
        worth = MOST_WORDS * (near & (marks.BLOCK | marks.SENTENCE)) - np.abs(np.arange(len(near)) + low - aim)
        cuts.append(low + int(worth.argmax()))
    return pairwise([*cuts, stop])


def _packed(pieces: Iterator[Words]) -> list[Words]:
    packed: list[Words] = []
    for start, stop in pieces:
        last_start, last_stop = packed[-1] if packed else (0, -1)
        is_joined = last_stop == start and start - last_start < _ENOUGH_WORDS and stop - last_start <= MOST_WORDS
        packed.append((packed.pop()[0] if is_joined else start, stop))
    return packed
