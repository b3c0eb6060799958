"""Scans a list of words, as 32-bit characters with a newline after each, for those like a given one."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint32_t
from cython.cimports.libc.string import memcmp

Characters = cy.typedef(cy.pointer[cy.const[uint32_t]])
LONGEST = cy.declare(cy.int, 60)


def starting_with(text: cy.const[uint32_t][::1], starts: cy.const[int64_t][::1], prefix: str) -> list[int]:
    wanted: cy.const[uint32_t][::1] = np.array([ord(character) for character in prefix], np.uint32)
    length: cy.Py_ssize_t = wanted.shape[0]
    rows = []
    for row in range(starts.shape[0] - 1):
        is_likely: cy.bint = starts[row + 1] - starts[row] > length and text[starts[row]] == wanted[0]
        if is_likely and memcmp(cy.address(text[starts[row]]), cy.address(wanted[0]), 4 * length) == 0:
            rows.append(row)
    return rows


def within_edits(
    text: cy.const[uint32_t][::1], starts: cy.const[int64_t][::1], word: str, most: cy.int
) -> list[tuple[int, int]]:
    """The rows at most this many edits away, each with its distance."""
    wanted: cy.const[uint32_t][::1] = np.array([ord(character) for character in word], np.uint32)
    length: cy.int = wanted.shape[0]
    letters: cy.ulonglong = 0
    for i in range(length):
        letters |= cy.cast(cy.ulonglong, 1) << (wanted[i] & 63)
    found = []
    for row in range(starts.shape[0] - 1 if 0 < length <= LONGEST else 0):
        size: int64_t = starts[row + 1] - starts[row] - 1
        if abs(size - length) <= most:
            other: Characters = cy.address(text[starts[row]])
            strange: cy.int = 0  # each letter that the word lacks costs an edit
            for i in range(size):
                strange += not letters >> (other[i] & 63) & 1
            if strange <= most:
                distance: cy.int = edit_distance(cy.address(wanted[0]), length, other, size)
                if distance <= most:
                    found.append((row, distance))
    return found


@cy.cfunc
def edit_distance(one: Characters, length: cy.int, other: Characters, size: cy.int) -> cy.int:
    """Insertions, deletions, substitutions, and swaps of neighbours."""
    table = cy.declare(cy.int[64][64])
    for i in range(length + 1):
        for j in range(size + 1):
            if i == 0 or j == 0:
                table[i][j] = i + j
                continue
            best: cy.int = min(
                table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (one[i - 1] != other[j - 1])
            )
            if i > 1 and j > 1 and one[i - 1] == other[j - 2] and one[i - 2] == other[j - 1]:
                best = min(best, table[i - 2][j - 2] + 1)
            table[i][j] = best
    return table[length][size]
