"""The pieces of a large file, in shares on disk. Workers read them from there, so memory holds few at a time."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from xmlsift.documents.sources.pieces import Piece
from xmlsift.store.files import SCRATCH, new_name

_PIECES_A_WRITE = 64


class Share(NamedTuple):
    path: Path
    first: int  # the number of its first piece in the file
    length: int

    def pieces(self) -> Iterator[Piece]:
        """Can be read once."""
        with open(self.path, "rb") as file:
            while file.peek(1):
                yield from map(Piece._make, pickle.load(file))
        self.path.unlink()


def spool_shares(folder: Path, pieces: Iterable[Piece], size: int, read: Mapping[int, int]) -> Iterator[Share]:
    """Shares of about `size` bytes, less those that have been `read`: the length of each, by its first piece."""
    rest, first = iter(pieces), 0
    while True:
        while first in read:
            next(islice(rest, read[first] - 1, None), None)
            first += read[first]
        most = min((later - first for later in read if later > first), default=None)
        path = folder / new_name(SCRATCH)
        if not (length := _spool(path, islice(rest, most), size)):
            return
        yield Share(path, first, length)
        first += length


def _spool(path: Path, pieces: Iterator[Piece], size: int) -> int:
    length, step = 0, 1
    with open(path, "xb") as file:
        while file.tell() < size and (some := list(map(tuple, islice(pieces, step)))):
            pickle.dump(some, file)
            length += len(some)
            step = _PIECES_A_WRITE if file.tell() * _PIECES_A_WRITE < length << 20 else 1  # large ones go singly
    return length
