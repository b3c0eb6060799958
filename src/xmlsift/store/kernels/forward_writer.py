"""Collects a segment's words and gaps, and writes the forward stream that forward.py reads."""

import cython as cy
import numpy as np
from cython.cimports.constants import layout
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.xmlsift.kernels.buffers import Buffer, Interner
from cython.cimports.xmlsift.kernels.structs import Token
from cython.cimports.xmlsift.kernels.utf8 import put_characters
from cython.cimports.xmlsift.store.kernels.bits import write_bits
from cython.cimports.xmlsift.store.kernels.forward import CLASS_BITS, CLASSES, LOW_MARKS, SPARE_BYTES, STRIDE
from cython.cimports.xmlsift.store.kernels.tables import Rows

from xmlsift.store.kernels.tables import pack_table

CODE_SHIFT = cy.declare(cy.int, 8)  # a code is its bits, and below them their number
NO_CHARACTER = cy.declare(cy.int, 128)


@cy.final
@cy.cclass
class ForwardWriter:
    """`words`, `gaps` and `marks` have a number for each position: the first two of 32 bits, by first sight."""

    words = cy.declare(Buffer, visibility="readonly")
    gaps = cy.declare(Buffer, visibility="readonly")
    marks = cy.declare(Buffer, visibility="readonly")
    place = cy.declare(int64_t, visibility="readonly")  # at which the next document starts
    known_gaps = cy.declare(Interner, visibility="readonly")  # a key is the marks, then the text
    gap_ends = cy.declare(Buffer, visibility="readonly")  # of those keys
    short_gaps: cy.int[:, ::1]  # by marks and one ASCII character or none: the gap's number plus 1
    key: Buffer  # of the gap at hand. Between documents it holds what followed the last word
    last_end: int64_t
    checkpoints: Rows

    def __init__(self) -> None:
        self.words, self.gaps, self.marks = Buffer(), Buffer(), Buffer()
        self.checkpoints = Rows(layout.CHECKPOINT_COLUMNS)
        self.known_gaps, self.gap_ends, self.key = Interner(), Buffer(), Buffer()
        self.short_gaps = np.zeros((256, NO_CHARACTER + 1), np.intc)
        self.key.zeros(1)

    def add(self, shown: Buffer, token_rows: Buffer) -> None:
        text, tokens = cy.cast(cy.p_uint, shown.data), cy.cast(cy.pointer[Token], token_rows.data)
        count: int64_t = token_rows.size // cy.sizeof(Token)
        first: int64_t = self.marks.size
        words = cy.cast(cy.pointer[uint32_t], self.words.extend(4 * count))
        gaps = cy.cast(cy.pointer[uint32_t], self.gaps.extend(4 * count))
        marks = self.marks.extend(count)
        end: cy.int = 0
        for i in range(count):
            if not (first + i) & (STRIDE - 1):
                self.checkpoints.add()[layout.CHECKPOINT_PLACE] = self.last_end
            words[i], marks[i] = tokens[i].word, tokens[i].marks
            length: cy.int = tokens[i].start - end
            if i and length <= 1 and (not length or text[end] < 128):
                gaps[i] = self.short_gap(text + end, length, marks[i])
            else:
                gaps[i] = self.gap(text + end, length, marks[i])
            end = tokens[i].end
            self.last_end = self.place + end
        rest: int64_t = shown.size // 4 - end
        self.key.size += put_characters(self.key.reserve(4 * rest), text + end, rest)
        self.key.zeros(1)
        self.place += shown.size // 4 + 1

    @cy.cfunc
    @cy.inline
    @cy.exceptval(-1, check=False)
    def short_gap(self, text: cy.p_uint, length: cy.int, marks: cy.int) -> cy.int:
        known: cy.p_int = cy.address(self.short_gaps[marks, text[0] if length else NO_CHARACTER])
        if not known[0]:
            known[0] = 1 + self.gap(text, length, marks)
        return known[0] - 1

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def gap(self, text: cy.p_uint, length: int64_t, marks: cy.int) -> cy.int:
        key: Buffer = self.key
        size: int64_t = put_characters(key.reserve(4 * length), text, length) + key.size
        key.data[0], key.size = marks, 1
        number: cy.int = self.known_gaps.add(key.data, size)
        if 8 * self.known_gaps.count > self.gap_ends.size:
            cy.cast(cy.pointer[int64_t], self.gap_ends.extend(8))[0] = self.known_gaps.keys.size
        return number

    def gap_texts(self) -> list[bytes]:
        keys: bytes = bytes(self.known_gaps.keys)
        ends = np.frombuffer(self.gap_ends, np.int64).tolist()
        return [keys[start + 1 : end - 1] for start, end in zip([0, *ends], ends)]  # noqa: B905

    def arrays(self, written: Buffer) -> tuple[dict[str, object], np.ndarray, np.ndarray]:
        """`written` has the keys of the words (see text/kernels/tokens.py). Also gives their new numbers and counts."""
        count: int64_t = self.marks.size
        if not count & (STRIDE - 1):
            self.checkpoints.add()[layout.CHECKPOINT_PLACE] = self.last_end
        last_gap: cy.int = self.gap(cy.NULL, 0, 0)
        word_ends = np.flatnonzero(np.frombuffer(written, np.uint8) == ord("\n")) + 1
        word_counts = tally(self.words, len(word_ends) + 1)
        word_order = np.argsort(-word_counts, kind="stable")
        word_numbers = ranks_in(word_order)
        class_starts, class_widths = classes_for(word_counts[word_order])
        classes = class_starts.searchsorted(word_numbers, "right") - 1
        word_codes = (word_numbers - class_starts[classes]) << CLASS_BITS | classes
        word_codes = word_codes << CODE_SHIFT | CLASS_BITS + class_widths[classes]

        gap_ends = np.frombuffer(self.gap_ends, np.int64)
        gap_marks = np.frombuffer(self.known_gaps.keys, np.uint8)[np.append(0, gap_ends)[: len(gap_ends)]]
        gap_order = np.lexsort((-tally(self.gaps, len(gap_ends)), gap_marks & LOW_MARKS))
        gap_starts = (gap_marks[gap_order] & LOW_MARKS).searchsorted(np.arange(LOW_MARKS + 1))
        gap_codes = gamma_codes(ranks_in(gap_order) - gap_starts[gap_marks & LOW_MARKS] + 1)

        marks = np.append(np.frombuffer(self.marks, np.uint8), np.zeros(STRIDE + count % 2, np.uint8)) & LOW_MARKS
        arrays = {
            "marks": marks[::2] | marks[1::2] << 4,
            "word_stream": self.stream(self.words, len(word_ends), word_codes, layout.CHECKPOINT_WORD_BIT),
            "gap_stream": self.stream(self.gaps, last_gap, gap_codes, layout.CHECKPOINT_GAP_BIT),
            "checkpoints": pack_table(self.checkpoints.array()),
            "gap_marks": gap_marks[gap_order],
            "classes": np.array([class_starts, class_widths, gap_starts], np.int32),
        }
        arrays["words"], arrays["words.starts"] = lexicon(written, word_ends, word_order[: len(word_ends)])
        arrays["gaps"], arrays["gaps.starts"] = lexicon(self.known_gaps.keys, gap_ends, gap_order)
        return arrays, word_numbers[: len(word_ends)], word_counts[: len(word_ends)]

    @cy.cfunc
    def stream(self, numbers: Buffer, last: uint32_t, codes: cy.const[int64_t][::1], column: cy.int) -> Buffer:
        """The codes of the numbers and then of `last`. Their checkpoints go into this column."""
        count: int64_t = self.marks.size
        number = cy.cast(cy.pointer[uint32_t], numbers.data)
        stream: Buffer = Buffer()
        bit: uint64_t = 0
        for at in range(count + 1):
            if not at & (STRIDE - 1):
                self.checkpoints.at(at // STRIDE)[column], stream.size = bit, (bit + 7) // 8
                stream.reserve(SPARE_BYTES)
            code: uint64_t = codes[number[at] if at < count else last]
            write_bits(stream.data, bit, code >> CODE_SHIFT)
            bit += code & (1 << CODE_SHIFT) - 1
        stream.size = (bit + 7) // 8
        stream.zeros(SPARE_BYTES + 8)
        return stream


def tally(numbers: Buffer, count: int64_t) -> np.ndarray:
    """How often each number below `count` occurs."""
    result = np.zeros(count, np.int32)
    counts: cy.int[::1] = result
    number: uint32_t
    for number in cy.cast(cy.pointer[uint32_t], numbers.data)[: numbers.size // 4]:
        counts[number] += 1
    return result


def ranks_in(order: np.ndarray) -> np.ndarray:
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order))
    return ranks


def classes_for(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first number and the width of each class, for words with these falling counts."""
    totals = np.append(0, np.cumsum(counts, dtype=np.int64))
    starts, widths = [0], []
    for left in range(CLASSES, 0, -1):
        start = min(starts[len(widths)], len(counts))
        size = max(int(totals.searchsorted(totals[start] + (totals[len(counts)] - totals[start]) / left)) - start, 1)
        widths.append(round(np.log2(size)) if left > 1 else max(len(counts) - start - 1, 0).bit_length())
        starts.append(start + 2 ** widths[len(widths) - 1])
    return np.minimum(starts[:CLASSES], len(counts)), np.array(widths)


def gamma_codes(numbers: np.ndarray) -> np.ndarray:
    """As many zeros as a number has bits after its highest, then a one, then those bits."""
    widths = np.frexp(numbers)[1].astype(np.int64) - 1
    if widths.max() > 27:
        raise OverflowError("a segment has too many distinct gaps")
    return ((numbers - (1 << widths)) << widths + 1 | 1 << widths) << CODE_SHIFT | 2 * widths + 1


def lexicon(keys: Buffer, ends: cy.const[int64_t][::1], order: cy.const[int64_t][::1]) -> tuple[Buffer, np.ndarray]:
    """An Interner's keys in this order, each less its first byte, and then an empty string."""
    data: Buffer = Buffer()
    result = np.empty(order.shape[0] + 2, np.uint32)
    starts: uint32_t[::1] = result
    if keys.size >= 1 << 31:
        raise OverflowError("a segment's distinct words take more than 2 GB")
    out: cy.pointer[uint8_t] = data.reserve(keys.size)
    for rank in range(order.shape[0]):
        starts[rank] = 2 * data.size
        for at in range((ends[order[rank] - 1] if order[rank] else 0) + 1, ends[order[rank]] - 1):
            out[data.size] = keys.data[at]
            starts[rank] |= keys.data[at] >> 7
            data.size += 1
    result[order.shape[0] :] = 2 * data.size
    data.zeros(SPARE_BYTES)
    return data, result
