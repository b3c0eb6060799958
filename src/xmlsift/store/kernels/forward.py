# ruff: noqa: F821 (structs, constants and C types come from forward.pxd)
"""Reads the forward stream: for each position, the word as written and the *gap* before it, as numbers.

A gap is the text between two words, with the marks of the second. The documents' readable texts are joined by a zero
character, and an empty word at the end bears the last gap. Positions and places count from the segment's start.
"""

import cython as cy
import numpy as np
from cython.cimports.constants import marks as word_marks
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.xmlsift.kernels.deadlines import keep_going
from cython.cimports.xmlsift.kernels.processor import prefetch, trailing_zeros
from cython.cimports.xmlsift.kernels.utf8 import skip_characters
from cython.cimports.xmlsift.store.kernels.bits import read_bits
from cython.cimports.xmlsift.store.kernels.tables import Row, cell, find_row

COPIED_AT_ONCE = cy.declare(cy.int, 16)
LONG_TEXT = cy.declare(cy.int, 400)  # characters


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(-1, check=False)
def take_numbers(forward: Forward, walk: cy.pointer[Walk]) -> cy.int:
    """Of the next gap and word."""
    if not walk.position & (STRIDE - 1):
        checked(forward.word_stream, walk.word_bit >> 3, (walk.word_bit >> 3) + SPARE_BYTES)
        checked(forward.gap_stream, walk.gap_bit >> 3, (walk.gap_bit >> 3) + SPARE_BYTES)
        checked(forward.marks, walk.position >> 1, (walk.position + STRIDE) >> 1)
    bits: uint64_t = read_bits(forward.word_stream.data, walk.word_bit, 56)
    width: cy.int = forward.class_widths[bits & (CLASSES - 1)]
    walk.word = forward.class_starts[bits & (CLASSES - 1)] + (bits >> CLASS_BITS & (cy.cast(uint64_t, 1) << width) - 1)
    walk.word_bit += CLASS_BITS + width
    bits = read_bits(forward.gap_stream.data, walk.gap_bit, 56)
    width = trailing_zeros(bits)
    least: cy.int = (1 << width) - 1
    walk.gap = forward.gap_starts[low_marks(forward.marks.data, walk.position)] + least + (bits >> width + 1 & least)
    walk.gap_bit += 2 * width + 1
    walk.position += 1
    return 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(-1, check=False)
def step(forward: Forward, walk: cy.pointer[Walk]) -> cy.int:
    take_numbers(forward, walk)
    look_up(forward.gaps, walk.gap, cy.address(walk.gap_text))
    look_up(forward.words, walk.word, cy.address(walk.word_text))
    walk.start = walk.place + walk.gap_text.length
    walk.place = walk.start + walk.word_text.length
    return 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(-1, check=False)
def append(text: Buffer, entry: cy.pointer[Entry]) -> cy.int:
    out: cy.pointer[uint8_t] = text.reserve(entry.size + COPIED_AT_ONCE)
    memcpy(out, entry.data, 16)
    if entry.size > COPIED_AT_ONCE:
        memcpy(out, entry.data, entry.size)
    text.size += entry.size
    return 0


@cy.final
@cy.cclass
class Lexicon:
    """The strings of words or of gaps, the commonest first."""

    def __init__(self, file: object, name: str) -> None:
        self.data, self.starts = file.region(name), file.region(f"{name}.starts")
        self.count = self.starts.size // 4 - 1

    def verify(self):
        checked(self.data, 0, self.data.size)
        checked(self.starts, 0, self.starts.size)
        self.is_verified = True
        return 0

    def __getitem__(self, number: int64_t) -> str:
        entry = cy.declare(Entry)
        look_up(self, number, cy.address(entry))
        return entry.data[: entry.size].decode()

    def lines(self, numbers: cy.const[int64_t][:]) -> Buffer:
        """These strings in UTF-8, a line each."""
        text: Buffer = Buffer()
        entry = cy.declare(Entry)
        for i in range(numbers.shape[0]):
            look_up(self, numbers[i], cy.address(entry))
            append(text, cy.address(entry))
            cy.cast(cy.p_char, text.extend(1))[0] = 10
        return text


@cy.final
@cy.cclass
class Forward:
    def __init__(self, file: object) -> None:
        self.marks, self.word_stream, self.gap_stream = map(file.region, ("marks", "word_stream", "gap_stream"))
        self.words, self.gaps = Lexicon(file, "words"), Lexicon(file, "gaps")
        for number, row in enumerate(file["classes"].T.tolist()):
            self.class_starts[number], self.class_widths[number], self.gap_starts[number] = row
        self.gap_marks = file["gap_marks"]
        self.checkpoints, self.count = Table(file.region("checkpoints")), file.facts["words"]

    def enter(self, checkpoint, walk):
        row = cy.declare(Row)
        keep_going()
        find_row(self.checkpoints, checkpoint, cy.address(row))
        walk.position, walk.place = checkpoint * STRIDE, cell(cy.address(row), layout.CHECKPOINT_PLACE)
        walk.word_bit = cell(cy.address(row), layout.CHECKPOINT_WORD_BIT)
        walk.gap_bit = cell(cy.address(row), layout.CHECKPOINT_GAP_BIT)
        return 0

    def go_to(self, position, walk):
        """Reads up to that word. A walk that has not begun has position -1."""
        if not 0 <= position <= self.count:
            raise IndexError("a position lies outside its segment")
        if not position - (position & (STRIDE - 1)) < walk.position <= position + 1:
            self.enter(position // STRIDE, walk)
        while walk.position <= position:
            step(self, walk)
        return 0

    def checkpoint_before(self, place, low, high):
        """The place must lie from the gap before word `low` to the gap before word `high`."""
        first: int64_t = low // STRIDE
        return self.checkpoints.first_not_below(layout.CHECKPOINT_PLACE, place + 1, first + 1, high // STRIDE + 1) - 1

    def position_at(self, place, low, high):
        """The first word that ends after the place, or `high`."""
        walk = cy.declare(Walk)
        self.enter(self.checkpoint_before(place, low, high), cy.address(walk))
        step(self, cy.address(walk))
        while walk.place <= place and walk.position <= high:
            step(self, cy.address(walk))
        return walk.position - 1

    def append_strides(self, first, stop, text):
        """The text between two checkpoints. Nothing needs its characters counted."""
        walk, gap, word = cy.declare(Walk), cy.declare(Entry), cy.declare(Entry)
        checkpoint: int64_t
        gaps, words = cy.declare(cy.int[STRIDE]), cy.declare(cy.int[STRIDE])
        i: cy.int
        for checkpoint in range(first, stop):
            if checkpoint == first or not checkpoint & 255:
                self.enter(checkpoint, cy.address(walk))
            own: Walk = walk  # which can stay in registers
            for i in range(STRIDE):
                take_numbers(self, cy.address(own))
                gaps[i], words[i] = own.gap, own.word
                prefetch(self.words.starts.data + 4 * cy.cast(int64_t, own.word))
            walk = own
            for i in range(STRIDE):
                find_bytes(self.gaps, gaps[i], cy.address(gap))
                find_bytes(self.words, words[i], cy.address(word))
                append(text, cy.address(gap))
                append(text, cy.address(word))
        return 0

    def between(self, start, end, low, high):
        """The text between two places."""
        if start >= end:
            return ""
        walk = cy.declare(Walk)
        text: Buffer = Buffer.__new__(Buffer)
        text.reserve(end - start + 2 * SPARE_BYTES)
        self.characters_read += end - start
        if not self.words.is_verified and self.characters_read > self.words.data.size // 4:
            self.words.verify()
            self.gaps.verify()
        checkpoint: int64_t = self.checkpoint_before(start, low, high)
        self.enter(checkpoint, cy.address(walk))
        skipped: int64_t = start - walk.place
        if end - start > LONG_TEXT:
            final: int64_t = self.checkpoint_before(end, checkpoint * STRIDE, high)
            self.append_strides(checkpoint, final, text)
            self.enter(final, cy.address(walk))
        while walk.place < end and walk.position <= self.count:
            step(self, cy.address(walk))
            append(text, cy.address(walk.gap_text))
            append(text, cy.address(walk.word_text))
        last: cy.pointer[cy.const[uint8_t]] = text.data + text.size
        for _ in range(walk.place - end):
            last -= 1
            while last[0] & 0xC0 == 0x80:
                last -= 1
        first: cy.pointer[cy.const[uint8_t]] = skip_characters(text.data, last, skipped)
        return first[: last - first].decode()

    def at(self, positions: cy.const[int64_t][:]) -> np.ndarray:
        """Five rows: each word's number, start and end, the gap before it, and its marks. Quickest in order."""
        result = np.empty((5, positions.shape[0]), np.int64)
        out: int64_t[:, ::1] = result
        walk = cy.declare(Walk)
        walk.position = -1
        for i in range(positions.shape[0]):
            self.go_to(positions[i], cy.address(walk))
            out[0, i], out[1, i], out[2, i] = walk.word, walk.start, walk.place
            out[3, i], out[4, i] = walk.gap, self.gap_marks[walk.gap]
        return result

    def read_words(self, first, stop, out):
        """The numbers of the words at these positions."""
        walk = cy.declare(Walk)
        if not 0 <= first <= stop <= self.count:
            raise IndexError("a position lies outside its segment")
        self.enter(first // STRIDE, cy.address(walk))
        while walk.position < stop:
            take_numbers(self, cy.address(walk))
            out[max(walk.position - 1 - first, 0)] = walk.word
        return 0

    def translated(self, numbers: cy.const[uint32_t][::1]) -> tuple[np.ndarray, np.ndarray]:
        """For every position, the number that `numbers` has for its word, and its marks."""
        results = np.empty(self.count, np.uint32), np.empty(self.count, np.uint8)
        words: uint32_t[::1] = results[0]
        marks: uint8_t[::1] = results[1]
        walk = cy.declare(Walk)
        self.enter(0, cy.address(walk))
        for position in range(self.count):
            take_numbers(self, cy.address(walk))
            words[position], marks[position] = numbers[walk.word], self.gap_marks[walk.gap]
        return results

    def sentence_starts(self) -> np.ndarray:
        found: Buffer = Buffer()
        marks = cy.cast(cy.pointer[cy.const[uint64_t]], checked(self.marks, 0, self.marks.size))
        for sixteen in range((self.count + 15) // 16):
            bits: uint64_t = marks[sixteen] & cy.cast(uint64_t, 0x1111111111111111) * word_marks.SENTENCE
            while bits:
                cy.cast(cy.pointer[uint32_t], found.reserve(4))[0] = 16 * sixteen + trailing_zeros(bits) // 4
                found.size, bits = found.size + 4, bits & (bits - 1)
        return np.frombuffer(found, np.uint32)

    def after_gaps(self, is_wanted: cy.const[uint8_t][::1]) -> np.ndarray:
        """The positions before which any of some gaps stands."""
        found: Buffer = Buffer()
        walk = cy.declare(Walk)
        self.enter(0, cy.address(walk))
        position: int64_t
        for position in range(self.count + 1):
            take_numbers(self, cy.address(walk))
            if is_wanted[walk.gap]:
                found.append(cy.address(position), 8)
        return np.frombuffer(found, np.int64)
