# ruff: noqa: F821 (structs and C types come from cursors.pxd)
"""The contract between postings and all that reads them. A cursor holds one block of documents at a time."""

import cython as cy
import numpy as np
from cython.cimports.xmlsift.store.kernels.places import place_of

END = cy.declare(cy.int[1], [NO_MORE])


@cy.cclass
class Cursor:
    """The base class is at its end from the start. Deleted documents are not left out."""

    def __cinit__(self) -> None:
        self.docs = self.counts = END
        self.size = 1

    def load(self, doc):
        """Takes the block that has the first document from this one on, or else a block of NO_MORE."""
        self.low, self.size, self.row = doc, 1, 0
        self.docs = self.counts = END
        return 0

    def add_zones(self, first, stop, extras, tfs):
        """For some rows, adds to `tfs` the counts in each of the ZONES times `extras`."""
        return 0

    def find_typed(self, first, stop, out):
        """For some rows, writes whether the document may have the form that was typed. Returns 0 if all do."""
        return 0

    def read(self, low, high, out):
        """Appends the document's Occurrences between two positions, in order. Returns their number."""
        return 0

    def bound(self, first_doc, stop_doc, extras, out):
        """Over these documents at least, with the zones weighted."""
        out[0] = Bounds(0, 0, NO_MORE)
        return 0


@cy.cclass
class Postings:
    """Where something occurs. The base class occurs nowhere."""

    def __cinit__(self) -> None:
        self.count = self.occurrences = 0

    def written(self) -> set[str]:
        """The words that it is made of, if it is one term's."""
        return set()

    def cursor(self):
        return Cursor.__new__(Cursor)

    def counting_cursor(self):
        """One that will be asked neither for positions nor for what was typed."""
        return self.cursor()

    def docs(self) -> np.ndarray:
        result: Buffer = Buffer.__new__(Buffer)
        docs = cy.cast(cy.pointer[int64_t], result.reserve(8 * cy.cast(int64_t, self.count + 1)))
        cursor: Cursor = self.counting_cursor()
        count: int64_t = 0
        doc: cy.int = advance(cursor, 0)
        while doc != NO_MORE:
            for row in range(cursor.row, cursor.size):
                docs[count] = cursor.docs[row]
                count += self.ranks[cursor.docs[row]] >= 0
            doc = advance(cursor, cursor.docs[cursor.size - 1] + 1)
        result.size = 8 * count
        return np.frombuffer(result, np.int64)

    def runs(self, docs: cy.const[int64_t][:] = None) -> np.ndarray:
        """Three rows, for the occurrences in these documents or in all: first and last places, and whether typed."""
        return self._first_rows(3, docs)

    def _first_rows(self, columns: cy.int, docs: cy.const[int64_t][:] = None) -> np.ndarray:
        if docs is None:
            docs = self.docs()
        found: Buffer = Buffer.__new__(Buffer)
        scratch: Buffer = Buffer.__new__(Buffer)
        cursor: Cursor = self.cursor()
        for i in range(docs.shape[0]):
            if advance(cursor, docs[i]) == docs[i] and self.ranks[docs[i]] >= 0:
                scratch.size = 0
                count: int64_t = cursor.read(0, NO_MORE, scratch)
                own = cy.cast(cy.pointer[Occurrence], scratch.data)
                out = cy.cast(cy.pointer[int64_t], found.extend(8 * columns * count))
                for j in range(count):
                    out[columns * j] = place_of(docs[i], own[j].first)
                for j in range(count if columns > 1 else 0):
                    out[columns * j + 1], out[columns * j + 2] = place_of(docs[i], own[j].last), own[j].is_typed
        return np.frombuffer(found, np.int64).reshape(-1, columns).T

    def places(self, docs: np.ndarray | None = None) -> np.ndarray:
        """Where each occurrence starts."""
        return self._first_rows(1, docs)[0]


NOWHERE = Postings()
