"""The one kind of data file: named arrays, written once, mapped into memory when read."""

import json
import os
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from xmlsift.errors import DamagedIndexError
from xmlsift.store.mapping import map_file

_ALIGNMENT = 8
_FOOTER = 8  # the length of the table of contents, and its checksum
SCRATCH = "scratch"  # the kind of file that lasts only as long as one write


class FileRef(NamedTuple):
    name: str
    size: int
    checksum: int


class Compressed(NamedTuple):
    """An array that few commands need. It is decompressed whole, on first use."""

    array: NDArray[Any]


def new_name(kind: str) -> str:
    return f"{os.urandom(8).hex()}.{kind}"


def compressor() -> Callable[[Any], bytes]:
    """For one thread. It keeps its tables between calls."""
    return zstandard.ZstdCompressor(level=3, write_checksum=True).compress


def decompress(data: Any, size: int) -> bytes:
    try:
        if zstandard.frame_content_size(data) == size:
            return zstandard.ZstdDecompressor().decompress(data)
    except zstandard.ZstdError:
        pass
    raise DamagedIndexError("compressed data cannot be read")


def _bytes_of(array: NDArray[Any]) -> NDArray[np.uint8]:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def _encode(value: Any) -> tuple[NDArray[Any], NDArray[np.uint8]]:
    """The array that a value stands for, and the bytes that store it."""
    if isinstance(value, Compressed):
        # Like bytes of the numbers compress better side by side.
        planes = _bytes_of(value.array).reshape(-1, value.array.itemsize).T
        return value.array, np.frombuffer(compressor()(planes.tobytes()), np.uint8)
    array = value if isinstance(value, np.ndarray) else np.frombuffer(value, np.uint8)
    return array, _bytes_of(array)


def write_file(folder: Path, kind: str, arrays: Mapping[str, Any], facts: Mapping[str, Any]) -> FileRef:
    """Writes arrays (or bytes, whole or from an iterator) and JSON facts to a new file, and syncs it."""
    name, contents, size, checksum = new_name(kind), {}, 0, 0
    with open(folder / name, "xb") as file:

        def put(data: Any) -> int:
            nonlocal size, checksum
            size += file.write(data)
            checksum = 0 if kind == SCRATCH else zlib.crc32(data, checksum)
            return len(data)

        for key, value in arrays.items():
            start = size
            if isinstance(value, Iterator):
                length = sum(map(put, value))
                contents[key] = [start, length, "|u1", [length], False]
            else:
                array, data = _encode(value)
                contents[key] = [start, put(data), array.dtype.str, array.shape, isinstance(value, Compressed)]
            put(bytes(-size % _ALIGNMENT))
        table = json.dumps({"arrays": contents, "facts": facts}).encode()
        put(table + len(table).to_bytes(4, "little") + zlib.crc32(table).to_bytes(4, "little"))
        if kind != SCRATCH:
            file.flush()
            os.fsync(file.fileno())
    return FileRef(name, size, checksum)


class ArrayFile(Mapping[str, NDArray[Any]]):
    """Stays readable after the file is deleted, which is how readers keep their snapshot."""

    def __init__(self, folder: Path, ref: FileRef) -> None:
        self.ref = ref
        with open(folder / ref.name, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size != ref.size:
                raise DamagedIndexError(f"{ref.name} has {size:,} bytes, not {ref.size:,}")
            self._memory = map_file(file.fileno(), size)
        length = int.from_bytes(self._memory[-_FOOTER:-4], "little")
        table = self._memory[-_FOOTER - length : -_FOOTER]
        if not table or zlib.crc32(table) != int.from_bytes(self._memory[-4:], "little"):
            raise DamagedIndexError(f"{ref.name} has a broken table of contents")
        parsed = json.loads(bytes(table))
        self.facts: dict[str, Any] = parsed["facts"]
        self._contents: dict[str, list[Any]] = parsed["arrays"]

    def __getitem__(self, key: str) -> NDArray[Any]:
        offset, size, dtype, shape, is_compressed = self._contents[key]
        data = np.frombuffer(self._memory, np.uint8, size, offset)
        if is_compressed:
            width = np.dtype(dtype).itemsize
            planes = np.frombuffer(decompress(data, width * int(np.prod(shape))), np.uint8)
            data = np.stack(list(planes.reshape(width, -1)), axis=1)
        array: NDArray[Any] = data.view(dtype).reshape(shape)
        return array

    def __iter__(self) -> Iterator[str]:
        return iter(self._contents)

    def __len__(self) -> int:
        return len(self._contents)

    def verify(self) -> None:
        if zlib.crc32(self._memory) != self.ref.checksum:
            raise DamagedIndexError(f"{self.ref.name} does not match its checksum")
