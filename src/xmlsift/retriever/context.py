"""The default model. Like the paper's, it adds a word RSV and a phrase RSV, but with fixed weights:

    rsv(text) = (1 - w) x BM25 of the query's words + w x BM25 of its pairs
    score(hit) = context x rsv(its article) + (1 - context) x rsv(hit)

Pairs and elements are looked for in the `depth` articles with the best word RSV. Any other article's best hit
scores only context x (1 - w) x that word RSV, so no result depends on how many were asked for.
"""

from itertools import pairwise
from math import log

import numpy as np

from xmlsift.retriever.kernels.bm25 import Weights
from xmlsift.retriever.kernels.collector import Collector
from xmlsift.retriever.kernels.evidence import Evidence, Shape
from xmlsift.retriever.phrase_rsv import query_pairs
from xmlsift.retriever.scoring import Contribution, Search, article_idfs, idf

PHRASE_WEIGHT = 0.2


class Context:
    def __init__(self, search: Search) -> None:
        self._search, options, snapshot = search, search.options, search.structure.snapshot
        terms = search.query.terms
        share = PHRASE_WEIGHT if options.phrase_weight is None else options.phrase_weight
        self._idfs = [max(1 - share, 1e-9) * weight for weight in article_idfs(terms, snapshot.documents)]
        self._pairs: list[tuple[str, int, int]] = []
        self._links: list[tuple[int, int, int, int]] = []
        self._pair_weights: list[float] = []
        if share:
            self._add_near_pairs(share * options.proximity)
            self._add_phrase_pairs(share * options.mfs_weight)
        zones = (options.heading_weight, options.title_weight, options.minor_weight)
        self._article = Weights(options.k1, options.b, *zones, options.inline_weight)
        self._context = 1.0 if search.candidates.unit == "article" else options.context_weight
        z = options.zone_element
        shape = Shape(
            Weights(options.element_k1, options.element_b, zones[0] * z, zones[1] * z, zones[2]),
            options.element_words,
            self._context,
            options.local_idf,
            options.surroundings,
            options.reach,
            options.min_words,
            min(1, options.minor_weight),
        )
        self._evidence = Evidence(
            snapshot.collection,
            [term.postings for term in terms],
            self._idfs + self._pair_weights,
            self._links,
            self._article,
            snapshot.mean_length,
            shape,
        )
        self._deep_docs = np.empty(0, np.int64)

    def _add_pair(
        self, kind: str, first: int, second: int, weight: float, reach: int, either_order: bool
    ) -> None:
        feature = len(self._idfs) + len(self._pairs)
        self._pairs.append((kind, first, second))
        self._pair_weights.append(weight)
        self._links.append((first, second, reach, feature))
        if either_order:
            self._links.append((second, first, reach, feature))

    def _add_near_pairs(self, weight: float) -> None:
        query, options, documents = (
            self._search.query,
            self._search.options,
            self._search.structure.snapshot.documents,
        )
        for first, second in dict.fromkeys(pairwise(query.sequence)) if weight else ():
            if first != second:
                a, b = (idf(query.terms[row].postings.count, documents) for row in (first, second))
                self._add_pair(
                    "near",
                    first,
                    second,
                    weight * [min(a, b), (a + b) / 2, 3][options.near_mode],
                    options.window,
                    True,
                )

    def _add_phrase_pairs(self, weight: float) -> None:
        query, options, snapshot = self._search.query, self._search.options, self._search.structure.snapshot
        if not weight or snapshot.phrases is None:
            return
        table = snapshot.phrases.pairs
        words = [table.word(term.key) for term in query.terms]
        for (first, second), closeness in query_pairs([query.sequence], options).items():
            if first != second and (support := table.support(words[first], words[second])):
                a, b = (idf(query.terms[row].postings.count, snapshot.documents) for row in (first, second))
                rarity = [
                    log(1 + snapshot.documents / support),
                    min(a, b),
                    (a + b) / 2,
                    3,
                    log(snapshot.catalog.words / 100 / support + 1),
                ][options.mfs_mode]
                self._add_pair("phrase", first, second, weight * closeness * rarity, options.mfs_reach, False)

    def collect(self, collector: Collector) -> None:
        search, candidates, depth = self._search, self._search.candidates, self._search.options.depth
        snapshot = search.structure.snapshot
        wanted = max(depth, collector.k) if candidates.takes_articles else max(1, snapshot.documents)
        articles = Collector(snapshot.catalog.ranks, wanted)
        search.collect_articles(self._idfs, self._article, articles)
        roots, scores = articles.ranked()
        docs = roots[:, 0] >> 32
        self._deep_docs = docs[:depth]
        self._evidence.collect(candidates.within(docs[:depth]), collector, False, candidates.unmatched_spans)
        if candidates.takes_articles:
            return collector.offer_spans(roots[depth:], self._context * scores[depth:])
        while depth < len(docs) and self._context * scores[depth] >= collector.threshold:
            self._evidence.collect(
                candidates.within(docs[depth : 2 * depth]), collector, True, candidates.unmatched_spans
            )
            depth *= 2

    def explain(self, start: int, end: int, score: float) -> list[Contribution]:
        terms = self._search.query.terms
        labels = [(term.kind, term.text) for term in terms]
        labels += [(kind, f"{terms[first].text} {terms[second].text}") for kind, first, second in self._pairs]
        article, own = self._evidence.explain(start, end)
        if start >> 32 not in self._deep_docs:
            total = sum(article[: len(terms)]) or 1
            article, own = [part * score / total for part in article[: len(terms)]], []
        return [
            *(Contribution(*label, part) for label, part in zip(labels, own, strict=False)),
            *(Contribution(*label, part, "article") for label, part in zip(labels, article, strict=False)),
        ]
