"""What the models share."""

from collections.abc import Iterator
from math import log
from typing import NamedTuple, Protocol

import numpy as np

from xmlsift.retriever.match.spans import Floats, Spans
from xmlsift.retriever.match.terms import Term
from xmlsift.retriever.models.kernels.bm25 import ArticleScorer, Weights
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.request import Request
from xmlsift.store.places import doc_of
from xmlsift.store.segment import Ints

_SMALLEST_BATCH, _LARGEST_BATCH = 16, 4096


class Contribution(NamedTuple):
    """One line of the explanation of a score. The lines add up to it."""

    kind: str  # word, phrase (a pair from the phrase index), near (a pair found by position), heading or expansion
    text: str
    score: float
    scope: str = "hit"  # or article


def matching_docs(request: Request) -> Ints:
    """The documents that may hold a hit, in ascending order."""
    candidates = request.candidates
    chosen = (request.searchable.snapshot.catalog.ranks >= 0) & candidates.unmatched_docs
    for term in request.query.terms:
        chosen[term.postings.docs()] = True
    return np.flatnonzero(chosen if candidates.allowed is None else chosen & candidates.allowed)


def article_scorer(request: Request, idfs: list[float], weights: Weights) -> ArticleScorer:
    snapshot, terms = request.searchable.snapshot, [term.postings for term in request.query.terms]
    return ArticleScorer(snapshot.collection, terms, idfs, weights, snapshot.mean_length)


def offer_articles(request: Request, scorer: ArticleScorer, collector: Collector) -> None:
    """Offers each of those documents, with its score."""
    allowed = request.candidates.allowed
    scorer.collect(collector, None if allowed is None else allowed.view(np.uint8), request.candidates.unmatched_docs)


class Model(Protocol):
    def collect(self, collector: Collector) -> None: ...

    def explain(self, span: Ints, score: float) -> list[Contribution]: ...


def idf(holders: float, total: float) -> float:
    return log(1 + (total - holders + 0.5) / (holders + 0.5))


def article_idfs(terms: list[Term], documents: int) -> list[float]:
    """Each term's idf times its weight in the query."""
    return [
        term.weight * sum(idf(part.count, documents) for part in term.parts)
        if term.parts
        else term.weight * idf(term.postings.count, documents)
        for term in terms
    ]


def rank_articles(request: Request, scorer: ArticleScorer, k: int | None = None) -> tuple[Spans, Floats]:
    """The roots of the best k of those documents, or of all, and their scores."""
    snapshot = request.searchable.snapshot
    articles = Collector(snapshot.catalog.ranks, k or max(1, snapshot.documents))
    offer_articles(request, scorer, articles)
    return articles.ranked()


def competitive_batches(
    request: Request, roots: Spans, ceilings: Floats, start: int, collector: Collector
) -> Iterator[Ints]:
    """Ever larger batches of ranked documents, for as long as their hits could be among the best."""
    while start < len(roots) and ceilings[start] >= collector.threshold:
        if not ceilings[start] and collector.is_full():
            return  # ties are ranked as these documents are
        stop = start + min(max(start, _SMALLEST_BATCH), _LARGEST_BATCH)
        docs = request.candidates.batch_of(doc_of(roots[start:stop, 0]))
        yield docs[ceilings[start : start + len(docs)] >= collector.threshold]
        start += len(docs)
