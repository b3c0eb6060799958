"""What depends on the whole collection: the phrase list, and each segment's phrase postings and cosine norms."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xmlsift.store.columns import offsets_of
from xmlsift.store.files import ArrayFile, Compressed, FileRef, write_file
from xmlsift.store.kernels.bits import pack_table
from xmlsift.store.kernels.lists import read_lists, write_lists
from xmlsift.store.kernels.pairs import PairTable
from xmlsift.store.segment import Ints, Keys

NO_WORD = -1  # pads the row of a short phrase


@dataclass(frozen=True)
class Sequences:
    """Sequences of word numbers, a row each in ascending order, and how many sentences hold each."""

    rows: NDArray[np.int32]
    supports: NDArray[np.int32]


def write_phrases(folder: Path, keys: Keys, phrases: Sequences, pairs: Sequences, support: int) -> FileRef:
    arrays = {
        "keys": keys,
        "words": Compressed(phrases.rows.T),
        "supports": Compressed(phrases.supports),
        "pair_starts": offsets_of(np.bincount(pairs.rows[:, 0], minlength=len(keys)), np.uint32),
        "pairs": pack_table(np.column_stack([pairs.rows[:, 1], pairs.supports])),
    }
    return write_file(folder, "phrases", arrays, {"count": len(phrases.rows), "support": support})


class PhraseList:
    """The maximal frequent sequences, and every frequent pair. A word's number is its row in `keys`."""

    def __init__(self, folder: Path, ref: FileRef) -> None:
        self.file = ArrayFile(folder, ref)
        self.keys: Keys = self.file["keys"]
        self.count: int = self.file.facts["count"]
        self.min_support: int = self.file.facts["support"]
        self.pairs = PairTable(self.keys, self.file["pair_starts"], self.file["pairs"])

    @cached_property
    def sequences(self) -> Sequences:
        return Sequences(self.file["words"].T, self.file["supports"])


def write_derived(
    folder: Path, squared_norms: NDArray[np.float32], matches: NDArray[np.uint32], phrase_count: int
) -> FileRef:
    """`matches` has rows of a phrase's number and the position at which a sentence that holds it starts."""
    data, sizes = write_lists(matches[:, 0], matches[:, 1], phrase_count, True)
    arrays = {"squared_norms": squared_norms, "sentences": data, "sizes": Compressed(sizes.astype(np.uint32))}
    return write_file(folder, "derived", arrays, {})


class Derived:
    def __init__(self, folder: Path, ref: FileRef) -> None:
        self.file = ArrayFile(folder, ref)
        self.squared_norms = self.file["squared_norms"]

    @cached_property
    def _starts(self) -> Ints:
        return offsets_of(self.file["sizes"])

    def sentences(self, phrases: Ints) -> tuple[NDArray[np.uint32], Ints]:
        """Where the sentences that hold each of these phrases start, and how many each phrase has."""
        return read_lists(self.file["sentences"], self._starts[phrases], self._starts[phrases + 1], True)
