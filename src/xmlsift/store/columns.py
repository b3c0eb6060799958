"""Columns that take more than one array: strings, and bytes compressed in blocks."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.errors import DamagedIndexError
from xmlsift.store.files import compressor, decompress
from xmlsift.store.kernels.bits import pack_table

Arrays = Mapping[str, NDArray[Any]]


def offsets_of(sizes: Any, dtype: type = np.int64) -> NDArray[Any]:
    """0, then the running totals."""
    return np.concatenate([np.zeros(1, dtype), np.cumsum(sizes, dtype=dtype)])


def string_arrays(name: str, strings: Iterable[str]) -> dict[str, Any]:
    data = np.frombuffer("\0".join([*strings, ""]).encode(errors="surrogateescape"), np.uint8)
    return {name: data, f"{name}.starts": pack_table(np.append(0, np.flatnonzero(data == 0) + 1)[:, None])}


class BlockWriter:
    """Compresses a stream of bytes in blocks, so that any stretch of it can be read without the rest."""

    def __init__(self, block_size: int) -> None:
        self._block_size, self._compress = block_size, compressor()
        self._waiting: list[Any] = []
        self._size = 0
        self._blocks = bytearray()
        self._ends: list[tuple[int, int]] = [(0, 0)]

    @property
    def compressed_size(self) -> int:
        return len(self._blocks)

    def add(self, data: Any) -> None:
        """A block ends only where an added piece does."""
        self._waiting.append(data)
        self._size += len(data)
        if self._size - self._ends[-1][0] >= self._block_size:
            self._flush()

    def _flush(self) -> None:
        self._blocks += self._compress(b"".join(self._waiting))
        self._ends.append((self._size, len(self._blocks)))
        self._waiting = []

    def arrays(self, name: str) -> dict[str, Any]:
        if self._size > self._ends[-1][0]:
            self._flush()
        return {name: self._blocks, f"{name}.blocks": np.array(self._ends, np.int64).T}


class Blocks:
    def __init__(self, arrays: Arrays, name: str) -> None:
        self._data = arrays[name]
        self._starts, self._compressed_starts = arrays[f"{name}.blocks"]
        self._last = (-1, b"")

    def read(self, start: int, end: int) -> bytes:
        """A stretch that lies within one added piece."""
        if start == end:
            return b""
        block = int(self._starts.searchsorted(start, "right")) - 1
        if not 0 <= block < len(self._starts) - 1:
            raise DamagedIndexError
        held, data = self._last
        first, stop = self._starts[block : block + 2].tolist()
        if held != block:
            data = decompress(self._data[slice(*self._compressed_starts[block : block + 2])], stop - first)
            self._last = (block, data)
        return data[start - first : end - first]
