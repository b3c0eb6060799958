# ruff: noqa: F821 (C types come from pairs.pxd)
"""Looks up how many sentences hold a frequent pair of terms."""

import cython as cy
from cython.cimports.xmlsift.store.kernels.keys import find_key
from cython.cimports.xmlsift.store.kernels.tables import value_at


@cy.final
@cy.cclass
class PairTable:
    """Rows of (second word, support), sorted, with the first row of each first word in `starts`."""

    def __init__(self, keys: Region, starts: Region, rows: Region) -> None:
        self.keys, self.starts, self.rows = keys, Table(starts), Table(rows)

    def word(self, key: uint64_t) -> int64_t:
        """The number of a frequent word, or -1."""
        return find_key(self.keys, key)

    def support(self, first: int64_t, second: int64_t) -> int64_t:
        if first < 0 or second < 0:
            return 0
        stop: int64_t = value_at(self.starts, first + 1, 0)
        row: int64_t = self.rows.first_not_below(0, second, value_at(self.starts, first, 0), stop)
        return value_at(self.rows, row, 1) if row < stop and value_at(self.rows, row, 0) == second else 0
