"""What tells a reader where a hit is: its document's title, the headings above it, and an anchor."""

import re

import numpy as np

from xmlsift.documents import roles
from xmlsift.documents.document import Document
from xmlsift.retriever.results.passages import OPENING_MARKS
from xmlsift.text.analysis import Text

_LEVEL = re.compile("h([1-6])", re.IGNORECASE)
_HTML_LEVELS = 6
_FIRST_LINES = re.compile(r"((?:[^\n]{1,120}+\n){1,4}?)[ \t]*\n\s*\S")
_LONGEST_GUESSED_TITLE = 240
# A heading with no more than this many words before it, such as its number, opens its section.
_LABEL_WORDS = 3


def title_of(text: Text) -> str:
    """The title with its subtitle. Failing a title element, a few first lines with a blank one after them."""
    document, elements = text.document, text.document.elements
    if document.title >= 0:
        is_sibling = elements["parent"] == elements["parent"][document.title]
        is_sibling[: document.title + 1] = False
        subtitles = np.flatnonzero(is_sibling & (elements["traits"] & roles.SUBTITLE != 0))[:1].tolist()
        return ": ".join(filter(None, [text.title, *map(text.readable, subtitles)]))
    if not len(text.tokens):
        return ""
    start = int(text.tokens["start"][0])
    while start and document.text[start - 1] in OPENING_MARKS + '"':
        start -= 1
    lines = _FIRST_LINES.match(document.text, start)
    if not lines or len(lines[1]) > _LONGEST_GUESSED_TITLE:
        return ""
    return text.render(*lines.span(1))[0].partition("\n")[0]


def headings(document: Document) -> list[int]:
    """The heading elements, less the title and those in minor parts."""
    elements = document.elements
    is_heading = (elements["traits"] & roles.HEADING != 0) & (elements["zone"] == roles.HEADING_ZONE)
    return np.flatnonzero(is_heading & (elements["first"] < elements["stop"])).tolist()


def heading_rule(document: Document, heading: int) -> tuple[int, int, int]:
    """A heading's level, and the first word and the stop of the most that it can head.

    It heads the element around it; an HTML heading, all up to the next of its level, whatever the tree says.
    """
    elements = document.elements
    first, stop, parents = elements["first"], elements["stop"], elements["parent"]
    if level := _LEVEL.fullmatch(document.name(heading)):
        return int(level[1]), 0, int(stop[0])
    words, scope = stop[heading] - first[heading], int(parents[heading])
    while scope and (stop[scope] - first[scope] == words or document.name(scope) == "info"):
        scope = int(parents[scope])
    return _HTML_LEVELS + int(elements["depth"][scope]), int(first[scope]), int(stop[scope])


def heading_trail(text: Text, first_word: int, stop_word: int) -> list[str]:
    """The headings that all these words stand under, outermost first, less any that repeats the title."""
    document, elements = text.document, text.document.elements
    first = elements["first"]
    trail: list[tuple[int, int]] = []  # a level and a heading
    all_headings = headings(document)
    for heading in all_headings:
        if first[heading] >= stop_word:
            break
        level, low, high = heading_rule(document, heading)
        is_above = first[heading] <= first_word + _LABEL_WORDS
        if low <= first_word and stop_word <= high and (is_above or _LEVEL.fullmatch(document.name(heading))):
            trail = [entry for entry in trail if entry[0] < level] + [(level, heading)] * bool(is_above)
    labels = {heading: text.readable(heading) for _, heading in trail}
    title = text.title
    # A page's first heading is often its title less the name of the site.
    return [
        label
        for heading, label in labels.items()
        if label != title and not (heading == all_headings[0] and _holds_words(title, label))
    ]


def _holds_words(text: str, words: str) -> bool:
    return len(words) > _LABEL_WORDS and re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text) is not None


def nearest_anchor(document: Document, offset: int) -> str | None:
    """The last id, or name of an `a`, that is set at or before the first word from this offset on.

    From the main text, those in headers, navigation and scripts lead nowhere useful.
    """
    elements = document.elements
    word = re.compile(r"\w").search(document.text, offset)
    at = word.start() if word else offset
    is_minor, holds = elements["zone"] == roles.MINOR_ZONE, (elements["start"] <= at) & (at < elements["end"])
    is_useful = (elements["start"] <= at) & (elements["flow"] != roles.SKIP)
    if not is_minor[holds][-1:].any():
        is_useful &= holds | ~is_minor
    for element in np.flatnonzero(is_useful & (elements["traits"] & roles.IDENTIFIED != 0))[::-1].tolist():
        anchor = document.attribute(element, "id") or (
            document.name(element) == "a" and document.attribute(element, "name")
        )
        if anchor and element:
            return anchor
    return None
