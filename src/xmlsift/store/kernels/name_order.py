"""Keeps documents in the order of their ids. Names are compared where they lie, so none is held in memory."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libc.stdlib import qsort
from cython.cimports.libc.string import strcmp
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.strings import Strings

Named = cy.struct(name=cy.p_const_char, doc=cy.int)


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def by_name(one: cy.p_const_void, other: cy.p_const_void) -> cy.int:
    return strcmp(cy.cast(cy.pointer[Named], one).name, cy.cast(cy.pointer[Named], other).name)


@cy.final
@cy.cclass
class NameOrder:
    """Documents are numbered through some segments' names. `renamed` has the ids of those that go by others."""

    names: list
    bases: cy.const[int64_t][::1]
    renamed: dict

    def __init__(self, names: list, renamed: dict) -> None:
        self.names, self.renamed = names, {doc: text.encode(errors="surrogateescape") for doc, text in renamed.items()}
        self.bases = np.cumsum([0] + [cy.cast(Strings, each).starts.count - 1 for each in names], dtype=np.int64)

    @cy.cfunc
    def id_of(self, doc: cy.int) -> cy.p_const_char:
        if self.renamed and doc in self.renamed:
            own: bytes = self.renamed[doc]
            return own
        segment: cy.int = 0
        span: cy.int = len(self.names)
        while span > 1:
            half: cy.int = span >> 1
            segment += half if self.bases[segment + half] <= doc else 0
            span -= half
        return cy.cast(Strings, self.names[segment]).bytes_at(doc - self.bases[segment])

    @cy.cfunc
    def first_not_before(self, order: cy.const[cy.int][::1], low: int64_t, name: cy.p_const_char) -> int64_t:
        """From `low` on, near which it is likely to be."""
        high: int64_t = low
        step: int64_t = 1
        while high < order.shape[0] and strcmp(self.id_of(order[high]), name) < 0:
            low, high, step = high + 1, min(high + step, order.shape[0]), 2 * step
        while low < high:
            middle: int64_t = (low + high) >> 1
            low, high = (middle + 1, high) if strcmp(self.id_of(order[middle]), name) < 0 else (low, middle)
        return low

    def having(self, order: cy.const[cy.int][::1], doc_id: str) -> list[int]:
        """The documents with this id."""
        name: bytes = doc_id.encode(errors="surrogateescape")
        stop: int64_t = self.first_not_before(order, 0, name)
        found = []
        while stop < order.shape[0] and not strcmp(self.id_of(order[stop]), name):
            found.append(order[stop])
            stop += 1
        return found

    def inserted(self, order: np.ndarray, docs: cy.const[int64_t][:]) -> tuple[np.ndarray, set[int]]:
        """The order with these documents too. Also gives those of them that share an id, and one other that has it."""
        memory: Buffer = Buffer()
        count: int64_t = docs.shape[0]
        added = cy.cast(cy.pointer[Named], memory.extend(count * cy.sizeof(Named)))
        for i in range(count):
            added[i] = Named(self.id_of(docs[i]), docs[i])
        qsort(added, count, cy.sizeof(Named), by_name)
        known: cy.const[cy.int][::1] = order
        result = np.empty(len(order) + count, np.int32)
        merged: cy.int[::1] = result
        sharing = set()
        at: int64_t = 0
        for i in range(count + 1):
            stop: int64_t = self.first_not_before(known, at, added[i].name) if i < count else known.shape[0]
            for row in range(at, stop):
                merged[row + i] = known[row]
            if i < count:
                merged[stop + i], at = added[i].doc, stop
                if stop < known.shape[0] and not strcmp(self.id_of(known[stop]), added[i].name):
                    sharing.update((added[i].doc, known[stop]))
                if i and not strcmp(added[i - 1].name, added[i].name):
                    sharing.update((added[i].doc, added[i - 1].doc))
        return result, sharing
