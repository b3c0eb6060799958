"""The paper's word RSV: the cosine of tf-idf vectors, with weights (1 + ln tf) x ln(N / n) over fragments."""

from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from xmlsift.retriever.match.spans import Floats, Spans, count_within
from xmlsift.retriever.match.terms import Term
from xmlsift.retriever.models.fragments import FragmentStatistics


class WordRsv:
    def __init__(self, terms: list[Term], statistics: FragmentStatistics, doubles_inline: bool) -> None:
        self._statistics = statistics
        self._places, self._idfs, self._query = [], [], []
        for term in terms:
            places = term.postings.places()
            idf = statistics.idf(places)
            if doubles_inline:
                places = np.repeat(places, 1 + statistics.is_inline(places))
            self._places.append(places)
            self._idfs.append(idf)
            self._query.append((1 + log(term.count)) * idf * term.weight / term.count)

    def counts(self, spans: Spans) -> list[NDArray[np.int64]]:
        return [count_within(places, spans) for places in self._places]

    def parts(self, spans: Spans, counts: list[NDArray[np.int64]]) -> list[Floats]:
        """What each term adds to each span's cosine."""
        weights = [(np.log(np.maximum(tf, 1)) + (tf > 0)) * idf for tf, idf in zip(counts, self._idfs, strict=True)]
        # The stored norms leave stop words out, and may predate an update.
        squared = np.maximum(self._squared_norms(spans), sum(weight**2 for weight in weights))
        norms = np.sqrt(squared) * sqrt(sum(weight**2 for weight in self._query))
        norms[norms == 0] = 1
        return [query * weight / norms for query, weight in zip(self._query, weights, strict=True)]

    def _squared_norms(self, spans: Spans) -> Floats:
        """Exact for a fragment. Any other span gets its share, by words, of the fragments that it overlaps."""
        fragments, norms = self._statistics.fragments, self._statistics.squared_norms
        first = fragments.starts.searchsorted(spans[:, 0], "right") - 1
        last = fragments.starts.searchsorted(spans[:, 1]) - 1

        def share(rows: NDArray[np.intp]) -> Floats:
            starts, ends = fragments.starts[rows], fragments.spans[rows, 1]
            result: Floats = norms[rows] * (
                (np.minimum(ends, spans[:, 1]) - np.maximum(starts, spans[:, 0])) / (ends - starts)
            )
            return result

        if (first == last).all():
            return share(first)
        running = np.cumsum(norms)
        return share(first) + np.where(last > first, share(last) + running[last - 1] - running[first], 0)
