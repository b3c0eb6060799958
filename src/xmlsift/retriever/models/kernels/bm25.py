# ruff: noqa: F821 (the formula and C types come from bm25.pxd)
"""BM25 of whole articles, with a weight for each zone.

Documents are scored a window at a time. In each, MaxScore sets aside the terms whose bounds together cannot reach the
collector's threshold, and looks those up only for documents that the other terms have brought near it.
"""

import cython as cy
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.processor import trailing_zeros
from cython.cimports.xmlsift.retriever.models.kernels.collector import Collector
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, Bounds, Cursor, Postings, advance
from cython.cimports.xmlsift.store.kernels.places import place_of

WINDOW = cy.declare(cy.int, 2048)  # documents
BATCH = cy.declare(cy.int, 64)  # rows of one term that are scored together

# `reach` is the sum of the bounds of this term and of those before it.
Scoring = cy.struct(cursor=cy.p_void, idf=cy.double, is_bonus=cy.bint, bound=cy.double, reach=cy.double)


@cy.cclass
class Weights:
    """A word counts 1 in the body and these amounts elsewhere; `inline` is added in an inline phrase."""

    def __init__(
        self,
        k1: float,
        b: float,
        heading: float = 1,
        title: float = 1,
        minor: float = 1,
        inline: float = 0,
        other_forms: float = 1,
    ) -> None:
        self.k1, self.b, self.other_forms = k1, b, other_forms
        self.zones = [1, heading, title, minor]
        self.extras = [heading - 1, title - 1, minor - 1, inline]


@cy.final
@cy.cclass
class ArticleScorer:
    collection: Collection
    weights: Weights
    lengths: cy.p_float
    per_word: cy.double
    cursors: list
    memory: Buffer
    terms: cy.pointer[Scoring]  # by ascending bound
    term_count: cy.int
    allowed: cy.const[uint8_t][::1]
    is_filtered: cy.bint

    # The window at hand.
    first: cy.int
    stop: cy.int
    scores: cy.p_double
    touched: uint64_t[32]

    def __init__(self, collection: Collection, terms: list, idfs: list, weights: Weights, mean_length: float) -> None:
        self.collection, self.weights, self.lengths, self.per_word = (
            collection,
            weights,
            collection.lengths(),
            1 / mean_length,
        )
        self.cursors, self.memory = [], Buffer.__new__(Buffer)
        for number in range(len(terms)):
            self.add(terms[number], idfs[number], False)

    @cy.cfunc
    def add(self, postings: Postings, idf: cy.double, is_bonus: cy.bint) -> cy.int:
        cursor: Cursor = postings.cursor()
        self.cursors.append(cursor)
        term = cy.cast(cy.pointer[Scoring], self.memory.extend(cy.sizeof(Scoring)))
        term[0] = Scoring(cy.cast(cy.p_void, cursor), idf, is_bonus, 0, 0)
        self.terms, self.term_count = cy.cast(cy.pointer[Scoring], self.memory.data), self.term_count + 1
        return 0

    def add_bonus(self, postings: Postings, bonus: float) -> None:
        """For each article that has it, however often."""
        self.add(postings, bonus, True)

    def collect(self, collector: Collector, allowed: object = None, unmatched_too: cy.bint = False) -> None:
        """Offers each article that holds a term, if `allowed` is None or allows it, as the span of its root."""
        self.is_filtered = allowed is not None
        if self.is_filtered:
            self.allowed = allowed
        memory: Buffer = Buffer.__new__(Buffer)
        self.scores = cy.cast(cy.p_double, memory.zeros(8 * min(WINDOW, self.collection.count)))
        number: cy.int
        with cy.nogil:
            self.stop = 0
            while self.next_window(unmatched_too):
                aside: cy.int = self.set_aside(collector.threshold)
                memset(self.touched, 255 if unmatched_too else 0, cy.sizeof(self.touched))
                for number in range(aside, self.term_count):
                    self.add_term(self.terms + number)
                self.offer_window(collector, aside)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def next_window(self, unmatched_too: cy.bint) -> cy.int:
        """Returns whether there is one."""
        first: cy.int = self.stop if unmatched_too else NO_MORE
        term: cy.pointer[Scoring]
        for term in self.terms[: self.term_count]:
            first = min(first, advance(cy.cast(Cursor, term.cursor), self.stop))
        if first >= self.collection.count:
            return False
        self.first, self.stop = first, first + min(WINDOW, self.collection.count - first)
        return True

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def set_aside(self, threshold: cy.double) -> cy.int:
        """Sorts the terms by their bounds in the window. Returns how many are together below the threshold."""
        if threshold <= 0:
            return 0
        bounds = cy.declare(Bounds)
        number: cy.int
        for number in range(self.term_count):
            term: Scoring = self.terms[number]
            cy.cast(Cursor, term.cursor).bound(self.first, self.stop, self.weights.extras, cy.address(bounds))
            # The greatest tf at the greatest density scores no less than any of the documents.
            length: cy.double = bounds.tf / bounds.density if bounds.tf else 1
            k1: cy.double = 0 if term.is_bonus else self.weights.k1
            term.bound = term.idf * saturation(bounds.tf, k1, self.weights.b, length * self.per_word)
            at: cy.int = number
            while at and self.terms[at - 1].bound > term.bound:
                self.terms[at] = self.terms[at - 1]
                at -= 1
            self.terms[at] = term
        reach: cy.double = 0
        for number in range(self.term_count):
            reach += self.terms[number].bound
            if reach >= threshold:
                return number
            self.terms[number].reach = reach
        return self.term_count

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def add_term(self, term: cy.pointer[Scoring]) -> cy.int:
        parts = cy.declare(cy.double[64])
        i: cy.int
        doc: cy.int = advance(cy.cast(Cursor, term.cursor), self.first)
        while doc < self.stop:
            row: cy.int = cy.cast(Cursor, term.cursor).row
            docs: cy.p_int = cy.cast(Cursor, term.cursor).docs + row
            count: cy.int = min(BATCH, cy.cast(Cursor, term.cursor).size - row)
            while docs[count - 1] >= self.stop:
                count -= 1
            self.score_rows(term, cy.cast(Cursor, term.cursor), count, parts)
            for i in range(count):
                at: cy.int = docs[i] - self.first
                self.scores[at] += parts[i]
                self.touched[at >> 6] |= cy.cast(uint64_t, 1) << (at & 63)
            doc = advance(cy.cast(Cursor, term.cursor), docs[count - 1] + 1)
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def score_rows(self, term: cy.pointer[Scoring], cursor: Cursor, count: cy.int, parts: cy.p_double) -> cy.int:
        """From the cursor's row on, in loops simple enough for the compiler to vectorise."""
        relative = cy.declare(cy.double[64])
        is_typed = cy.declare(uint8_t[64])
        docs: cy.p_int = cursor.docs + cursor.row
        counts: cy.p_int = cursor.counts + cursor.row
        idf, b, other_forms = term.idf, self.weights.b, self.weights.other_forms
        k1: cy.double = 0 if term.is_bonus else self.weights.k1
        i: cy.int
        for i in range(count):
            parts[i], relative[i] = counts[i], self.lengths[docs[i]] * self.per_word
        if not term.is_bonus:
            cursor.add_zones(cursor.row, cursor.row + count, self.weights.extras, parts)
        for i in range(count):
            parts[i] = idf * saturation(parts[i], k1, b, relative[i])
        if other_forms != 1 and cursor.find_typed(cursor.row, cursor.row + count, is_typed):
            for i in range(count):
                parts[i] *= 1 if is_typed[i] else other_forms
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def offer_window(self, collector: Collector, aside: cy.int) -> cy.int:
        size: cy.int = self.stop - self.first
        reach: cy.double = self.terms[aside - 1].reach if aside else 0
        word: cy.int
        for word in range((size + 63) >> 6):
            bits: uint64_t = self.touched[word]
            while bits:
                at: cy.int = 64 * word + trailing_zeros(bits)
                if at >= size:
                    break
                score: cy.double = self.scores[at]
                self.scores[at], bits = 0, bits & (bits - 1)
                if score + reach >= collector.threshold:
                    self.offer(collector, self.first + at, score, aside)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def offer(self, collector: Collector, doc: cy.int, score: cy.double, aside: cy.int) -> cy.int:
        """Adds the terms that were set aside, the greatest first, for as long as that could be enough."""
        if self.collection.ranks[doc] < 0 or (self.is_filtered and not self.allowed[doc]):
            return 0
        part: cy.double = 0
        while aside and score + self.terms[aside - 1].reach >= collector.threshold:
            aside -= 1
            if advance(cy.cast(Cursor, self.terms[aside].cursor), doc) == doc:
                self.score_rows(self.terms + aside, cy.cast(Cursor, self.terms[aside].cursor), 1, cy.address(part))
                score += part
        if not aside and score >= collector.threshold:
            collector.offer(score, place_of(doc, 0), place_of(doc + 1, 0), 0)
        return 0
