"""What the models share."""

from math import log
from typing import NamedTuple, Protocol

from xmlsift.retriever.match.terms import Term
from xmlsift.retriever.models.kernels.bm25 import ArticleScorer, Weights
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.request import Request
from xmlsift.store.segment import Ints


class Contribution(NamedTuple):
    """One line of the explanation of a score. The lines add up to it."""

    kind: str  # such as word, phrase (a pair from the phrase index) or near. docs/ranking.md lists them
    text: str
    score: float
    scope: str = "hit"  # or article, or ranker


def article_scorer(request: Request, idfs: list[float], weights: Weights) -> ArticleScorer:
    """For the documents that may hold a hit."""
    snapshot, candidates = request.searchable.snapshot, request.candidates
    scorer = ArticleScorer(snapshot.collection, request.query.postings(), idfs, weights, snapshot.mean_length)
    scorer.confine(candidates.filtered_docs(), candidates.leading_matcher())
    return scorer


class Model(Protocol):
    def collect(self, collector: Collector) -> None: ...

    def explain(self, span: Ints, score: float) -> list[Contribution]: ...


def idf(holders: float, total: float) -> float:
    return log(1 + (total - holders + 0.5) / (holders + 0.5))


def article_idfs(terms: list[Term], documents: int) -> list[float]:
    """Each term's idf times its weight in the query."""
    idfs = []
    for term in terms:
        total = 0.0
        for part in term.parts or (term.postings,):
            total += idf(part.count, documents)
        idfs.append(term.weight * total)
    return idfs
