"""Sequences as a trie: finds those that no other contains, and the sentences that hold each."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t, uint64_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.processor import prefetch

from xmlsift.indexer.kernels import stream

END = cy.declare(cy.int, stream.END)
AHEAD = cy.declare(cy.int, 8)  # words

# An edge in a hash table. Node 0 is no node, the node of a first word is that word plus 1, and the one that
# an edge leads to is its slot plus `words` plus 1. `row` is the sequence that ends there, or -1.
Edge = cy.struct(parent=uint32_t, word=cy.int, row=cy.int, stamp=uint32_t)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def code_of(parent: uint64_t, word: cy.int) -> uint64_t:
    """A hash of an edge, whose upper half is the well mixed one."""
    return (parent << 32 | word) * cy.cast(uint64_t, 0x9E3779B97F4A7C15)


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
        self.size, self.sieve_size = 2 * edges + 1, edges // 8 + 1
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
    def expect(self, node: uint32_t, words: cy.pointer[cy.const[cy.int]]) -> cy.void:
        """Fetches the edges to the next two words into the cache. Most of the time of matching is the wait for them."""
        for i in range(2):
            code: uint64_t = code_of(node, words[i])
            prefetch(self.sieve + slot_of(code, self.sieve_size))
            prefetch(self.edges + slot_of(code, self.size))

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
        found: Buffer = Buffer()
        # The nodes reached at each of the last gap + 1 words, and where each word's nodes begin.
        memory: Buffer = Buffer()
        active: cy.Py_ssize_t = 0
        ring: int64_t = (1 << cy.cast(object, gap + 1).bit_length()) - 1  # a mask that wraps past gap + 1
        begins: int64_t[::1] = np.zeros(ring + 1, np.int64)
        sentence: cy.int = 0
        opening: cy.Py_ssize_t = 0
        for at in range(sequence.shape[0]):
            if at + AHEAD + 2 < sequence.shape[0]:
                self.expect(sequence[at + AHEAD] + 1, cy.address(sequence[at + AHEAD + 1]))
            word: cy.int = sequence[at]
            if word == END:
                if found.size > 8 * most:
                    return None
                sentence, opening, active = sentence + 1, at + 1, 0
                continue
            begins[at & ring] = active
            if word < 0:
                continue
            first: cy.Py_ssize_t = begins[max(at - gap - 1, opening) & ring]
            if 8 * active + 8 > memory.capacity:
                memory.reserve(16 * active + 64)
            nodes = cy.cast(cy.pointer[uint32_t], memory.data)
            for i in range(first, active):
                code: uint64_t = code_of(nodes[i], word)
                if self.sieve[slot_of(code, self.sieve_size)] & bits_of(code) != bits_of(code):
                    continue
                edge: cy.pointer[Edge] = self.edge(nodes[i], word)
                if not edge.parent:
                    continue
                # A maximal sequence is the prefix of no other, so the search ends at one.
                if edge.row < 0 and edge.stamp != at:
                    nodes[active] = self.node_of(edge)
                    if at + 2 < sequence.shape[0]:
                        self.expect(nodes[active], cy.address(sequence[at + 1]))
                    active += 1
                elif edge.row >= 0 and edge.stamp <= opening:
                    pair = cy.cast(cy.pointer[uint32_t], found.extend(8))
                    pair[0], pair[1] = edge.row, labels[sentence]
                edge.stamp = at
            nodes[active] = word + 1
            active += 1
        return np.frombuffer(found, np.uint32).reshape(-1, 2)
