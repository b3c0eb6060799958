"""The paper's phrase RSV, which tolerates gaps and inversion.

A fragment holds every ordered pair of words of every maximal frequent sequence that occurs in it. The RSV sums
weight x ln(N / n) over the query's pairs that the fragment holds, where n of the N fragments hold that pair.
"""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from xmlsift.retriever.match.kernels.searching import count_words
from xmlsift.retriever.match.spans import Floats, Spans, count_within
from xmlsift.retriever.match.terms import Term
from xmlsift.retriever.models.fragments import FragmentStatistics
from xmlsift.retriever.models.parameters import PairParameters
from xmlsift.store.segment import Ints
from xmlsift.store.snapshot import Snapshot

Pair = tuple[int, int]


@lru_cache(64)
def query_pairs(phrases: tuple[tuple[int, ...], ...], parameters: PairParameters) -> Mapping[Pair, float]:
    """Two words with d between them weigh decay ** d, and a share of that when reversed.

    Words are given by their rows in the query, so all queries of one length usually share the answer.
    """
    weights: dict[Pair, float] = {}
    for phrase in phrases:
        for at, first in enumerate(phrase):
            for between, second in enumerate(phrase[at + 1 : at + 2 + parameters.pair_gap]):
                weight = parameters.pair_decay**between
                weights[first, second] = max(weights.get((first, second), 0), weight)
                weights[second, first] = max(weights.get((second, first), 0), weight * parameters.inversion)
    return weights


class PhraseRsv:
    def __init__(
        self, terms: list[Term], weights: Mapping[Pair, float], snapshot: Snapshot, statistics: FragmentStatistics
    ) -> None:
        self.pairs: list[Pair] = []
        self._places: list[Ints] = []
        self._weights: list[float] = []
        phrases = snapshot.phrases
        if phrases is None or not weights:
            return
        words = [phrases.pairs.word(term.key) for term in terms]
        # Only phrases with two of the query's words can hold one of its pairs.
        numbers = np.flatnonzero(count_words(phrases.sequences.rows, np.array(words), len(phrases.keys)) >= 2)
        rows = phrases.sequences.rows[numbers]
        for (first, second), weight in weights.items():
            if min(words[first], words[second]) < 0:
                continue
            seen = np.logical_or.accumulate(rows == words[first], axis=1)
            holders = numbers[(seen[:, :-1] & (rows[:, 1:] == words[second])).any(axis=1)]
            if len(holders):
                self.pairs.append((first, second))
                self._places.append(snapshot.sentences_with(holders))
                self._weights.append(weight * statistics.idf(self._places[-1]))

    def parts(self, spans: Spans) -> list[Floats]:
        """What each of `pairs` adds to each span. A phrase is where its sentence starts."""
        return [
            np.where(count_within(places, spans), weight, 0.0)
            for places, weight in zip(self._places, self._weights, strict=True)
        ]
