"""The vectors of one segment's passages, in a file beside it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xmlsift.store.files import ArrayFile, FileRef, write_file
from xmlsift.store.segment import Keys

KIND = "vectors"
_LARGEST_CODE = 127


class Coded(NamedTuple):
    """A row a passage: a hash of its text, and its vector as whole numbers that its scale is the unit of."""

    digests: Keys
    codes: NDArray[np.int8]
    scales: NDArray[np.float32]


def quantised(digests: Keys, vectors: NDArray[np.float32]) -> Coded:
    scales = np.maximum(np.abs(vectors).max(axis=1), 1e-12) / _LARGEST_CODE
    return Coded(digests, np.rint(vectors / scales[:, None]).astype(np.int8), scales.astype(np.float32))


def write_vectors(folder: Path, coded: Coded, places: Sequence[tuple[int, int, int]] = ()) -> FileRef:
    """`places` has each passage's document, first word and stop. A file that only saves work has none."""
    return write_file(folder, KIND, {**coded._asdict(), "places": np.array(places, np.uint32).reshape(-1, 3)}, {})


class VectorFile:
    def __init__(self, folder: Path, ref: FileRef) -> None:
        self.file = ArrayFile(folder, ref)

    @cached_property
    def coded(self) -> Coded:
        return Coded(*(self.file[name] for name in Coded._fields))

    @property
    def digests(self) -> Keys:
        return self.file["digests"]

    @property
    def places(self) -> NDArray[np.uint32]:
        return self.file["places"]
