"""Looks up how many sentences hold a frequent pair of terms."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint32_t, uint64_t
from cython.cimports.xmlsift.store.kernels.bits import Table, cell
from cython.cimports.xmlsift.store.kernels.postings import first_not_below

from xmlsift.errors import DamagedIndexError


@cy.cclass
class PairTable:
    """Rows of (second word, support), sorted, with the first row of each first word in `starts`."""

    keys: cy.const[uint64_t][::1]
    starts: cy.const[uint32_t][::1]
    rows: Table

    def __init__(self, keys: np.ndarray, starts: np.ndarray, rows: np.ndarray) -> None:
        self.keys, self.starts, self.rows = keys, starts, Table(rows)
        if len(starts) != len(keys) + 1:
            raise DamagedIndexError

    def word(self, key: uint64_t) -> int:
        """The number of a frequent word, or -1."""
        row: int64_t = first_not_below(cy.address(self.keys[0]), self.keys.shape[0], key)
        return row if row < self.keys.shape[0] and self.keys[row] == key else -1

    def support(self, first: int64_t, second: int64_t) -> int:
        if not 0 <= first < self.keys.shape[0]:
            return 0
        low: int64_t = self.starts[first]
        high: int64_t = self.starts[first + 1]
        self.rows.check(low, high)
        while low < high:
            middle: int64_t = (low + high) // 2
            if cell(self.rows, middle, 0) == second:
                return cell(self.rows, middle, 1)
            low, high = (middle + 1, high) if cell(self.rows, middle, 0) < second else (low, middle)
        return 0
