"""Several terms as one."""

import cython as cy
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import qsort
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.collection import Postings

from xmlsift.errors import DamagedIndexError


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def ascending(one: cy.p_const_void, other: cy.p_const_void) -> cy.int:
    return cy.cast(cy.p_int, one)[0] - cy.cast(cy.p_int, other)[0]


@cy.final
@cy.cclass
class UnionPostings(Postings):
    """Two terms as one."""

    left: Postings
    right: Postings
    lefts: cy.p_int  # how many rows of `left` come before each row
    rights: cy.p_int

    def __init__(self, left: Postings, right: Postings) -> None:
        self.left, self.right = left, right
        most: int64_t = cy.cast(int64_t, left.size) + right.size
        self.allocate(left.collection, most, 8 * (most + 1))
        self.lefts = cy.cast(cy.p_int, self.memory.data)
        self.rights = self.lefts + most + 1
        i: cy.int = 0
        j: cy.int = 0
        row: cy.int = 0
        while i < left.size or j < right.size:
            one: cy.int = left.doc_numbers[i] if i < left.size else INT_MAX
            other: cy.int = right.doc_numbers[j] if j < right.size else INT_MAX
            count: cy.int = (left.counts[i] if one <= other else 0) + (right.counts[j] if other <= one else 0)
            if count > 1 << 29:
                raise DamagedIndexError
            self.doc_numbers[row], self.counts[row], self.lefts[row], self.rights[row] = min(one, other), count, i, j
            i, j, row = i + (one <= other), j + (other <= one), row + 1
        self.lefts[row], self.rights[row] = i, j
        self.seal(row)

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def add_zones(self, first: cy.int, stop: cy.int, extras: cy.p_const_double, tfs: cy.p_double) -> cy.int:
        if extras[0] or extras[1] or extras[2] or extras[3]:
            add_side(self.left, self.lefts + first, stop - first, extras, tfs)
            add_side(self.right, self.rights + first, stop - first, extras, tfs)
        return 0

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def read_positions(self, row: cy.int, out: cy.p_int) -> cy.int:
        taken: cy.int = 0
        if self.lefts[row] < self.lefts[row + 1]:
            self.left.read_positions(self.lefts[row], out)
            taken = self.left.counts[self.lefts[row]]
        if self.rights[row] < self.rights[row + 1]:
            self.right.read_positions(self.rights[row], out + taken)
            if taken:
                qsort(out, self.counts[row], 4, ascending)
        return 0


@cy.cfunc
def add_side(side: Postings, before: cy.p_int, count: cy.int, extras: cy.p_const_double, tfs: cy.p_double) -> cy.int:
    if before[0] < before[count]:
        memory: Buffer = Buffer.__new__(Buffer)
        own = cy.cast(cy.p_double, memory.zeros(8 * (count + 1)))
        side.add_zones(before[0], before[count], extras, own)
        for i in range(count):
            tfs[i] += own[before[i] - before[0]] * (before[i + 1] - before[i])
    return 0


def any_of(terms: list) -> Postings:
    """Each of the terms must occur somewhere."""
    if len(terms) <= 1:
        return terms[0] if terms else Postings()
    return UnionPostings(any_of(terms[: len(terms) // 2]), any_of(terms[len(terms) // 2 :]))
