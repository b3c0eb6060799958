"""Counts of terms over the whole collection. Keys are hashes, so ranges of them share the work out evenly."""

from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xmlsift.store.files import SCRATCH, ArrayFile, FileRef, write_file
from xmlsift.store.segment import Ints, Keys, Segment
from xmlsift.text.terms import find_keys, is_stop, letter_keys
from xmlsift.workers import Workers

_BYTES_A_TERM = 64
_SMALLEST_RANGE = 1 << 20  # bytes
_LAST_KEY = 2**64 - 1


@dataclass(frozen=True)
class Statistics:
    folder: Path
    ranges: list[FileRef]  # scratch files, in the order of their keys
    fragments: int
    words: int

    def frequent_words(self, support: int) -> Keys:
        """The terms that occur this often, less stop words and mere letters, whose sequences are no phrases."""
        files = (ArrayFile(self.folder, ref) for ref in self.ranges)
        keys = np.concatenate([file["keys"][file["occurrences"] >= support] for file in files])
        return keys[~is_stop(keys) & (find_keys(np.sort(letter_keys()), keys) < 0)]

    def idf(self, keys: Keys) -> NDArray[np.float64]:
        """ln(N / n), where n of the N fragments hold the term; 0 for a stop word."""
        holders = np.ones(len(keys), np.int64)
        for file in (ArrayFile(self.folder, ref) for ref in self.ranges):
            own, theirs = _common_rows(keys, file["keys"])
            holders[own] = np.maximum(file["fragments"][theirs], 1)
        return np.log(self.fragments / holders) * ~is_stop(keys)


def count_terms(
    folder: Path, collection: list[FileRef], wanted: list[FileRef], workers: Workers, budget: int
) -> Statistics:
    """Counts the terms that the `wanted` segments have."""
    segments = [Segment(folder, ref) for ref in collection]
    terms = sum(len(segment.keys) for segment in segments if segment.file.ref in wanted)
    count = max(1 + terms * _BYTES_A_TERM // max(budget, _SMALLEST_RANGE), min(workers.count, len(wanted)))
    cuts = [0, *(_LAST_KEY * part // count for part in range(1, count + 1))]
    return Statistics(
        folder,
        workers.map(partial(_count_range, folder, collection, wanted), pairwise(cuts)),
        fragments=sum(segment.fragment_count for segment in segments),
        words=sum(int(segment.word_starts[-1]) for segment in segments),
    )


def _count_range(folder: Path, collection: list[FileRef], wanted: list[FileRef], bounds: tuple[int, int]) -> FileRef:
    segments = {ref: Segment(folder, ref) for ref in collection}
    spans = {ref: _rows_between(segment.keys, *bounds) for ref, segment in segments.items()}
    keys = np.concatenate([np.empty(0, np.uint64), *(segments[ref].keys[spans[ref]] for ref in wanted)])
    keys.sort()
    keys = np.delete(keys, np.flatnonzero(keys[1:] == keys[:-1]))
    occurrences, fragments = np.zeros((2, len(keys)), np.int64)
    for ref, segment in segments.items():
        own, theirs = _common_rows(keys, segment.keys[spans[ref]])
        counts = segment.term_counts(theirs + spans[ref].start)
        occurrences[own] += counts[0]
        fragments[own] += counts[1]
    return write_file(folder, SCRATCH, {"keys": keys, "occurrences": occurrences, "fragments": fragments}, {})


def _rows_between(keys: Keys, low: int, high: int) -> slice:
    start, stop = keys.searchsorted(np.array([low, high], np.uint64)).tolist()
    return slice(start, len(keys) if high == _LAST_KEY else stop)


def _common_rows(first: Keys, second: Keys) -> tuple[Ints, Ints]:
    """Where each of two sorted arrays has the keys that both have. The time depends on the shorter."""
    if len(first) > len(second):
        return _common_rows(second, first)[::-1]
    rows = find_keys(second, first)
    return np.flatnonzero(rows >= 0), rows[rows >= 0]
