"""The paper's phrase RSV, which tolerates gaps and inversion.

A fragment holds every ordered pair of words of every maximal frequent sequence that occurs in it. The RSV sums
weight x ln(N / n) over the query's pairs that the fragment holds, where n of the N fragments hold that pair.
"""

from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations

import numpy as np

from xmlsift.retriever.match.kernels.searching import count_words
from xmlsift.retriever.match.spans import Floats, Spans
from xmlsift.retriever.match.terms import Term
from xmlsift.retriever.models.fragments import FragmentStatistics, Occurrences
from xmlsift.retriever.models.parameters import PairParameters
from xmlsift.store.derived import PhraseList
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
        self._found: list[Occurrences] = []
        self._weights: list[float] = []
        phrases = snapshot.phrases
        if phrases is None or not weights:
            return
        words = [phrases.pairs.word(term.key) for term in terms]
        pairs = [pair for pair in weights if min(words[pair[0]], words[pair[1]]) >= 0]
        holders = _holders(phrases, [(words[first], words[second]) for first, second in pairs])
        held = {pair: own for pair, own in zip(pairs, holders, strict=True) if len(own)}
        self.pairs = list(held)
        self._found = [Occurrences(own, statistics.fragments) for own in snapshot.sentences_with(list(held.values()))]
        self._weights = [weights[pair] * found.idf for pair, found in zip(held, self._found, strict=True)]

    def scores(self, spans: Spans) -> Floats:
        """Of spans that are sorted by start. A phrase is where its sentence starts."""
        scores = np.zeros(len(spans))
        for found, weight in zip(self._found, self._weights, strict=True):
            scores[found.counts_in(spans)[0]] += weight
        return scores

    def parts(self, span: Ints) -> list[float]:
        """What each of `pairs` adds to one span."""
        held = (len(found.counts_in(span[None])[0]) for found in self._found)
        return [weight * is_held for weight, is_held in zip(self._weights, held, strict=True)]


def _holders(phrases: PhraseList, pairs: list[Pair]) -> list[Ints]:
    """For each pair of words, the phrases that have them in that order."""
    words, size = np.array(pairs, np.int64).reshape(-1, 2), len(phrases.keys) + 1
    numbers = np.flatnonzero(count_words(phrases.sequences.rows, words.ravel(), len(phrases.keys)) >= 2)
    columns, wanted = phrases.sequences.rows[numbers].T.astype(np.int64) + 1, (words[:, 0] + 1) * size + words[:, 1] + 1
    # Each phrase is listed under every pair of its words, by the pair's number and then its own.
    ascending, listed = np.sort(wanted), [numbers[:0]]
    for earlier, later in combinations(columns, 2):
        rows = np.flatnonzero(np.isin(codes := earlier * size + later, wanted))
        listed.append(ascending.searchsorted(codes[rows]) * phrases.count + numbers[rows])
    entries = np.sort(np.concatenate(listed))
    entries = entries[np.diff(entries, prepend=-1) > 0]
    lists = np.split(entries % max(phrases.count, 1), entries.searchsorted(np.arange(1, len(wanted)) * phrases.count))
    return [lists[row] for row in ascending.searchsorted(wanted).tolist()]
