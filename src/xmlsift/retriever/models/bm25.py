"""Textbook BM25, for comparison. N, n and the mean length are over articles, or over the elements of `--tag`."""

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.spans import holds
from xmlsift.retriever.models.kernels.bm25 import Weights
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.models.kernels.span_scorer import ScoreFormula, SpanScorer
from xmlsift.retriever.models.scoring import (
    Contribution,
    article_idfs,
    competitive_batches,
    idf,
    offer_articles,
    rank_articles,
)
from xmlsift.retriever.request import Request
from xmlsift.store.kernels.collection import Postings


class Bm25:
    def __init__(self, request: Request) -> None:
        self._request, self._weights = request, Weights(request.options.k1, request.options.b)
        snapshot, terms = request.structure.snapshot, request.query.terms
        self._mean_length = snapshot.mean_length
        if not (request.candidates.tags and request.candidates.kind is Kind.TAGGED):
            self._idfs = article_idfs(terms, snapshot.documents)
            return
        elements = request.structure.elements(*request.candidates.tags)

        def element_idf(postings: Postings) -> float:
            docs = postings.docs()
            return idf(int(holds(postings, elements.within(docs), docs).sum()), len(elements.spans))

        self._idfs = [term.weight * sum(map(element_idf, term.parts or [term.postings])) for term in terms]
        self._mean_length = max(1, int((elements.spans[:, 1] - elements.starts).sum())) / max(1, len(elements.spans))

    def _scorer(self) -> SpanScorer:
        request, weights, mean_length = self._request, self._weights, self._mean_length
        terms = [term.postings for term in request.query.terms]
        collection = request.structure.snapshot.collection
        return SpanScorer(
            collection, terms, self._idfs, self._idfs, [], 0, weights, mean_length, ScoreFormula(weights, mean_length)
        )

    def collect(self, collector: Collector) -> None:
        request, candidates = self._request, self._request.candidates
        if candidates.takes_articles and candidates.unit == "article":
            return offer_articles(request, self._idfs, self._weights, collector)
        # With k1 = 0 an article scores the idfs of the terms that it has, and no term adds more than k1 + 1 times that.
        roots, idfs = rank_articles(request, self._idfs, Weights(0, 0))
        scorer = self._scorer()
        for docs in competitive_batches(roots, idfs * (request.options.k1 + 1), 0, collector):
            scorer.collect(candidates.within(docs), collector, False, candidates.unmatched_spans)

    def explain(self, start: int, end: int, score: float) -> list[Contribution]:
        parts = self._scorer().explain(start, end)[1]
        return [
            Contribution(term.kind, term.text, part)
            for term, part in zip(self._request.query.terms, parts, strict=True)
        ]
