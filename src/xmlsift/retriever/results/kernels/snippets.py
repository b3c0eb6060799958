"""Cuts the line or two that show one place of a text."""

from bisect import bisect_left

import cython as cy

LAST_WORDS = cy.declare(cy.int, 30)  # characters, in which a snippet looks for a gap to end at


@cy.ccall
def snippet_span(text: str, best: cy.Py_ssize_t, width: cy.Py_ssize_t = 240) -> tuple[int, int]:
    """Where the snippet starts and ends in the text: at a sentence, or else between words, if it can."""
    if len(text) <= width:
        return 0, len(text)
    best = min(max(best, 0), len(text))
    lead: cy.Py_ssize_t = max(0, best - width // 3)
    start: cy.Py_ssize_t = best
    while start > lead and not ends_sentence(text, start - 1):
        start -= 1
    if start == lead and lead:
        start = text.find(" ", lead, best) + 1 or lead
    end: cy.Py_ssize_t = start + width
    if end >= len(text):
        return start, len(text)
    last_words: cy.Py_ssize_t = max(best + 1, end - LAST_WORDS)
    gap: cy.Py_ssize_t = max(text.rfind(" ", last_words, end), text.rfind("\n", last_words, end))
    return start, gap if gap > 0 else end


@cy.cfunc
@cy.inline
def ends_sentence(text: str, at: cy.Py_ssize_t) -> cy.bint:
    return text[at] in "\n。！？" or (text[at] == " " and at > 0 and text[at - 1] in ".!?")


def snippet(
    text: str, highlights: list, best: cy.Py_ssize_t, width: cy.Py_ssize_t = 240, lines: list | None = None
) -> tuple[str, list[tuple[int, int]]]:
    """The stretch of about `width` characters that shows the place `best`, and the highlights within it.

    It is one line, except in and around `lines`: code and rows, which lose their meaning without them.
    """
    start: cy.Py_ssize_t
    end: cy.Py_ssize_t
    start, end = snippet_span(text, best, width)
    if is_in(start, lines) and start - (line_start := text.rfind("\n", 0, start) + 1) <= width // 2:
        start = line_start
    opening: str = "…" if start and text[start - 1] != "\n" else ""
    pieces, dots = [opening], []
    at: cy.Py_ssize_t = start
    line_end: cy.Py_ssize_t = text.find("\n", at, end)
    while line_end >= 0:
        pieces.append(text[at:line_end])
        if is_in(line_end - 1, lines) or is_in(line_end + 1, lines):
            pieces.append("\n")
        elif line_end and (text[line_end - 1].isalnum() or text[line_end - 1] in "_)"):  # no punctuation parts them
            pieces.append(" · ")
            dots.append(line_end)
        else:
            pieces.append(" ")
        at, line_end = line_end + 1, text.find("\n", line_end + 1, end)
    pieces += (text[at:end], "…" if end < len(text) else "")
    shift: cy.Py_ssize_t = len(opening) - start
    low: cy.Py_ssize_t
    high: cy.Py_ssize_t
    inside = []
    for low, high in highlights:
        if start <= low < end:
            inside.append((widened(low, dots) + shift, widened(min(high, end), dots) + shift))
    return "".join(pieces), inside


@cy.cfunc
def widened(place: cy.Py_ssize_t, dots: list) -> cy.Py_ssize_t:
    """Each dot is two characters more than the line end that it stands for."""
    return place + 2 * bisect_left(dots, place) if dots else place


@cy.cfunc
def is_in(place: cy.Py_ssize_t, stretches: list | None) -> cy.bint:
    """They are in order."""
    if not stretches:
        return False
    after: cy.Py_ssize_t = bisect_left(stretches, (place + 1,))
    return after > 0 and place < stretches[after - 1][1]
