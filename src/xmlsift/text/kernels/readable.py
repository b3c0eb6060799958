"""Turns part of a document into text for people: one line a block, single spaces, notes after their block."""

import cython as cy
import numpy as np
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Run
from cython.cimports.xmlsift.text.kernels.characters import LETTER, UNSPACED, class_of

from xmlsift.documents import roles

BLOCK_GAP = cy.declare(cy.int, roles.BLOCK_GAP)


def render(characters: Buffer, order: Buffer, start: cy.int, end: cy.int) -> tuple[str, np.ndarray]:
    """The readable text of [start, end), and where each of its characters went (-1: left out)."""
    text = cy.cast(cy.p_uint, characters.data)
    count: cy.Py_ssize_t = order.size // cy.sizeof(Run)
    result: Buffer = Buffer()
    out = cy.cast(cy.p_uint, result.reserve(4 * (end - start + count)))
    places = np.full(end - start, -1, np.int32)
    place: cy.int[::1] = places
    length: cy.int = 0
    gap: cy.int = 0
    white: cy.uint = 0
    run: cy.pointer[Run]
    for run in cy.cast(cy.pointer[Run], order.data)[:count]:
        gap = max(gap, run.gap)
        for at in range(max(run.start, start), min(run.end, end)):
            code: cy.uint = text[at]
            if cy.cast(cy.Py_UCS4, code).isspace():
                white = 10 if code == 10 or white == 10 else 32
            elif code != 0xAD:
                if length and (gap or white):
                    out[length] = separator(out[length - 1], code, gap, white)
                    length += out[length] != 0
                out[length], place[at - start] = code, length
                length += 1
                gap = white = 0
    return result.data[: 4 * length].decode("utf-32-le", "replace"), places


@cy.cfunc
def separator(before: cy.uint, after: cy.uint, gap: cy.int, white: cy.uint) -> cy.int:
    if gap == BLOCK_GAP:
        return 10
    if white == 10 and is_wide(before) and is_wide(after):
        return 0
    return 32 if white or (class_of(before) == LETTER and class_of(after) == LETTER) else 0


@cy.cfunc
def is_wide(code: cy.uint) -> cy.int:
    """Chinese or Japanese, punctuation included: a line end between two of them is no space."""
    is_hangul: cy.bint = 0xAC00 <= code < 0xD7B0
    return 0x3000 <= code < 0x3040 or 0xFF00 <= code < 0xFF66 or (class_of(code) == UNSPACED and not is_hangul)
