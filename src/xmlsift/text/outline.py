"""A document's title and headings."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents import roles
from xmlsift.text import landmarks
from xmlsift.text.analysis import Text
from xmlsift.text.kernels.landmarks import find_landmarks
from xmlsift.text.kernels.outline import HEADING_FIELDS, outline

if TYPE_CHECKING:
    from xmlsift.text.excerpts import Readable, Stored, Stretch

HEADING = np.dtype([(field, np.int32) for field in HEADING_FIELDS])

_FIRST_LINES = re.compile(r"\s*((?:[^\n]{1,120}+\n){1,4}?)[ \t]*\n\s*\S")
_LONGEST_GUESSED_TITLE = 240
_TITLE_REACH = 2000  # characters
# In these, a blank line is the author's. In XML it is mostly indentation.
_TYPED_PROFILES = ("text", "html", "trec")
_SHORTEST_SITE_TITLE = 4  # characters
# Library catalogues end each part of a title with the mark that leads to the next.
_LEADING_MARKS = (" /", " :", " ;", " =")


def landmark_rows(text: Text) -> Any:
    """Rows of a kind, a key, a start and an end. Failing a title element, a few first lines may be the title."""
    document = text.document
    rows = find_landmarks(text.characters, document.element_rows, text.token_rows, document.title)
    if document.title < 0 and document.profile in _TYPED_PROFILES and (end := _first_lines_end(text)):
        return bytes(rows) + np.array([landmarks.TITLE, 0, 0, end], np.int32).tobytes()
    return rows


def title_of(text: Text) -> str:
    rows = np.frombuffer(landmark_rows(text), np.int32).reshape(-1, 4)
    return joined_title(lines_at(text, rows[rows[:, 0] == landmarks.TITLE, 2:].tolist()))


def title_lines(text: "Stored") -> list[str]:
    return lines_at(text, text.landmarks(landmarks.TITLE, 0, text.length))


def lines_at(text: "Readable", stretches: "list[Stretch]") -> list[str]:
    return [" ".join(text.between(start, end).split()) for start, end in stretches]


def joined_title(parts: list[str]) -> str:
    """The title with its subtitle."""
    return ": ".join(part[:-2] if part.endswith(_LEADING_MARKS) else part for part in parts if part)


def _first_lines_end(text: Text) -> int:
    """If a blank line follows them."""
    if not text.token_rows.size or not len(text.copies) or text.copies["start"][0]:
        return 0
    document, start = text.document, int(text.copies["source"][0])
    opening = str(memoryview(document.characters)[4 * start : 4 * (start + _TITLE_REACH)], "utf-32-le", "replace")
    lines = _FIRST_LINES.match(opening)
    if not lines or len(lines[1]) > _LONGEST_GUESSED_TITLE:
        return 0
    end = start + lines.end(1)
    sources, places, lengths = zip(*text.copies[:_TITLE_REACH].tolist(), strict=True)
    later = (
        place + max(0, end - at) for at, place, size in zip(sources, places, lengths, strict=True) if at + size > end
    )
    shown = text.between(0, next(later, 0))
    is_verbatim = document.elements["traits"][document.around(start, start + 1)] & roles.PRESERVE
    return len(shown if is_verbatim else shown.partition("\n")[0])


def heading_rows(text: Text) -> Any:
    """As kernels/structs.pxd describes them."""
    return outline(text.characters, text.document.element_rows)


def headings(text: Text) -> NDArray[np.void]:
    return np.frombuffer(heading_rows(text), HEADING)


def label_of(text: Text, heading: np.void) -> str:
    return lines_at(text, [(int(heading["start"]), int(heading["end"]))])[0]


def heading_trail(text: "Readable", over: list[tuple[int, int, bool]], title: str) -> list[str]:
    """Some headings, each given by its stretch and whether it is the first, less any that repeats the title."""
    trail = []
    for start, end, is_first in over:
        [label] = lines_at(text, [(start, end)])
        # A page's first heading is often its title less the name of the site.
        if label != title and not (is_first and _holds_words(title, label)):
            trail.append(label)
    return trail


def _holds_words(text: str, words: str) -> bool:
    if len(words) < _SHORTEST_SITE_TITLE or words not in text:
        return False
    return re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text) is not None
