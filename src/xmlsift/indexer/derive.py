"""Makes the files that depend on the whole collection: the phrase list, phrase postings and cosine norms."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.indexer.duplication import sequence_to_mine
from xmlsift.indexer.kernels.counting import count_words, squared_norms
from xmlsift.indexer.kernels.trie import Trie
from xmlsift.indexer.mfs import Stream, automatic_support, mine
from xmlsift.indexer.statistics import Statistics, count_terms
from xmlsift.settings import Duplication, Mining
from xmlsift.store.derived import Matches, PhraseList, write_derived, write_phrases
from xmlsift.store.files import SCRATCH, ArrayFile, FileRef, write_file
from xmlsift.store.segment import Ints, Keys, Segment
from xmlsift.text import marks as word_marks
from xmlsift.workers import Workers

_BYTES_A_MATCH = 24
_SPLIT = 4


@dataclass(frozen=True)
class Deriver:
    """Between its steps, what a segment contributes waits in a scratch file."""

    folder: Path
    segments: list[FileRef]  # all of the collection's
    mining: Mining
    budget: int  # bytes of memory for one worker

    def afresh(self, workers: Workers, memory: int) -> tuple[FileRef | None, list[FileRef]]:
        """Mines the phrases, and derives a file for every segment. No segment may hold a deleted document."""
        if not self.mining.phrases:
            return None, self.for_segments(self.segments, None, workers)
        statistics = count_terms(self.folder, self.segments, self.segments, workers, self.budget)
        support = self.mining.min_support or automatic_support(statistics.words)
        frequent = statistics.frequent_words(support)
        prepared = workers.map(partial(self._prepare, statistics, frequent), self.segments)
        counts = sum((self._array(ref, "counts") for ref in prepared), np.zeros(len(frequent), np.int64))
        streams: list[Stream] = [partial(self._array, ref, "stream") for ref in prepared]
        mined = mine(streams, counts, self.mining, support, workers, memory)
        phrases = write_phrases(self.folder, frequent, mined.phrases, mined.pairs, mined.support)
        del mined
        return phrases, workers.map(partial(self._finish, phrases), prepared)

    def for_segments(self, refs: list[FileRef], phrases: FileRef | None, workers: Workers) -> list[FileRef]:
        """Matches new segments against the phrases that there are."""
        statistics = count_terms(self.folder, self.segments, refs, workers, self.budget)
        return workers.map(partial(self._derive, statistics, phrases), refs)

    def _array(self, prepared: FileRef, name: str) -> NDArray[Any]:
        return ArrayFile(self.folder, prepared)[name]

    def _derive(self, statistics: Statistics, phrases: FileRef | None, ref: FileRef) -> FileRef:
        frequent = PhraseList(self.folder, phrases).keys if phrases else None
        return self._finish(phrases, self._prepare(statistics, frequent, ref))

    def _prepare(self, statistics: Statistics, frequent: Keys | None, ref: FileRef) -> FileRef:
        segment = Segment(self.folder, ref)
        (terms, marks), idf = segment.sequence(), statistics.idf(segment.keys)
        doubled = word_marks.INLINE if self.mining.duplicate is Duplication.BOTH else 0
        arrays = {"squared_norms": squared_norms(terms, marks, doubled, segment.fragment_positions(), idf)}
        if frequent is not None:
            stream, sentences = sequence_to_mine(terms, marks, segment.keys, frequent, self.mining.duplicate)
            arrays |= {"stream": stream, "sentences": sentences, "counts": count_words(stream, len(frequent))}
        return write_file(self.folder, SCRATCH, arrays, {})

    def _finish(self, ref: FileRef | None, prepared: FileRef) -> FileRef:
        arrays = ArrayFile(self.folder, prepared)
        if ref is None:
            return write_derived(self.folder, arrays["squared_norms"], [], 0)
        phrases = PhraseList(self.folder, ref)
        matches = self._matches(phrases, _phrases_within(phrases, arrays["counts"] > 0), arrays)
        return write_derived(self.folder, arrays["squared_norms"], matches, phrases.count)

    def _matches(self, phrases: PhraseList, numbers: Ints, arrays: ArrayFile) -> Iterator[Matches]:
        """Boilerplate holds dozens of phrases a word. Then they are matched a share at a time."""
        # One phrase, however common, always fits.
        most = max(self.budget // _BYTES_A_MATCH, len(arrays["sentences"]))
        rows = Trie(phrases.sequences.rows[numbers], len(phrases.keys)).match(
            arrays["stream"], arrays["sentences"], self.mining.max_gap, most
        )
        if rows is not None:
            yield numbers, rows
            return
        for share in np.array_split(numbers, _SPLIT):
            yield from self._matches(phrases, share, arrays)


def _phrases_within(phrases: PhraseList, has_word: NDArray[np.bool_]) -> Ints:
    """The phrases whose words all occur, which for a small update is few."""
    allowed = np.append(has_word, True)  # the padding is -1
    columns = phrases.sequences.rows.T
    numbers = np.flatnonzero(allowed[columns[0]])
    for column in columns[1:]:
        numbers = numbers[allowed[column[numbers]]]
    return numbers
