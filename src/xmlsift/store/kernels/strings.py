# ruff: noqa: F821 (C types come from strings.pxd)
"""Columns of strings, and the ids of documents."""

import cython as cy
import numpy as np
from cython.cimports.xmlsift.store.kernels.keys import first_not_below
from cython.cimports.xmlsift.store.kernels.pages import checked
from cython.cimports.xmlsift.store.kernels.places import doc_of
from cython.cimports.xmlsift.store.kernels.tables import value_at


@cy.final
@cy.cclass
class Strings:
    """UTF-8 with a zero byte after each string, and a table of where each starts."""

    def __init__(self, file: object, name: str) -> None:
        self.data, self.starts = file.region(name), Table(file.region(f"{name}.starts"))

    def __getitem__(self, row: int64_t) -> str:
        return self.lines(row, row + 1)

    def between(self, first: int64_t, stop: int64_t) -> list[str]:
        return self.lines(first, stop).split("\0") if first < stop else []

    def all(self) -> list[str]:
        return self.between(0, self.starts.count - 1)

    def bytes_at(self, row):
        return cy.cast(
            cy.p_const_char, checked(self.data, value_at(self.starts, row, 0), value_at(self.starts, row + 1, 0))
        )

    def lines(self, first, stop):
        start, end = value_at(self.starts, first, 0), value_at(self.starts, stop, 0) - 1
        data = cy.cast(cy.p_const_char, checked(self.data, start, end))
        return data[: end - start].decode("utf-8", "surrogateescape")


@cy.final
@cy.cclass
class Ids:
    """A document's id is its name in its segment, unless the catalog has renamed it."""

    def __init__(self, collection: Collection, names: list, renamed: np.ndarray, new_ids: Strings) -> None:
        self.collection, self.names, self.renamed, self.new_ids = collection, names, renamed, new_ids

    def of(self, doc: int64_t) -> str:
        segment: cy.int = self.collection.segment_of(doc)
        row: int64_t = first_not_below(cy.address(self.renamed[0]), self.renamed.shape[0], doc)
        if row < self.renamed.shape[0] and self.renamed[row] == cy.cast(uint64_t, doc):
            return self.new_ids.lines(row, row + 1)
        row = doc - self.collection.bases[segment]
        return cy.cast(Strings, self.names[segment]).lines(row, row + 1)

    def of_spans(self, spans: cy.const[int64_t][:, :]) -> list[str]:
        return [self.of(doc_of(spans[row, 0])) for row in range(spans.shape[0])]
