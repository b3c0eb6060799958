"""The line or two of a hit that best shows why it matched."""

import re

_BARE_LINE_END = re.compile(r"(?<=[\w)])\n")  # where no punctuation parts two blocks
_SENTENCE_START = re.compile(r"\n|[.!?] |[。！？]|^")
# A line of this many characters is prose, which says more about a hit than a heading or a link does.
_PROSE = 60


def snippet(text: str, highlights: list[tuple[int, int]], width: int = 240) -> tuple[str, list[tuple[int, int]]]:
    """The stretch of about `width` characters that best shows the highlights, and those within it."""
    start, end = snippet_span(text, highlights, width)
    opening = "…" if start and text[start - 1] != "\n" else ""

    def shown(stop: int) -> str:
        return opening + _BARE_LINE_END.sub(" · ", text[start:stop]).replace("\n", " ")

    inside = [(len(shown(low)), len(shown(min(high, end)))) for low, high in highlights if start <= low < end]
    return shown(end) + "…" * (end < len(text)), inside


def snippet_span(text: str, highlights: list[tuple[int, int]], width: int = 240) -> tuple[int, int]:
    """Where the snippet starts and ends in the text: at a sentence, or else between words, if it can."""
    if len(text) <= width:
        return 0, len(text)
    best = _best_highlight(text, highlights, width * 2 // 3)
    lead = max(0, best - width // 3)
    if breaks := list(_SENTENCE_START.finditer(text, lead, best)):
        start = breaks[-1].end()
    else:
        start = text.find(" ", lead, best) + 1 or lead
    end = start + width
    if end >= len(text):
        return start, len(text)
    last_words = max(best + 1, end - 30)
    gap = max(text.rfind(" ", last_words, end), text.rfind("\n", last_words, end))
    return start, gap if gap > 0 else end


def _best_highlight(text: str, highlights: list[tuple[int, int]], reach: int) -> int:
    """The start of the first one with the most distinct words within reach, in prose if there is a choice."""
    best, start, stop = (-1, False), 0, 0
    for at, (first, _) in enumerate(highlights):
        stop = max(stop, at + 1)
        while stop < len(highlights) and highlights[stop][1] <= first + reach:
            stop += 1
        words = {word[:5] for low, high in highlights[at:stop] for word in text[low:high].lower().split()}
        before, after = text[max(0, first - _PROSE) : first], text[first : first + _PROSE]
        is_prose = len(before.rpartition("\n")[2]) + len(after.partition("\n")[0]) >= _PROSE
        merit = (len(words), is_prose)
        if merit > best:
            best, start = merit, first
    return start
