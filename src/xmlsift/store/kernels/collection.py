# ruff: noqa: F821 (structs and C types come from collection.pxd)
"""All segments as one collection. Documents are numbered through the segments; deleted ones are never seen."""

import cython as cy
import numpy as np
from cython.cimports.libc.string import memcpy
from cython.cimports.xmlsift.store.kernels.places import place_of

from xmlsift.errors import DamagedIndexError

Part = cy.struct(term=TermList, segment=cy.int, first=cy.int)


@cy.cclass
class Postings:
    """Where something occurs: a row a document, in order. The base class occurs nowhere."""

    def allocate(self, collection, rows, spare):
        """Makes room for so many rows, and for `spare` bytes at the start of `memory`."""
        self.collection, self.memory = collection, Buffer.__new__(Buffer)
        self.doc_numbers = cy.cast(cy.p_int, cy.cast(cy.p_char, self.memory.extend(spare + 8 * rows)) + spare)
        self.counts = self.doc_numbers + rows
        return 0

    def seal(self, size):
        self.size = self.count = size
        occurrences: int64_t = 0
        for row in range(size):
            occurrences += self.counts[row]
        for row in range(size if self.collection.has_deletions else 0):
            if self.collection.ranks[self.doc_numbers[row]] < 0:
                self.count -= 1
                occurrences -= self.counts[row]
        self.occurrences = occurrences

    def find(self, doc):
        """The document's row, or -1."""
        row: cy.int = 0
        span: cy.int = self.size
        while span > 1:
            half: cy.int = span >> 1
            row += half if self.doc_numbers[row + half] <= doc else 0
            span -= half
        return row if span and self.doc_numbers[row] == doc else -1

    def add_zones(self, first, stop, extras, tfs):
        """For some rows, adds to `tfs` the counts in headings, title, minor parts and inline phrases x `extras`."""
        return 0

    def read_positions(self, row, out):
        """Writes the row's positions, ascending."""
        return 0

    def docs(self) -> np.ndarray:
        result = np.empty(self.size, np.int64)
        docs: int64_t[::1] = result
        count: cy.int = 0
        for row in range(self.size):
            docs[count] = self.doc_numbers[row]
            count += self.collection.ranks[self.doc_numbers[row]] >= 0
        return result[:count]

    def places(self, docs: cy.const[int64_t][:] = None) -> np.ndarray:
        """The place of each occurrence in these documents, or in all."""
        result: Buffer = Buffer()
        scratch: Buffer = Buffer()
        for i in range(self.size if docs is None else docs.shape[0]):
            row: cy.int = i if docs is None else self.find(docs[i])
            if row >= 0 and self.collection.ranks[self.doc_numbers[row]] >= 0:
                count: int64_t = self.counts[row]
                positions = cy.cast(cy.p_int, scratch.reserve(4 * count))
                self.read_positions(row, positions)
                out = cy.cast(cy.pointer[int64_t], result.extend(8 * count))
                for j in range(count):
                    out[j] = place_of(self.doc_numbers[row], positions[j])
        return np.frombuffer(result, np.int64)


NOWHERE = Postings()


@cy.final
@cy.cclass
class TermPostings(Postings):
    """Only documents and counts are decoded at once; zones and positions when they are asked for."""

    parts: cy.pointer[Part]
    part_count: cy.int
    bits: Buffer

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def add_zones(self, first: cy.int, stop: cy.int, extras: cy.p_const_double, tfs: cy.p_double) -> cy.int:
        part: cy.pointer[Part]
        for part in self.parts[: self.part_count]:
            low, high = max(first, part.first), min(stop, part.first + part.term.count)
            if low < high:
                reader = cy.cast(SegmentReader, self.collection.readers[part.segment])
                reader.add_zones(cy.address(part.term), low - part.first, high - part.first, extras, tfs + low - first)
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def read_positions(self, row: cy.int, out: cy.p_int) -> cy.int:
        part: cy.pointer[Part] = self.parts
        while row >= part.first + part.term.count:
            part += 1
        reader = cy.cast(SegmentReader, self.collection.readers[part.segment])
        base: cy.int = self.collection.bases[part.segment]
        if self.bits is None:
            self.bits = Buffer.__new__(Buffer)
            self.bits.zeros(8 * cy.cast(int64_t, self.size))
        bits = cy.cast(cy.pointer[int64_t], self.bits.data)
        if not bits[row]:
            first: cy.int = part.first
            try:
                reader.locate(cy.address(part.term), base, self.doc_numbers + first, self.counts + first, bits + first)
            except DamagedIndexError:
                self.bits = None
                raise
        return reader.read_positions(self.doc_numbers[row] - base, self.counts[row], bits[row], out)


@cy.cclass
class Collection:
    def __init__(self, readers: list, ranks: np.ndarray, alive: int) -> None:
        """`ranks` has each document's place in the order of ids, or -1 if it is deleted."""
        self.readers, self.ranks, self.count, self.has_deletions = readers, ranks, len(ranks), alive < len(ranks)
        self.bases = np.cumsum([0] + [reader.count for reader in readers]).astype(np.intc)
        if self.bases[len(readers)] != self.count:
            raise DamagedIndexError

    def lengths(self):
        """Each document's number of words."""
        if self.length_memory is None:
            memory: Buffer = Buffer()
            lengths = cy.cast(cy.p_float, memory.extend(4 * cy.cast(int64_t, self.count)))
            for segment in range(len(self.readers)):
                reader = cy.cast(SegmentReader, self.readers[segment])
                for doc in range(reader.count):
                    lengths[self.bases[segment] + doc] = reader.word_starts[doc + 1] - reader.word_starts[doc]
            self.length_memory = memory
        return cy.cast(cy.p_float, self.length_memory.data)

    def segment_of(self, doc):
        if not 0 <= doc < self.count:
            raise DamagedIndexError
        low: cy.int = 0
        span: cy.int = len(self.readers)
        while span > 1:
            half: cy.int = span >> 1
            low += half if self.bases[low + half] <= doc else 0
            span -= half
        return low

    def marks_of(self, doc, out):
        segment: cy.int = self.segment_of(doc)
        return cy.cast(SegmentReader, self.readers[segment]).marks_of(doc - self.bases[segment], out)

    def locate(self, doc: int64_t) -> tuple[int, int]:
        """The document's segment, and its number there."""
        segment: cy.int = self.segment_of(doc)
        return segment, doc - self.bases[segment]

    def postings(self, key: uint64_t) -> Postings:
        found: Buffer = Buffer.__new__(Buffer)
        size: int64_t = 0
        part: cy.pointer[Part]
        for segment in range(len(self.readers)):
            reader = cy.cast(SegmentReader, self.readers[segment])
            term: int64_t = reader.find(key)
            if term >= 0:
                part = cy.cast(cy.pointer[Part], found.extend(cy.sizeof(Part)))
                reader.open(term, cy.address(part.term))
                part.segment, part.first = segment, size
                size += part.term.count
        if not size:
            return NOWHERE
        postings: TermPostings = TermPostings.__new__(TermPostings)
        postings.allocate(self, size, found.size)
        postings.parts = cy.cast(cy.pointer[Part], memcpy(postings.memory.data, found.data, found.size))
        postings.part_count = found.size // cy.sizeof(Part)
        for part in postings.parts[: postings.part_count]:
            reader = cy.cast(SegmentReader, self.readers[part.segment])
            docs: cy.p_int = postings.doc_numbers + part.first
            counts: cy.p_int = postings.counts + part.first
            reader.read_counts(cy.address(part.term), self.bases[part.segment], docs, counts)
        postings.seal(size)
        return postings

    def aliases(self, spelling: uint64_t) -> list[int]:
        """The keys of the terms whose words, less their accents, have this spelling key."""
        keys = []
        for segment in range(len(self.readers)):
            reader = cy.cast(SegmentReader, self.readers[segment])
            count: int64_t = reader.aliases.shape[1]
            row: int64_t = first_not_below(cy.address(reader.aliases[0, 0]), count, spelling)
            while row < count and reader.aliases[0, row] == spelling:
                keys.append(reader.aliases[1, row])
                row += 1
        return keys
