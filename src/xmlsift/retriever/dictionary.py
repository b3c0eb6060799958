"""From a query's words to postings, in whatever languages the collection has."""

from collections import Counter
from functools import cached_property
from math import log1p
from typing import NamedTuple

import numpy as np

from xmlsift.errors import XmlsiftError
from xmlsift.languages import ENGLISH, LANGUAGES
from xmlsift.retriever.kernels.combine import any_of
from xmlsift.retriever.kernels.spelling import starting_with, within_edits
from xmlsift.store.kernels.collection import Postings
from xmlsift.store.segment import Segment
from xmlsift.store.snapshot import Snapshot
from xmlsift.text.terms import Analyzer, analyzer, changed_analyzers, fold


class Entry(NamedTuple):
    """What a word leads to."""

    postings: Postings
    key: int  # of its most frequent term
    is_stop: bool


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


class Dictionary:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._postings = snapshot, snapshot.collection.postings
        codes = {code for segment in snapshot.segments for code in segment.analyzers}
        self._analyzers = [analyzer(number) for number in sorted(map(LANGUAGES.index, codes))] or [analyzer(ENGLISH)]
        self._is_english = [each.language for each in self._analyzers] == [ENGLISH]
        for number, segment in enumerate(snapshot.segments):
            for code in changed_analyzers(segment.analyzers):
                self._check_analysis(self.forms[number], LANGUAGES.index(code))

    def _check_analysis(self, forms: Forms, language: int) -> None:
        """Another version of the stemmer or stop list will do if it gives every indexed word the same term."""
        rows = np.flatnonzero(forms.languages == language)
        if (analyzer(language).keys([forms.written[row] for row in rows.tolist()]) != forms.keys[rows]).any():
            raise XmlsiftError(
                f"the stemmer or stop list for {LANGUAGES[language]!r} has changed since the index was built. "
                f"Bring it up to date with: search index --index {self._snapshot.folder}"
            )

    @cached_property
    def forms(self) -> list[Forms]:
        return [Forms(segment) for segment in self._snapshot.segments]

    def look_up(self, forms: list[str]) -> dict[str, Entry]:
        """Stop words are those of the language in which the words, taken together, are most at home."""
        if self._is_english:
            keys = self._analyzers[0].keys(forms).tolist()
            return {form: Entry(self._postings(key), key, key & 1) for form, key in zip(forms, keys, strict=True)}
        forms = list(dict.fromkeys(forms))
        variants: list[dict[int, Postings]] = [{} for _ in forms]
        likeliest, best = self._analyzers[0], 0.0
        for each in self._analyzers:
            evidence = 0.0
            for found, keys in zip(variants, self._keys(forms, each), strict=True):
                present = {key: postings for key in keys if (postings := self._postings(key)).count}
                found.update(present)
                evidence += log1p(sum(postings.count for postings in present.values())) if present else 0
            if evidence > best:
                likeliest, best = each, evidence
        return {
            form: Entry(
                any_of(list(found.values())),
                max(sorted(found), key=lambda key: found[key].count, default=0),
                form in likeliest.stop_words,
            )
            for form, found in zip(forms, variants, strict=True)
        }

    def _keys(self, forms: list[str], each: Analyzer) -> list[set[int]]:
        """The terms that each word may be in one language, with its accents or without."""
        keys = [{key} for key in each.keys(forms).tolist()]
        if each.language == ENGLISH:
            return keys
        bare = [fold(form) for form in forms]
        if bare != forms:
            for found, key in zip(keys, each.keys(bare).tolist(), strict=True):
                found.add(key)
        spellings = each.spelling_keys(bare)
        for segment in self._snapshot.segments:
            known, terms = segment.aliases
            starts, ends = known.searchsorted(spellings), known.searchsorted(spellings, "right")
            for row in np.flatnonzero(starts < ends).tolist():
                keys[row].update(terms[starts[row] : ends[row]].tolist())
        return keys

    def _any_term(self, keys: set[int]) -> Postings:
        return any_of([postings for key in sorted(keys) if (postings := self._postings(key)).count])

    def keys_of_prefix(self, start: str) -> set[int]:
        keys = (forms.keys[starting_with(*forms.searchable, fold(start))] for forms in self.forms if fold(start))
        return {key for found in keys for key in found.tolist()}

    def prefix(self, start: str) -> Postings:
        return self._any_term(self.keys_of_prefix(start))

    def fuzzy(self, word: str, edits: int) -> Postings:
        found = ((forms, within_edits(*forms.searchable, fold(word), edits)) for forms in self.forms)
        return self._any_term({int(forms.keys[row]) for forms, rows in found for row, _ in rows})

    def correction(self, word: str) -> str | None:
        """The collection's most frequent word among those fewest edits away."""
        counts = Counter[tuple[int, str]]()
        for forms in self.forms:
            for row, distance in within_edits(*forms.searchable, fold(word), 1 + (len(word) > 4)):
                if self._postings(int(forms.keys[row])).count:
                    counts[distance, forms.written[row]] += int(forms.counts[row])
        return min(counts, key=lambda near: (near[0], -counts[near], near[1]))[1] if counts else None
