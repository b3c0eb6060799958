"""Sizes of maximum common sub-graphs, from an inverted index over nodes and edges (see distances.py)."""

import cython as cy
import numpy as np


def common_sizes(rows: object, columns: object) -> np.ndarray:
    """The sum of element-wise minima for each row of a CSR matrix and each row of a CSC matrix."""
    row_starts: cy.int[::1] = rows.indptr
    parts: cy.int[::1] = rows.indices
    weights: cy.float[::1] = rows.data
    part_starts: cy.int[::1] = columns.indptr
    holders: cy.int[::1] = columns.indices
    held: cy.float[::1] = columns.data
    result = np.zeros((rows.shape[0], columns.shape[0]))
    sizes: cy.double[:, ::1] = result
    row: cy.Py_ssize_t
    entry: cy.int
    posting: cy.int
    for row in range(sizes.shape[0]):
        for entry in range(row_starts[row], row_starts[row + 1]):
            weight: cy.float = weights[entry]
            for posting in range(part_starts[parts[entry]], part_starts[parts[entry] + 1]):
                sizes[row, holders[posting]] += min(weight, held[posting])
    return result
