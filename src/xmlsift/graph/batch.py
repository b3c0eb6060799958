"""Analysed documents laid end to end, so that one array operation serves them all."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from xmlsift.graph.arrays import Flags, Integers, Keys, best_rows, combine, first_places, paired
from xmlsift.text import marks
from xmlsift.text.analysis import Tokenized, Words
from xmlsift.text.terms import is_stop


class Batch:
    """Columns with a row a word."""

    def __init__(self, texts: Sequence[Tokenized], words: Words) -> None:
        self.texts, self.words = texts, words
        tables = [np.frombuffer(text.token_rows, np.int32).reshape(-1, 4) for text in texts]
        self.word, self.start, self.end, self.marks = np.concatenate(tables).T.copy()
        self.lengths = np.array([len(table) for table in tables])
        self.firsts = np.cumsum(self.lengths) - self.lengths
        self.marks[self.firsts[self.lengths > 0]] |= marks.SENTENCE | marks.CLAUSE
        self.document = np.repeat(np.arange(len(texts)), self.lengths)
        self.sentence = np.cumsum(self.has(marks.SENTENCE)) - 1
        self.key: Keys = words.keys[self.word]
        self.is_content = ~is_stop(self.key)

    def __len__(self) -> int:
        return len(self.texts)

    def has(self, mark: int) -> Flags:
        return np.asarray(self.marks & mark, bool)

    @cached_property
    def zone(self) -> Integers:
        return np.asarray(self.marks >> marks.ZONE_SHIFT & 3)

    @cached_property
    def sentence_number(self) -> Integers:
        """Within the document, from 1."""
        numbers: Integers = self.sentence - self.sentence[self.firsts[self.document]] + 1
        return numbers

    def written(self, first: int, last: int) -> str:
        """The text from one word to another, both included."""
        text = self.texts[int(self.document[first])]
        return " ".join(text.between(int(self.start[first]), int(self.end[last])).split())


class Nodes:
    """Each document's distinct keys among the chosen words, numbered in order of appearance."""

    def __init__(self, batch: Batch, chosen: Flags, keys: Keys | None = None) -> None:
        self.batch = batch
        self.positions = np.flatnonzero(chosen)
        keys = (batch.key if keys is None else keys)[self.positions]
        self.of_word, firsts = number_distinct(combine(keys, batch.document[self.positions]))
        self.first = self.positions[firsts]
        self.key: Keys = keys[firsts]
        self.document = batch.document[self.first]
        self.count = np.bincount(self.of_word)

    def __len__(self) -> int:
        return len(self.key)

    def neighbours(self, distance: int = 1) -> Integers:
        """The chosen words that have another term this far ahead in their sentence."""
        sentence = self.batch.sentence[self.positions]
        differs = self.of_word[:-distance] != self.of_word[distance:]
        return np.flatnonzero((sentence[:-distance] == sentence[distance:]) & differs)

    def forms(self, nodes: Integers) -> list[str]:
        """The most frequent form of each of these nodes."""
        wanted = np.zeros(len(self), bool)
        wanted[nodes] = True
        uses = np.flatnonzero(wanted[self.of_word])
        node, word = self.of_word[uses], self.batch.word[self.positions[uses]]
        numbers, rows = np.unique(word, return_inverse=True)
        alike: dict[str, int] = {}  # spellings that differ in case are counted together
        word = np.array([alike.setdefault(self.batch.words.forms[at], at) for at in numbers.tolist()], word.dtype)[rows]
        spelling, firsts = number_distinct(paired(node, word))
        best = firsts[best_rows(node[firsts], np.bincount(spelling), 1)]
        return [self.batch.words.forms[at] for at in word[best[np.searchsorted(node[best], nodes)]].tolist()]


def number_distinct(values: Integers) -> tuple[Integers, Integers]:
    """Each value's number, in order of first appearance, and where each number first appears."""
    distinct, groups = np.unique(values, return_inverse=True)
    firsts = first_places(groups, len(distinct))
    is_first = np.zeros(len(values), bool)
    is_first[firsts] = True
    return (np.cumsum(is_first) - 1)[firsts][groups], np.flatnonzero(is_first)
