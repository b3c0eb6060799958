# ruff: noqa: F821 (structs and C types come from collection.pxd)
"""All segments as one collection. Documents are numbered through the segments, deleted ones too."""

from itertools import pairwise

import cython as cy
import numpy as np
from cython.cimports.xmlsift.kernels.processor import prefetch
from cython.cimports.xmlsift.store.kernels.keys import find_key, likely_row
from cython.cimports.xmlsift.store.kernels.pages import checked

from xmlsift.errors import DamagedIndexError


@cy.final
@cy.cclass
class Collection:
    def __init__(self, readers: list, ranks: np.ndarray, alive: int) -> None:
        """`ranks` has each document's place in the order of ids, or -1 if it is deleted."""
        bases = np.cumsum([0] + [reader.count for reader in readers]).astype(np.intc)
        if bases[len(readers)] != len(ranks):
            raise DamagedIndexError
        self.readers, self.segment_count, self.bases, self.ranks = readers, len(readers), bases, ranks
        self.count, self.reader_memory = len(ranks), Buffer()
        self.borrowed = cy.cast(cy.pp_void, self.reader_memory.extend(len(readers) * cy.sizeof(cy.p_void)))
        for segment in range(self.segment_count):
            self.borrowed[segment] = cy.cast(cy.p_void, readers[segment])
        is_whole = alive == len(ranks)
        self.has_deletions = bytes(not is_whole and bool(ranks[low:high].min() < 0) for low, high in pairwise(bases))

    def lengths(self):
        """Each document's number of words."""
        if self.length_memory is None:
            memory: Buffer = Buffer()
            lengths = cy.cast(cy.p_float, memory.extend(4 * cy.cast(int64_t, self.count)))
            for segment in range(self.segment_count):
                reader = cy.cast(SegmentReader, self.readers[segment])
                for doc in range(reader.count):
                    lengths[self.bases[segment] + doc] = reader.word_starts[doc + 1] - reader.word_starts[doc]
            self.length_memory = memory
        return cy.cast(cy.p_float, self.length_memory.data)

    def segment_of(self, doc):
        if not 0 <= doc < self.count:
            raise IndexError("the collection has no such document")
        low: cy.int = 0
        span: cy.int = self.segment_count
        while span > 1:
            half: cy.int = span >> 1
            low += half if self.bases[low + half] <= doc else 0
            span -= half
        return low

    def length_of(self, doc):
        segment: cy.int = self.segment_of(doc)
        reader: cy.p_void = self.borrowed[segment]
        starts: cy.p_const_uint = cy.address(cy.cast(SegmentReader, reader).word_starts[doc - self.bases[segment]])
        return starts[1] - starts[0]

    def marks_of(self, doc, out):
        segment: cy.int = self.segment_of(doc)
        return cy.cast(SegmentReader, self.borrowed[segment]).marks_of(doc - self.bases[segment], out)

    def headed_stop(self, doc, position):
        segment: cy.int = self.segment_of(doc)
        return cy.cast(SegmentReader, self.borrowed[segment]).headed_stop(doc - self.bases[segment], position)

    def locate(self, doc: int64_t) -> tuple[int, int]:
        """The document's segment, and its number there."""
        segment: cy.int = self.segment_of(doc)
        return segment, doc - self.bases[segment]

    def count_fitting(self, docs: cy.const[int64_t][:], words: int64_t) -> int:
        """How many of these documents, from the first, have no more words than this together; at least one."""
        lengths: cy.p_float = self.lengths()
        for i in range(docs.shape[0]):
            words -= cy.cast(int64_t, lengths[docs[i]])
            if words < 0:
                return max(i, 1)
        return docs.shape[0]

    def expect_keys(self, keys, count):
        """Fetches what looking them up will read into the cache, a step for all of them at a time."""
        corrections: cy.int
        reader: cy.p_void
        key: uint64_t
        for corrections in range(3):
            for reader in self.borrowed[: self.segment_count]:
                for key in keys[:count]:
                    row: int64_t = likely_row(cy.cast(SegmentReader, reader).keys, key, corrections)
                    prefetch(cy.cast(SegmentReader, reader).keys.data + 8 * row)

    def aliases(self, spelling):
        """The keys of the terms whose words, less their accents, have this spelling key."""
        keys = []
        for segment in range(self.segment_count):
            reader = cy.cast(SegmentReader, self.readers[segment])
            at: int64_t = 8 * find_key(reader.alias_keys, spelling)
            while 0 <= at < reader.alias_keys.size:
                if cy.cast(cy.pointer[uint64_t], checked(reader.alias_keys, at, at + 8))[0] != spelling:
                    break
                keys.append(cy.cast(cy.pointer[uint64_t], checked(reader.alias_terms, at, at + 8))[0])
                at += 8
        return keys
