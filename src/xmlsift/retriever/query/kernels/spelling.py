"""Scans a list of words, as 32-bit characters with a newline after each, for those like a given one."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t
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


def letter_sets(text: cy.const[uint32_t][::1], starts: cy.const[int64_t][::1]) -> np.ndarray:
    """For each word, a bit for each letter that it has. Letters far apart in Unicode may share one."""
    result = np.zeros(starts.shape[0] - 1, np.uint64)
    letters: uint64_t[::1] = result
    for row in range(letters.shape[0]):
        for at in range(starts[row], starts[row + 1] - 1):
            letters[row] |= cy.cast(uint64_t, 1) << (text[at] & 63)
    return result


def within_edits(
    text: cy.const[uint32_t][::1], starts: cy.const[int64_t][::1], letters: np.ndarray, word: str, most: cy.int
) -> list[tuple[int, int]]:
    """The rows at most this many edits away, each with its distance."""
    codes = np.array([ord(character) for character in word], np.uint32)
    wanted: cy.const[uint32_t][::1] = codes
    length: cy.int = wanted.shape[0]
    if not 0 < length <= LONGEST:
        return []
    # An edit adds at most one letter to a word's set, and takes at most one away.
    own = letter_sets(codes, np.array([0, length + 1]))[0]
    likely: int64_t[::1] = np.flatnonzero(np.bitwise_count(letters ^ own) <= 2 * most)
    found = []
    for i in range(likely.shape[0]):
        row: int64_t = likely[i]
        size: int64_t = starts[row + 1] - starts[row] - 1
        if abs(size - length) <= most:
            distance: cy.int = edit_distance(cy.address(wanted[0]), length, cy.address(text[starts[row]]), size, most)
            if distance <= most:
                found.append((row, distance))
    return found


@cy.cfunc
def edit_distance(one: Characters, length: cy.int, other: Characters, size: cy.int, most: cy.int) -> cy.int:
    """Insertions, deletions, substitutions, and swaps of neighbours; or any number above `most`."""
    table = cy.declare(cy.int[64][64])
    if max(length, size) >= cy.sizeof(table[0]) // cy.sizeof(cy.int):
        return most + 1
    for i in range(length + 1):
        nearest: cy.int = i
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
            nearest = min(nearest, best)
        if nearest > most:
            return nearest
    return table[length][size]
