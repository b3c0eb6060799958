"""The classic measures of document retrieval, as trec_eval and ir_measures define them."""

from collections.abc import Mapping

import numpy as np

from xmlsift.eval.curves import interpolate
from xmlsift.eval.judgments import Judgment
from xmlsift.topics.runs import Floats, Ranking


class GradedDocuments:
    """The ranks and grades of the relevant documents that a topic's ranking holds. `k=None` is no cut-off."""

    def __init__(self, ranking: Ranking, judged: Mapping[str, Judgment]) -> None:
        self._docs, self._scores = ranking.best_of_each_document()
        grades = {doc: judgment.grade for doc, judgment in judged.items() if judgment.grade > 0}
        self._ideal = np.sort(list(grades.values()))[::-1]
        self._found = np.flatnonzero(np.fromiter(map(grades.__contains__, self._docs.tolist()), bool))
        # trec_eval sorts on 32-bit scores, and puts the later id first in a tie.
        with np.errstate(over="ignore"):
            ranks = self._ranks_by(self._scores.astype(np.float32).astype(np.float64), later_id_first=True)
        order = np.argsort(ranks)
        self._ranks = ranks[order]
        self._grades = np.array([grades[doc] for doc in self._docs[self._found[order]]])

    def _ranks_by(self, scores: Floats, later_id_first: bool) -> Floats:
        """The ranks of the relevant documents. Ids are compared only where scores tie."""
        starts = np.searchsorted(-scores, -scores[self._found], side="left")
        ends = np.searchsorted(-scores, -scores[self._found], side="right")
        ranks = starts.astype(np.float64) + 1
        for start, end in set(zip(starts.tolist(), ends.tolist(), strict=True)):
            if end - start > 1:
                tied = np.sort(self._docs[start:end])
                earlier_ids = np.searchsorted(tied, self._docs[self._found[starts == start]])
                ranks[starts == start] += len(tied) - 1 - earlier_ids if later_id_first else earlier_ids
        return ranks

    def _found_within(self, k: int | None) -> int:
        return len(self._ranks) if k is None else int(np.searchsorted(self._ranks, k, side="right"))

    def _precisions(self) -> Floats:
        return np.arange(1, len(self._ranks) + 1) / self._ranks

    def precision(self, k: int) -> float:
        return self._found_within(k) / k

    def recall(self, k: int | None) -> float:
        return self._found_within(k) / max(len(self._ideal), 1)

    def r_precision(self) -> float:
        return self.recall(len(self._ideal))

    def average_precision(self, k: int | None) -> float:
        return float(self._precisions()[: self._found_within(k)].sum() / max(len(self._ideal), 1))

    def reciprocal_rank(self, k: int | None) -> float:
        if k is None:
            return float(1 / self._ranks.min(initial=np.inf))
        # trec_eval has no RR@k. ir_measures takes it from MS MARCO's script, which breaks ties the other way.
        first = self._ranks_by(self._scores, later_id_first=False).min(initial=np.inf)
        return float(1 / first) if first <= k else 0.0

    def ndcg(self, k: int | None) -> float:
        gain = (self._grades / np.log2(self._ranks + 1))[: self._found_within(k)].sum()
        ideal = (self._ideal / np.log2(np.arange(len(self._ideal)) + 2))[:k].sum()
        return float(gain / ideal) if ideal else 0.0

    def curve(self) -> Floats:
        return interpolate(self._precisions(), np.arange(1, len(self._ranks) + 1), len(self._ideal))
