"""The stretches of a document's readable text that show an element or a passage."""

from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property
from typing import Protocol

from xmlsift.documents import roles
from xmlsift.text import landmarks

Stretch = tuple[int, int]

OPENING_MARKS = "([{“‘«「『（¿¡^"
_CLOSING_MARKS = ".!?…)]}\"'”’»%;:。！？」』）।؟"
_MARKS_KEPT = 8


class Readable(Protocol):
    def between(self, start: int, end: int) -> str: ...


class Stored(Readable, Protocol):
    """As store/kernels/stored_text.py describes it."""

    def stretch_of_words(self, first: int, stop: int) -> Stretch: ...

    def landmarks(self, kind: int, start: int, end: int) -> list[Stretch]: ...

    def landmarks_for(self, kind: int, place: int) -> list[Stretch]: ...


class Excerpt:
    """Stretches in order, each shown from the start of a line."""

    def __init__(self, text: Stored, stretches: list[Stretch]) -> None:
        self.text = text
        self.stretches = [(start, end) for start, end in stretches if start < end]

    @cached_property
    def plain(self) -> str:
        return "\n".join([self.text.between(start, end) for start, end in self.stretches])

    def within(self, stretches: Iterable[Stretch]) -> list[Stretch]:
        """Where some stretches of the document are in `plain`: in order, and joined where they touch."""
        found: list[Stretch] = []
        ordered, at, shift = sorted(stretches), 0, 0
        for low, high in self.stretches:
            while at < len(ordered) and ordered[at][1] <= low:
                at += 1
            for start, end in ordered[at : bisect_left(ordered, (high,))]:
                start, end = max(start, low) - low + shift, min(end, high) - low + shift
                if start < end and found and start <= found[-1][1]:
                    found[-1] = (found[-1][0], max(end, found[-1][1]))
                elif start < end:
                    found.append((start, end))
            shift += high - low + 1
        return found

    def landmarks(self, kind: int) -> list[Stretch]:
        """Those of the document that it touches, in order."""
        found = (each for start, end in self.stretches for each in self.text.landmarks(kind, start, end))
        return list(dict.fromkeys(found))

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
    """Some words, with the punctuation that clings to them."""
    start, end = text.stretch_of_words(first_word, stop_word)
    before, after = text.between(max(0, start - _MARKS_KEPT), start), text.between(end, end + _MARKS_KEPT)
    bare = before.rstrip(OPENING_MARKS)
    if bare[-2:].lstrip() == '"':
        bare = bare[:-1].rstrip(OPENING_MARKS)
    return start - len(before) + len(bare), end + len(after) - len(after.lstrip(_CLOSING_MARKS))


def without_furniture(excerpt: Excerpt, furniture: list[Stretch], matches: list[list[Stretch]]) -> Excerpt:
    """Credits and navigation stay only if they hold a term that the rest lacks. `matches` has each term's."""
    rest = excerpt.without(furniture)
    wanted = sorted(start for own in matches if not rest.within(own) for start, _ in own)
    unwanted = [(start, end) for start, end in furniture if bisect_left(wanted, start) == bisect_left(wanted, end)]
    shorter = excerpt.without(unwanted)
    return shorter if shorter.stretches else excerpt
