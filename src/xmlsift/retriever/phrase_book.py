"""The mined phrases as people read them: words as written, without the repeats that duplication leaves."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.retriever.dictionary import Dictionary
from xmlsift.retriever.query import words_of
from xmlsift.retriever.spans import Mask
from xmlsift.store.derived import NO_WORD
from xmlsift.store.segment import Ints, Keys
from xmlsift.store.snapshot import Snapshot
from xmlsift.text.kernels.characters import is_unspaced
from xmlsift.text.terms import analyzer, find_keys, fold

_COMPLETION_CANDIDATES = 400


class Phrase(NamedTuple):
    terms: list[str]  # stems, as mined
    text: str
    support: int


class PhraseBook:
    def __init__(self, snapshot: Snapshot, dictionary: Dictionary) -> None:
        self._list, self._dictionary = snapshot.phrases, dictionary
        self._keys = snapshot.phrases.keys if snapshot.phrases else np.empty(0, np.uint64)
        self._rows = snapshot.phrases.sequences.rows if snapshot.phrases else np.empty((0, 2), np.int32)
        self._supports = snapshot.phrases.sequences.supports if snapshot.phrases else np.empty(0, np.int32)

    @cached_property
    def _words(self) -> list[tuple[str, str]]:
        """Each word's most frequent form and its stem; empty once its documents are gone."""
        counts = Counter[tuple[int, str, int]]()
        for forms in self._dictionary.forms:
            numbers = find_keys(self._keys, forms.keys)
            rows = np.flatnonzero(numbers >= 0)
            columns = (rows, numbers[rows], forms.languages[rows], forms.counts[rows])
            for row, number, language, count in zip(*(column.tolist() for column in columns), strict=True):
                counts[number, forms.written[row], language] -= count
        words = [("", "")] * len(self._keys)
        for (number, form, language), _ in sorted(counts.items(), key=lambda entry: (entry[1], entry[0][1])):
            if not words[number][0]:
                words[number] = (form, analyzer(language).stems([form])[0])
        return words

    def _holding(self, words: Ints | list[int]) -> Mask:
        is_wanted = np.zeros(len(self._keys) + 1, bool)
        is_wanted[words] = True
        return np.logical_or.reduce([is_wanted.take(column) for column in self._rows.T])

    def _numbers_of(self, forms: list[str]) -> list[int]:
        """Of those of the words that are not stop words; NO_WORD for one that is in no phrase."""
        entries = self._dictionary.look_up(forms)
        keys = np.array([entries[form].key for form in forms if not entries[form].is_stop], np.uint64)
        return find_keys(self._keys, keys).tolist()

    def _by_support(self, chosen: Mask, distinct: bool) -> Iterator[Phrase]:
        numbers, seen = np.flatnonzero(chosen), set()
        for number in numbers[np.argsort(-self._supports[numbers], kind="stable")]:
            words = [word for word in self._rows[number].tolist() if word != NO_WORD]
            kept = frozenset(words)
            if all(self._words[word][0] for word in kept) and not (
                distinct and (len(kept) == 1 or kept in seen)
            ):
                seen.add(kept)
                forms = [self._words[word][0] for word in self._undoubled(words)]
                text = "".join(form if is_unspaced(form[0]) else f" {form} " for form in forms)
                yield Phrase(
                    [self._words[word][1] for word in words],
                    " ".join(text.split()),
                    int(self._supports[number]),
                )

    def _undoubled(self, words: list[int]) -> list[int]:
        """`learning machine learning` is a window on a doubled phrase, which starts after its weakest link."""
        repeated = [at for at, word in enumerate(words) if words.count(word) > 1]
        if not repeated:
            return words
        assert self._list is not None
        cycle = list(dict.fromkeys(words[repeated[0] : repeated[-1] + 1]))
        start = min(range(len(cycle)), key=lambda at: self._list.pairs.support(cycle[at - 1], cycle[at]))  # type: ignore[union-attr]
        return words[: repeated[0]] + cycle[start:] + cycle[:start] + words[repeated[-1] + 1 :]

    def listing(self, text: str | None, n: int, distinct: bool) -> list[Phrase]:
        if n < 0:
            raise UsageError(f"n must be at least 0, not {n}")
        wanted = self._numbers_of([word.form for word in words_of(text)]) if text else []
        if NO_WORD in wanted or (text and not wanted):
            return []
        chosen = np.logical_and.reduce(
            [np.ones(len(self._rows), bool), *(self._holding([word]) for word in wanted)]
        )
        return list(islice(self._by_support(chosen, distinct), n or None))

    def _signatures(self) -> Keys:
        """One number for each phrase's set of words."""
        rows = np.sort(self._rows, axis=1)
        is_new = np.diff(rows, axis=1, prepend=NO_WORD) != 0
        return np.where(is_new, self._keys[rows], np.uint64(0)).sum(axis=1, dtype=np.uint64)

    def without(self, other: "PhraseBook", n: int) -> tuple[int, list[Phrase]]:
        signatures = self._signatures()
        is_own = ~np.isin(signatures, other._signatures()) & ~np.isin(signatures, self._keys)
        return len(np.unique(signatures[is_own])), list(islice(self._by_support(is_own, True), n))

    @cached_property
    def _bare_forms(self) -> np.ndarray:
        return np.array([fold(form) for form, _ in self._words], np.dtypes.StringDType())

    def completions(self, text: str, n: int) -> list[str]:
        """Phrases that continue the last two words typed, or else the last one."""
        words = words_of(text)[-2:]
        is_partial = bool(words) and text.endswith(words[-1].written)
        found: dict[str, None] = {}
        for tail in (words, words[1:]) if is_partial else (words[-1:],):
            if not tail or NO_WORD in (
                whole := self._numbers_of([word.form for word in tail[: -1 if is_partial else None]])
            ):
                continue
            masks = [self._holding([word]) for word in whole]
            if is_partial:
                masks.append(
                    self._holding(
                        np.flatnonzero(np.strings.startswith(self._bare_forms, fold(tail[-1].form)))
                    )
                )
            if not masks:
                continue
            typed = fold(
                "".join(word.form if word.joined else f" {word.form}" for word in tail).strip()
            ) + " " * (not is_partial)
            head = text[
                : text.rindex(tail[0].written, 0, text.rindex(tail[-1].written) if len(tail) > 1 else None)
            ]
            for phrase in islice(
                self._by_support(np.logical_and.reduce(masks), True), _COMPLETION_CANDIDATES
            ):
                if fold(phrase.text).startswith(typed) and len(found) < n:
                    found[head + phrase.text] = None
        return list(found)
