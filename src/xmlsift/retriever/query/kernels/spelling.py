"""Scans a list of words, as 32-bit characters with a newline after each, for those like a given one."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.processor import count_ones
from cython.cimports.xmlsift.store.kernels.forward import Entry, Lexicon, look_up

from xmlsift.text.kernels.forms import form_of
from xmlsift.text.terms import bare

Characters = cy.typedef(cy.pointer[cy.const[uint32_t]])
LONGEST = cy.declare(cy.int, 60)


def list_forms(lexicon: Lexicon, count: int64_t) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The forms of the commonest words, and of those with accents their bare spellings too.

    Gives their characters, where each starts, and the number of its word.
    """
    text: Buffer = Buffer()
    rows: Buffer = Buffer()
    entry = cy.declare(Entry)
    for word in range(min(count, lexicon.count - 1)):
        look_up(lexicon, word, cy.address(entry))
        out = cy.cast(cy.pointer[uint32_t], text.reserve(4 * cy.cast(int64_t, entry.size)))
        is_plain: cy.bint = entry.size == entry.length
        for i in range(entry.size):
            out[i] = entry.data[i] | 32
            is_plain &= entry.data[i] != ord("^")
        if is_plain:
            end_row(text, rows, entry.size, word)
            continue
        form: str = form_of(entry.data[: entry.size].decode())
        for spelling in dict.fromkeys((form, bare(form))):
            form = spelling
            out = cy.cast(cy.pointer[uint32_t], text.reserve(4 * len(form)))
            for i in range(len(form)):
                out[i] = cy.cast(cy.Py_UCS4, form[i])
            end_row(text, rows, len(form), word)
    ends, words = np.frombuffer(rows, np.int64).reshape(-1, 2).T
    return np.frombuffer(text, np.uint32), np.append(0, ends), words


@cy.cfunc
@cy.inline
@cy.exceptval(-1, check=False)
def end_row(text: Buffer, rows: Buffer, length: int64_t, word: int64_t) -> cy.int:
    text.size += 4 * length
    cy.cast(cy.pointer[uint32_t], text.extend(4))[0] = 10
    row = cy.cast(cy.pointer[int64_t], rows.extend(16))
    row[0], row[1] = text.size // 4, word
    return 0


def fitting(text: cy.const[uint32_t][::1], starts: cy.const[int64_t][::1], pattern: str) -> np.ndarray:
    """The rows that a pattern with the wildcards * and ? matches whole."""
    wanted: cy.const[uint32_t][::1] = np.frombuffer(f"{pattern}\0".encode("utf-32-le"), np.uint32)
    first: uint32_t = 0 if pattern[0] in "*?" else wanted[0]
    found: Buffer = Buffer()
    row: int64_t
    for row in range(starts.shape[0] - 1):
        if (not first or text[starts[row]] == first) and fits(cy.address(text[starts[row]]), cy.address(wanted[0])):
            found.append(cy.address(row), 8)
    return np.frombuffer(found, np.int64)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def fits(word: Characters, pattern: Characters) -> cy.bint:
    """Only the last star is ever tried again, so the time is at most the product of the lengths."""
    after_star: Characters = cy.NULL
    resumed: Characters = word
    while word[0] != 10:
        if pattern[0] == ord("*"):
            after_star = pattern = pattern + 1
            resumed = word
        elif pattern[0] == word[0] or pattern[0] == ord("?"):
            word, pattern = word + 1, pattern + 1
        elif after_star:
            word = resumed = resumed + 1
            pattern = after_star
        else:
            return False
    while pattern[0] == ord("*"):
        pattern += 1
    return not pattern[0]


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
    own: uint64_t = letter_sets(codes, np.array([0, length + 1]))[0]
    sets: cy.const[uint64_t][::1] = letters
    likely: int64_t[::1] = np.empty(sets.shape[0] + 1, np.int64)
    count: int64_t = 0
    row: int64_t
    for row in range(sets.shape[0]):
        likely[count] = row
        count += (count_ones(sets[row] & ~own) <= most) & (count_ones(own & ~sets[row]) <= most)
    found = []
    for i in range(count):
        row = likely[i]
        size: int64_t = starts[row + 1] - starts[row] - 1
        if length - most <= size <= length + most:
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
