# ruff: noqa: F821 (structs and C types come from likeness.pxd)
"""How much a document is like the best ones for a query. Relevant documents tend to resemble each other.

A document is a vector of (1 + ln tf) x idf. The centre is the sum of the best documents' vectors, each of length
(score / best score) ** SHARPNESS / sqrt(rank), so a clear winner is the centre by itself and stays first.
"""

import cython as cy
from cython.cimports.libc.math import logf, pow, sqrt

SHARPNESS = cy.declare(cy.double, 6)


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def cell_for(table: cy.pointer[Cell], mask: uint32_t, code: uint32_t) -> cy.pointer[Cell]:
    """Its own, or the empty one where it belongs."""
    at: uint32_t = code >> 1 & mask
    while table[at].code != code and table[at].code:
        at = (at + 1) & mask
    return table + at


@cy.final
@cy.cclass
class Likeness:
    def __init__(self, weights: WordWeights, gain: float, most_words: int) -> None:
        """Only so many words of each document are read."""
        self.weights, self.least, self.most_words = weights, 1 / (1 + gain), most_words
        self.centre_mask = (1 << (EXEMPLARS * most_words).bit_length()) - 1
        self.counts_mask = (2 << most_words.bit_length()) - 1
        self.memory, self.vector = Buffer.__new__(Buffer), Buffer.__new__(Buffer)
        cells: cy.Py_ssize_t = 2 + self.centre_mask + self.counts_mask
        self.centre = cy.cast(cy.pointer[Cell], self.memory.zeros(cells * cy.sizeof(Cell)))
        self.counts = self.centre + self.centre_mask + 1

    def read_vector(self, doc):
        """Leaves the document's distinct terms in `vector`, each with its weight in place of its idf."""
        count: cy.int = self.weights.read(doc, self.most_words, self.vector)
        terms = cy.cast(cy.pointer[WeightedTerm], self.vector.data)
        distinct: cy.int = 0
        i: cy.int
        for i in range(count):
            terms[distinct] = terms[i]
            distinct += terms[i].idf > 0
        count, distinct = distinct, 0
        for i in range(count):
            cell: cy.pointer[Cell] = cell_for(self.counts, self.counts_mask, terms[i].code)
            terms[distinct] = terms[i]
            distinct += not cell.code
            cell.code, cell.value = terms[i].code, cell.value + 1
        squares: cy.double = 0
        for i in range(distinct - 1, -1, -1):  # emptying the table from its last entry on leaves the others findable
            cell = cell_for(self.counts, self.counts_mask, terms[i].code)
            terms[i].idf *= 1 + logf(cell.value) if cell.value > 1 else 1
            squares += terms[i].idf * terms[i].idf
            cell[0] = Cell(0, 0)
        scale: cy.float = 1 / sqrt(squares) if squares else 0
        for i in range(distinct):
            terms[i].idf *= scale
        return distinct

    def add_exemplar(self, doc, rank, share):
        """`share` is its score over the best."""
        weight: cy.double = pow(share, SHARPNESS) / sqrt(rank)
        count: cy.int = self.read_vector(doc)
        term: cy.pointer[WeightedTerm]
        for term in cy.cast(cy.pointer[WeightedTerm], self.vector.data)[:count]:
            cell: cy.pointer[Cell] = cell_for(self.centre, self.centre_mask, term.code)
            added: cy.double = weight * term.idf
            self.squared_norm += added * (added + 2 * cell.value)
            cell.code, cell.value = term.code, cell.value + added
        return 0

    def factor(self, doc):
        """From 1 down to `least`, by the cosine of the document and the centre."""
        product: cy.double = 0
        count: cy.int = self.read_vector(doc)
        term: cy.pointer[WeightedTerm]
        for term in cy.cast(cy.pointer[WeightedTerm], self.vector.data)[:count]:
            product += term.idf * cell_for(self.centre, self.centre_mask, term.code).value
        return self.least + (1 - self.least) * (min(product / sqrt(self.squared_norm), 1.0) if product else 0)
