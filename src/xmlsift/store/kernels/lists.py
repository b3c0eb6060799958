"""Lists of 32-bit numbers, seven bits a byte, optionally as differences from the number before."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint8_t, uint32_t
from cython.cimports.xmlsift.kernels.buffers import Buffer, Interner
from cython.cimports.xmlsift.store.kernels.bits import put_varint
from cython.cimports.xmlsift.store.kernels.pages import Region, checked


def write_lists(
    owners: cy.const[uint32_t][:], values: cy.const[uint32_t][:], count: cy.int, differences: cy.bint
) -> tuple[np.ndarray, np.ndarray]:
    """Gathers each value into its owner's list. Returns the bytes of all the lists, and the size of each."""
    sizes = np.zeros(count, np.int64)
    cursors: int64_t[::1] = sizes
    last: uint32_t[::1] = np.zeros(count, np.uint32)
    for i in range(values.shape[0]):
        value: uint32_t = values[i] - last[owners[i]]
        last[owners[i]] = values[i] * differences
        cursors[owners[i]] += 1 + (value >= 1 << 7) + (value >= 1 << 14) + (value >= 1 << 21) + (value >= 1 << 28)
    result = np.empty(sizes.sum(), np.uint8)
    data: uint8_t[::1] = result
    cursors = np.cumsum(sizes) - sizes
    last[:] = 0
    for i in range(values.shape[0]):
        value = values[i] - last[owners[i]]
        last[owners[i]] = values[i] * differences
        cursors[owners[i]] += put_varint(cy.address(data[cursors[owners[i]]]), value)
    return result, sizes


def read_lists(
    region: Region, starts: cy.const[int64_t][:], ends: cy.const[int64_t][:], differences: cy.bint
) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of the lists between these byte offsets, one list after another, and their counts."""
    result: Buffer = Buffer()
    lengths = np.zeros(starts.shape[0], np.int64)
    counts: int64_t[::1] = lengths
    for i in range(min(starts.shape[0], ends.shape[0])):
        data: cy.pointer[cy.const[uint8_t]] = checked(region, starts[i], ends[i])
        out = cy.cast(cy.pointer[uint32_t], result.reserve(4 * (ends[i] - starts[i])))
        count: int64_t = 0
        value: uint32_t = 0
        shift: cy.int = 0
        for at in range(ends[i] - starts[i]):
            value += cy.cast(uint32_t, data[at] & 127) << (shift & 31)
            shift += 7
            if data[at] < 128:
                out[count] = value
                count += 1
                value, shift = value * differences, 0
        result.size += 4 * count
        counts[i] = count
    return np.frombuffer(result, np.uint32), lengths


def without_twins(data: cy.const[uint8_t][::1], sizes: cy.const[int64_t][::1]) -> tuple[Buffer, np.ndarray]:
    """Keeps the first of each set of equal lists. Returns their bytes, and each list's number among them."""
    seen: Interner = Interner()
    kept: Buffer = Buffer()
    result = np.empty(sizes.shape[0], np.int64)
    numbers: int64_t[::1] = result
    at: cy.pointer[cy.const[uint8_t]] = cy.address(data[0])
    for i in range(sizes.shape[0]):
        known: cy.int = seen.count
        numbers[i] = seen.add(at, sizes[i])
        if seen.count > known:
            kept.append(at, sizes[i])
        seen.keys.size = 0
        at += sizes[i]
    return kept, result
