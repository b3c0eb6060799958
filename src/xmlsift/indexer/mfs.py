"""Maximal frequent sequences, exactly: workers, segments and the order of files never change the result.

A sequence is frequent if at least `support` sentences hold it with at most `max_gap` words skipped between
neighbours. It is maximal if it is a subsequence of no other frequent sequence.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from xmlsift.errors import XmlsiftError
from xmlsift.indexer.kernels.frequent import OCCURRENCE_BYTES, TooManySequencesError, frequent_sequences
from xmlsift.indexer.kernels.trie import Trie
from xmlsift.settings import Mining
from xmlsift.store.derived import NO_WORD, Sequences
from xmlsift.store.segment import Ints
from xmlsift.workers import Workers

# Boilerplate can make frequent sequences countless. Past this many, an automatic support doubles.
MOST_SEQUENCES = 3_000_000
_BYTES_A_SEQUENCE = 128
_WORDS_AT_SUPPORT_ONE = 120_000

# Maps one segment's sequence into the memory of the worker that calls it.
Stream = Callable[[], NDArray[np.intc]]


def automatic_support(words: int) -> int:
    """2 for a few dozen articles, 10 for ten thousand."""
    return max(2, round(float(np.sqrt(words / _WORDS_AT_SUPPORT_ONE))))


@dataclass(frozen=True)
class Mined:
    phrases: Sequences
    pairs: Sequences  # every frequent sequence of two words, maximal or not
    support: int


@dataclass(frozen=True)
class _Partition:
    """The sequences that start with some words."""

    streams: list[Stream]
    words: int
    first_words: range
    counts: Ints
    mining: Mining
    support: int
    most: int

    def mine(self) -> NDArray[np.intc] | None:
        streams = [stream() for stream in self.streams]
        limits = (self.support, self.mining.max_gap, self.mining.max_length, self.most)
        try:
            return frequent_sequences(streams, self.words, self.first_words, self.counts, *limits)
        except TooManySequencesError:
            return None


def mine(streams: list[Stream], counts: Ints, mining: Mining, support: int, workers: Workers, memory: int) -> Mined:
    """`counts` says how often each frequent word occurs in the streams. All workers share `memory`."""
    most = MOST_SEQUENCES if mining.min_support is None else max(MOST_SEQUENCES, memory // _BYTES_A_SEQUENCE)
    ranges = _first_word_ranges(counts, workers.count, memory)
    while True:
        partitions = [
            _Partition(streams, len(counts), words, counts[words.start : words.stop], mining, support, most)
            for words in ranges
        ]
        frequent = _all_frequent(partitions, workers, most, mining.max_length)
        if frequent is not None:
            break
        if mining.min_support is not None:
            raise XmlsiftError(
                f"more than {most:,} word sequences are frequent. "
                "Raise --min-support or --memory, or lower --max-gap or --max-length"
            )
        support *= 2
    rows, supports = frequent[:, :-1], frequent[:, -1]
    is_maximal = Trie(rows, len(counts)).maximal()
    is_pair = (rows[:, 2:3] == NO_WORD).all(axis=1)
    phrases = Sequences(rows[is_maximal], supports[is_maximal])
    return Mined(phrases, Sequences(rows[is_pair, :2], supports[is_pair]), support)


def _first_word_ranges(counts: Ints, workers: int, memory: int) -> list[range]:
    """Ranges of about equal work, each with no more occurrences than fit in a third of a worker's memory."""
    totals = np.cumsum(counts)
    total = int(counts.sum())
    rounds = min(max(1, -(-3 * total * OCCURRENCE_BYTES // memory)), max(64, total >> 20))
    parts = workers * rounds if total > 100_000 or rounds > 1 else 1
    cuts = np.unique([0, *totals.searchsorted(np.arange(1, parts) * total / parts), len(counts)]).tolist()
    return [range(start, stop) for start, stop in pairwise(cuts)]


def _all_frequent(partitions: list[_Partition], workers: Workers, most: int, length: int) -> NDArray[np.intc] | None:
    found = [np.empty((0, length + 1), np.intc)]
    # A round at a time, so that no more is mined, or held, once there is too much.
    for start in range(0, len(partitions), workers.count):
        for rows in workers.map(_Partition.mine, partitions[start : start + workers.count]):
            if rows is None or len(rows) + sum(map(len, found)) > most:
                return None
            found.append(rows)
    return np.concatenate(found)
