"""Finds the words of a segment that are joined by hyphens or dots, and those in camel case."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t
from cython.cimports.xmlsift.kernels.buffers import Buffer, Interner

Bytes = cy.typedef(cy.pointer[cy.const[uint8_t]])

HYPHEN, DOT = 1, 2  # what a gap may be
_HYPHEN = cy.declare(cy.int, HYPHEN)
MOST_PIECES = cy.declare(cy.int, 6)
LONGEST_PIECE = cy.declare(cy.int, 60)  # bytes


@cy.final
@cy.cclass
class WrittenWords:
    """Over the keys of a Tokenizer."""

    keys: Buffer
    starts: cy.const[int64_t][::1]
    words: cy.const[uint32_t][::1]
    closed: Interner
    key: Buffer
    found: Buffer

    def __init__(self, keys: Buffer, words: np.ndarray) -> None:
        self.keys, self.words = keys, words
        self.starts = np.append(0, np.flatnonzero(np.frombuffer(keys, np.uint8) == ord("\n")) + 1)

    def closed_up(self, gaps: cy.const[uint32_t][::1], joiners: cy.const[uint8_t][::1]) -> tuple[Buffer, np.ndarray]:
        """The keys of such words less their joiners, and rows of a position, a number among those, and the pieces.

        Hyphens join each two neighbours and the whole; dots, the whole of an abbreviation.
        """
        self.closed, self.key, self.found = Interner(), Buffer(), Buffer()
        at: int64_t = 1
        while at < gaps.shape[0]:
            first, joiner = at - 1, joiners[gaps[at]]
            at += 1
            if not joiner:
                continue
            while at < gaps.shape[0] and joiners[gaps[at]] == joiner:
                at += 1
            if joiner == _HYPHEN:
                for pair in range(first, at - 1 if at - first > 2 else first):
                    self.join(pair, pair + 2)
                self.join(first, at)
            elif self.is_abbreviation(first, at):
                self.join(first, at)
        return self.closed.keys, np.frombuffer(self.found, np.int64).reshape(-1, 3)

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def text(self, position: int64_t) -> Bytes:
        return self.keys.data + self.starts[self.words[position]] + 1

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def size(self, position: int64_t) -> int64_t:
        return self.starts[self.words[position] + 1] - self.starts[self.words[position]] - 2

    @cy.cfunc
    @cy.exceptval(check=False)
    def is_abbreviation(self, first: int64_t, stop: int64_t) -> cy.bint:
        for at in range(first, stop):
            if self.text(at)[0] <= ord("9") or self.size(at) > (2 if self.text(at)[0] < 128 else 4):
                return False
        return True

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def join(self, first: int64_t, stop: int64_t) -> cy.int:
        """Numbers do not close up."""
        self.key.size = 0
        self.key.append(self.text(first) - 1, 1)
        for at in range(first, stop):
            is_number: cy.bint = at > first and max(self.key.data[self.key.size - 1], self.text(at)[0]) <= ord("9")
            if is_number or at - first == MOST_PIECES or self.size(at) > LONGEST_PIECE:
                return 0
            self.key.append(self.text(at), self.size(at))
        row = cy.cast(cy.pointer[int64_t], self.found.extend(24))
        row[0], row[1], row[2] = first, self.closed.add(self.key.data, self.key.size), stop - first
        return 0

    def mixed_case(self) -> list[tuple[int, str]]:
        """The numbers of the words that have small letters, and an ASCII capital after their start; and the words."""
        found = []
        for word in range(self.starts.shape[0] - 1):
            text: Bytes = self.keys.data + self.starts[word] + 1
            size: int64_t = self.starts[word + 1] - self.starts[word] - 2
            has_capital: cy.bint = False
            has_small: cy.bint = False
            for i in range(size):
                has_capital |= i > 0 and ord("A") <= text[i] <= ord("Z")
                has_small |= ord("a") <= text[i] <= ord("z")
            if has_capital and has_small:
                found.append((word, text[:size].decode()))
        return found
