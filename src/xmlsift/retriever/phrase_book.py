"""The mined phrases as people read them. Each is quoted from a sentence that holds it, so it shows the words as
written, stop words included, and none of the repeats and rotations that duplication leaves in its terms.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.retriever.kernels.unlike import unlike
from xmlsift.retriever.kernels.windows import shortest_windows
from xmlsift.retriever.match.kernels.searching import count_words
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.spans import Mask, all_of
from xmlsift.retriever.query.words import Word, words_of
from xmlsift.store.derived import NO_WORD
from xmlsift.store.places import doc_of, position_of
from xmlsift.store.segment import Ints, Keys
from xmlsift.text.terms import analyzer, find_keys, fold, normalize

# Up to the next punctuation. The range lets in combining marks, which \w does not match.
_CLAUSE = re.compile(r"[\w\u0300-\u1dff '’-]*[\w\u0300-\u1dff]")
_COMPLETIONS_READ = 2  # for each that is wanted


class Phrase(NamedTuple):
    terms: list[str]  # stems, as mined
    text: str
    support: int


class PhraseBook:
    def __init__(self, searchable: Searchable) -> None:
        self._searchable, self._dictionary, phrases = searchable, searchable.dictionary, searchable.snapshot.phrases
        self._keys = phrases.keys if phrases else np.empty(0, np.uint64)
        self._rows = phrases.sequences.rows if phrases else np.empty((0, 2), np.int32)
        self._supports = phrases.sequences.supports if phrases else np.empty(0, np.int32)
        self._word_numbers: dict[int, Ints] = {}  # by segment: each written word's number in the phrases

    def _holding(self, words: Ints | list[int]) -> Mask:
        """Which phrases hold any of these words."""
        return count_words(self._rows, np.asarray(words, np.int64), len(self._keys)) > 0

    def _holding_all(self, words: list[Word]) -> Mask:
        """Stop words aside."""
        entries = self._dictionary.look_up([word.form for word in words])[0].values()
        numbers = find_keys(self._keys, np.array([entry.key for entry in entries if not entry.is_stop], np.uint64))
        return all_of([np.ones(len(self._rows), bool), *(self._holding([number]) for number in numbers)])

    def _by_support(self, chosen: Mask) -> Ints:
        numbers = np.flatnonzero(chosen)
        return numbers[np.argsort(-self._supports[numbers], kind="stable")]

    def _unlike(self, numbers: Ints, most: int) -> Ints:
        return unlike(self._rows, numbers, len(self._keys), min(most, len(numbers)))

    def _quote(self, numbers: Ints | list[int]) -> list[Phrase]:
        """Leaves out a phrase whose sentences have all been removed since it was mined."""
        numbers = np.asarray(numbers, np.int64)
        places = self._searchable.snapshot.first_sentences(numbers)
        segments = np.searchsorted(self._searchable.snapshot.bases, doc_of(places), "right") - 1
        quoted: dict[int, Phrase] = {}
        for segment in np.unique(segments[places >= 0]).tolist():
            rows = np.flatnonzero(segments == segment)
            quoted.update(zip(rows.tolist(), self._quote_from(segment, numbers[rows], places[rows]), strict=True))
        return [quoted[row] for row in sorted(quoted)]

    def _quote_from(self, number: int, numbers: Ints, places: Ints) -> Iterator[Phrase]:
        snapshot = self._searchable.snapshot
        segment, phrases = snapshot.segments[number], self._rows[numbers]
        if number not in self._word_numbers:
            self._word_numbers[number] = find_keys(self._keys, segment.keys)[segment.word_terms]
        positions = segment.word_starts[doc_of(places) - snapshot.bases[number]] + position_of(places)
        texts, written = shortest_windows(segment.forward, self._word_numbers[number], positions, phrases)
        distinct, firsts = np.unique(phrases[phrases != NO_WORD], return_index=True)
        examples = written[phrases != NO_WORD][firsts]
        spellings = zip(segment.forms(examples), segment.word_languages[examples].tolist(), strict=True)
        stems = dict(
            zip(distinct.tolist(), (analyzer(language).stems([form])[0] for form, language in spellings), strict=True)
        )
        for text, phrase, support in zip(texts, phrases.tolist(), self._supports[numbers].tolist(), strict=True):
            yield Phrase(
                [stems[word] for word in phrase if word != NO_WORD], normalize(" ".join(text.split())), support
            )

    def listing(self, text: str | None, n: int, distinct: bool) -> list[Phrase]:
        if n < 0:
            raise UsageError(f"n must be at least 0, not {n}")
        numbers = self._by_support(self._holding_all(words_of(text or "")))
        return self._quote(self._unlike(numbers, n or len(numbers)) if distinct else numbers[: n or None])

    def _signatures(self) -> Keys:
        """One number for each phrase's set of words."""
        rows = np.sort(self._rows, axis=1)
        is_new = np.diff(rows, axis=1, prepend=NO_WORD) != 0
        result: Keys = np.where(is_new, self._keys[rows], np.uint64(0)).sum(axis=1, dtype=np.uint64)
        return result

    def without(self, other: "PhraseBook", n: int) -> tuple[int, list[Phrase]]:
        signatures = self._signatures()
        is_own = ~np.isin(signatures, other._signatures()) & ~np.isin(signatures, self._keys)
        return len(np.unique(signatures[is_own])), self._quote(self._unlike(self._by_support(is_own), n))

    def completions(self, text: str, n: int) -> list[str]:
        """Phrases that continue the last two words typed; failing any, the last one."""
        words = words_of(text)
        for count in (2, 1)[len(words) < 2 :] if words else ():
            tail = words[-count:]
            is_partial = text.endswith(tail[-1].written)
            chosen = self._holding_all(tail[:-1] if is_partial else tail)
            if is_partial:
                chosen &= self._holding(find_keys(self._keys, self._dictionary.keys_of_prefix(tail[-1].form)))
            start = text.rindex(tail[0].written, 0, text.rindex(tail[-1].written) if count > 1 else None)
            typed = fold(normalize(text[start:]))
            found: dict[str, None] = {}
            for phrase in self._quote(self._unlike(self._by_support(chosen), _COMPLETIONS_READ * max(n, 0))):
                bare = fold(phrase.text)
                at = f" {bare}".find(f" {typed}")
                rest = _CLAUSE.match(bare, at + len(typed))
                if at >= 0 and rest:
                    written = phrase.text if len(phrase.text) == len(bare) else bare
                    found[text[:start] + written[at : rest.end()]] = None
            if found:
                return list(found)[:n]
        return []
