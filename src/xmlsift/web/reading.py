"""A document laid out for reading: a stretch of its text, and an outline that shows where a query matches."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xmlsift.retriever.results.hits import Hits, MarkedDocument
from xmlsift.retriever.results.kernels.snippets import snippet, snippet_span
from xmlsift.store.places import position_of
from xmlsift.text.outline import headings, label_of, title_of

SHOWN = 40_000  # characters at a time, so that a novel opens as quickly as a note
SHADES = 4
MOST_SECTIONS = 300
_LEAD = 6_000  # characters shown before a hit
_IN_SIGHT = 400  # characters that fit below the start of a hit on a small screen
_LONG_LINE = 3_000
_PARTS, _PART_SIZE, _LABEL = 30, 1_500, 60  # for the outline of a text without headings
_MATCH, _HIT, _FOCUS, _VERBATIM = 1, 2, 4, 8

Flags = NDArray[np.uint8]


class Piece(NamedTuple):
    text: str
    is_match: bool
    in_hit: bool
    is_focus: bool  # the view opens here


class Line(NamedTuple):
    place: int
    pieces: list[Piece]
    level: int  # of a heading, from 1; otherwise 0
    in_hit: bool  # wholly
    is_verbatim: bool  # of code, or a table's row


class Section(NamedTuple):
    place: int
    label: str
    level: int
    shade: int = 0


def marked(text: str, highlights: Iterable[tuple[int, int]]) -> list[Piece]:
    return _pieces(text, _flags(text, highlights))


class Reader:
    """A place is a position in the readable text; an offset is one in the document's text nodes."""

    def __init__(self, marked: MarkedDocument, offset: int, length: int) -> None:
        """Shows the matches, and the hit that has this offset and length."""
        self._text = marked.text
        self.title = title_of(self._text)
        self.readable, highlights = self._text.readable, marked.highlights
        self._flags = _flags(self.readable, highlights)
        end = min(offset + length, self._text.document.length)
        hit = self._places_of(min(offset, end), end)
        if len(hit) < np.count_nonzero(self._text.sources >= 0):  # shading all would say nothing
            self._flags[hit] |= _HIT
        for start, end in marked.lines:
            self._flags[start:end] |= _VERBATIM
        self.focus = self._opening(int(hit.min()), int(hit.max()) + 1, marked) if len(hit) else None
        if self.focus is not None:
            self._flags[self.focus] |= _FOCUS
        self._headings = self._find_headings()

    def window(self, start: int | None) -> range:
        """The places to show, from `start` or else from shortly before the hit."""
        size = len(self.readable)
        if start is None:
            start = (self.focus or 0) - _LEAD if size > SHOWN else 0
        start = self._line_start(max(0, min(start, size - 1)))
        return range(start, size if size <= start + SHOWN + _LONG_LINE else self._line_start(start + SHOWN))

    def lines(self, window: range) -> list[Line]:
        levels = {heading.place: heading.level for heading in self._headings}
        lines, place = [], window.start
        for text in self.readable[window.start : window.stop].removesuffix("\n").split("\n"):
            flags = self._flags[place : place + len(text)]
            inside = np.flatnonzero(flags & _HIT)
            if len(inside):
                flags[inside[0] : inside[-1]] |= _HIT  # spaces have no offset of their own
            in_hit = bool(len(inside) and inside[-1] - inside[0] + 1 == len(text))
            repeats_title = not place and text == self.title and not len(inside)
            pieces = _pieces(text, flags)
            if repeats_title:  # which the page shows above
                pieces = [piece._replace(text="", is_match=False) for piece in pieces]
            lines.append(Line(place, pieces, levels.get(place, 0), in_hit, bool((flags & _VERBATIM).any())))
            place += len(text) + 1
        return lines

    def outline(self, elements: Hits) -> list[Section]:
        """Each section is shaded by the best of these elements that lies in it, up to the next heading."""
        sections = self._headings or self._parts()
        if not sections or sections[0].place:
            sections = [Section(0, self.title or "Beginning", 1), *sections]
        tokens, starts = self._text.tokens, [section.place for section in sections]
        words = np.minimum(position_of(elements.spans[:, :2] - np.array([0, 1])), len(tokens) - 1)
        first, last = np.searchsorted(starts, tokens["start"][words], "right").T - 1
        best = np.zeros(len(sections))
        np.maximum.at(best, first[first == last], elements.scores[first == last])
        shades = _shades(best)
        # Of too many, those stay that match, then the outer ones, then those near the hit.
        away = np.abs(np.array(starts) - (self.focus or 0))
        kept = np.lexsort((away, np.array([section.level for section in sections]), -shades))[:MOST_SECTIONS]
        return [sections[row]._replace(shade=int(shades[row])) for row in sorted(kept)]

    def _opening(self, start: int, end: int, marked: MarkedDocument) -> int:
        """The start of a hit; in a long one, of the stretch that the list of hits quoted."""
        quoted: int = snippet_span(self.readable[start:end], marked.best_match(start, end) - start)[0]
        return start + quoted if quoted > _IN_SIGHT else start

    def _places_of(self, start: int, end: int) -> NDArray[np.intp]:
        """Supplied text counts as within the offsets at which it stands."""
        document, sources = self._text.document, self._text.sources
        offsets = document.offsets(sources)
        is_supplied = document.offsets(sources + 1) == offsets
        return np.flatnonzero((sources >= 0) & (offsets >= start) & (offsets < end + is_supplied))

    def _line_start(self, place: int) -> int:
        """In a very long line, the place itself."""
        low = max(0, place - _LONG_LINE)
        return self.readable.rfind("\n", low, place) + 1 or (place if low else 0)

    def _find_headings(self) -> list[Section]:
        found: dict[int, Section] = {}
        for heading in headings(self._text):
            place = self._line_start(int(heading["start"]))
            found.setdefault(place, Section(place, label_of(self._text, heading), int(heading["depth"])))
        return sorted(found.values())

    def _parts(self) -> list[Section]:
        """Even stretches, each named by its first words."""
        size = len(self.readable)
        places = {self._line_start(place) for place in range(0, size, max(_PART_SIZE, size // _PARTS))}
        return [
            Section(place, snippet(self.readable[place : place + 2 * _LABEL], [], 0, _LABEL)[0], 1)
            for place in sorted(places)
        ]


def _flags(text: str, highlights: Iterable[tuple[int, int]]) -> Flags:
    flags = np.zeros(len(text), np.uint8)
    last = 0
    for start, end in highlights:
        joins_last = last and start == last + 1 and text[last] == " "
        flags[last if joins_last else start : end], last = _MATCH, end
    return flags


def _pieces(text: str, flags: Flags) -> list[Piece]:
    changes = flags[1:] != flags[:-1] & (_MATCH | _HIT | _VERBATIM)  # the focus begins a piece, and does not end one
    cuts = [0, *(np.flatnonzero(changes) + 1).tolist(), len(text)] if text else []
    return [
        Piece(text[start:end], *(bool(flags[start] & flag) for flag in (_MATCH, _HIT, _FOCUS)))
        for start, end in pairwise(cuts)
    ]


def _shades(scores: NDArray[np.float64]) -> NDArray[np.int64]:
    """0 for no match; the rest spread from 1 to SHADES, as the elements of one document score much alike."""
    shades, matching = np.zeros(len(scores), np.int64), scores > 0
    if matching.any():
        behind = scores.max() - scores[matching]
        shades[matching] = SHADES - np.rint((SHADES - 1) * behind / (behind.max() or 1))
    return shades
