# ruff: noqa: F821 (structs and C types come from postings.pxd)
"""Reads a term's postings, which blocks.pxd lays out, through all the segments."""

import cython as cy
from cython.cimports.xmlsift.kernels.deadlines import keep_going
from cython.cimports.xmlsift.kernels.processor import count_ones, prefetch, trailing_zeros
from cython.cimports.xmlsift.store.kernels import blocks
from cython.cimports.xmlsift.store.kernels.bits import read_bits
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, UNBOUNDED, ZONES, Bounds, Occurrence, advance
from cython.cimports.xmlsift.store.kernels.forward import Entry, look_up
from cython.cimports.xmlsift.store.kernels.keys import find_key
from cython.cimports.xmlsift.store.kernels.reader import SegmentReader
from cython.cimports.xmlsift.store.kernels.tables import Row, cell, find_row

from xmlsift.store.kernels.cursors import NOWHERE

Bytes = cy.typedef(cy.pointer[cy.const[uint8_t]])
Skips = cy.typedef(cy.pointer[cy.const[Skip]])

# What the steps of a Skip stand for, and a little more, for rounding.
MOST = cy.declare(cy.double[256])
DENSEST = cy.declare(cy.double[256])
for _step in range(1, 256):
    MOST[_step] = 1.000001 * 2.0 ** ((_step - 1.0) / blocks.STEPS_AN_OCTAVE)
    DENSEST[_step] = 1.000001 * 2.0 ** ((_step - 255.0) / blocks.STEPS_AN_OCTAVE)


@cy.cclass
class Spelling:
    """Says which of a term's words were typed. The base class takes all that are written as one word."""

    def matches(self, word, size):
        return True


def postings_of(collection: Collection, key: uint64_t, spelling: Spelling | None = None) -> Postings:
    """Without a spelling, every occurrence counts as typed."""
    postings: TermPostings = None
    for segment in range(collection.segment_count):
        term: int64_t = find_key(cy.cast(SegmentReader, collection.borrowed[segment]).keys, key)
        if term >= 0:
            postings = new_postings(collection, spelling) if postings is None else postings
            postings.add_part(segment, term)
    if postings is None:
        return NOWHERE
    postings.leave_out_deleted()
    return postings


def new_postings(collection: Collection, spelling: Spelling | None) -> TermPostings:
    postings: TermPostings = TermPostings.__new__(TermPostings)
    postings.collection = postings.owner = collection
    postings.ranks, postings.spelling = cy.address(collection.ranks[0]), spelling
    postings.part_rows = Buffer.__new__(Buffer)
    return postings


@cy.cclass
class TermPostings(Postings):
    def add_part(self, segment, term):
        reader = cy.cast(SegmentReader, self.owner.borrowed[segment])
        part = cy.cast(cy.pointer[Part], self.part_rows.extend(cy.sizeof(Part)))
        self.parts, self.part_count = cy.cast(cy.pointer[Part], self.part_rows.data), self.part_count + 1
        memory = cy.declare(Row)
        row: cy.pointer[Row] = cy.address(memory)
        find_row(reader.terms, term, row)
        part.segment, part.documents, part.start = (
            segment,
            cell(row, layout.TERM_DOCUMENTS),
            cell(row, layout.TERM_START),
        )
        part.first_spelling = cell(row, layout.TERM_FIRST_SPELLING)
        self.count += part.documents
        self.occurrences += cell(row, layout.TERM_OCCURRENCES)
        find_row(reader.terms, term + 1, row)
        part.end = cell(row, layout.TERM_START)
        part.spellings = cell(row, layout.TERM_FIRST_SPELLING) - part.first_spelling
        return 0

    def leave_out_deleted(self):
        """From the counts. Only a segment with deletions is read."""
        part: cy.pointer[Part]
        for part in self.parts[: self.part_count]:
            if self.owner.has_deletions[part.segment]:
                cursor: Cursor = new_cursor(self)
                doc: cy.int = advance(cursor, self.owner.bases[part.segment])
                while doc < self.owner.bases[part.segment + 1]:
                    for row in range(cursor.size):
                        if self.ranks[cursor.docs[row]] < 0:
                            self.count, self.occurrences = self.count - 1, self.occurrences - cursor.counts[row]
                    doc = advance(cursor, cursor.docs[cursor.size - 1] + 1)
        return 0

    def describe_variants(self):
        traits: Buffer = Buffer.__new__(Buffer)
        memory = cy.declare(Row)
        row: cy.pointer[Row] = cy.address(memory)
        entry = cy.declare(Entry)
        part: cy.pointer[Part]
        for part in self.parts[: self.part_count]:  # each segment's memory is fetched while the others' is awaited
            reader = cy.cast(SegmentReader, self.owner.borrowed[part.segment])
            prefetch(reader.postings.data + part.start)
            for number in range(part.first_spelling, part.first_spelling + min(part.spellings, 8)):
                find_row(reader.spellings, number, row)
                prefetch(reader.forward.words.starts.data + 4 * cell(row, layout.SPELLING_WORD))
        for part in self.parts[: self.part_count]:
            reader = cy.cast(SegmentReader, self.owner.borrowed[part.segment])
            part.variants, part.typed_bits = traits.size, 0
            own = traits.extend(part.spellings + 1)
            own[0], last, all_typed = TYPED, -1, True
            for number in range(part.first_spelling, part.first_spelling + part.spellings):
                find_row(reader.spellings, number, row)
                variant: cy.int = cell(row, layout.SPELLING_VARIANT)
                if variant == last:
                    continue
                shape: cy.int = cell(row, layout.SPELLING_SHAPE)
                is_typed: cy.bint = self.spelling is None or (shape > layout.PART and self.spelling.takes_joined)
                if not is_typed and shape == layout.WRITTEN:
                    look_up(reader.forward.words, cell(row, layout.SPELLING_WORD), cy.address(entry))
                    is_typed = self.spelling.matches(entry.data, entry.size)
                own[variant] = (TYPED if is_typed else 0) | max(shape - 1, 0)
                part.typed_bits |= is_typed << min(variant, cy.cast(cy.int, blocks.LAST_VARIANT_BIT))
                last, all_typed = variant, all_typed and is_typed
            part.typed_bits = -1 if all_typed else part.typed_bits
        self.traits = traits
        return 0

    def cursor(self):
        if self.traits is None:
            self.describe_variants()
        return new_cursor(self)

    def counting_cursor(self):
        return new_cursor(self)

    def written(self) -> set[str]:
        """Its words, in any document that its segments have or had."""
        row = cy.declare(Row)
        words = set()
        part: cy.pointer[Part]
        for part in self.parts[: self.part_count]:
            reader = cy.cast(SegmentReader, self.owner.borrowed[part.segment])
            for number in range(part.first_spelling, part.first_spelling + part.spellings):
                find_row(reader.spellings, number, cy.address(row))
                if cell(cy.address(row), layout.SPELLING_SHAPE) == layout.WRITTEN:
                    words.add(reader.forward.words[cell(cy.address(row), layout.SPELLING_WORD)])
        return words


@cy.cfunc
def new_cursor(postings: TermPostings) -> TermCursor:
    cursor: TermCursor = TermCursor.__new__(TermCursor)
    cursor.postings, cursor.collection, cursor.low = postings, postings.owner, NO_MORE
    return cursor


@cy.final
@cy.cclass
class TermCursor(Cursor):
    postings: TermPostings
    collection: Collection
    part: cy.pointer[Part]
    block: cy.int
    data: cy.pointer[cy.const[uint8_t]]
    widths: cy.int[8]
    field_bits: cy.int[8]  # where each field starts; the last, where the occurrences do
    located: cy.int  # the row whose occurrences start at `located_bit`
    located_bit: int64_t
    doc_memory: cy.int[64]
    count_memory: cy.int[64]

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def load(self, doc: cy.int) -> cy.int:
        part: cy.pointer[Part] = self.postings.parts
        count: cy.int
        block: cy.int
        skips: Skips
        low: cy.int = doc
        keep_going()
        while part < self.postings.parts + self.postings.part_count:
            if doc < self.collection.bases[part.segment + 1]:
                base: cy.int = self.collection.bases[part.segment]
                count = block_count(part)
                if count == 1:
                    self.decode(part, 0, part.start, part.end, base - 1)
                    self.low = min(low, base)
                    if self.docs[self.size - 1] >= doc:
                        return 0
                else:
                    skips = skips_of(self.collection, part)
                    block = first_block_from(skips, count, doc - base)
                    if block < count:
                        first: int64_t = part.start + count * cy.sizeof(Skip)
                        previous: cy.int = base + (cy.cast(cy.int, skips[block - 1].last_doc) if block else -1)
                        if self.size == 1 or (part == self.part and block == self.block + 1):
                            expect_blocks(cy.cast(Bytes, skips + count), skips + block, min(count - block, 3))
                        start: int64_t = first + (skips[block - 1].end if block else 0)
                        self.decode(part, block, start, first + skips[block].end, previous)
                        self.low = min(low, previous + 1)
                        return 0
            part += 1
        return Cursor.load(self, doc)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def decode(self, part: cy.pointer[Part], block: cy.int, start: int64_t, end: int64_t, doc: cy.int) -> cy.int:
        data: cy.pointer[cy.const[uint8_t]] = bytes_of(self.collection, part, start, end)
        size: cy.int = min(layout.POSTINGS_BLOCK, part.documents - block * layout.POSTINGS_BLOCK)
        bit: cy.int = blocks.FIELDS
        field: cy.int
        row: cy.int
        for field in range(blocks.FIELDS):
            taken: cy.int = blocks.FIELD_WIDTH_BITS * (data[0] >> field & 1)
            self.widths[field] = read_bits(data, bit, taken)
            bit += taken
        for field in range(blocks.FIELDS):
            self.field_bits[field] = bit
            bit += size * self.widths[field]
        gap_bit, gap_width = self.field_bits[blocks.GAP], self.widths[blocks.GAP]
        count_bit, count_width = self.field_bits[blocks.COUNT], self.widths[blocks.COUNT]
        for row in range(size):
            doc += 1 + read_bits(data, gap_bit + row * gap_width, gap_width)
            self.doc_memory[row] = doc
        for row in range(0 if self.skips_counts else size):
            self.count_memory[row] = 1 + read_bits(data, count_bit + row * count_width, count_width)
        self.part, self.block, self.data, self.size, self.row = part, block, data, size, 0
        self.docs, self.counts = self.doc_memory, self.count_memory
        self.located, self.located_bit = 0, self.field_bits[blocks.VARIANT]
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def add_zones(self, first: cy.int, stop: cy.int, extras: cy.p_const_double, tfs: cy.p_double) -> cy.int:
        zone: cy.int
        i: cy.int
        for zone in range(ZONES):
            width: cy.int = self.widths[blocks.IN_ZONES + zone]
            bit: cy.int = self.field_bits[blocks.IN_ZONES + zone] + first * width
            for i in range(stop - first if width and extras[zone] else 0):
                tfs[i] += extras[zone] * cy.cast(cy.int, read_bits(self.data, bit + i * width, width))
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def find_typed(self, first: cy.int, stop: cy.int, out: cy.pointer[uint8_t]) -> cy.int:
        if self.part.typed_bits < 0:
            return 0
        width: cy.int = self.widths[blocks.VARIANTS]
        row: cy.int
        for row in range(first, stop):
            present: cy.int = 1 + read_bits(self.data, self.field_bits[blocks.VARIANTS] + row * width, width)
            out[row - first] = present & self.part.typed_bits != 0
        return 1

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def read(self, low: cy.int, high: cy.int, out: Buffer) -> cy.int:
        segment: cy.int = self.part.segment
        position_bits: cy.pointer[cy.const[uint8_t]] = (
            cy.address(cy.cast(SegmentReader, self.collection.borrowed[segment]).position_bits[0])
            - self.collection.bases[segment]
        )
        variant_bits: cy.int = self.widths[blocks.VARIANT]
        if self.row < self.located:
            self.located, self.located_bit = 0, self.field_bits[blocks.VARIANT]
        bit: int64_t = self.located_bit
        i: cy.int
        for i in range(self.located, self.row):
            bit += blocks.occurrence_bits(self.counts[i], position_bits[self.docs[i]] + variant_bits)
        self.located, self.located_bit = self.row, bit
        count: cy.int = self.counts[self.row]
        found = cy.cast(cy.pointer[Occurrence], out.reserve(cy.cast(int64_t, count) * cy.sizeof(Occurrence)))
        count = self.unpack(found, count, position_bits[self.docs[self.row]] - blocks.high_bits(count), low, high)
        out.size += cy.cast(int64_t, count) * cy.sizeof(Occurrence)
        return count

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def unpack(
        self, found: cy.pointer[Occurrence], count: cy.int, low_bits: cy.int, low: cy.int, high: cy.int
    ) -> cy.int:
        """The located row's occurrences between two positions. Returns their number."""
        data, start, variant_bits = self.data, self.located_bit, self.widths[blocks.VARIANT]
        traits: cy.pointer[uint8_t] = self.postings.traits.data + self.part.variants
        width: int64_t = low_bits + variant_bits
        kept: cy.int = 0
        i: cy.int = 0
        passed: int64_t = 0  # of the bits that give the high parts
        while i < count:
            ones: uint64_t = read_bits(data, start + count * width + passed, 56) if count >= blocks.MANY else 255
            if low and count >= blocks.MANY and (passed + 57 - i - count_ones(ones)) << low_bits <= low:
                i, ones = i + count_ones(ones), 0
            while ones and i < count:
                value: uint64_t = read_bits(data, start + i * width, width)
                position: cy.int = (passed + trailing_zeros(ones) - i) << low_bits | value >> variant_bits
                if position >= high:
                    return kept
                own: cy.int = traits[value & (1 << variant_bits) - 1]
                found[kept] = Occurrence(position, position + (own & ~TYPED), own >= TYPED)
                kept, i, ones = kept + (position >= low), i + 1, ones & (ones - 1)
            passed += 56
        return kept

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def bound(self, first_doc: cy.int, stop_doc: cy.int, extras: cy.p_const_double, out: cy.pointer[Bounds]) -> cy.int:
        weights = cy.declare(cy.double[4])
        weights[0], weights[1], weights[2], weights[3] = 1, max(extras[0], 0), max(extras[1], 0), max(extras[3], 0)
        out[0] = Bounds(0, 0, NO_MORE)
        part: cy.pointer[Part]
        block: cy.int
        for part in self.postings.parts[: self.postings.part_count]:
            base: cy.int = self.collection.bases[part.segment]
            if base >= stop_doc:
                out.stop = base
                break
            if self.collection.bases[part.segment + 1] <= first_doc:
                continue
            count: cy.int = block_count(part)
            if count == 1:
                out[0] = Bounds(UNBOUNDED, UNBOUNDED, stop_doc)
                break
            skips: Skips = skips_of(self.collection, part)
            for block in range(first_block_from(skips, count, first_doc - base), count):
                widen(out, skips + block, weights)
                if base + cy.cast(cy.int, skips[block].last_doc) >= stop_doc - 1:
                    out.stop = base + skips[block].last_doc + 1
                    return 0
        return 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def expect_blocks(blocks_start: Bytes, skips: Skips, count: cy.int) -> cy.void:
    """Fetches the starts of the blocks after this one, since positions lie between and hide the pattern."""
    i: cy.int
    for i in range(count - 1):
        prefetch(blocks_start + skips[i].end)
        prefetch(blocks_start + skips[i].end + 64)
        prefetch(blocks_start + skips[i].end + 128)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def first_block_from(skips: Skips, count: cy.int, doc: cy.int) -> cy.int:
    low: cy.int = 0
    count += 1
    while count > 1:
        half: cy.int = count >> 1
        low += half if cy.cast(cy.int, skips[low + half - 1].last_doc) < doc else 0
        count -= half
    return low


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def widen(bounds: cy.pointer[Bounds], skip: Skips, weights: cy.p_double) -> cy.void:
    tf: cy.double = 0
    density: cy.double = 0
    i: cy.int
    for i in range(blocks.BOUNDED):
        tf += weights[i] * MOST[skip.most[i]]
        density += weights[i] * DENSEST[skip.densest[i]]
    bounds.tf, bounds.density = max(bounds.tf, tf), max(bounds.density, density)
