"""Finds the elements that bear an attribute, in pieces of the markup."""

import cython as cy
import numpy as np
from cython.cimports.constants import roles
from cython.cimports.libc.stdint import int64_t, uint8_t
from cython.cimports.libc.string import strlen, strstr
from cython.cimports.xmlsift.documents.kernels.attributes import Attribute, is_named, take_attribute
from cython.cimports.xmlsift.kernels.buffers import Buffer, Interner
from cython.cimports.xmlsift.store.kernels.pieces import Node, Piece

Bytes = cy.typedef(cy.pointer[cy.const[uint8_t]])


@cy.final
@cy.cclass
class Bearers:
    """With `clues`, a value in plain ASCII is passed over unless it holds one. With `is_deep`, an element without
    words is stood for by the nearest around it that has some.
    """

    name: bytes
    clues: list
    is_deep: cy.bint
    known: Interner
    found: Buffer
    scratch: Buffer
    size: cy.int  # of the value there

    def __init__(self, name: bytes, clues: list, is_deep: cy.bint) -> None:
        self.name, self.clues, self.is_deep = name, clues, is_deep
        self.known, self.found, self.scratch = Interner(), Buffer(), Buffer()

    def add(self, piece: Piece, literals: bytes, first_doc: int64_t) -> None:
        literal: cy.p_const_char = literals
        passed: cy.int = 0
        attribute = cy.declare(Attribute)
        node: cy.pointer[Node]
        for node in piece.nodes[: piece.node_count]:
            if node.literal < 0 or not (self.is_deep or node.first < node.stop):
                continue
            while passed < node.literal:
                literal, passed = literal + strlen(literal) + 1, passed + 1
            at: Bytes = cy.cast(Bytes, literal)
            while take_attribute(cy.address(at), cy.address(attribute)):
                if is_named(cy.address(attribute), self.name, len(self.name)):
                    if self.take_value(attribute.value, attribute.value_size):
                        self.add_row(piece, node, first_doc)
                    break

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def take_value(self, value: Bytes, size: cy.int) -> cy.bint:
        """Puts it in `scratch`, on one line. Returns whether it may be wanted."""
        own: cy.pointer[uint8_t] = self.scratch.reserve(2 * size + 1)
        lowered: cy.pointer[uint8_t] = own + size
        is_plain: cy.bint = True
        for i in range(size):
            own[i] = max(value[i], 32)
            lowered[i] = own[i] + 32 * (ord("A") <= own[i] <= ord("Z"))
            is_plain &= (own[i] < 128) & (own[i] != ord("&"))
        lowered[size], self.size = 0, size
        clue: bytes
        for clue in self.clues:
            if strstr(cy.cast(cy.p_char, lowered), clue):
                return True
        return not (self.clues and is_plain)

    @cy.cfunc
    def add_row(self, piece: Piece, node: cy.pointer[Node], first_doc: int64_t) -> cy.int:
        while node.parent >= 0 and (node.first >= node.stop or piece.has(node - piece.nodes, roles.SUPPLIED)):
            if not self.is_deep:
                return 0
            node = piece.nodes + node.parent
        row = cy.cast(cy.pointer[int64_t], self.found.extend(40))
        row[0], row[1], row[2], row[3] = first_doc + node.doc, node.first, node.stop, node.depth
        row[4] = self.known.add(self.scratch.data, self.size)
        return 0

    def rows(self) -> np.ndarray:
        """A document, a first word, a stop, a depth and a value's number."""
        return np.frombuffer(self.found, np.int64).reshape(-1, 5)

    def values(self) -> list[str]:
        """As written."""
        return str(self.known.keys, "utf-8", "replace").split("\n")[: self.known.count]
