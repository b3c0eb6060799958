"""Textbook BM25, for comparison. N, n and the mean length are over articles, or over the elements of `--tag`."""

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.match.kernels.matchers import satisfied
from xmlsift.retriever.match.terms import TermStyle
from xmlsift.retriever.models.kernels.bm25 import Weights
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.models.kernels.features import Features, ScoreFormula
from xmlsift.retriever.models.kernels.span_scorer import SpanScorer
from xmlsift.retriever.models.kernels.stages import Stages
from xmlsift.retriever.models.scoring import Contribution, article_idfs, article_scorer, idf
from xmlsift.retriever.request import Request
from xmlsift.store.kernels.cursors import Postings
from xmlsift.store.segment import Ints


class Bm25:
    default_unit = Unit.ARTICLE
    term_style = TermStyle()

    def __init__(self, request: Request) -> None:
        self._request, self._weights = request, Weights(request.options.bm25.k1, request.options.bm25.b)
        snapshot, terms = request.searchable.snapshot, request.query.terms
        self._mean_length = snapshot.mean_length
        if not (request.candidates.tags and request.candidates.kind is Kind.TAGGED):
            self._idfs = article_idfs(terms, snapshot.documents)
            return
        elements = request.searchable.tags.elements(*request.candidates.tags)

        def element_idf(postings: Postings) -> float:
            return idf(int(satisfied(postings, elements.within(postings.docs())).sum()), len(elements.spans))

        self._idfs = [term.weight * sum(map(element_idf, term.parts or [term.postings])) for term in terms]
        self._mean_length = max(1, int((elements.spans[:, 1] - elements.starts).sum())) / max(1, len(elements.spans))

    def _scorer(self) -> SpanScorer:
        features = Features(self._request.query.postings(), self._idfs, self._idfs)
        formula = ScoreFormula(
            article=self._weights, article_length=self._mean_length, span=self._weights, span_length=self._mean_length
        )
        return SpanScorer(self._request.searchable.snapshot.collection, features, formula)

    def collect(self, collector: Collector) -> None:
        request, candidates = self._request, self._request.candidates
        if candidates.takes_articles and candidates.are_articles:
            return article_scorer(request, self._idfs, self._weights).collect(collector)
        # With k1 = 0 an article scores the idfs of the terms that it has, and no term adds more than k1 + 1 times that.
        articles, ceiling = article_scorer(request, self._idfs, Weights(0, 0)), request.options.bm25.k1 + 1
        Stages(articles, self._scorer(), candidates.source(), ceiling).collect(collector)

    def explain(self, span: Ints, score: float) -> list[Contribution]:
        parts = self._scorer().parts(span[None])[1][0, :-1].tolist()
        return [
            Contribution(term.kind, term.text, part)
            for term, part in zip(self._request.query.terms, parts, strict=True)
        ]
