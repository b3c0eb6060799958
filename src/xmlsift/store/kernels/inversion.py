"""Turns a segment's sequence of words into postings, as blocks.pxd lays them out."""

import cython as cy
import numpy as np
from cython.cimports.constants import layout
from cython.cimports.constants import marks as word_marks
from cython.cimports.libc.math import ceil, log2
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.processor import prefetch
from cython.cimports.xmlsift.store.kernels import blocks
from cython.cimports.xmlsift.store.kernels.bits import bit_length, write_bits
from cython.cimports.xmlsift.store.kernels.blocks import Skip

MAX_DOCUMENTS = 1 << 22
# While sorted, an occurrence is 64 bits: its document, its position, its variant, and these for its zone and inline.
MARK_BITS = cy.declare(cy.int, 3)
INLINE = cy.declare(cy.int, 4)
AHEAD = cy.declare(cy.int, 16)  # words, whose entries are fetched into the cache


def invert(
    words: cy.const[uint32_t][::1],
    marks: cy.const[uint8_t][::1],
    extra_positions: cy.const[int64_t][::1],
    extra_words: cy.const[int64_t][::1],
    entries: cy.const[uint32_t][:, ::1],
    word_starts: cy.const[uint32_t][::1],
    position_bits: np.ndarray,
    most: np.ndarray,
) -> tuple[Buffer, np.ndarray]:
    """The postings, and rows of each term's start, documents and occurrences.

    `entries` has each word's term and variant. The extra words stand at positions that ascend. A term has no more
    occurrences than `most` says, and at most one at a position.
    """
    writer: PostingsWriter = PostingsWriter(word_starts, position_bits, np.asarray(entries)[:, 1].max(initial=0))
    starts: int64_t[::1] = np.cumsum(most) - most
    cursors: int64_t[::1] = np.array(starts)
    occurrences: uint64_t[::1] = np.empty(most.sum() + 1, np.uint64)
    extra: int64_t = 0
    next_extra: int64_t = extra_positions[0] if extra_positions.shape[0] else -1
    for doc in range(word_starts.shape[0] - 1):
        at: int64_t
        for at in range(word_starts[doc], word_starts[doc + 1]):
            if at + AHEAD < words.shape[0]:
                prefetch(cy.address(entries[words[at + AHEAD], 0]))
                prefetch(cy.address(cursors[entries[words[at + AHEAD // 2], 0]]))
            place: uint64_t = cy.cast(uint64_t, doc) << writer.doc_shift
            place |= cy.cast(uint64_t, at - word_starts[doc]) << writer.position_shift
            place |= (marks[at] >> word_marks.ZONE_SHIFT & 3) | (INLINE if marks[at] & word_marks.INLINE else 0)
            term: uint32_t = entries[words[at], 0]
            occurrences[cursors[term]] = place | cy.cast(uint64_t, entries[words[at], 1]) << MARK_BITS
            cursors[term] += 1
            while at == next_extra:
                term = entries[extra_words[extra], 0]
                last: int64_t = cursors[term] - 1
                if last < starts[term] or (occurrences[last] ^ place) >> writer.position_shift:
                    occurrences[last + 1] = place | cy.cast(uint64_t, entries[extra_words[extra], 1]) << MARK_BITS
                    cursors[term] += 1
                extra += 1
                next_extra = extra_positions[extra] if extra < extra_positions.shape[0] else -1

    result = np.empty((starts.shape[0], 3), np.int64)
    rows: int64_t[:, ::1] = result
    for number in range(starts.shape[0]):
        rows[number, 0], rows[number, 2] = writer.stream.size, cursors[number] - starts[number]
        rows[number, 1] = writer.write_term(cy.address(occurrences[starts[number]]), rows[number, 2])
    writer.stream.zeros(16)
    return writer.stream, result


def fragment_frequencies(
    words: cy.const[uint32_t][::1], entries: cy.const[uint32_t][:, ::1], bounds: cy.const[int64_t][::1], terms: int64_t
) -> np.ndarray:
    """How many fragments hold each term."""
    result = np.zeros((terms, 2), np.int32)
    seen: cy.int[:, ::1] = result  # the count, and the last fragment counted plus 1
    for fragment in range(1, bounds.shape[0]):
        for at in range(bounds[fragment - 1], bounds[fragment]):
            if at + AHEAD < words.shape[0]:
                prefetch(cy.address(entries[words[at + AHEAD], 0]))
                prefetch(cy.address(seen[entries[words[at + AHEAD // 2], 0], 0]))
            term: uint32_t = entries[words[at], 0]
            seen[term, 0] += seen[term, 1] != fragment
            seen[term, 1] = fragment
    return result[:, 0]


@cy.final
@cy.cclass
class PostingsWriter:
    stream: Buffer
    word_starts: cy.const[uint32_t][::1]
    position_bits: cy.const[uint8_t][::1]
    position_shift: cy.int
    doc_shift: cy.int
    # The block at hand.
    size: cy.int
    docs: cy.int[64]
    fields: uint32_t[:, ::1]

    def __init__(self, word_starts: np.ndarray, position_bits: np.ndarray, last_variant: cy.uint) -> None:
        self.stream, self.word_starts, self.position_bits = Buffer(), word_starts, position_bits
        self.fields = np.empty((blocks.FIELDS, layout.POSTINGS_BLOCK), np.uint32)
        self.position_shift = MARK_BITS + bit_length(last_variant)
        self.doc_shift = self.position_shift + int(position_bits.max(initial=0))
        if self.doc_shift + bit_length(len(position_bits)) > 64 or self.doc_shift - MARK_BITS > 56:
            raise OverflowError("a word has too many forms")

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def write_term(self, occurrences: cy.pointer[uint64_t], count: int64_t) -> int64_t:
        """Returns the number of documents."""
        documents: int64_t = count > 0
        for i in range(1, count):
            documents += (occurrences[i] ^ occurrences[i - 1]) >> self.doc_shift != 0
        block_count: int64_t = (documents + layout.POSTINGS_BLOCK - 1) // layout.POSTINGS_BLOCK
        skips: int64_t = self.stream.size
        self.stream.zeros(block_count * cy.sizeof(Skip) if block_count > 1 else 0)
        first_block: int64_t = self.stream.size
        previous: cy.int = -1
        for block in range(block_count):
            taken: int64_t = self.gather(occurrences, count, previous)
            self.write_block(occurrences, taken)
            occurrences, count, previous = occurrences + taken, count - taken, self.docs[self.size - 1]
            if block_count > 1:
                skip: cy.pointer[Skip] = cy.cast(cy.pointer[Skip], self.stream.data + skips) + block
                skip.last_doc, skip.end = previous, self.stream.size - first_block
                self.write_bounds(skip)
        return documents

    @cy.cfunc
    @cy.exceptval(check=False)
    def gather(self, occurrences: cy.pointer[uint64_t], count: int64_t, previous: cy.int) -> int64_t:
        """Fills the fields of a block, and returns how many occurrences it has."""
        variant_mask: uint64_t = (cy.cast(uint64_t, 1) << self.position_shift - MARK_BITS) - 1
        by_marks = cy.declare(uint32_t[8])
        at: int64_t = 0
        self.size = 0
        while at < count and self.size < layout.POSTINGS_BLOCK:
            doc: uint64_t = occurrences[at] >> self.doc_shift
            first: int64_t = at
            present: uint32_t = 0
            variants: uint32_t = 0
            memset(by_marks, 0, cy.sizeof(by_marks))
            while at < count and occurrences[at] >> self.doc_shift == doc:
                variant: uint32_t = occurrences[at] >> MARK_BITS & variant_mask
                by_marks[occurrences[at] & 7] += 1
                present |= 1 << min(variant, cy.cast(uint32_t, blocks.LAST_VARIANT_BIT))
                variants |= variant
                at += 1
            row: cy.int = self.size
            self.fields[blocks.GAP, row], self.fields[blocks.COUNT, row] = doc - previous - 1, at - first - 1
            for zone in range(1, 4):
                self.fields[blocks.IN_ZONES + zone - 1, row] = by_marks[zone] + by_marks[INLINE + zone]
            self.fields[blocks.IN_ZONES + 3, row] = by_marks[4] + by_marks[5] + by_marks[6] + by_marks[7]
            self.fields[blocks.VARIANTS, row], self.fields[blocks.VARIANT, row] = present - 1, variants
            self.docs[row] = previous = doc
            self.size += 1
        return at

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def write_block(self, occurrences: cy.pointer[uint64_t], count: int64_t) -> cy.int:
        data = self.stream.reserve(4 * blocks.FIELDS * self.size + 8 * count + 32)
        widths = cy.declare(cy.int[8])
        bit: uint64_t = blocks.FIELDS
        data[0] = 0
        for field in range(blocks.FIELDS):
            union: uint32_t = 0
            for row in range(self.size):
                union |= self.fields[field, row]
            widths[field] = bit_length(union)
            if union:
                data[0] |= 1 << field
                write_bits(data, bit, widths[field])
                bit += blocks.FIELD_WIDTH_BITS
        for field in range(blocks.VARIANT):
            for row in range(self.size if widths[field] else 0):
                write_bits(data, bit, self.fields[field, row])
                bit += widths[field]
        for row in range(self.size):
            own: cy.int = self.fields[blocks.COUNT, row] + 1
            bit = self.write_occurrences(data, bit, occurrences, own, widths[blocks.VARIANT])
            occurrences += own
        self.stream.size += (bit + 7) // 8
        return 0

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def write_occurrences(
        self, data: cy.pointer[uint8_t], bit: uint64_t, own: cy.pointer[uint64_t], count: cy.int, variant_bits: cy.int
    ) -> uint64_t:
        whole: cy.int = self.position_bits[own[0] >> self.doc_shift]
        low: cy.int = whole - blocks.high_bits(count)
        end: uint64_t = bit + blocks.occurrence_bits(count, whole + variant_bits)
        for i in range(count):
            position: uint64_t = own[i] >> self.position_shift & (1 << low) - 1
            write_bits(data, bit, position << variant_bits | own[i] >> MARK_BITS & (1 << variant_bits) - 1)
            bit += low + variant_bits
        if bit < end:
            write_bits(data, bit, 0)
            memset(data + (bit >> 3) + 1, 0, (end >> 3) - (bit >> 3))
            for i in range(count):
                one: uint64_t = bit + i + ((own[i] >> self.position_shift & (1 << whole) - 1) >> low)
                data[one >> 3] |= 1 << (one & 7)
        return end

    @cy.cfunc
    @cy.exceptval(check=False)
    def write_bounds(self, skip: cy.pointer[Skip]) -> cy.void:
        fields = cy.declare(cy.int[4], [blocks.COUNT, blocks.IN_ZONES, blocks.IN_ZONES + 1, blocks.IN_ZONES + 3])
        for bounded in range(blocks.BOUNDED):
            most: cy.double = 0
            densest: cy.double = 0
            for row in range(self.size):
                count: cy.double = self.fields[fields[bounded], row] + (bounded == 0)
                length: cy.double = self.word_starts[self.docs[row] + 1] - self.word_starts[self.docs[row]]
                most, densest = max(most, count), max(densest, count / length)
            if most:
                skip.most[bounded] = 1 + cy.cast(cy.int, ceil(blocks.STEPS_AN_OCTAVE * log2(most)))
                skip.densest[bounded] = 255 + cy.cast(cy.int, ceil(blocks.STEPS_AN_OCTAVE * log2(densest)))
