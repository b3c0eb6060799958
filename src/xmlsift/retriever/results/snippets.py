"""The line or two of a hit that best shows why it matched."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter

from xmlsift.text import landmarks
from xmlsift.text.excerpts import Excerpt, Stretch

_BARE_END = re.compile(r"[\w)]")  # where no punctuation parts two blocks
_SENTENCE_START = re.compile(r"\n|[.!?] |[。！？]|^")
# A line of this many characters is prose, which says more about a hit than a heading or a link does.
_PROSE = 60


def hit_snippet(
    excerpt: Excerpt, highlights: list[Stretch], labels: list[str], width: int
) -> tuple[str, list[Stretch]]:
    """It avoids front and back matter if the body matches too, and a first line that is one of the `labels`."""
    text = excerpt.plain
    first_line, _, rest = text.partition("\n")
    skipped = len(first_line) + 1 if rest and first_line in labels else 0
    body = excerpt.within(excerpt.landmarks(landmarks.BODY))
    later = [(low - skipped, high - skipped) for low, high in highlights if low >= skipped]
    body = [(max(low - skipped, 0), high - skipped) for low, high in body if high > skipped]
    in_body = [(low, high) for low, high in later if _is_in(low, body)]
    is_about_minor = bool(later) and not in_body and not (highlights[0][0] < skipped and body)
    leads = later if is_about_minor else in_body or [(low, low) for low, _ in body[:1]]
    lines = [(low - skipped, high - skipped) for low, high in excerpt.within(excerpt.landmarks(landmarks.LINES))]
    return snippet(text[skipped:], later, width, leads, lines)


def snippet(
    text: str,
    highlights: list[Stretch],
    width: int = 240,
    leads: list[Stretch] | None = None,
    lines: Sequence[Stretch] = (),
) -> tuple[str, list[Stretch]]:
    """The stretch of about `width` characters that best shows the `leads`, and the highlights within it.

    It is one line, except in and around `lines`: code and rows, which lose their meaning without them.
    """
    start, end = snippet_span(text, highlights if leads is None else leads, width)
    if _is_in(start, lines) and start - (line_start := text.rfind("\n", 0, start) + 1) <= width // 2:
        start = line_start
    opening = "…" if start and text[start - 1] != "\n" else ""

    def line_end(found: re.Match[str]) -> str:
        at = start + found.start()
        if _is_in(at - 1, lines) or _is_in(at + 1, lines):
            return "\n"
        return " · " if _BARE_END.match(text, at - 1) else " "

    def shown(stop: int) -> str:
        return opening + re.sub("\n", line_end, text[start:stop])

    inside = [(len(shown(low)), len(shown(min(high, end)))) for low, high in highlights if start <= low < end]
    return shown(end) + "…" * (end < len(text)), inside


def _is_in(place: int, stretches: Sequence[Stretch]) -> bool:
    """They are in order."""
    after = bisect_right(stretches, place, key=itemgetter(0))
    return after > 0 and place < stretches[after - 1][1]


def snippet_span(text: str, highlights: list[Stretch], width: int = 240) -> tuple[int, int]:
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


def _best_highlight(text: str, highlights: list[Stretch], reach: int) -> int:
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
