"""What every model is given, and what it must offer."""

from dataclasses import dataclass
from math import log
from typing import NamedTuple, Protocol

import numpy as np

from xmlsift.retriever.candidates import Candidates
from xmlsift.retriever.kernels.bm25 import Weights, collect_articles
from xmlsift.retriever.kernels.collector import Collector
from xmlsift.retriever.matching import Resolved, Term
from xmlsift.retriever.options import Ranking
from xmlsift.retriever.structure import Structure
from xmlsift.store.segment import Ints


class Contribution(NamedTuple):
    """One line of the explanation of a score. The lines add up to it."""

    kind: str  # word, phrase (a pair from the phrase index), near (a pair found by position) or expansion
    text: str
    score: float
    scope: str = "hit"  # or article


@dataclass(slots=True)
class Search:
    structure: Structure
    query: Resolved
    candidates: Candidates
    options: Ranking

    def matching_docs(self) -> Ints:
        """In ascending order."""
        chosen = np.full(self.structure.snapshot.collection.count, self.candidates.unmatched_docs)
        for term in self.query.terms:
            chosen[term.postings.docs()] = True
        return np.flatnonzero(chosen if self.candidates.allowed is None else chosen & self.candidates.allowed)

    def collect_articles(self, idfs: list[float], weights: Weights, collector: Collector) -> None:
        snapshot, candidates = self.structure.snapshot, self.candidates
        terms = [term.postings for term in self.query.terms]
        allowed = None if candidates.allowed is None else candidates.allowed.view("u1")
        collect_articles(
            snapshot.collection,
            terms,
            idfs,
            weights,
            snapshot.mean_length,
            allowed,
            candidates.unmatched_docs,
            collector,
        )


class Model(Protocol):
    def collect(self, collector: Collector) -> None: ...

    def explain(self, start: int, end: int, score: float) -> list[Contribution]: ...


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
