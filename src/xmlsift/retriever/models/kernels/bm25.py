# ruff: noqa: F821 (the formula and C types come from bm25.pxd)
"""BM25 of whole articles, with a weight for each zone.

Documents are scored a window at a time. In each, MaxScore sets aside the terms whose bounds together cannot reach the
collector's threshold, and looks those up only for documents that the other terms have brought near it.
"""

import cython as cy
from cython.cimports.libc.math import INFINITY
from cython.cimports.libc.string import memset
from cython.cimports.xmlsift.kernels.deadlines import keep_going
from cython.cimports.xmlsift.kernels.processor import trailing_zeros
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, Bounds, advance
from cython.cimports.xmlsift.store.kernels.places import place_of

FIRST_WINDOW = cy.declare(cy.int, 512)  # smaller, since nothing is set aside before there is a threshold
DENSE = cy.declare(cy.int, 6)  # rows for each candidate, up to which scoring them all is quicker than looking each up


@cy.final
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
    def __init__(self, collection: Collection, terms: list, idfs: list, weights: Weights, mean_length: float) -> None:
        self.collection, self.weights, self.lengths = collection, weights, collection.lengths()
        self.cursors, self.memory, self.window = [], Buffer.__new__(Buffer), Buffer.__new__(Buffer)
        self.scores = cy.cast(cy.p_double, self.window.extend(12 * WINDOW + 4))
        self.candidates, self.per_word = cy.cast(cy.p_int, self.scores + WINDOW), 1 / mean_length
        for number in range(len(terms)):
            self.add(terms[number], idfs[number], False)

    def add(self, postings: Postings, idf: cy.double, is_bonus: cy.bint) -> cy.int:
        """A bonus is for each article that has it, however often."""
        cursor: Cursor = postings.counting_cursor() if self.weights.other_forms == 1 else postings.cursor()
        self.cursors.append(cursor)
        term = cy.cast(cy.pointer[Scoring], self.memory.extend(cy.sizeof(Scoring)))
        term[0] = Scoring(cy.cast(cy.p_void, cursor), idf, is_bonus, 0, 0)
        self.terms, self.term_count = cy.cast(cy.pointer[Scoring], self.memory.data), self.term_count + 1
        return 0

    def confine(self, allowed: object, driver: Matcher | None) -> cy.int:
        """To a mask of documents, and to those that a matcher leads to, with a term or not. Either may be None."""
        self.is_filtered, self.driver = allowed is not None, driver
        if self.is_filtered:
            self.allowed = allowed.view("B")
        return 0

    def collect(self, collector: Collector) -> None:
        with cy.nogil:
            self.offer_all(collector)

    def offer_all(self, collector):
        """Each article that holds a term, as the span of its root."""
        size: cy.int = FIRST_WINDOW
        number: cy.int
        at: cy.int
        self.stop = 0
        while self.next_window(size):
            size = min(2 * size, WINDOW)
            aside: cy.int = self.set_aside(collector.threshold)
            if aside == self.term_count and aside:
                continue
            memset(self.scores, 0, 8 * (self.stop - self.first))
            if self.driver is not None:
                aside = self.term_count
                self.list_driven()
            else:
                needed: cy.double = collector.threshold - (self.terms[aside - 1].reach if aside else 0)
                for number in range(aside, self.term_count):
                    self.add_term(self.terms + number, needed if aside + 1 == self.term_count else 0)
                self.list_touched(needed)
            for number in range(aside - 1, -1, -1):
                self.look_up(self.terms + number, collector.threshold - (self.terms[number - 1].reach if number else 0))
            for at in self.candidates[: self.candidate_count]:
                if self.scores[at - self.first] >= collector.threshold and self.collection.ranks[at] >= 0:
                    collector.offer(self.scores[at - self.first], place_of(at, 0), place_of(at + 1, 0), 0)
        return 0

    def next_window(self, size):
        """Returns whether there is one."""
        first: cy.int = NO_MORE
        term: cy.pointer[Scoring]
        keep_going()
        if self.driver is not None:
            first = self.driver.next_doc(self.stop)
        else:
            for term in self.terms[: self.term_count]:
                first = min(first, earliest(cy.cast(Cursor, term.cursor), self.stop))
        while self.is_filtered and first < self.collection.count and not self.allowed[first]:
            first += 1
        if first >= self.collection.count:
            return False
        self.first, self.stop = first, first + min(size, self.collection.count - first)
        return True

    def bound_term(self, term, first, stop):
        """Sets its bound over these documents. Returns the one before which that holds."""
        bounds = cy.declare(Bounds)
        cy.cast(Cursor, term.cursor).bound(first, stop, self.weights.extras, cy.address(bounds))
        # The greatest tf at the greatest density scores no less than any of the documents.
        length: cy.double = bounds.tf / bounds.density if bounds.tf else 1
        k1: cy.double = 0 if term.is_bonus else self.weights.k1
        term.bound = term.idf * saturation(bounds.tf, k1, self.weights.b, length * self.per_word)
        return bounds.stop

    def set_aside(self, threshold):
        """Sorts the terms by their bounds in the window. Returns how many are together below the threshold."""
        number: cy.int
        for number in range(self.term_count):
            term: Scoring = self.terms[number]
            term.bound = INFINITY
            if threshold > 0 and earliest(cy.cast(Cursor, term.cursor), self.first) >= self.stop:
                term.bound = 0
            elif threshold > 0:
                self.bound_term(cy.address(term), self.first, self.stop)
            at: cy.int = number
            while at and self.terms[at - 1].bound > term.bound:
                self.terms[at] = self.terms[at - 1]
                at -= 1
            self.terms[at] = term
        reach: cy.double = 0
        aside: cy.int = 0
        for number in range(self.term_count):
            reach += self.terms[number].bound
            self.terms[number].reach, aside = reach, aside + (reach < threshold)
        return aside

    def add_term(self, term, needed):
        """Passes over the blocks in which it cannot score what is needed."""
        cursor: cy.p_void = term.cursor
        doc: cy.int = self.first
        at: cy.int
        while doc < self.stop:
            if needed > 0 and doc > cy.cast(Cursor, cursor).docs[cy.cast(Cursor, cursor).size - 1]:
                at = self.bound_term(term, doc, doc + 1)
                if term.bound < needed:
                    doc = at
                    continue
            if advance(cy.cast(Cursor, cursor), doc) >= self.stop:
                break
            docs: cy.p_int = cy.cast(Cursor, cursor).docs + cy.cast(Cursor, cursor).row
            count: cy.int = rows_before(cy.cast(Cursor, cursor), self.stop)
            self.add_rows(term, cy.cast(Cursor, cursor), count)
            for at in docs[:count]:
                self.touched[(at - self.first) >> 6] |= cy.cast(uint64_t, 1) << (at - self.first & 63)
            doc = docs[count - 1] + 1
        return 0

    def add_rows(self, term, cursor, count):
        """From the cursor's row on, in loops simple enough for the compiler to vectorise."""
        parts, relative = cy.declare(cy.double[BATCH]), cy.declare(cy.double[BATCH])
        is_typed = cy.declare(uint8_t[BATCH])
        docs: cy.p_int = cursor.docs + cursor.row
        counts: cy.p_int = cursor.counts + cursor.row
        idf, b, other_forms, per_word = term.idf, self.weights.b, self.weights.other_forms, self.per_word
        k1: cy.double = 0 if term.is_bonus else self.weights.k1
        i: cy.int
        for i in range(count):
            parts[i], relative[i] = counts[i], self.lengths[docs[i]] * per_word
        if not term.is_bonus:
            cursor.add_zones(cursor.row, cursor.row + count, self.weights.extras, parts)
        for i in range(count):
            parts[i] = idf * saturation(parts[i], k1, b, relative[i])
        if other_forms != 1 and cursor.find_typed(cursor.row, cursor.row + count, is_typed):
            for i in range(count):
                parts[i] *= 1 if is_typed[i] else other_forms
        scores: cy.p_double = self.scores - self.first
        for i in range(count):
            scores[docs[i]] += parts[i]
        return 0

    def list_touched(self, needed):
        count: cy.int = 0
        word: cy.int
        for word in range((self.stop - self.first + 63) >> 6):
            bits: uint64_t = self.touched[word]
            self.touched[word] = 0
            while bits:
                at: cy.int = 64 * word + trailing_zeros(bits)
                self.candidates[count], bits = self.first + at, bits & (bits - 1)
                count += (self.scores[at] >= needed) & (not self.is_filtered or self.allowed[self.first + at] != 0)
        self.candidate_count = count
        return 0

    def list_driven(self):
        self.candidate_count = 0
        doc: cy.int = self.driver.next_doc(self.first)
        while doc < self.stop:
            self.candidates[self.candidate_count] = doc
            self.candidate_count += not self.is_filtered or self.allowed[doc] != 0
            doc = self.driver.next_doc(doc + 1)
        return 0

    def look_up(self, term, needed):
        """Adds a term to the candidates' scores, and keeps those that then have what is needed."""
        cursor: cy.p_void = term.cursor
        candidates: cy.p_int = self.candidates
        count: cy.int = self.candidate_count
        candidates[count] = NO_MORE
        at: cy.int = 0
        while at < count:
            doc: cy.int = advance(cy.cast(Cursor, cursor), candidates[at])
            while candidates[at] < doc:
                at += 1
            if doc >= self.stop:
                break
            if candidates[at] == doc:
                rows: cy.int = rows_before(cy.cast(Cursor, cursor), self.stop)
                last: cy.int = cy.cast(Cursor, cursor).docs[cy.cast(Cursor, cursor).row + rows - 1]
                if candidates[min(at + rows // DENSE, count)] > last:
                    rows, last = 1, doc
                self.add_rows(term, cy.cast(Cursor, cursor), rows)
                while candidates[at] <= last:
                    at += 1
        kept: cy.int = 0
        for at in range(count):
            candidates[kept] = candidates[at]
            kept += self.scores[candidates[at] - self.first] >= needed
        self.candidate_count = kept
        return 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(-1, check=False)
def earliest(cursor: Cursor, doc: cy.int) -> cy.int:
    """Its first document from this one on, if that takes no new block; or else this one."""
    return advance(cursor, doc) if cursor.low <= doc <= cursor.docs[cursor.size - 1] else doc


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def rows_before(cursor: Cursor, stop: cy.int) -> cy.int:
    """From the cursor's row on, up to a batch."""
    count: cy.int = min(BATCH, cursor.size - cursor.row)
    while cursor.docs[cursor.row + count - 1] >= stop:
        count -= 1
    return count
