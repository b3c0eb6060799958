"""The paper's word RSV: the cosine of tf-idf vectors, with weights (1 + ln tf) x ln(N / n) over fragments."""

from collections.abc import Iterator
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from xmlsift.retriever.match.kernels.searching import count_before
from xmlsift.retriever.match.spans import Floats, Mask, Spans
from xmlsift.retriever.match.terms import Term
from xmlsift.retriever.models.fragments import FragmentStatistics, Occurrences
from xmlsift.store.segment import Ints


class WordRsv:
    def __init__(self, terms: list[Term], statistics: FragmentStatistics, doubles_inline: bool) -> None:
        self._statistics = statistics
        self._terms: list[tuple[Occurrences, float]] = []  # each with its weight in the query
        for term in terms:
            places = term.postings.places()
            if doubles_inline:
                places = np.repeat(places, 1 + statistics.is_inline(places))
            found = Occurrences(places, statistics.fragments)
            self._terms.append((found, (1 + log(term.count)) * found.idf * term.weight / term.count))

    def _weights(self, spans: Spans) -> Iterator[tuple[float, Ints, Floats]]:
        """For each term: its weight in the query, the spans that have it, and its weight in those."""
        for found, query in self._terms:
            rows, counts = found.counts_in(spans)
            yield query, rows, (np.log(counts) + 1) * found.idf

    def cosines(self, spans: Spans) -> tuple[Floats, Mask]:
        """Of spans that are sorted by start; and which have any term."""
        products, squares, is_matched = np.zeros(len(spans)), np.zeros(len(spans)), np.zeros(len(spans), bool)
        for query, rows, weights in self._weights(spans):
            products[rows] += query * weights
            squares[rows] += weights**2
            is_matched[rows] = True
        # The stored norms leave stop words out, and may predate an update.
        norms = np.sqrt(np.maximum(self._squared_norms(spans), squares))
        norms *= sqrt(sum(query**2 for _, query in self._terms))
        return products / np.where(norms, norms, 1), is_matched

    def parts(self, span: Ints) -> list[float]:
        """What each term adds to one span's cosine."""
        products = [float(query * weights.sum()) for query, _, weights in self._weights(span[None])]
        scale = float(self.cosines(span[None])[0][0]) / (sum(products) or 1)
        return [product * scale for product in products]

    def _squared_norms(self, spans: Spans) -> Floats:
        """Exact for a fragment. Any other span gets its share, by words, of the fragments that it overlaps."""
        fragments, norms = self._statistics.fragments, self._statistics.squared_norms
        if spans is fragments.spans:
            return norms
        first = count_before(fragments.starts, spans[:, 0] + 1) - 1
        last = count_before(fragments.starts, spans[:, 1]) - 1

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
