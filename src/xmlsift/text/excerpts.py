"""The stretches of a document's readable text that show an element or a passage."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import Protocol

from xmlsift.documents import roles
from xmlsift.text import landmarks

Stretch = tuple[int, int]

OPENING_MARKS = "([{“‘«「『（¿¡^"
_CLOSING_MARKS = ".!?…)]}\"'”’»%;:。！？」』）।؟"
_MARKS_KEPT = 16
_MARKS_TO_A_SPACE = re.compile(r"(?:[^\w\s]|_)*(?=\s)")


class Readable(Protocol):
    def between(self, start: int, end: int) -> str: ...


class Stored(Readable, Protocol):
    """As store/kernels/stored_text.py describes it."""

    @property
    def length(self) -> int: ...

    def stretch_of_words(self, first: int, stop: int) -> Stretch: ...

    def landmarks(self, kind: int, start: int, end: int) -> list[Stretch]: ...

    def landmarks_for(self, kind: int, place: int) -> list[Stretch]: ...


class Excerpt:
    """Stretches in order, each shown from the start of a line."""

    def __init__(self, text: Stored, stretches: list[Stretch]) -> None:
        self.text = text
        self.stretches = [(start, end) for start, end in stretches if start < end]
        self._plain: str | None = None

    @property
    def plain(self) -> str:
        if self._plain is None:
            self._plain = "\n".join([self.text.between(start, end) for start, end in self.stretches])
        return self._plain

    def part(self, low: int, high: int) -> "Excerpt":
        """What lies between two places of `plain`."""
        pieces = []
        for start, end in self.stretches:
            pieces.append((start + max(low, 0), min(end, start + high)))
            low, high = low - (end - start + 1), high - (end - start + 1)
        return Excerpt(self.text, pieces)

    def place_of(self, at: int) -> int:
        """Where in `plain` a place of the document is, or the next that is shown."""
        shift = 0
        for start, end in self.stretches:
            if at < end:
                return shift + max(at - start, 0)
            shift += end - start + 1
        return shift

    def within(self, stretches: Iterable[Stretch]) -> list[Stretch]:
        """Where some stretches of the document are in `plain`: in order, and joined where they touch."""
        found: list[Stretch] = []
        ordered, at, shift, reach = sorted(stretches), 0, 0, -1
        for low, high in self.stretches:
            while at < len(ordered) and ordered[at][1] <= low:
                at += 1
            for start, end in ordered[at : bisect_left(ordered, (high,))]:
                start, end = max(start, low) - low + shift, min(end, high) - low + shift
                if start < end and start <= reach:
                    reach = max(end, reach)
                    found[-1] = (found[-1][0], reach)
                elif start < end:
                    reach = end
                    found.append((start, end))
            shift += high - low + 1
        return found

    def landmarks(self, kind: int) -> list[Stretch]:
        """Those of the document that it touches, in order."""
        found = [each for start, end in self.stretches for each in self.text.landmarks(kind, start, end)]
        return list(dict.fromkeys(found)) if len(self.stretches) > 1 else found

    def without(self, removed: list[Stretch]) -> "Excerpt":
        """Less some stretches, which are in order, and the line ends around them."""
        pieces = []
        for low, high in self.stretches:
            for start, end in removed:
                if low <= start and end <= high:
                    pieces.append((low, start - (self.text.between(start - 1, start) in ("\n", " ") and low < start)))
                    low = end + (self.text.between(end, end + 1) in ("\n", " "))
            pieces.append((low, high))
        return Excerpt(self.text, pieces)


def element_excerpt(text: Stored, start: int, end: int, kind: int) -> Excerpt:
    """A row comes with its table's caption and column heads, and a definition with its terms."""
    if kind == roles.ROW and start < end:
        context = [(low, high) for low, high in text.landmarks_for(landmarks.ROW_CONTEXT, start) if low < high <= start]
        return Excerpt(text, [*_joined(context), (start, end)])
    if kind == roles.DEFINITION and start < end:
        start = next((low for low, high in text.landmarks_for(landmarks.TERMS, start) if high == start), start)
    return Excerpt(text, [(start, end)])


def _joined(stretches: list[Stretch]) -> list[Stretch]:
    """A label and its caption share a line."""
    joined: list[Stretch] = []
    for start, end in stretches:
        if joined and start == joined[-1][1] + 1:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def passage_stretch(text: Stored, first_word: int, stop_word: int) -> Stretch:
    """Some words, with the marks that cling to them. Of marks that run on to another word, only their own kind."""
    start, end = text.stretch_of_words(first_word, stop_word)
    before, after = text.between(max(0, start - _MARKS_KEPT), start), text.between(end, end + _MARKS_KEPT)
    bare = before.rstrip(OPENING_MARKS)
    if bare[-2:].lstrip() == '"':
        bare = bare[:-1].rstrip(OPENING_MARKS)
    opening = max(len(before) - len(bare), _clinging(before[::-1]))
    closing = max(len(after) - len(after.lstrip(_CLOSING_MARKS)), _clinging(after))
    return start - opening, end + closing


def _clinging(outwards: str) -> int:
    """How many marks lie between a word and a space or the text's edge, such as a minus sign or a call's brackets."""
    found = _MARKS_TO_A_SPACE.match(outwards + " " * (len(outwards) < _MARKS_KEPT))
    return found.end() if found else 0
