# ruff: noqa: F821 (C types come from matchers.pxd)
"""Tests documents and spans against a condition (see conditions.py). A matcher has cursors, so it serves one thread."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint8_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.processor import count_ones, trailing_zeros
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, Cursor, Occurrence, Postings, advance
from cython.cimports.xmlsift.store.kernels.places import doc_of, place_of, position_of

ONE = cy.declare(uint64_t, 1)


@cy.cclass
class Matcher:
    """The base class takes everything. Deleted documents are not left out."""

    def next_doc(self, doc):
        """The first document from this one on in which some span might meet the condition, or NO_MORE."""
        return doc

    def holds(self, doc, first, stop):
        """Whether these words meet it. The whole document is from 0 to NO_MORE."""
        return True

    def may_hold_within(self, doc, first, stop):
        """False if no span within these words can meet it."""
        return self.holds(doc, first, stop)

    def mark(self, bits, count):
        """Sets the bit of each document that meets it as a whole."""
        doc: cy.int = self.next_doc(0)
        while doc < count:
            bits[doc >> 6] |= cy.cast(uint64_t, self.holds(doc, 0, NO_MORE)) << (doc & 63)
            doc = self.next_doc(doc + 1)
        return 0


@cy.final
@cy.cclass
class HasTerm(Matcher):
    cursor: Cursor
    found: Buffer  # the occurrences in one document
    found_doc: cy.int
    gap_doc: cy.int  # the last stretch in which none was found to start
    gap_first: cy.int
    gap_stop: cy.int
    count: cy.int

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def next_doc(self, doc: cy.int) -> cy.int:
        return advance(self.cursor, doc)

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def holds(self, doc: cy.int, first: cy.int, stop: cy.int) -> cy.bint:
        if doc == self.gap_doc and self.gap_first <= first and stop <= self.gap_stop:
            return False
        if advance(self.cursor, doc) != doc:
            self.gap_doc, self.gap_first, self.gap_stop = doc, 0, NO_MORE
            return False
        if not first and stop == NO_MORE:
            return True
        if self.found_doc != doc:
            self.found.size, self.found_doc = 0, doc
            self.count = self.cursor.read(0, NO_MORE, self.found)
        found = cy.cast(cy.pointer[Occurrence], self.found.data)
        at: cy.int = 0
        span: cy.int = self.count + 1
        while span > 1:
            half: cy.int = span >> 1
            at += half if found[at + half - 1].first < first else 0
            span -= half
        self.gap_doc, self.gap_first, self.gap_stop = doc, first, found[at].first if at < self.count else NO_MORE
        while at < self.count and found[at].first < stop <= found[at].last:
            at += 1
        return at < self.count and found[at].last < stop

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def mark(self, bits: cy.pointer[uint64_t], count: cy.int) -> cy.int:
        """Blocks whose documents are all marked already are not read."""
        doc: cy.int = first_unmarked(bits, 0, count)
        while doc < count and advance(self.cursor, doc) != NO_MORE:
            for doc in self.cursor.docs[self.cursor.row : self.cursor.size]:
                bits[doc >> 6] |= ONE << (doc & 63)
            doc = first_unmarked(bits, doc + 1, count)
        return 0


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def first_unmarked(bits: cy.pointer[uint64_t], doc: cy.int, count: cy.int) -> cy.int:
    while doc < count:
        unmarked: uint64_t = ~bits[doc >> 6] >> (doc & 63)
        if unmarked:
            return doc + trailing_zeros(unmarked)
        doc = (doc | 63) + 1
    return count


@cy.final
@cy.cclass
class InRegion(Matcher):
    """A span need only overlap it."""

    docs: cy.const[uint8_t][::1]
    bounds: cy.const[int64_t][::1]
    has_parts: cy.bint

    def __init__(self, region: object) -> None:
        self.docs, self.has_parts = region.docs.view(np.uint8), region.inner is not None
        if self.has_parts:
            self.bounds = region.inner

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def next_doc(self, doc: cy.int) -> cy.int:
        while doc < self.docs.shape[0] and not self.docs[doc]:
            doc += 1
        return doc if doc < self.docs.shape[0] else NO_MORE

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def holds(self, doc: cy.int, first: cy.int, stop: cy.int) -> cy.bint:
        if not self.has_parts:
            return self.docs[doc]
        passed: int64_t = 0
        span: int64_t = self.bounds.shape[0] + 1
        while span > 1:
            half: int64_t = span >> 1
            passed += half if self.bounds[passed + half - 1] <= place_of(doc, first) else 0
            span -= half
        return passed & 1 or (passed < self.bounds.shape[0] and self.bounds[passed] < place_of(doc, stop))


@cy.cclass
class Combined(Matcher):
    owned: list
    memory: Buffer
    parts: cy.pp_void
    wanted: cy.int  # how many of the parts come before those that are excluded
    count: cy.int

    @cy.cfunc
    def take(self, wanted: list, excluded: list) -> Matcher:
        self.owned, self.memory = wanted + excluded, Buffer.__new__(Buffer)
        self.wanted, self.count = len(wanted), len(self.owned)
        self.parts = cy.cast(cy.pp_void, self.memory.extend(self.count * cy.sizeof(cy.p_void)))
        for number in range(self.count):
            self.parts[number] = cy.cast(cy.p_void, self.owned[number])
        return self


@cy.final
@cy.cclass
class AnyOf(Combined):
    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def next_doc(self, doc: cy.int) -> cy.int:
        first: cy.int = NO_MORE
        part: cy.p_void
        for part in self.parts[: self.count]:
            first = min(first, cy.cast(Matcher, part).next_doc(doc))
            if first == doc:
                break
        return first

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def holds(self, doc: cy.int, first: cy.int, stop: cy.int) -> cy.bint:
        part: cy.p_void
        for part in self.parts[: self.count]:
            if cy.cast(Matcher, part).holds(doc, first, stop):
                return True
        return False

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def may_hold_within(self, doc: cy.int, first: cy.int, stop: cy.int) -> cy.bint:
        part: cy.p_void
        for part in self.parts[: self.count]:
            if cy.cast(Matcher, part).may_hold_within(doc, first, stop):
                return True
        return False

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def mark(self, bits: cy.pointer[uint64_t], count: cy.int) -> cy.int:
        part: cy.p_void
        for part in self.parts[: self.count]:
            cy.cast(Matcher, part).mark(bits, count)
        return 0


@cy.final
@cy.cclass
class AllOf(Combined):
    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def next_doc(self, doc: cy.int) -> cy.int:
        """The parts leapfrog each other."""
        agreed: cy.int = 0
        at: cy.int = 0
        while agreed < self.wanted and doc != NO_MORE:
            found: cy.int = cy.cast(Matcher, self.parts[at]).next_doc(doc)
            doc, agreed = found, agreed + 1 if found == doc else 1
            at = at + 1 if at + 1 < self.wanted else 0
        return doc

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def holds(self, doc: cy.int, first: cy.int, stop: cy.int) -> cy.bint:
        at: cy.int
        for at in range(self.count):
            if cy.cast(Matcher, self.parts[at]).holds(doc, first, stop) != (at < self.wanted):
                return False
        return True

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def may_hold_within(self, doc: cy.int, first: cy.int, stop: cy.int) -> cy.bint:
        part: cy.p_void
        for part in self.parts[: self.wanted]:
            if not cy.cast(Matcher, part).may_hold_within(doc, first, stop):
                return False
        return True


def matcher_of(condition: object, only_docs: cy.bint = False) -> Matcher:
    """With `only_docs`, it must be asked only about whole documents."""
    if isinstance(condition, Postings):
        leaf: HasTerm = HasTerm.__new__(HasTerm)
        postings: Postings = condition
        leaf.cursor = postings.counting_cursor() if only_docs else postings.cursor()
        leaf.cursor.skips_counts = only_docs
        leaf.found, leaf.found_doc, leaf.gap_doc = Buffer.__new__(Buffer), -1, -1
        return leaf
    if not isinstance(condition, tuple):
        return InRegion(condition)
    should, must, must_not = condition
    wanted = [matcher_of(each, only_docs) for each in must or should]
    if len(wanted) != 1 and not must and (should or not must_not):
        wanted = [cy.cast(AnyOf, AnyOf.__new__(AnyOf)).take(wanted, [])]
    if len(wanted) == 1 and not must_not:
        return wanted[0]
    return cy.cast(AllOf, AllOf.__new__(AllOf)).take(wanted, [matcher_of(each, only_docs) for each in must_not])


def satisfied(condition: object, spans: cy.const[int64_t][:, :]) -> np.ndarray:
    """Which spans meet the condition by their own words. Those of one document should be together."""
    matcher: Matcher = matcher_of(condition)
    result = np.empty(spans.shape[0], bool)
    meets: uint8_t[::1] = result.view(np.uint8)
    row: int64_t
    hopeless: int64_t = -1  # a span within which none can
    with cy.nogil:
        for row in range(spans.shape[0]):
            first: int64_t = position_of(spans[row, 0])
            stop: int64_t = min(first + spans[row, 1] - spans[row, 0], NO_MORE)
            meets[row] = False
            if hopeless < 0 or spans[row, 0] < spans[hopeless, 0] or spans[row, 1] > spans[hopeless, 1]:
                meets[row] = matcher.holds(doc_of(spans[row, 0]), first, stop)
                holds_next: cy.bint = row + 1 < spans.shape[0] and spans[row + 1, 0] < spans[row, 1]
                if not meets[row] and holds_next and not matcher.may_hold_within(doc_of(spans[row, 0]), first, stop):
                    hopeless = row
    return result


def possible_docs(condition: object, count: cy.int) -> np.ndarray:
    """Which documents have, for all that their postings say, some span that might meet the condition."""
    matcher: Matcher = matcher_of(condition, True)
    result = np.zeros(count, bool)
    is_possible: uint8_t[::1] = result.view(np.uint8)
    with cy.nogil:
        doc: cy.int = matcher.next_doc(0)
        while doc < count:
            is_possible[doc] = True
            doc = matcher.next_doc(doc + 1)
    return result


@cy.final
@cy.cclass
class Articles:
    """The live documents that meet a condition as a whole."""

    count = cy.declare(int64_t, visibility="readonly")
    memory: Buffer
    bits: cy.pointer[uint64_t]
    size: cy.int

    def __init__(self, collection: Collection, condition: object) -> None:
        matcher: Matcher = matcher_of(condition, True)
        self.memory, self.size = Buffer.__new__(Buffer), (collection.count + 63) >> 6
        self.bits = cy.cast(cy.pointer[uint64_t], self.memory.zeros(8 * self.size))
        segment: cy.int
        doc: cy.int
        with cy.nogil:
            matcher.mark(self.bits, collection.count)
            for segment in range(collection.segment_count):
                if collection.has_deletions[segment]:
                    for doc in range(collection.bases[segment], collection.bases[segment + 1]):
                        self.bits[doc >> 6] &= ~(cy.cast(uint64_t, collection.ranks[doc] < 0) << (doc & 63))
            bits: uint64_t
            for bits in self.bits[: self.size]:
                self.count += count_ones(bits)

    def docs(self) -> np.ndarray:
        result = np.empty(self.count, np.int64)
        docs: int64_t[::1] = result
        count: int64_t = 0
        for word in range(self.size):
            bits: uint64_t = self.bits[word]
            while bits:
                docs[count], count, bits = 64 * word + trailing_zeros(bits), count + 1, bits & (bits - 1)
        return result


def counts_in(terms: list, docs: cy.const[int64_t][:]) -> np.ndarray:
    """How often all of some postings together occur in each of these ascending documents."""
    result = np.zeros(docs.shape[0], np.int64)
    counts: int64_t[::1] = result
    postings: Postings
    for postings in terms:
        cursor: Cursor = postings.counting_cursor()
        for row in range(docs.shape[0]):
            if advance(cursor, docs[row]) == docs[row]:
                counts[row] += cursor.counts[cursor.row]
    return result
