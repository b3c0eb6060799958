# ruff: noqa: F821 (structs and C types come from word_weights.pxd)
"""A document's words as terms with idfs. Each word of a segment is looked up once, when it is first met."""

import cython as cy
import numpy as np
from cython.cimports.libc.math import log
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memcpy
from cython.cimports.xmlsift.store.kernels.pages import checked
from cython.cimports.xmlsift.store.kernels.postings import postings_of
from cython.cimports.xmlsift.store.kernels.reader import SegmentReader


@cy.final
@cy.cclass
class WordWeights:
    def __init__(self, collection: Collection, segments: list, documents: int) -> None:
        self.collection, self.segments, self.documents = collection, segments, documents
        self.owned, self.memory = [], Buffer()
        self.known = cy.cast(cy.pointer[cy.pointer[WeightedTerm]], self.memory.zeros(8 * len(segments)))
        for number, segment in enumerate(segments):
            # Pages of zeros take no memory until they are written to.
            zeros: uint64_t[::1] = np.zeros(segment.forward.words.count + 1, np.uint64)
            self.known[number] = cy.cast(cy.pointer[WeightedTerm], cy.address(zeros[0]))
            self.owned.append(zeros)

    def read(self, doc, most, out):
        """Writes a WeightedTerm for each of its first words. Returns their number."""
        segment: cy.int = self.collection.segment_of(doc)
        reader: cy.p_void = self.collection.borrowed[segment]
        first: int64_t = cy.cast(SegmentReader, reader).word_starts[doc - self.collection.bases[segment]]
        count: cy.int = min(most, self.collection.length_of(doc))
        out.size = 0
        terms = cy.cast(cy.pointer[WeightedTerm], out.reserve((cy.sizeof(WeightedTerm) + 4) * (count + 1)))
        words = cy.cast(cy.pointer[uint32_t], terms + count)
        cy.cast(SegmentReader, reader).forward.read_words(first, first + count, words)
        i: cy.int
        for i in range(count):
            if not self.known[segment][words[i]].code:
                with cy.gil:
                    self.look_up(segment, words + i, count - i)
            terms[i] = self.known[segment][words[i]]
        return count

    def look_up(self, segment, words, count):
        terms: cy.const[uint32_t][::1] = self.segments[segment].word_terms
        reader = cy.cast(SegmentReader, self.collection.borrowed[segment])
        word: uint32_t
        for word in words[:count]:
            if self.known[segment][word].code:
                continue
            at: int64_t = 8 * cy.cast(int64_t, terms[word])
            key: uint64_t = cy.cast(cy.pointer[uint64_t], checked(reader.keys, at, at + 8))[0]
            holders: cy.int = 0 if key & 1 else postings_of(self.collection, key).count
            term: WeightedTerm = WeightedTerm(key >> 32 | 1, log(self.documents / holders) if holders > 1 else 0)
            memcpy(self.known[segment] + word, cy.address(term), cy.sizeof(WeightedTerm))
        return 0
