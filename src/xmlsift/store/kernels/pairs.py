"""Looks up how many sentences hold a frequent pair of terms."""

import cython as cy
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.xmlsift.store.kernels.keys import find_key
from cython.cimports.xmlsift.store.kernels.pages import Region
from cython.cimports.xmlsift.store.kernels.tables import Table, value_at


@cy.cclass
class PairTable:
    """Rows of (second word, support), sorted, with the first row of each first word in `starts`."""

    keys: Region
    starts: Table
    rows: Table

    def __init__(self, keys: Region, starts: Region, rows: Region) -> None:
        self.keys, self.starts, self.rows = keys, Table(starts), Table(rows)

    def word(self, key: uint64_t) -> int:
        """The number of a frequent word, or -1."""
        return find_key(self.keys, key)

    def support(self, first: int64_t, second: int64_t) -> int:
        if first < 0:
            return 0
        stop: int64_t = value_at(self.starts, first + 1, 0)
        row: int64_t = self.rows.first_not_below(0, second, value_at(self.starts, first, 0), stop)
        return value_at(self.rows, row, 1) if row < stop and value_at(self.rows, row, 0) == second else 0
