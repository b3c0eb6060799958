"""The one kind of data file: named arrays, written once, mapped into memory when read."""

import json
import os
import threading
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from xmlsift.errors import DamagedIndexError
from xmlsift.store.kernels.pages import Pages, Region
from xmlsift.store.layout import PAGE_BITS
from xmlsift.store.mapping import map_file

_ALIGNMENT = 8
_PAGE = 1 << PAGE_BITS
_FOOTER = 8  # the length of the table of contents, and its checksum
SCRATCH = "scratch"  # the kind of file that lasts only as long as one write

_local = threading.local()


class FileRef(NamedTuple):
    name: str
    size: int
    checksum: int  # of its table of contents


class Compressed(NamedTuple):
    """An array that few commands need. It is decompressed whole, on first use."""

    array: NDArray[Any]


def new_name(kind: str) -> str:
    return f"{os.urandom(8).hex()}.{kind}"


def compressor(level: int = 3) -> Callable[[Any], bytes]:
    """For one thread. It keeps its tables between calls."""
    return zstandard.ZstdCompressor(level=level).compress


def decompress(data: Any) -> bytes:
    if not hasattr(_local, "decompress"):
        _local.decompress = zstandard.ZstdDecompressor().decompress
    content: bytes = _local.decompress(data)
    return content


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


class _PageWriter:
    """Writes to a file, and keeps the CRC-32 of each page."""

    def __init__(self, file: BinaryIO, is_checked: bool) -> None:
        self.size, self.checksums = 0, list[int]()
        self._file, self._is_checked = file, is_checked

    def put(self, data: Any) -> int:
        view = memoryview(data)
        if self._is_checked:
            if room := -self.size % _PAGE:
                self.checksums[-1] = zlib.crc32(view[:room], self.checksums[-1])
            self.checksums += [zlib.crc32(view[at : at + _PAGE]) for at in range(room, len(view), _PAGE)]
        self.size += self._file.write(view)
        return len(view)


def write_file(folder: Path, kind: str, arrays: Mapping[str, Any], facts: Mapping[str, Any]) -> FileRef:
    """Writes arrays (or bytes, whole or from an iterator) and JSON facts to a new file, and syncs it."""
    name, contents = new_name(kind), {}
    with open(folder / name, "xb") as file:
        pages = _PageWriter(file, kind != SCRATCH)
        for key, value in arrays.items():
            start = pages.size
            if isinstance(value, Iterator):
                length = sum(map(pages.put, value))
                contents[key] = [start, length, "|u1", [length], False]
            else:
                array, data = _encode(value)
                contents[key] = [start, pages.put(data), array.dtype.str, array.shape, isinstance(value, Compressed)]
            pages.put(bytes(-pages.size % _ALIGNMENT))
        checked_size = None if kind == SCRATCH else pages.size
        table = json.dumps({"arrays": contents, "facts": facts, "checked": checked_size}).encode()
        file.write(np.array(pages.checksums, "<u4").tobytes() + table)
        file.write(len(table).to_bytes(4, "little") + zlib.crc32(table).to_bytes(4, "little"))
        if kind != SCRATCH:
            file.flush()
            os.fsync(file.fileno())
        return FileRef(name, file.tell(), zlib.crc32(table))


class ArrayFile(Mapping[str, NDArray[Any]]):
    """Stays readable after the file is deleted, which is how readers keep their snapshot.

    An array that is asked for by name is verified whole. A `region` is verified as it is read.
    """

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
        if self._checksum(table) != ref.checksum:
            raise DamagedIndexError(f"{ref.name} does not match its checksum")
        parsed = json.loads(bytes(table))
        self.facts: dict[str, Any] = parsed["facts"]
        self._contents: dict[str, list[Any]] = parsed["arrays"]
        checked: int | None = parsed.get("checked")
        checksums = None if checked is None else np.frombuffer(self._memory[checked : -_FOOTER - length], "<u4")
        self._whole_size = size if checked is None else checked
        self._pages = Pages(ref.name, self._memory[: self._whole_size], checksums)

    def _checksum(self, table: memoryview) -> int:
        return zlib.crc32(table)

    def region(self, key: str) -> Region:
        return Region(self._pages, *self._contents[key][:2])

    def __getitem__(self, key: str) -> NDArray[Any]:
        _, _, dtype, shape, is_compressed = self._contents[key]
        data = self.region(key).read()
        if is_compressed:
            width = np.dtype(dtype).itemsize
            planes = np.frombuffer(decompress(data), np.uint8)
            data = np.stack(list(planes.reshape(width, -1)), axis=1)
        array: NDArray[Any] = data.view(dtype).reshape(shape)
        return array

    def __iter__(self) -> Iterator[str]:
        return iter(self._contents)

    def __len__(self) -> int:
        return len(self._contents)

    def verify(self) -> None:
        Region(self._pages, 0, self._whole_size).read()
