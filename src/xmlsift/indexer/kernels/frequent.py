"""Depth-first search for frequent sequences, over lists of the places where each prefix ends."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint32_t
from cython.cimports.libc.stdlib import qsort
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.processor import prefetch

from xmlsift.indexer.kernels import stream

END = cy.declare(cy.int, stream.END)
AHEAD = cy.declare(cy.int, 16)  # occurrences, which lie all over memory

# The last word of an occurrence: its address in a stream, its sentence, and the word itself.
Occurrence = cy.struct(at=cy.p_const_int, sentence=uint32_t, word=cy.int)
Tally = cy.struct(support=cy.int, sentence=uint32_t, count=int64_t)
Branch = cy.struct(word=cy.int, support=cy.int, start=int64_t, count=int64_t)

OCCURRENCE_BYTES = cy.sizeof(Occurrence)


class TooManySequencesError(Exception):
    pass


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def by_word(first: cy.p_const_void, second: cy.p_const_void) -> cy.int:
    return cy.cast(cy.pointer[Branch], first).word - cy.cast(cy.pointer[Branch], second).word


def frequent_sequences(
    streams: list,
    words: cy.int,
    first_words: range,
    counts: np.ndarray,
    support: cy.int,
    gap: cy.int,
    length: cy.int,
    most: int64_t,
) -> np.ndarray:
    """Those that start with these words, which occur `counts` times: rows of words, -1s, and the support."""
    low: cy.int = first_words.start
    high: cy.int = first_words.stop
    cursors: int64_t[::1] = np.cumsum(counts) - counts
    memory: Buffer = Buffer()
    occurrences = cy.cast(cy.pointer[Occurrence], memory.reserve(counts.sum() * cy.sizeof(Occurrence)))
    sentence: uint32_t = 1
    sequence: cy.const[cy.int][::1]
    for sequence in streams:
        for at in range(sequence.shape[0]):
            word: cy.int = sequence[at]
            sentence += word == END
            if low <= word < high:
                occurrences[cursors[word - low]] = Occurrence(cy.address(sequence[at]), sentence, word)
                cursors[word - low] += 1

    search: Search = Search(words, support, gap, length, most)
    start: int64_t = 0
    for word in range(low, high):
        search.prefix[0] = word
        search.extend(occurrences + start, cursors[word - low] - start, 1)
        start = cursors[word - low]
    return np.frombuffer(search.found, np.intc).reshape(-1, length + 1)


@cy.final
@cy.cclass
class Search:
    support: cy.int
    gap: cy.int
    length: cy.int
    most: int64_t
    prefix: cy.int[::1]
    tallies: Buffer
    candidates: Buffer
    branches: list  # a Buffer for each depth
    occurrences: list
    found: Buffer

    def __init__(self, words: cy.int, support: cy.int, gap: cy.int, length: cy.int, most: int64_t) -> None:
        self.support, self.gap, self.length, self.most = support, gap, length, most
        self.tallies, self.candidates, self.found = Buffer(), Buffer(), Buffer()
        self.prefix = np.zeros(length, np.intc)
        self.tallies.zeros(words * cy.sizeof(Tally))
        self.branches = [Buffer() for _ in range(length)]
        self.occurrences = [Buffer() for _ in range(length)]

    @cy.cfunc
    def extend(self, ends: cy.pointer[Occurrence], count: int64_t, depth: cy.int) -> cy.int:
        """Reports every frequent sequence that continues the first `depth` words of the prefix."""
        tallies = cy.cast(cy.pointer[Tally], self.tallies.data)
        room: int64_t = count * (self.gap + 1)
        candidates = cy.cast(cy.pointer[Occurrence], self.candidates.reserve(room * cy.sizeof(Occurrence)))
        branch_memory = cy.cast(Buffer, self.branches[depth])
        branches = cy.cast(cy.pointer[Branch], branch_memory.reserve(room // self.support * cy.sizeof(Branch)))
        found: int64_t = 0
        frequent: cy.int = 0
        last: cy.p_const_int = cy.NULL
        for i in range(min(AHEAD, count)):
            prefetch(ends[i].at + 1)
        for i in range(count):
            prefetch(ends[min(i + AHEAD, count - 1)].at + 1)
            sentence: uint32_t = ends[i].sentence
            # Overlapping windows must not yield a word twice, or the lists would grow exponentially.
            at: cy.p_const_int = max(last, ends[i].at) if i and ends[i - 1].sentence == sentence else ends[i].at
            while at <= ends[i].at + self.gap and at[1] != END:
                at += 1
                if at[0] >= 0:
                    tally: cy.pointer[Tally] = tallies + at[0]
                    tally.count += 1
                    if tally.sentence != sentence:
                        tally.sentence = sentence
                        tally.support += 1
                        if tally.support == self.support:
                            branches[frequent].word = at[0]
                            frequent += 1
                    candidates[found] = Occurrence(at, sentence, at[0])
                    found += 1
            last = at

        qsort(branches, frequent, cy.sizeof(Branch), by_word)
        total: int64_t = 0
        branch: cy.pointer[Branch]
        for branch in branches[:frequent]:
            tally = tallies + branch.word
            branch.support, branch.start, branch.count = tally.support, total, tally.count
            tally.support, tally.count = -1, total  # from here on, a cursor
            total += branch.count
        memory = cy.cast(Buffer, self.occurrences[depth])
        occurrences = cy.cast(cy.pointer[Occurrence], memory.reserve(total * cy.sizeof(Occurrence)))
        for i in range(found):
            tally = tallies + candidates[i].word
            if tally.support < 0:
                occurrences[tally.count] = candidates[i]
                tally.count += 1
            else:
                tally[0] = Tally(0, 0, 0)
        for branch in branches[:frequent]:
            tallies[branch.word] = Tally(0, 0, 0)

        for branch in branches[:frequent]:
            self.prefix[depth] = branch.word
            self.report(depth + 1, branch.support)
            if depth + 1 < self.length:
                self.extend(occurrences + branch.start, branch.count, depth + 1)
        return 0

    @cy.cfunc
    def report(self, words: cy.int, support: cy.int) -> cy.int:
        self.most -= 1
        if self.most < 0:
            raise TooManySequencesError
        row = cy.cast(cy.p_int, self.found.extend(4 * (self.length + 1)))
        for i in range(self.length):
            row[i] = self.prefix[i] if i < words else -1
        row[self.length] = support
        return 0
