"""The best hits in the order that a later stage gives them, followed by the rest."""

import numpy as np

from xmlsift.retriever.models.scoring import Contribution, Rescorer
from xmlsift.retriever.results.hits import Hits
from xmlsift.store.segment import Ints


class Reordered:
    """`best` has the first stage's hits, to the rescorer's depth."""

    def __init__(self, best: Hits, rescorer: Rescorer) -> None:
        self._best, self._depth = best, rescorer.depth
        self._rescored = rescorer(best.request, best.model, best.spans, best.scores)
        self._order = np.argsort(-self._rescored.scores, kind="stable")
        # The rest keep their distances, and go on from the lowest new score.
        self._shift = float(self._rescored.scores.min() - best.scores[-1])

    def first(self, count: int, longer: Hits | None) -> Hits:
        """So many. `longer` has the first stage's, if that is more than were rescored."""
        hits = self._best.taking(self._order[:count])
        hits.scores, hits.explainer = self._rescored.scores[self._order[:count]], self._explain
        if longer is not None:
            hits.spans = np.concatenate([hits.spans, longer.spans[self._depth :]])
            hits.scores = np.append(hits.scores, longer.scores[self._depth :] + self._shift)
        return hits

    def _explain(self, span: Ints, score: float) -> list[Contribution]:
        if len(rows := np.flatnonzero((self._best.spans == span).all(axis=1))):
            return self._rescored.explain(int(rows[0]))
        below = Contribution("shift", "to follow the reordered hits", self._shift, "ranker")
        return [*self._best.model.explain(span, score - self._shift), below]
