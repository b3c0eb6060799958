"""A document's title and headings."""

import re

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents import roles
from xmlsift.text.analysis import Text
from xmlsift.text.kernels.outline import HEADING_FIELDS, outline

HEADING = np.dtype([(field, np.int32) for field in HEADING_FIELDS])

_FIRST_LINES = re.compile(r"\s*((?:[^\n]{1,120}+\n){1,4}?)[ \t]*\n\s*\S")
_LONGEST_GUESSED_TITLE = 240
# In these, a blank line is the author's. In XML it is mostly indentation.
_TYPED_PROFILES = ("text", "html", "trec")
_SHORTEST_SITE_TITLE = 4  # characters


def title_of(text: Text) -> str:
    """The title with its subtitle. Failing a title element, a few first lines with a blank one after them."""
    document, elements = text.document, text.document.elements
    if document.title < 0:
        return _first_lines(text) if document.profile in _TYPED_PROFILES else ""
    is_sibling = elements["parent"] == elements["parent"][document.title]
    is_sibling[: document.title + 1] = False
    subtitles = np.flatnonzero(is_sibling & (elements["traits"] & roles.SUBTITLE != 0))[:1].tolist()
    # Library catalogues end each part with the mark that leads to the next.
    lines = (re.sub(" [/:;=]$", "", text.line(element)) for element in (document.title, *subtitles))
    return ": ".join(filter(None, lines))


def _first_lines(text: Text) -> str:
    start = int(text.sources[0]) if len(text.tokens) else -1
    lines = _FIRST_LINES.match(text.document.text, start) if start >= 0 else None
    if not lines or len(lines[1]) > _LONGEST_GUESSED_TITLE:
        return ""
    stop = int(np.argmax(text.sources >= lines.end(1)))
    shown = text.between(0, stop)
    is_verbatim = text.document.elements["traits"][text.document.around(start, start + 1)] & roles.PRESERVE
    return " ".join((shown if is_verbatim else shown.partition("\n")[0]).split())


def headings(text: Text) -> NDArray[np.void]:
    """Rows of HEADING, as kernels/outline.py describes them."""
    return np.frombuffer(outline(text.characters, text.document.element_rows), HEADING)


def label_of(text: Text, heading: np.void) -> str:
    return " ".join(text.between(int(heading["start"]), int(heading["end"])).split())


def heading_trail(text: Text, first_word: int, stop_word: int) -> list[str]:
    """The headings that all these words stand under, outermost first, less any that repeats the title."""
    rows = headings(text)
    title = text.line(text.document.title) if text.document.title >= 0 else ""
    trail = []
    for row in np.flatnonzero((rows["first"] <= first_word) & (stop_word <= rows["stop"])).tolist():
        label = label_of(text, rows[row])
        # A page's first heading is often its title less the name of the site.
        if label != title and not (row == 0 and _holds_words(title, label)):
            trail.append(label)
    return trail


def _holds_words(text: str, words: str) -> bool:
    return len(words) >= _SHORTEST_SITE_TITLE and re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text) is not None
