"""Sequences as a trie: finds those that no other contains, and the sentences that hold each."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.libc.string import memset
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.processor import prefetch

from xmlsift.indexer.kernels import stream

END = cy.declare(cy.int, stream.END)
AHEAD = cy.declare(cy.int, 16)  # steps, whose edges are fetched into the cache
# Words that are matched together, a level of the trie at a time, in loops that have no branch to mispredict.
CHUNK = cy.declare(cy.int, 2048)

# An edge in a hash table. Node 0 is no node, the node of a first word is that word plus 1, and the one that
# an edge leads to is its slot plus `words` plus 1. `row` is the sequence that ends there, or -1.
Edge = cy.struct(parent=uint32_t, word=cy.int, row=cy.int, stamp=uint32_t)
Step = cy.struct(node=uint32_t, at=uint32_t)
Steps = cy.typedef(cy.pointer[Step])


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def code_of(parent: uint64_t, word: cy.int) -> uint64_t:
    """A hash of an edge, whose upper half is the well mixed one."""
    return (parent << 32 | cy.cast(uint32_t, word)) * cy.cast(uint64_t, 0x9E3779B97F4A7C15)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def slot_of(code: uint64_t, slots: uint64_t) -> uint64_t:
    """Scales a hash to a table's size, with no division."""
    return (code >> 32) * slots >> 32


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def bits_of(code: uint64_t) -> uint64_t:
    """The two bits that an edge sets in its word of the sieve."""
    return cy.cast(uint64_t, 1) << (code >> 32 & 63) | cy.cast(uint64_t, 1) << (code >> 38 & 63)


@cy.final
@cy.cclass
class Trie:
    rows: cy.const[cy.int][:, :]
    words: uint32_t
    memory: uint8_t[::1]
    edges: cy.pointer[Edge]
    size: uint64_t
    sieve: cy.pointer[uint64_t]  # two bits an edge: small enough to stay in cache, and most look-ups end here
    sieve_size: uint64_t

    def __init__(self, rows: np.ndarray, words: uint32_t) -> None:
        """`rows` are sorted, and padded with -1."""
        self.rows, self.words = rows, words
        edges: int64_t = 0
        for row in range(self.rows.shape[0]):
            is_new: cy.bint = row == 0
            for depth in range(self.length_of(row)):
                is_new = is_new or self.rows[row, depth] != self.rows[row - 1, depth]
                edges += is_new and depth > 0
        self.size, self.sieve_size = 3 * edges + 1, edges // 4 + 1
        # numpy asks for huge pages, which a table that is read at random needs.
        self.memory = np.zeros(self.size * cy.sizeof(Edge) + 8 * self.sieve_size, np.uint8)
        self.edges = cy.cast(cy.pointer[Edge], cy.address(self.memory[0]))
        self.sieve = cy.cast(cy.pointer[uint64_t], self.edges + self.size)
        for row in range(self.rows.shape[0]):
            node: uint32_t = self.rows[row, 0] + 1
            edge: cy.pointer[Edge] = self.edges
            for depth in range(1, self.length_of(row)):
                edge = self.edge(node, self.rows[row, depth])
                if not edge.parent:
                    edge[0] = Edge(node, self.rows[row, depth], -1, 0)
                    code: uint64_t = code_of(node, edge.word)
                    self.sieve[slot_of(code, self.sieve_size)] |= bits_of(code)
                node = self.node_of(edge)
            edge.row = row

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def length_of(self, row: cy.Py_ssize_t) -> cy.int:
        length: cy.int = self.rows.shape[1]
        while length and self.rows[row, length - 1] < 0:
            length -= 1
        return length

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def edge(self, parent: uint32_t, word: cy.int) -> cy.pointer[Edge]:
        """The edge, or the empty slot where it belongs."""
        slot: uint64_t = slot_of(code_of(parent, word), self.size)
        while self.edges[slot].parent and (self.edges[slot].parent != parent or self.edges[slot].word != word):
            slot = slot + 1 if slot + 1 < self.size else 0
        return self.edges + slot

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def node_of(self, edge: cy.pointer[Edge]) -> uint32_t:
        return (edge - self.edges) + self.words + 1

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def may_have(self, code: uint64_t) -> cy.bint:
        return self.sieve[slot_of(code, self.sieve_size)] & bits_of(code) == bits_of(code)

    def maximal(self) -> np.ndarray:
        """Which rows are subsequences of no other, given that the rows are all the frequent sequences.

        The tail of a frequent sequence is frequent too, so it is enough that each sequence rules out its tail
        and the subsequences that keep its first word.
        """
        result = np.ones(self.rows.shape[0], np.uint8)
        is_maximal: uint8_t[::1] = result
        for row in range(self.rows.shape[0]):
            length: cy.int = self.length_of(row)
            if length > 2:
                self.rule_out(row, length, self.rows[row, 0] + 1, 1, cy.address(is_maximal[0]))
                edge: cy.pointer[Edge] = self.edge(self.rows[row, 1] + 1, self.rows[row, 2])
                for depth in range(3, length):
                    edge = self.edge(self.node_of(edge), self.rows[row, depth])
                is_maximal[edge.row] = False
        return result.view(bool)

    @cy.cfunc
    @cy.exceptval(check=False)
    def rule_out(
        self, row: cy.int, length: cy.int, node: uint32_t, start: cy.int, is_maximal: cy.pointer[uint8_t]
    ) -> cy.int:
        for depth in range(start, length):
            edge: cy.pointer[Edge] = self.edge(node, self.rows[row, depth])
            if edge.parent and edge.row != row:
                is_maximal[edge.row] = False
                self.rule_out(row, length, self.node_of(edge), depth + 1, is_maximal)
        return 0

    def match(
        self, sequence: cy.const[cy.int][::1], labels: cy.const[uint32_t][::1], gap: cy.int, most: int64_t
    ) -> np.ndarray | None:
        """Rows of a sequence's number and the label of a sentence that holds it, by ascending sentence.

        None if there are more than `most`. A trie serves for one call.
        """
        found, reached, tried, sentence_memory = Buffer(), Buffer(), Buffer(), Buffer()
        words: cy.p_const_int = cy.address(sequence[0])
        sentence: cy.int = 0
        start: int64_t = 0
        while start < sequence.shape[0] and found.size <= 8 * most:
            stop: int64_t = min(start + CHUNK, sequence.shape[0])
            while words[stop - 1] != END:
                stop += 1
            steps = cy.cast(Steps, reached.reserve((stop - start) * cy.sizeof(Step)))
            sentences = cy.cast(cy.pointer[uint32_t], sentence_memory.reserve(4 * (stop - start))) - start
            count: int64_t = 0
            for at in range(start, stop):
                steps[count], sentences[at] = Step(words[at] + 1, at), labels[sentence]
                count, sentence = count + (words[at] >= 0), sentence + (words[at] == END)
            while count:
                tries = cy.cast(Steps, tried.reserve((count * (gap + 1) + AHEAD) * cy.sizeof(Step)))
                count = self.likely_steps(steps, count, words, gap, tries)
                steps = cy.cast(Steps, reached.reserve(count * cy.sizeof(Step)))
                count = self.take_steps(tries, count, words, sentences, steps, found)
            start = stop
        return np.frombuffer(found, np.uint32).reshape(-1, 2) if found.size <= 8 * most else None

    @cy.cfunc
    @cy.exceptval(check=False)
    def likely_steps(self, steps: Steps, count: int64_t, words: cy.p_const_int, gap: cy.int, out: Steps) -> int64_t:
        """Each node with each word that may follow it and that the sieve lets through. Returns their number."""
        kept: int64_t = 0
        step: Steps
        for step in steps[:count]:
            at: uint32_t = step.at
            for _ in range(gap + 1):
                at += words[at] != END
                out[kept] = Step(step.node, at)
                kept += (words[at] >= 0) & self.may_have(code_of(step.node, words[at]))
        memset(out + kept, 0, AHEAD * cy.sizeof(Step))
        return kept

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def take_steps(
        self, tries: Steps, count: int64_t, words: cy.p_const_int, sentences: cy.p_uint, out: Steps, found: Buffer
    ) -> int64_t:
        """A maximal sequence is the prefix of no other, so a step finds one or else goes on. Returns how many do."""
        pair: cy.p_uint = cy.cast(cy.p_uint, found.reserve(8 * count))
        kept: int64_t = 0
        step: Steps
        for step in tries[:count]:
            prefetch(self.edges + slot_of(code_of(step[AHEAD].node, words[step[AHEAD].at]), self.size))
            edge: cy.pointer[Edge] = self.edge(step.node, words[step.at])
            stamp: uint32_t = sentences[step.at] + 1 if edge.row >= 0 else step.at
            is_new: cy.bint = (edge.parent != 0) & (stamp > edge.stamp)
            edge.stamp = max(stamp, edge.stamp)
            out[kept], pair[0], pair[1] = Step(self.node_of(edge), step.at), edge.row, sentences[step.at]
            kept, pair = kept + (is_new & (edge.row < 0)), pair + 2 * (is_new & (edge.row >= 0))
        found.size = cy.cast(cy.pointer[uint8_t], pair) - found.data
        return kept
