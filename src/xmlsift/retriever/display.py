"""What a reader needs around a hit: its headings, an anchor, its original XML, and where a passage ends."""

import re

import numpy as np

from xmlsift.documents import roles
from xmlsift.documents.document import Document, start_tag_attributes
from xmlsift.text.analysis import Text

_LEVEL = re.compile("h([1-6])", re.IGNORECASE)
_OPENING, _CLOSING = "([{“‘«「『（¿¡", ".!?…)]}\"'”’»%;:。！？」』）।؟"
_ANCHOR = re.compile(rb"""\s(?:xml:)?(?:id|name)\s*=""")
# A wrapper with no more than this many words beside a heading, such as its number, is part of the heading.
_LABEL_WORDS = 3


def title_of(text: Text) -> str:
    """Failing a title element, a short first line with a blank one after it."""
    if text.document.title >= 0 or not len(text.tokens):
        return text.title
    start = int(text.tokens["start"][0])
    line = re.match(
        r"([^\n]{1,100}(?:\n[^\n]{1,100})?)\n[ \t]*\n\s*\S", text.document.text[start : start + 300]
    )
    return " ".join(line[1].split()) if line else ""


def headings(document: Document) -> list[int]:
    """The heading elements, less the title and those in minor parts."""
    elements = document.elements
    is_heading = (elements["traits"] & roles.HEADING != 0) & (elements["zone"] == roles.HEADING_ZONE)
    return np.flatnonzero(is_heading & (elements["first"] < elements["stop"])).tolist()


def heading_level(document: Document, heading: int) -> int | None:
    """The level of an HTML heading, which rules until the next of its level whatever the tree says."""
    level = _LEVEL.fullmatch(document.name(heading))
    return int(level[1]) if level else None


def heading_scope(document: Document, heading: int) -> int:
    """The element that a heading heads."""
    elements = document.elements
    words = elements["stop"] - elements["first"]
    scope = int(elements["parent"][heading])
    while scope and (words[scope] == words[heading] or document.name(scope) == "info"):
        scope = int(elements["parent"][scope])
    return scope


def heading_trail(text: Text, first_word: int, stop_word: int) -> list[str]:
    """The headings that these words stand under, outermost first."""
    document, elements = text.document, text.document.elements
    trail: list[tuple[int, int]] = []  # a level and a heading
    for heading in headings(document):
        if elements["first"][heading] > first_word + _LABEL_WORDS or elements["first"][heading] >= stop_word:
            break
        level = heading_level(document, heading)
        if level is None:
            scope = elements[heading_scope(document, heading)]
            if not (scope["first"] <= first_word and stop_word <= scope["stop"]):
                continue
            level = 6 + int(scope["depth"])
        trail = [entry for entry in trail if entry[0] < level] + [(level, heading)]
    title = text.title
    return [label for _, heading in trail if not title.startswith(label := text.readable(heading))]


def nearest_anchor(document: Document, offset: int) -> str | None:
    """The last id, or name of an `a`, that is set at or before the first word from this offset on."""
    elements = document.elements
    word = re.compile(r"\w").search(document.text, offset)
    for element in np.flatnonzero(elements["start"] <= (word.start() if word else offset))[:0:-1].tolist():
        start = int(elements["source_start"][element])
        if _ANCHOR.search(document.xml, start, document.xml.find(b">", start)):
            anchor = document.attribute(element, "id") or (
                document.name(element) == "a" and document.attribute(element, "name")
            )
            if anchor:
                return anchor
    return None


def original_xml(document: Document, element: int) -> str:
    """The element as written, made to stand alone: with the namespaces in scope, and no named entities."""
    from xmlsift.documents.reader import inherit
    from xmlsift.documents.repair import repair, without_named_entities

    elements, declarations = document.elements, {}
    for ancestor in document.lineage(element)[:-1]:
        attributes, _ = start_tag_attributes(document.xml, int(elements["source_start"][ancestor]))
        declarations |= {name: value for name, value in attributes.items() if name.startswith("xmlns")}
    source = document.xml[elements["source_start"][element] : elements["source_end"][element]]
    return without_named_entities(repair(inherit(source, declarations))[0]).decode()


def passage_extent(text: Text, first_word: int, stop_word: int) -> tuple[int, int]:
    """The offsets of some words with the punctuation that clings to them, within their block."""
    document, tokens = text.document, text.tokens[first_word:stop_word]
    start, end = int(tokens["start"].min()), int(tokens["end"].max())
    elements, block = document.elements, document.around(start, end)
    while elements["flow"][block] not in (roles.BLOCK, roles.NOTE):
        block = elements["parent"][block]
    characters, low, high = document.text, int(elements["start"][block]), int(elements["end"][block])
    while start > low and (
        characters[start - 1] in _OPENING or characters[max(low, start - 2) : start].lstrip() == '"'
    ):
        start -= 1
    while end < high and characters[end] in _CLOSING:
        end += 1
    return start, end


def snippet(
    text: str, highlights: list[tuple[int, int]], width: int = 240
) -> tuple[str, list[tuple[int, int]]]:
    """The stretch of about `width` characters with the most distinct highlights, and those within it."""
    best, start, stop = (-1, -1), 0, 0
    for at, (first, _) in enumerate(highlights):
        while stop < len(highlights) and highlights[stop][1] <= first + width * 3 // 4:
            stop += 1
        merit = (len({text[low:high].lower()[:5] for low, high in highlights[at:stop]}), min(stop - at, 4))
        if merit > best:
            best, start = merit, first
    if len(text) <= width:
        start = 0
    elif start:
        lead = max(0, start - width // 3)
        breaks = (
            list(re.compile(r"\n|[.!?] |[。！？]|^").finditer(text, lead, start))
            or list(re.compile(" ").finditer(text, lead, start))[:1]
        )
        start = breaks[-1].end() if breaks else lead
    end = min(len(text), start + width)
    if end < len(text):
        end = max(text.rfind(" ", end - 30, end), text.rfind("\n", end - 30, end), 0) or end
    opening = "…" if start and text[start - 1] != "\n" else ""
    shift = len(opening) - start
    inside = [(low + shift, min(high, end) + shift) for low, high in highlights if start <= low < end]
    return opening + text[start:end].replace("\n", " ") + "…" * (end < len(text)), inside
