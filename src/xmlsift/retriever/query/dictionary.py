"""From a query's words to postings, in whatever languages the collection has."""

from collections import Counter
from functools import cached_property

import numpy as np

from xmlsift.languages import ENGLISH, LANGUAGES
from xmlsift.retriever.query.kernels.lookup import Entry, look_up
from xmlsift.retriever.query.kernels.spelling import letter_sets, starting_with, within_edits
from xmlsift.retriever.query.kernels.union import any_of
from xmlsift.store.kernels.collection import Postings
from xmlsift.store.segment import Segment
from xmlsift.store.snapshot import Snapshot
from xmlsift.text.terms import analyzer, fold


class Forms:
    """A segment's words as written."""

    def __init__(self, segment: Segment) -> None:
        lines, self.languages, self.keys, self.counts = segment.form_columns()
        self._lines = lines.decode()

    @cached_property
    def written(self) -> list[str]:
        return self._lines.split("\n")

    @cached_property
    def searchable(self) -> tuple[np.ndarray, np.ndarray]:
        """The characters of the words less accents, and where each word starts."""
        text = np.frombuffer(fold(self._lines).encode("utf-32-le"), np.uint32)
        return text, np.append(0, np.flatnonzero(text == ord("\n")) + 1)

    @cached_property
    def _letters(self) -> np.ndarray:
        return letter_sets(*self.searchable)

    def near(self, word: str, edits: int) -> list[tuple[int, int]]:
        """The rows of the words within so many edits, accents aside, each with its distance."""
        return within_edits(*self.searchable, self._letters, fold(word), edits)


class Dictionary:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._postings = snapshot, snapshot.collection.postings
        codes = {code for segment in snapshot.segments for code in segment.analyzers}
        self._analyzers = [analyzer(number) for number in sorted(map(LANGUAGES.index, codes))] or [analyzer(ENGLISH)]

    @cached_property
    def forms(self) -> list[Forms]:
        return [Forms(segment) for segment in self._snapshot.segments]

    def look_up(self, forms: list[str]) -> dict[str, Entry]:
        return look_up(self._snapshot.collection, forms, self._analyzers)

    def _any_term(self, keys: set[int]) -> Postings:
        union: Postings = any_of([postings for key in sorted(keys) if (postings := self._postings(key)).count])
        return union

    def keys_of_prefix(self, start: str) -> set[int]:
        keys = (forms.keys[starting_with(*forms.searchable, fold(start))] for forms in self.forms if fold(start))
        return {key for found in keys for key in found.tolist()}

    def prefix(self, start: str) -> Postings:
        return self._any_term(self.keys_of_prefix(start))

    def fuzzy(self, word: str, edits: int) -> Postings:
        found = ((forms, forms.near(word, edits)) for forms in self.forms)
        return self._any_term({int(forms.keys[row]) for forms, rows in found for row, _ in rows})

    def correction(self, word: str) -> str | None:
        """The collection's most frequent word among those fewest edits away."""
        counts = Counter[tuple[int, str]]()
        for forms in self.forms:
            for row, distance in forms.near(word, 1 + (len(word) > 4)):
                if self._postings(int(forms.keys[row])).count:
                    counts[distance, forms.written[row]] += int(forms.counts[row])
        return min(counts, key=lambda near: (near[0], -counts[near], near[1]))[1] if counts else None
