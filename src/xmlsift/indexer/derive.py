"""Makes the files that depend on the whole collection: the phrase list, phrase postings and cosine norms."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xmlsift.indexer.duplication import sequence_to_mine
from xmlsift.indexer.kernels.counting import count_words, squared_norms
from xmlsift.indexer.kernels.trie import Trie
from xmlsift.indexer.mfs import automatic_support, mine
from xmlsift.settings import Mining
from xmlsift.store.derived import PhraseList, write_derived, write_phrases
from xmlsift.store.files import FileRef, new_name
from xmlsift.store.segment import FRAGMENTS, OCCURRENCES, Ints, Keys, Segment
from xmlsift.text import marks as word_marks
from xmlsift.text.terms import find_keys, is_stop
from xmlsift.workers import Workers

_NO_KEYS = np.empty(0, np.uint64)


def _totals(keys: Keys, segments: list[Segment], column: int) -> Ints:
    """A column of the term tables, summed over the collection."""
    totals = np.zeros(len(keys), np.int64)
    for segment in segments:
        rows = find_keys(segment.keys, keys)
        totals[rows >= 0] += segment.terms.column(column, rows[rows >= 0])
    return totals


@dataclass(frozen=True)
class _Prepared:
    squared_norms: NDArray[np.float32]
    stream: Path
    sentences: Path
    counts: Ints


@dataclass(frozen=True)
class Deriver:
    folder: Path
    segments: list[FileRef]  # all of the collection's
    mining: Mining

    def afresh(self, workers: Workers, memory: int) -> tuple[FileRef | None, list[FileRef]]:
        """Mines the phrases, and derives a file for every segment. No segment may hold a deleted document."""
        if not self.mining.phrases:
            return None, self.for_segments(self.segments, None, workers)
        segments = [Segment(self.folder, ref) for ref in self.segments]
        support = self.mining.min_support or automatic_support(
            sum(int(each.word_starts[-1]) for each in segments)
        )
        frequent = _NO_KEYS
        for segment in segments:
            is_frequent = _totals(segment.keys, segments, OCCURRENCES) >= support
            frequent = np.union1d(frequent, segment.keys[is_frequent & ~is_stop(segment.keys)])
        prepared = workers.map(partial(self._prepare, frequent), self.segments)
        counts = sum((part.counts for part in prepared), np.zeros(len(frequent), np.int64))
        mined = mine([part.stream for part in prepared], counts, self.mining, support, workers, memory)
        phrases = write_phrases(self.folder, frequent, mined.phrases, mined.pairs, mined.support)
        return phrases, workers.map(partial(self._finish, phrases), prepared)

    def for_segments(self, refs: list[FileRef], phrases: FileRef | None, workers: Workers) -> list[FileRef]:
        """Matches new segments against the phrases that there are."""
        return workers.map(partial(self._derive, phrases), refs)

    def _derive(self, phrases: FileRef | None, ref: FileRef) -> FileRef:
        return self._finish(
            phrases, self._prepare(PhraseList(self.folder, phrases).keys if phrases else None, ref)
        )

    def _prepare(self, frequent: Keys | None, ref: FileRef) -> _Prepared:
        segment, collection = (
            Segment(self.folder, ref),
            [Segment(self.folder, other) for other in self.segments],
        )
        terms, marks = segment.reader.forward(), segment.marks()
        fragments = sum(other.fragments.count for other in collection)
        idf = np.log(fragments / _totals(segment.keys, collection, FRAGMENTS)) * ~is_stop(segment.keys)
        doubled = word_marks.INLINE if self.mining.duplicate == "both" else 0
        norms = squared_norms(terms, marks, doubled, segment.fragment_positions(), idf)

        paths = (self.folder / new_name("scratch"), self.folder / new_name("scratch"))
        if frequent is None:
            return _Prepared(norms, *paths, np.empty(0, np.int64))
        stream, sentences = sequence_to_mine(terms, marks, segment.keys, frequent, self.mining.duplicate)
        for path, array in zip(paths, (stream, sentences), strict=True):
            with open(path, "xb") as file:
                np.save(file, array)
        return _Prepared(norms, *paths, count_words(stream, len(frequent)))

    def _finish(self, ref: FileRef | None, prepared: _Prepared) -> FileRef:
        if ref is None:
            return write_derived(self.folder, prepared.squared_norms, np.empty((0, 2), np.uint32), 0)
        phrases = PhraseList(self.folder, ref)
        stream, sentences = np.load(prepared.stream, mmap_mode="r"), np.load(prepared.sentences)
        numbers = _phrases_within(phrases, prepared.counts > 0)
        trie = Trie(phrases.sequences.rows[numbers], len(phrases.keys))
        matches = trie.match(stream, sentences, self.mining.max_gap)
        matches[:, 0] = numbers.astype(np.uint32)[matches[:, 0]]
        return write_derived(self.folder, prepared.squared_norms, matches, phrases.count)


def _phrases_within(phrases: PhraseList, has_word: NDArray[np.bool_]) -> Ints:
    """The phrases whose words all occur, which for a small update is few."""
    allowed = np.append(has_word, True)  # the padding is -1
    columns = phrases.sequences.rows.T
    numbers = np.flatnonzero(allowed[columns[0]])
    for column in columns[1:]:
        numbers = numbers[allowed[column[numbers]]]
    return numbers
