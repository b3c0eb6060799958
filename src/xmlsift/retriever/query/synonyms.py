"""Synonyms in Solr's format: `a, b, c` are alike, and `a, b => c, d` puts the right side in place of the left."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from xmlsift.errors import XmlsiftError
from xmlsift.retriever.query.words import Word, affixes, words_of
from xmlsift.text.terms import analyzer

MOST_ALTERNATIVES = 1000  # in one line
_PARTS = re.compile(r"\\(.)|(=>|,)|([^\\,=]+|.)")


class _Rule(NamedTuple):
    sources: list[list[Word]]
    targets: list[list[Word]]


class Substitution(NamedTuple):
    """Some of a query's words, from `start` to `stop`, and what may stand in their place."""

    start: int
    stop: int
    is_kept: bool  # they themselves may
    others: list[list[Word]]


class Synonyms:
    """Entries match any forms of their words."""

    def __init__(self, rules: list[_Rule]) -> None:
        self._rules = rules
        self._longest = max((len(source) for rule in rules for source in rule.sources), default=0)
        self._tables: dict[int, dict[tuple[str, ...], list[_Rule]]] = {}

    def __reduce__(self) -> tuple[object, ...]:
        texts = [[["".join(_written(entry)) for entry in side] for side in rule] for rule in self._rules]
        return _from_texts, (texts,)

    def substitutions(self, words: list[Word], language: int, cuts: set[int]) -> Iterator[Substitution]:
        """From left to right, the longest first. Each starts and ends at one of `cuts`."""
        table, stems, start = self._table(language), _stems(words, language), 0
        while start < len(words):
            stops = range(min(len(words), start + self._longest), start, -1) if start in cuts else ()
            stop = next((stop for stop in stops if stop in cuts and stems[start:stop] in table), start)
            if stop > start:
                targets = {_stems(each, language): each for rule in table[stems[start:stop]] for each in rule.targets}
                is_kept = targets.pop(stems[start:stop], None) is not None
                yield Substitution(start, stop, is_kept, list(targets.values()))
            start = max(stop, start + 1)

    def _table(self, language: int) -> dict[tuple[str, ...], list[_Rule]]:
        if language not in self._tables:
            table: dict[tuple[str, ...], list[_Rule]] = {}
            for rule in self._rules:
                for source in rule.sources:
                    table.setdefault(_stems(source, language), []).append(rule)
            self._tables[language] = table
        return self._tables[language]


def _stems(words: list[Word], language: int) -> tuple[str, ...]:
    """With the symbols that belong to each, so that `C#` is not `C`. An abbreviation in capitals is no stop word."""
    own = analyzer(language)
    stems = own.stems([word.form for word in words])
    for row, word in enumerate(words):
        if word.form in own.stop_words and word.written.isupper() and len(word.form) > 1:
            stems[row] = word.written
        lead, trail = affixes([word])
        stems[row] = f"{lead}{stems[row]}{trail}"
    return tuple(stems)


def _written(entry: list[Word]) -> list[str]:
    return [*(word.before + word.written for word in entry), entry[-1].after]


def _from_texts(rules: list[list[list[str]]]) -> Synonyms:
    return Synonyms([_Rule(*(list(map(words_of, side)) for side in rule)) for rule in rules])


def read_synonyms(text: str, name: str) -> Synonyms:
    rules = []
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                rules.append(_rule(line))
            except ValueError as error:
                raise XmlsiftError(f"{name}, line {number}: {error}") from None
    return Synonyms(rules)


def _rule(line: str) -> _Rule:
    sides = [[""]]
    for escaped, mark, text in _PARTS.findall(line):
        if mark == "=>":
            sides.append([""])
        elif mark:
            sides[-1].append("")
        else:
            sides[-1][-1] += escaped or text
    if len(sides) > 2:
        raise ValueError("it has more than one =>")
    # Spreadsheets pad rows with commas, and put cells in quotes.
    entries = [[words_of(entry) for each in side if (entry := each.strip().strip('"'))] for side in sides]
    if not all(map(all, entries)):
        raise ValueError("an entry has no word")
    if not all(entries) and len(sides) == 2:
        raise ValueError("=> needs words on each side")
    if len(sides) == 1 and len(entries[0]) == 1 and re.search("[\t;]", line.strip()):
        raise ValueError("synonyms must be parted by commas")
    if max(map(len, entries)) > MOST_ALTERNATIVES:
        raise ValueError(f"it has more than the limit of {MOST_ALTERNATIVES} entries")
    return _Rule(entries[0], entries[-1])
