"""A query's vector against all of a segment's."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int8_t, int16_t
from cython.cimports.xmlsift.kernels.deadlines import keep_going

_STEPS = 8191  # of the query's largest number, or as many as keep every sum within 32 bits
ROWS_A_CHECK = cy.declare(cy.int, 4096)


def cosines(codes: cy.const[int8_t][:, ::1], scales: cy.const[cy.float][::1], query: np.ndarray) -> np.ndarray:
    """In whole numbers, which the compiler multiplies eight at a time."""
    if codes.shape[1] != len(query) or codes.shape[0] != scales.shape[0]:
        raise ValueError("the vectors differ in size")
    unit: cy.float = max(np.abs(query).max() / _STEPS, np.abs(query).sum() * 128 / 2**31, 1e-12)
    steps: int16_t[::1] = np.rint(query / unit).astype(np.int16)
    result = np.empty(codes.shape[0], np.float32)
    out: cy.float[::1] = result
    row: cy.Py_ssize_t
    i: cy.Py_ssize_t
    with cy.nogil:
        for row in range(codes.shape[0]):
            if not row % ROWS_A_CHECK:
                keep_going()
            own: cy.pointer[cy.const[int8_t]] = cy.address(codes[row, 0])
            other: cy.pointer[int16_t] = cy.address(steps[0])
            total: cy.int = 0
            for i in range(codes.shape[1]):
                total += cy.cast(int16_t, own[i]) * other[i]
            out[row] = total * scales[row] * unit
    return result
