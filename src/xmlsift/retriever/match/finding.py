"""Finds where one word, compound, phrase or symbol of a query stands in the collection."""

import re
from collections.abc import Callable
from itertools import pairwise
from unicodedata import normalize

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.languages import UNDETERMINED
from xmlsift.retriever.match.kernels.matches import Matches, matches_at
from xmlsift.retriever.match.kernels.phrases import close_together, in_sequence
from xmlsift.retriever.match.kernels.unions import Union
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.query import gaps
from xmlsift.retriever.query.kernels.lookup import AnyForm, Entry, TypedForm
from xmlsift.retriever.query.words import Word
from xmlsift.store.kernels.cursors import NOWHERE, Postings
from xmlsift.store.kernels.postings import Spelling, postings_of
from xmlsift.store.places import place_of, position_of
from xmlsift.store.segment import Ints
from xmlsift.text.compounds import HYPHENS
from xmlsift.text.terms import bare

_VIETNAMESE = re.compile("[ơư\u1ea0-\u1ef9]")
_MOST_REGEXES = 20
_SPARE_OCCURRENCES = 1_000_000  # that a query's patterns may match, beyond every word of the collection twice
_ONE_WORD, _ONE_OR_JOINED = AnyForm(False), AnyForm(True)


class Finder:
    """For one query."""

    def __init__(self, searchable: Searchable, words: list[Word]) -> None:
        self._dictionary, self._snapshot = searchable.dictionary, searchable.snapshot
        self._collection = searchable.snapshot.collection
        self._entries, self.language = self._dictionary.look_up([word.form for word in words if not word.column])
        self._patterns: dict[str, Matches] = {}
        self._forms: dict[str, Postings] = {}

    def entry(self, form: str) -> Entry:
        if (found := self._entries.get(form)) is None:
            found = self._entries[form] = self._dictionary.look_up([form])[0][form]
        return found

    def is_stop(self, word: Word) -> bool:
        return not word.column and self.entry(word.form).is_stop

    def any_form(self, word: Word) -> Postings:
        """Occurrences that are written as it was typed are marked so."""
        if word.column:
            return self._pattern(word)
        if (found := self._forms.get(word.form)) is None:
            parts = self.entry(word.form).parts
            found = self._union(parts)
            if not word.form.isascii() and bare(word.form) != word.form and self._needs_accents(word, parts):
                found = self._only_typed(found)
            self._forms[word.form] = found
        return found

    def _needs_accents(self, word: Word, parts: list[Postings]) -> bool:
        """In Vietnamese, which has no stemmer and is often not declared, accents tell most words apart."""
        is_latin = bare(word.form).isascii()
        spellings = (normalize("NFC", written.lower()) for part in parts for written in part.written())
        return is_latin and (self.language == UNDETERMINED or any(map(_VIETNAMESE.search, (word.form, *spellings))))

    def _union(self, parts: list[Postings]) -> Postings:
        if len(parts) <= 1:
            return parts[0] if parts else NOWHERE
        return Union(parts)

    def _distinct(self, runs: Ints) -> Matches:
        """Of those with one start, the first stays."""
        _, rows = np.unique(runs[0], return_index=True)
        return self.matches(runs[:, rows])

    def matches(self, runs: Ints) -> Matches:
        return matches_at(self._collection, *runs)

    def _only_typed(self, postings: Postings) -> Matches:
        return self._in_sequence([postings])

    def _in_sequence(self, words: list[Postings]) -> Matches:
        found: Matches = in_sequence(self._collection, words)
        return found

    def _spelt(self, word: Word, spelling: Spelling) -> Postings:
        if word.column:
            return self._pattern(word)
        return self._union([postings_of(self._collection, key, spelling) for key in self.entry(word.form).keys])

    def _as_written(self, word: Word) -> Postings:
        return self._spelt(word, TypedForm(word.form, word.written.isupper()))

    def _pattern(self, word: Word) -> Matches:
        if word.form not in self._patterns:
            if word.is_regex and sum(form.startswith("/") for form in self._patterns) >= _MOST_REGEXES:
                raise UsageError(f"column {word.column}: a query may have {_MOST_REGEXES} regular expressions")
            places = self._dictionary.places_of_pattern(word)
            matched = len(places) + sum(found.occurrences for found in self._patterns.values())
            if matched > 2 * self._snapshot.catalog.words + _SPARE_OCCURRENCES:
                raise UsageError(f"column {word.column}: the patterns up to here match most words several times over")
            self._patterns[word.form] = matches_at(self._collection, places, places)
        return self._patterns[word.form]

    def fuzzy(self, word: Word, edits: int) -> Matches:
        places = self._dictionary.places_near(word.form, edits)
        return matches_at(self._collection, places, places)

    def stems(self, words: list[Word]) -> Matches:
        """Any forms of the words, in a row."""
        return self._in_sequence([self._spelt(word, _ONE_OR_JOINED) for word in words])

    def near(self, words: list[Word], slop: int) -> Matches:
        """Any forms of the words, in any order. One that stands twice is needed twice."""
        identities = [word.form if word.column else self.entry(word.form).key for word in words]
        distinct = dict(zip(identities, words, strict=True))
        postings, needed = (
            [self.any_form(word) for word in distinct.values()],
            [identities.count(each) for each in distinct],
        )
        found: Matches = close_together(self._collection, postings, needed, slop)
        return found

    def written(self, words: list[Word]) -> Matches:
        """The words as written, with the symbols that were typed among and around them."""
        found = self._with_gaps(self._in_sequence([self._as_written(word) for word in words]), words)
        if not (words[0].before or words[-1].after):
            return found
        return self.with_symbols(found, *gaps.outer_symbols(words), words)

    def compound(self, pieces: list[Word]) -> Matches:
        """With its joiners or, if those are hyphens or the dots of an abbreviation, closed up."""
        *first, last = pieces
        joiners = {piece.before for piece in pieces[1:]}
        is_hyphenated = joiners.issubset(HYPHENS)
        ending = self._spelt(last, _ONE_WORD) if is_hyphenated else self._as_written(last)
        found = self._with_gaps(self._in_sequence([*[self._as_written(piece) for piece in first], ending]), pieces)
        is_abbreviation = joiners == {"."} and all(len(piece.form) <= 2 and piece.form.isalpha() for piece in pieces)
        has_number = any(one.form[-1:].isdigit() and other.form[:1].isdigit() for one, other in pairwise(pieces))
        if not (is_hyphenated or is_abbreviation) or has_number or any(piece.column for piece in pieces):
            return found
        entry = self.entry("".join(piece.form for piece in pieces))
        closed = np.concatenate([np.empty((3, 0), np.int64), *(part.runs() for part in entry.parts)], axis=1)
        if is_abbreviation and (entry.is_stop or (len(pieces) == 2 and last.written.isupper())):  # U.S. is not us
            closed = closed[:, closed[0].argsort()]
            closed = closed[:, self._snapshot.where_written(closed[0], str.isupper)]
        closed[2] = False
        return self._distinct(np.concatenate([found.runs(), closed], axis=1)) if closed.size else found

    def _with_gaps(self, found: Matches, words: list[Word]) -> Matches:
        for offset, (earlier, word) in enumerate(pairwise(words), 1):
            if word.before != " " and (test := gaps.between(earlier, word)):
                found = self._where(found, found.firsts + offset, test, gap=True)
        return self._as_whole_numbers(found, words) if words[1:] else found

    def _as_whole_numbers(self, found: Matches, words: list[Word]) -> Matches:
        """3.8 is not the start of 3.8.1, nor 8.1 its end."""
        if _is_in_number(words[0], words[1]):
            found = found.where(~self._goes_on(found.firsts, words[1].before, -1))
        if _is_in_number(words[-2], words[-1]):
            found = found.where(~self._goes_on(found.lasts + 1, words[-1].before, 0))
        return found

    def _goes_on(self, places: Ints, point: str, step: int) -> np.ndarray:
        goes_on = self._snapshot.where_written(places, point.__eq__, gap=True)
        goes_on[goes_on] = position_of(places[goes_on]) > 0
        goes_on[goes_on] = self._snapshot.where_written(places[goes_on] + step, lambda word: word[step:][:1].isdigit())
        return goes_on

    def with_symbols(self, postings: Postings, lead: str, trail: str, words: list[Word]) -> Matches:
        found = postings if isinstance(postings, Matches) else matches_at(self._collection, *postings.runs())
        if lead:
            found = self._where(found, found.firsts, gaps.leading(lead, words[0].form[:1].isdigit()), gap=True)
        return self._where(found, found.lasts + 1, gaps.trailing(trail), gap=True) if trail else found

    def _where(self, found: Matches, places: Ints, passes: Callable[[str], object], gap: bool = False) -> Matches:
        return found.where(self._snapshot.where_written(places, passes, gap))

    def literal(self, words: list[Word]) -> Matches:
        found = self._in_sequence([self._as_written(word) for word in words])
        for offset, word in enumerate(words):
            typed = normalize("NFC", word.written)
            found = self._where(found, found.firsts + offset, lambda each, typed=typed: normalize("NFC", each) == typed)  # type: ignore[misc]
            if offset or word.before:
                test = gaps.literal(word.before, at_start=offset > 0, at_end=True).search
                found = self._where(found, found.firsts + offset, test, gap=True)
        if after := words[-1].after:
            found = self._where(found, found.lasts + 1, gaps.literal(after, at_start=True).search, gap=True)
        return self._as_whole_numbers(found, words) if words[1:] else found

    def symbols(self, pattern: re.Pattern[str]) -> Matches:
        """Symbols belong to the word after them, unless a line or the document ends between."""
        parts = [np.empty(0, np.int64)]
        for segment, base in zip(self._snapshot.segments, self._snapshot.bases, strict=True):
            lexicon, sides = segment.forward.gaps, np.zeros((2, segment.forward.gaps.count), np.uint8)
            for number in range(lexicon.count):
                if pattern.search(gap := lexicon[number]):
                    sides[:, number] = [bool(pattern.search(side)) for side in _sides_of(gap)]
            for step, is_wanted in zip((-1, 0), sides, strict=True):
                positions = segment.forward.after_gaps(is_wanted) + step if is_wanted.any() else parts[0]
                positions = positions[(positions >= 0) & (positions < segment.forward.count)]
                parts.append(segment.places(positions) + place_of(base))
        places = np.unique(np.concatenate(parts))
        return matches_at(self._collection, places, places)


def _is_in_number(earlier: Word, word: Word) -> bool:
    return word.before in (".", ",") and earlier.form[-1:].isdigit() and word.form[:1].isdigit()


def _sides_of(gap: str) -> tuple[str, str]:
    """The parts of a gap that go with the word before it and with the word after it."""
    if "\0" in gap:
        return gap.partition("\0")[0], gap.rpartition("\0")[2]
    earlier, _, later = gap.rpartition("\n")
    return earlier, later
