"""Finds a query's words together with their synonyms. A synonym counts as one more occurrence of what was typed."""

from collections.abc import Iterator
from itertools import accumulate, product
from math import prod

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.retriever.match.finding import Finder
from xmlsift.retriever.query.synonyms import Substitution, Synonyms
from xmlsift.retriever.query.words import Word, affixes, as_typed, typed_words
from xmlsift.store.kernels.cursors import NOWHERE, Postings

MOST_WORDINGS = 2000  # of one phrase


class Substituter:
    """For one query."""

    def __init__(self, synonyms: Synonyms, finder: Finder) -> None:
        self._synonyms, self._finder = synonyms, finder
        self.notes: list[str] = []

    def split(self, words: list[Word]) -> Iterator[tuple[list[Word], Substitution | None]]:
        """The words in stretches, each with its synonyms if it has any. A compound is never cut."""
        cuts, done = {0, *accumulate(map(len, typed_words(words)))}, 0
        for found in self._synonyms.substitutions(words, self._finder.language, cuts):
            own = words[found.start : found.stop]
            if any(word.column for word in own) or not found.others:
                continue
            if done < found.start:
                yield words[done : found.start], None
            others = ", ".join(as_typed(each, *affixes(each)) for each in found.others)
            self.notes.append(f"{'also ' * found.is_kept}searched for {as_typed(own, *affixes(own))}: {others}")
            yield own, found
            done = found.stop
        if done < len(words):
            yield words[done:], None

    def postings(self, entry: list[Word]) -> Postings:
        """Of any forms of its words, in a row."""
        finder = self._finder
        if len(entry) == 1:
            found = finder.any_form(entry[0])
        else:
            found = finder.compound(entry) if len(typed_words(entry)) == 1 else finder.stems(entry)
        lead, trail = affixes(entry)
        return finder.with_symbols(found, lead, trail, entry) if lead or trail else found

    def wordings(self, words: list[Word]) -> list[list[Word]]:
        """Every way to word a phrase, or none if it has no synonyms. As it was typed, it is the list that was given."""
        stretches = list(self.split(words))
        if not any(found for _, found in stretches):
            return []
        choices = [[own] * found.is_kept + found.others if found else [own] for own, found in stretches]
        if prod(map(len, choices)) > MOST_WORDINGS:
            raise UsageError(f"synonyms give a phrase more than the limit of {MOST_WORDINGS:,} wordings")
        typed = tuple(own for own, _ in stretches)
        return [words if chosen == typed else _joined(chosen) for chosen in product(*choices)]

    def any_of(self, parts: list[Postings]) -> Postings:
        """An occurrence that lies within another is left out."""
        parts = [part for part in parts if part.count]
        if len(parts) <= 1:
            return parts[0] if parts else NOWHERE
        runs = np.concatenate([part.runs() for part in parts], axis=1)
        runs = runs[:, np.lexsort((-runs[2], -runs[1], runs[0]))]
        reach = np.maximum.accumulate(runs[1])
        return self._finder.matches(runs[:, np.append(True, runs[1, 1:] > reach[:-1])])


def _joined(stretches: tuple[list[Word], ...]) -> list[Word]:
    words = list(stretches[0])
    for first, *others in stretches[1:]:
        words += [first.between(f" {affixes([first])[0]}", first.after), *others]
    return words
