"""Columns that take more than one array: strings, and bytes compressed in blocks."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.errors import DamagedIndexError
from xmlsift.store.files import ArrayFile, Compressed, compressor, decompress
from xmlsift.store.kernels.tables import pack_table


def offsets_of(sizes: Any, dtype: type = np.int64) -> NDArray[Any]:
    """0, then the running totals."""
    return np.concatenate([np.zeros(1, dtype), np.cumsum(sizes, dtype=dtype)])


def _string_bytes(strings: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\0".join([*strings, ""]).encode(errors="surrogateescape"), np.uint8)


def string_arrays(name: str, strings: Iterable[str]) -> dict[str, Any]:
    data = _string_bytes(strings)
    return {name: data, f"{name}.starts": pack_table(np.append(0, np.flatnonzero(data == 0) + 1)[:, None])}


def strings_in(array: NDArray[np.uint8]) -> list[str]:
    """The strings of an array in which each is ended by a zero byte."""
    return array.tobytes().decode(errors="surrogateescape").split("\0")[:-1]


def compressed_strings(strings: Iterable[str]) -> Compressed:
    return Compressed(_string_bytes(strings))


class BlockWriter:
    """Compresses a stream of bytes in blocks, so that any stretch of it can be read without the rest."""

    def __init__(self, block_size: int) -> None:
        self._block_size, self._compress = block_size, compressor(level=5)
        self._waiting: list[Any] = []
        self.size = 0
        self._blocks = bytearray()
        self._ends: list[tuple[int, int]] = [(0, 0)]

    @property
    def compressed_size(self) -> int:
        return len(self._blocks)

    def add(self, data: Any) -> None:
        """A block ends only where an added piece does."""
        self._waiting.append(data)
        self.size += len(data)
        if self.size - self._ends[-1][0] >= self._block_size:
            self._flush()

    def _flush(self) -> None:
        self._blocks += self._compress(b"".join(self._waiting))
        self._ends.append((self.size, len(self._blocks)))
        self._waiting = []

    def arrays(self, name: str) -> dict[str, Any]:
        if self.size > self._ends[-1][0]:
            self._flush()
        return {name: self._blocks, f"{name}.blocks": np.array(self._ends, np.int64).T}


class Blocks:
    def __init__(self, file: ArrayFile, name: str) -> None:
        self._data = file.region(name)
        self._starts, self._compressed_starts = file[f"{name}.blocks"]
        self._last = (-1, b"")

    def read(self, start: int, end: int) -> bytes:
        """A stretch that lies within one added piece."""
        if start == end:
            return b""
        block = int(self._starts.searchsorted(start, "right")) - 1
        if not 0 <= block < len(self._starts) - 1:
            raise DamagedIndexError
        held, data = self._last
        first = int(self._starts[block])
        if held != block:
            data = decompress(self._data.read(*self._compressed_starts[block : block + 2]))
            self._last = (block, data)
        return data[start - first : end - first]
