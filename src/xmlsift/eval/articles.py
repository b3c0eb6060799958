"""Generalised precision: the measures of INEX's in-context and best-entry tasks."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from xmlsift.eval.characters import relevant_chars
from xmlsift.eval.curves import interpolate
from xmlsift.eval.judgments import Judgment
from xmlsift.topics.runs import NOWHERE, Floats
from xmlsift.topics.spans import DOCUMENT_ROOM, Spans


@dataclass(frozen=True)
class ScoredArticles:
    """A topic's articles in the order of their first results, each with a score S from 0 to 1."""

    scores: Floats
    relevant: NDArray[np.bool_]
    total: int  # relevant articles, returned or not

    def precision_at(self, rank: int) -> float:
        """gP[r]: the mean of S over the first r ranks."""
        return float(self.scores[:rank].sum() / rank)

    def average_precision(self) -> float:
        """AgP: the sum of gP at the ranks of relevant articles, over the number of relevant articles."""
        return float(self._precisions()[self.relevant].sum() / self.total)

    def curve(self) -> Floats:
        return interpolate(self._precisions(), np.cumsum(self.relevant), self.total)

    def _precisions(self) -> Floats:
        return np.cumsum(self.scores) / np.arange(1, len(self.scores) + 1)


def in_context(spans: Spans, judged: Mapping[str, Judgment], beta: float) -> ScoredArticles:
    """S is the F-score of the characters returned from the article."""
    found = np.bincount(spans.articles, relevant_chars(spans.starts, spans.ends, spans.firsts, judged))
    read = np.bincount(spans.articles, spans.ends - spans.starts)
    scores = {
        number: (1 + beta**2) * found[number] / max(beta**2 * judgment.relevant_chars + read[number], 1)
        for number, judgment in _relevant_returned(spans, judged).items()
    }
    return _ranked(scores, spans, judged)


def best_entry(spans: Spans, judged: Mapping[str, Judgment], reach: int) -> ScoredArticles:
    """S falls from 1 at the best entry point to 0 at `reach` characters from it."""
    scores = {}
    for number, judgment in _relevant_returned(spans, judged).items():
        entry = spans.starts[number] - number * DOCUMENT_ROOM
        scores[number] = 0.0 if entry == NOWHERE else max(0.0, 1 - abs(entry - judgment.best_entry) / reach)
    return _ranked(scores, spans, judged)


def _relevant_returned(spans: Spans, judged: Mapping[str, Judgment]) -> dict[int, Judgment]:
    return {spans.firsts[doc]: each for doc, each in judged.items() if each.grade > 0 and doc in spans.firsts}


def _ranked(scores: Mapping[int, float], spans: Spans, judged: Mapping[str, Judgment]) -> ScoredArticles:
    """Spread the scores of the relevant articles, given by number, over the ranks of all articles."""
    numbers = np.flatnonzero(spans.articles == np.arange(len(spans.articles)))
    ranks = np.searchsorted(numbers, list(scores))
    ranked, relevant = np.zeros(len(numbers)), np.zeros(len(numbers), bool)
    ranked[ranks], relevant[ranks] = list(scores.values()), True
    return ScoredArticles(ranked, relevant, sum(judgment.grade > 0 for judgment in judged.values()))
