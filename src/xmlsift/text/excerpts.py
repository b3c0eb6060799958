"""The stretches of a document's readable text that show an element or a passage."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents import roles
from xmlsift.text.analysis import Text
from xmlsift.text.kernels.outline import head_rows

Stretch = tuple[int, int]

OPENING_MARKS = "([{“‘«「『（¿¡^"
_CLOSING_MARKS = ".!?…)]}\"'”’»%;:。！？」』）।؟"
_MARKS_KEPT = 8
_CAPTION_PARTS = 6  # a caption is among the first children of its table
_LONGEST_CAPTION = 600


class Excerpt:
    """Stretches in order, each shown from the start of a line."""

    def __init__(self, text: Text, stretches: list[Stretch]) -> None:
        self.text = text
        self.stretches = [(start, end) for start, end in stretches if start < end]

    @cached_property
    def plain(self) -> str:
        return "\n".join(self.text.between(start, end) for start, end in self.stretches)

    def holds(self, starts: NDArray[Any], ends: NDArray[Any]) -> NDArray[np.bool_]:
        """Which of some stretches of the document it overlaps."""
        lows, highs = np.array([*self.stretches, (1 << 31, 0)]).T
        overlaps: NDArray[np.bool_] = lows[highs[:-1].searchsorted(starts, "right")] < ends
        return overlaps

    def within(self, starts: NDArray[Any], ends: NDArray[Any]) -> list[Stretch]:
        """Where some stretches of the document are in `plain`: in order, and joined where they touch."""
        found: list[Stretch] = []
        shift = 0
        for low, high in self.stretches:
            inside = (starts < high) & (ends > low)
            for start, end in sorted(zip(starts[inside].tolist(), ends[inside].tolist(), strict=True)):
                start, end = max(start, low) - low + shift, min(end, high) - low + shift
                if found and start <= found[-1][1]:
                    found[-1] = (found[-1][0], max(end, found[-1][1]))
                else:
                    found.append((start, end))
            shift += high - low + 1
        return found

    def marked(self, chosen: NDArray[np.bool_]) -> list[Stretch]:
        """Where some of the document's elements are in `plain`."""
        elements = self.text.document.elements
        return self.within(elements["shown_start"][chosen], elements["shown_end"][chosen])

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


def element_excerpt(text: Text, element: int) -> Excerpt:
    """A row comes with its table's caption and column heads, and a definition with its terms."""
    elements, (start, end) = text.document.elements, text.stretch_of(element)
    if elements["kind"][element] == roles.ROW:
        return Excerpt(text, [*_table_context(text, element), (start, end)])
    if elements["kind"][element] == roles.DEFINITION:
        siblings = elements[:element][elements["parent"][:element] == elements["parent"][element]]
        for sibling in siblings[siblings["shown_end"] > siblings["shown_start"]][::-1]:
            if sibling["kind"] != roles.TERM:
                break
            start = int(sibling["shown_start"])
    return Excerpt(text, [(start, end)])


def _table_context(text: Text, row: int) -> list[Stretch]:
    document, elements = text.document, text.document.elements
    # A row's group, its table, and the elements that wrap a table with its caption.
    group, *above = document.lineage(row)[-2::-1]
    tables = [group]
    for ancestor in above:
        if elements["kind"][ancestor] != roles.TABLE:
            break
        tables.append(ancestor)
    context = []
    for table in reversed(tables):
        for child, _ in zip(document.children(table), range(_CAPTION_PARTS), strict=False):
            is_caption = elements["kind"][child] in (roles.CAPTION, roles.LABEL)
            if child < row and (is_caption or elements["traits"][child] & roles.HEADING):
                start, end = text.stretch_of(child)
                cut = text.between(start, end).find("\n") if end - start > _LONGEST_CAPTION else -1
                context.append((start, start + cut if cut > 0 else end))
    grid = next((table for table in tables if elements["kind"][table] == roles.TABLE), group)
    context += map(text.stretch_of, head_rows(document.element_rows, grid, row))
    return _joined(context)


def _joined(stretches: list[Stretch]) -> list[Stretch]:
    """A label and its caption share a line."""
    joined: list[Stretch] = []
    for start, end in stretches:
        if joined and start == joined[-1][1] + 1:
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def passage_stretch(text: Text, first_word: int, stop_word: int) -> Stretch:
    """Some words, with the punctuation that clings to them."""
    start, end = int(text.tokens["start"][first_word]), int(text.tokens["end"][stop_word - 1])
    before, after = text.between(max(0, start - _MARKS_KEPT), start), text.between(end, end + _MARKS_KEPT)
    bare = before.rstrip(OPENING_MARKS)
    if bare[-2:].lstrip() == '"':
        bare = bare[:-1].rstrip(OPENING_MARKS)
    return start - len(before) + len(bare), end + len(after) - len(after.lstrip(_CLOSING_MARKS))


def without_furniture(excerpt: Excerpt, matches: list[NDArray[Any]]) -> Excerpt:
    """Credits and navigation stay only if they hold a term that the rest lacks. `matches` has each term's places."""
    shown = excerpt.stretches
    furniture = [
        each for each in excerpt.text.furniture if any(each[0] < end and start < each[1] for start, end in shown)
    ]
    if not furniture:
        return excerpt
    rest = excerpt.without(furniture)
    lacking = [places for places in matches if not rest.holds(places, places + 1).any()]
    wanted = np.concatenate([np.empty(0, np.int32), *lacking])
    unwanted = [(start, end) for start, end in furniture if not ((wanted >= start) & (wanted < end)).any()]
    shorter = excerpt.without(unwanted)
    return shorter if shorter.stretches else excerpt
