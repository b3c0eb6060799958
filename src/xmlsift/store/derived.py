"""What depends on the whole collection: the phrases, and each segment's phrase postings and norms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xmlsift.store.columns import offsets_of
from xmlsift.store.files import ArrayFile, Compressed, FileRef, write_file
from xmlsift.store.kernels.lists import read_lists, without_twins, write_lists
from xmlsift.store.kernels.pairs import PairTable
from xmlsift.store.kernels.tables import pack_table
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
        "pair_starts": pack_table(offsets_of(np.bincount(pairs.rows[:, 0], minlength=len(keys)))[:, None]),
        "pairs": pack_table(np.column_stack([pairs.rows[:, 1], pairs.supports])),
    }
    return write_file(folder, "phrases", arrays, {"count": len(phrases.rows), "support": support})


class PhraseList:
    """The maximal frequent sequences, and every frequent pair. A word's number is its row in `keys`."""

    def __init__(self, folder: Path, ref: FileRef) -> None:
        self.file = ArrayFile(folder, ref)
        self.count: int = self.file.facts["count"]
        self.min_support: int = self.file.facts["support"]
        self.pairs = PairTable(*map(self.file.region, ("keys", "pair_starts", "pairs")))

    @cached_property
    def keys(self) -> Keys:
        return self.file["keys"]

    @cached_property
    def sequences(self) -> Sequences:
        return Sequences(self.file["words"].T, self.file["supports"])


# Some phrases' numbers, and rows of: a place among those, and the number of a sentence that holds that phrase.
Matches = tuple[Ints, NDArray[np.uint32]]


def write_derived(
    folder: Path, squared_norms: NDArray[np.float32], matches: Iterable[Matches], phrase_count: int
) -> FileRef:
    """`matches` come in the order of the phrases, and only one lot is held at a time."""
    # The phrases of one piece of boilerplate all have the same list, which is stored once.
    # A phrase has the size of its own list, or minus the distance back to the phrase whose list it shares.
    sizes = np.zeros(phrase_count, np.int32)

    def lists() -> Iterator[NDArray[np.uint8]]:
        for phrases, rows in matches:
            data, own_sizes = write_lists(rows[:, 0], rows[:, 1], len(phrases), True)
            del rows
            kept, numbers = without_twins(data, own_sizes)
            owners = phrases[np.diff(np.maximum.accumulate(numbers), prepend=-1) > 0][numbers]
            sizes[phrases] = np.where((owners == phrases) | (own_sizes == 0), own_sizes, owners - phrases)
            yield np.frombuffer(kept, np.uint8)

    arrays = {"squared_norms": squared_norms, "sentences": lists(), "sizes": Compressed(sizes)}
    return write_file(folder, "derived", arrays, {})


class Derived:
    def __init__(self, folder: Path, ref: FileRef) -> None:
        self.file = ArrayFile(folder, ref)

    @property
    def squared_norms(self) -> NDArray[np.float32]:
        return self.file["squared_norms"]

    @cached_property
    def _sizes_and_starts(self) -> tuple[NDArray[np.int32], Ints]:
        sizes = self.file["sizes"]
        return sizes, offsets_of(np.maximum(sizes, 0))

    def sentences(self, phrases: Ints) -> tuple[NDArray[np.uint32], Ints]:
        """The numbers of the sentences that hold each of these phrases, and how many each phrase has."""
        sizes, starts = self._sizes_and_starts
        owners = phrases + np.minimum(sizes[phrases], 0)
        return read_lists(self.file.region("sentences"), starts[owners], starts[owners + 1], True)
