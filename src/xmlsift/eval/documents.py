"""The classic measures of document retrieval, as trec_eval and ir_measures define them."""

from collections.abc import Container, Mapping

import numpy as np

from xmlsift.eval.curves import interpolate
from xmlsift.eval.judgments import Judgment
from xmlsift.topics.runs import Floats, Ints, Ranking


class GradedDocuments:
    """The ranks and grades of the relevant documents that a topic's ranking holds. `k=None` is no cut-off.

    A document is relevant from the grade `least` up.
    """

    def __init__(self, ranking: Ranking, judged: Mapping[str, Judgment], least: int = 1) -> None:
        self._docs, self._scores = ranking.best_of_each_document()
        self._judged, self._least = judged, least
        grades = {doc: judgment.grade for doc, judgment in judged.items() if judgment.grade >= least}
        self._ideal = np.sort(list(grades.values()))[::-1]
        self._found = self._rows_of(grades)
        ranks = self._ranks_of(self._found)
        order = np.argsort(ranks)
        self._ranks = ranks[order]
        self._grades = np.array([grades[doc] for doc in self._docs[self._found[order]]])

    def _rows_of(self, docs: Container[str]) -> Ints:
        return np.flatnonzero(np.fromiter(map(docs.__contains__, self._docs.tolist()), bool))

    def _ranks_of(self, rows: Ints, later_id_first: bool = True) -> Floats:
        """Ids are compared only where scores tie. trec_eval then puts the later id first."""
        starts = np.searchsorted(-self._scores, -self._scores[rows], side="left")
        ends = np.searchsorted(-self._scores, -self._scores[rows], side="right")
        ranks = starts.astype(np.float64) + 1
        for start, end in set(zip(starts.tolist(), ends.tolist(), strict=True)):
            if end - start > 1:
                tied = np.sort(self._docs[start:end])
                earlier_ids = np.searchsorted(tied, self._docs[rows[starts == start]])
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
        first = self._ranks_of(self._found, later_id_first=False).min(initial=np.inf)
        return float(1 / first) if first <= k else 0.0

    def ndcg(self, k: int | None) -> float:
        gain = (self._grades / np.log2(self._ranks + 1))[: self._found_within(k)].sum()
        ideal = (self._ideal / np.log2(np.arange(len(self._ideal)) + 2))[:k].sum()
        return float(gain / ideal) if ideal else 0.0

    def success(self, k: int) -> float:
        return float(self._found_within(k) > 0)

    def bpref(self) -> float:
        """A negative grade says that a document was pooled but not judged."""
        others = {doc for doc, judgment in self._judged.items() if 0 <= judgment.grade < self._least}
        above = np.sort(self._ranks_of(self._rows_of(others))).searchsorted(self._ranks)
        relevant = max(len(self._ideal), 1)
        return float((1 - np.minimum(above, relevant) / max(min(len(others), relevant), 1)).sum() / relevant)

    def judged_share(self, k: int | None) -> float:
        """Of the first k, or of all if there are fewer."""
        shown = min(k or len(self._docs), len(self._docs))
        return float((self._ranks_of(self._rows_of(self._judged), later_id_first=False) <= shown).sum() / shown)

    def curve(self) -> Floats:
        return interpolate(self._precisions(), np.arange(1, len(self._ranks) + 1), len(self._ideal))
