"""The collection's words: which terms a typed word leads to, and which words fit a pattern or are like another."""

from functools import cached_property

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.languages import ENGLISH, LANGUAGES
from xmlsift.retriever.query.kernels.lookup import Entry, look_up
from xmlsift.retriever.query.kernels.spelling import fitting, letter_sets, list_forms, within_edits
from xmlsift.retriever.query.words import Word
from xmlsift.store.kernels.variant_places import places_of_variants
from xmlsift.store.segment import Ints, Keys, Segment
from xmlsift.store.snapshot import Snapshot
from xmlsift.text.terms import analyzer, bare

MOST_WORDS = 50_000  # that one pattern may match, unless it is a prefix
_COMMON_WORDS = 30_000  # of a segment, among which the right spelling of a rare word is looked for
_SPELLINGS_A_WORD = 2  # seldom exceeded: its cases, and with and without accents


class Forms:
    """The forms of a segment's commonest words, as a list to scan."""

    def __init__(self, segment: Segment, count: int) -> None:
        self._text, self._starts, self._words = list_forms(segment.forward.words, count)

    @cached_property
    def _letters(self) -> Keys:
        return letter_sets(self._text, self._starts)

    @cached_property
    def _lines(self) -> bytes:
        return str(self._text.data, "utf-32-le").encode()

    def fitting(self, pattern: str) -> Ints:
        return np.unique(self._words[fitting(self._text, self._starts, pattern)])

    def matching(self, regex: Word) -> Ints:
        """Enough of them to tell whether they are too many."""
        from xmlsift.retriever.query.regex import lines_matching, word_expression

        most = 2 * _SPELLINGS_A_WORD * MOST_WORDS
        return np.unique(self._words[lines_matching(f"^{word_expression(regex)}$", regex.column, self._lines, most)])

    def near(self, form: str, edits: int) -> list[tuple[int, int]]:
        """The words within so many edits, accents aside, each with its distance."""
        found = within_edits(self._text, self._starts, self._letters, bare(form), edits)
        return [(int(self._words[row]), distance) for row, distance in found]


class Dictionary:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        codes = {code for segment in snapshot.segments for code in segment.analyzers}
        self._analyzers = [analyzer(number) for number in sorted(map(LANGUAGES.index, codes))] or [analyzer(ENGLISH)]

    @cached_property
    def _forms(self) -> list[Forms]:
        return [Forms(segment, segment.forward.words.count) for segment in self._snapshot.segments]

    @cached_property
    def _common_forms(self) -> list[Forms]:
        return [Forms(segment, _COMMON_WORDS) for segment in self._snapshot.segments]

    def look_up(self, forms: list[str]) -> tuple[dict[str, Entry], int]:
        """Also gives the language in which they are most at home."""
        return look_up(self._snapshot.collection, forms, self._analyzers)

    def keys_of_prefix(self, start: str) -> Keys:
        pairs = zip(self._snapshot.segments, self._forms, strict=True)
        keys = [segment.keys[segment.word_terms[forms.fitting(f"{start}*")]] for segment, forms in pairs]
        return np.concatenate([np.empty(0, np.uint64), *keys])

    def places_of_pattern(self, pattern: Word) -> Ints:
        if pattern.is_regex:
            found = (forms.matching(pattern) for forms in self._forms)
        else:
            found = (forms.fitting(pattern.form) for forms in self._forms)
        is_prefix = not pattern.is_regex and not {"*", "?"}.intersection(pattern.form.rstrip("*"))
        chosen: list[Ints] = []
        for words in found:
            chosen.append(words)
            if not is_prefix and sum(map(len, chosen)) > MOST_WORDS and self._count_forms(chosen) > MOST_WORDS:
                raise UsageError(f"column {pattern.column}: {pattern.written} matches more than {MOST_WORDS:,} words")
        return self._places(chosen)

    def _count_forms(self, chosen: list[Ints]) -> int:
        return len(
            {form for segment, own in zip(self._snapshot.segments, chosen, strict=False) for form in segment.forms(own)}
        )

    def places_near(self, form: str, edits: int) -> Ints:
        return self._places(
            [np.array([word for word, _ in forms.near(form, edits)], np.int64) for forms in self._forms]
        )

    def _places(self, chosen: list[Ints]) -> Ints:
        """In order, of some words of each segment."""
        parts = [np.empty(0, np.int64)]
        for number, (segment, words) in enumerate(zip(self._snapshot.segments, chosen, strict=True)):
            if len(words):
                terms = segment.word_terms[words].astype(np.int64)
                rows = np.column_stack([terms, segment.word_variants[words]])[terms.argsort()]
                parts.append(places_of_variants(self._snapshot.collection, number, rows))
        return np.sort(np.concatenate(parts))

    def corrections(self, form: str, edits: int, common_only: bool) -> list[tuple[str, int]]:
        """The live words that are fewest edits away, the commonest first, each with its occurrences."""
        segments = self._snapshot.segments
        near: dict[tuple[int, str], list[list[int]]] = {}
        for number, forms in enumerate(self._common_forms if common_only else self._forms):
            for word, distance in forms.near(form, edits):
                [found] = segments[number].forms(np.array([word]))
                near.setdefault((distance, found), [[] for _ in segments])[number].append(word)
        for wanted in range(edits + 1):
            chosen = {found: words for (distance, found), words in near.items() if distance == wanted and found != form}
            counts = {
                found: len(self._places([np.array(own, np.int64) for own in words])) for found, words in chosen.items()
            }
            if any(counts.values()):
                return sorted(
                    ((found, count) for found, count in counts.items() if count), key=lambda each: (-each[1], each[0])
                )
        return []
