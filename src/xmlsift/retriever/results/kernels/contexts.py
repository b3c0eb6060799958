"""The text on both sides of some matches, each on one line."""

import cython as cy
from cython.cimports.libc.stdint import int64_t
from cython.cimports.xmlsift.store.kernels.forward import Forward


def contexts(forward: Forward, matches: cy.const[int64_t][:, :], width: int64_t) -> list[tuple[str, str, str]]:
    """A match is its first position, its start and its end, in the segment. Each side has whole words up to a width."""
    found = []
    for row in range(matches.shape[0]):
        position, start, end = matches[row, 0], matches[row, 1], matches[row, 2]
        low: int64_t = max(start - width - 1, 0)
        text: str = forward.between(low, end + width + 1, max(position - width - 2, 0), position + 1)
        first: cy.Py_ssize_t = start - low
        stop: cy.Py_ssize_t = end - low
        left: cy.Py_ssize_t = edge(text, first - 1, max(first - width - 1, -1), -1) + 1
        right: cy.Py_ssize_t = edge(text, stop, min(stop + width, len(text)), 1)
        text = text.replace("\n", " ").replace("\t", " ")
        found.append((text[left:first], text[first:stop], text[stop:right]))
    return found


@cy.cfunc
@cy.exceptval(check=False)
def edge(text: str, start: cy.Py_ssize_t, limit: cy.Py_ssize_t, step: cy.int) -> cy.Py_ssize_t:
    """Where the context stops: at the document's end, or else at the limit, less any word that that would cut."""
    at: cy.Py_ssize_t = start
    while at != limit and text[at] != "\0":
        at += step
    if at != limit or not 0 <= at < len(text) or not is_letter(text[at]):
        return at
    while at != start and is_letter(text[at - step]):
        at -= step
    return at


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def is_letter(character: cy.Py_UCS4) -> cy.bint:
    """Of a script with spaces."""
    return not (0x0E00 <= character < 0x1100 or character >= 0x2E80) and (
        character.isalnum() or 0x300 <= character < 0x0E00
    )
