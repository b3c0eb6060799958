"""Columns of strings, and the ids of documents."""

from collections.abc import Mapping

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint8_t, uint64_t
from cython.cimports.xmlsift.store.kernels.bits import Table, cell
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.postings import first_not_below

from xmlsift.errors import DamagedIndexError


@cy.final
@cy.cclass
class Strings:
    """UTF-8 with a zero byte after each string, and a table of where each starts."""

    data: cy.const[uint8_t][::1]
    starts: Table

    def __init__(self, arrays: Mapping[str, np.ndarray], name: str) -> None:
        self.data, self.starts = arrays[name], Table(arrays[f"{name}.starts"])

    def __getitem__(self, row: int64_t) -> str:
        self.starts.check(row, row + 2)
        return self.text(cell(self.starts, row, 0), cell(self.starts, row + 1, 0) - 1)

    def all(self) -> list[str]:
        return self.text(0, self.data.shape[0] - 1).split("\0") if self.data.shape[0] else []

    @cy.cfunc
    def text(self, start: int64_t, end: int64_t) -> str:
        if not start <= end <= self.data.shape[0]:
            raise DamagedIndexError
        return cy.cast(cy.p_const_char, cy.address(self.data[0]))[start:end].decode("utf-8", "surrogateescape")


@cy.final
@cy.cclass
class Ids:
    """A document's id is its name in its segment, unless the catalog has renamed it."""

    collection: Collection
    names: list
    renamed: cy.const[uint64_t][::1]
    new_ids: Strings

    def __init__(self, collection: Collection, names: list, renamed: np.ndarray, new_ids: Strings) -> None:
        self.collection, self.names, self.renamed, self.new_ids = collection, names, renamed, new_ids

    def of(self, doc: int64_t) -> str:
        segment: cy.int = self.collection.segment_of(doc)
        row: int64_t = first_not_below(cy.address(self.renamed[0]), self.renamed.shape[0], doc)
        if row < self.renamed.shape[0] and self.renamed[row] == cy.cast(uint64_t, doc):
            return self.new_ids[row]
        return self.names[segment][doc - self.collection.bases[segment]]
