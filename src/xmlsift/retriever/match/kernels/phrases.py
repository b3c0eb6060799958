"""Finds where some words follow each other, or stand close together."""

import cython as cy
from cython.cimports.libc.stdint import int64_t, uint8_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.retriever.match.kernels.matches import Matches, no_matches
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, Cursor, Occurrence, Postings, advance

Occurrences = cy.typedef(cy.pointer[Occurrence])
# `passed` of a word's `count` occurrences, which start at `start`, are not after the position at hand.
Word = cy.struct(cursor=cy.p_void, needed=cy.int, start=int64_t, count=cy.int, passed=cy.int)


def in_sequence(collection: Collection, words: list) -> Matches:
    """Only the occurrences that count as typed are taken."""
    shared: Shared = Shared(words, True)
    matches: Matches = no_matches(collection)
    with cy.nogil:
        doc: cy.int = shared.next_doc(0)
        while doc != NO_MORE:
            count: cy.int = shared.find_sequences()
            matches.add(doc, cy.cast(Occurrences, shared.runs.data), count)
            doc = shared.next_doc(doc + 1)
    return matches


def close_together(collection: Collection, words: list, needed: list, slop: int64_t) -> Matches:
    """The shortest stretches that hold each word as often as is needed, in any order, and at most `slop` others."""
    shared: Shared = Shared(words, False)
    matches: Matches = no_matches(collection)
    longest: int64_t = slop
    for number in range(shared.count):
        shared.words[number].needed = needed[number]
        longest += shared.words[number].needed
    with cy.nogil:
        doc: cy.int = shared.next_doc(0)
        while doc != NO_MORE:
            count: cy.int = shared.find_stretches(longest)
            matches.add(doc, cy.cast(Occurrences, shared.runs.data), count)
            doc = shared.next_doc(doc + 1)
    return matches


@cy.final
@cy.cclass
class Shared:
    """Goes through the documents that have all of some words."""

    cursors: list
    memory: Buffer
    words: cy.pointer[Word]
    rarest_first: cy.pp_void
    count: cy.int
    only_typed: cy.bint
    runs: Buffer  # that were found in the document at hand
    scratch: Buffer

    def __init__(self, words: list, only_typed: cy.bint) -> None:
        self.cursors, self.count = [cy.cast(Postings, word).cursor() for word in words], len(words)
        self.memory, self.runs, self.scratch = Buffer.__new__(Buffer), Buffer.__new__(Buffer), Buffer.__new__(Buffer)
        self.words = cy.cast(cy.pointer[Word], self.memory.zeros(self.count * (cy.sizeof(Word) + cy.sizeof(cy.p_void))))
        self.rarest_first, self.only_typed = cy.cast(cy.pp_void, self.words + self.count), only_typed
        by_rarity = sorted([(cy.cast(Postings, words[number]).count, number) for number in range(self.count)])
        for number in range(self.count):
            self.words[number].cursor = cy.cast(cy.p_void, self.cursors[number])
            self.rarest_first[number] = cy.cast(cy.p_void, self.cursors[by_rarity[number][1]])

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def next_doc(self, doc: cy.int) -> cy.int:
        """Leapfrogs to the first from this one on."""
        agreed: cy.int = 0
        is_typed: uint8_t = 0
        while agreed < self.count:
            cursor: cy.p_void = self.rarest_first[agreed]
            found: cy.int = advance(cy.cast(Cursor, cursor), doc)
            if found == NO_MORE:
                return found
            row: cy.int = cy.cast(Cursor, cursor).row
            if found > doc and agreed:
                doc, agreed = found, 0
            elif self.only_typed and cy.cast(Cursor, cursor).find_typed(row, row + 1, cy.address(is_typed)) > is_typed:
                doc, agreed = found + 1, 0
            else:
                doc, agreed = found, agreed + 1
        return doc

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def find_sequences(self) -> cy.int:
        self.runs.size = 0
        count: cy.int = cy.cast(Cursor, self.words.cursor).read(0, NO_MORE, self.runs)
        runs = cy.cast(Occurrences, self.runs.data)
        left: cy.int = 0
        number: cy.int
        for number in range(count):
            runs[left] = runs[number]
            left += runs[number].is_typed
        for number in range(1, self.count):
            if not left:
                break
            self.scratch.size = 0
            cursor: cy.p_void = self.words[number].cursor
            count = cy.cast(Cursor, cursor).read(runs[0].last + 1, NO_MORE, self.scratch)
            left = extend(runs, left, cy.cast(Occurrences, self.scratch.data), count) if count else 0
        return left

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def find_stretches(self, longest: int64_t) -> cy.int:
        """Each next stretch ends at the next occurrence of the word that the last one started with."""
        self.runs.size = self.scratch.size = 0
        last: cy.int = 0
        word: cy.pointer[Word]
        for word in self.words[: self.count]:
            word.start, word.passed = self.scratch.size // cy.sizeof(Occurrence), 0
            word.count = cy.cast(Cursor, word.cursor).read(0, NO_MORE, self.scratch)
            if word.count < word.needed:
                return 0
            last = max(last, cy.cast(Occurrences, self.scratch.data)[word.start + word.needed - 1].first)
        found = cy.cast(Occurrences, self.scratch.data)
        earlier: cy.int = -1
        while last != NO_MORE:
            first: cy.int = NO_MORE
            following: cy.int = NO_MORE
            for word in self.words[: self.count]:
                own: Occurrences = found + word.start
                while word.passed < word.count and own[word.passed].first <= last:
                    word.passed += 1
                if own[word.passed - word.needed].first < first:
                    first = own[word.passed - word.needed].first
                    following = own[word.passed].first if word.passed < word.count else NO_MORE
            if last - first < longest and first != earlier:
                cy.cast(Occurrences, self.runs.extend(cy.sizeof(Occurrence)))[0] = Occurrence(first, last, True)
            earlier, last = first, following
        return self.runs.size // cy.sizeof(Occurrence)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def extend(runs: Occurrences, count: cy.int, words: Occurrences, size: cy.int) -> cy.int:
    """Keeps the runs that one of the words goes on, and returns their number."""
    kept: cy.int = 0
    at: cy.int = 0
    i: cy.int
    for i in range(count):
        wanted: cy.int = runs[i].last + 1
        while at + 1 < size and words[at].first < wanted:
            at += 1
        is_kept: cy.bint = words[at].is_typed & (words[at].first == wanted)
        runs[kept] = Occurrence(runs[i].first, words[at].last, True)
        kept += is_kept
    return kept
