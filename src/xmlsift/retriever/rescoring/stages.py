"""A later stage reorders the best hits of the stage before it, and may add some. The rest follow them."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from xmlsift.kernels.overlap import staying
from xmlsift.retriever.match.spans import Floats, Mask, Spans
from xmlsift.retriever.models.scoring import Contribution
from xmlsift.retriever.results.hits import Hits
from xmlsift.store.places import doc_of
from xmlsift.store.segment import Ints

# Gives so many of a stage's hits, or all that it has. Fewer are always the start of more.
Stage = Callable[[int], Hits]

_NO_SPANS = np.empty((0, 3), np.int64)


class Rescored(NamedTuple):
    scores: Floats  # of any sign: for the hits, and then for the added spans
    explain: Callable[[int], list[Contribution]]  # by the row of a score
    added: Spans = _NO_SPANS


class Rescorer(Protocol):
    depth: int

    def __call__(self, best: Hits) -> Rescored | None:
        """It is given the best `depth` hits, of which there may be none. None leaves them as they are."""


def after(earlier: Stage, rescorer: Rescorer) -> Stage:
    best = earlier(rescorer.depth)
    rescored = rescorer(best)
    return earlier if rescored is None else _Reordered(earlier, best, rescored, len(best) == rescorer.depth).first


def are_free(spans: Spans, may_overlap: bool) -> Mask:
    """Which of some ranked spans overlap no earlier one that is free; or, if they may, repeat none."""
    if may_overlap:
        is_first = np.zeros(len(spans), bool)
        is_first[np.unique(spans, axis=0, return_index=True)[1]] = True
        return is_first
    stays: Mask = staying(doc_of(spans[:, 0]), spans[:, 0], spans[:, 1])
    return stays


class _Reordered:
    def __init__(self, earlier: Stage, best: Hits, rescored: Rescored, has_more: bool) -> None:
        self._earlier, self._best, self._rescored, self._has_more = earlier, best, rescored, has_more
        self._spans = np.concatenate([best.spans, rescored.added])
        self._order = np.argsort(-rescored.scores, kind="stable")
        # The rest keep their distances, and go on from the lowest new score.
        self._shift = float(rescored.scores.min() - best.scores[-1]) if best else 0.0

    def first(self, count: int) -> Hits:
        hits = self._best.taking(slice(0))
        hits.spans, hits.scores = self._spans[self._order[:count]], self._rescored.scores[self._order[:count]]
        hits.explainer = self._explain
        if self._has_more and count > len(self._spans):
            spans, scores = self._rest(count - len(self._spans))
            hits.spans, hits.scores = np.concatenate([hits.spans, spans]), np.append(hits.scores, scores + self._shift)
        return hits

    def _rest(self, count: int) -> tuple[Spans, Floats]:
        """Less those that an added hit has taken the place of."""
        added, asked = self._rescored.added, len(self._spans) + count
        while True:
            longer = self._earlier(asked)
            spans, scores = longer.spans[len(self._best) :], longer.scores[len(self._best) :]
            if len(added):
                is_kept = are_free(np.concatenate([added, spans]), longer.request.options.filters.overlap)[len(added) :]
                spans, scores = spans[is_kept], scores[is_kept]
            if len(spans) >= count or len(longer) < asked:
                return spans[:count], scores[:count]
            asked *= 2

    def _explain(self, span: Ints, score: float) -> list[Contribution]:
        if len(rows := np.flatnonzero((self._spans == span).all(axis=1))):
            return self._rescored.explain(int(rows[0]))
        below = Contribution("shift", "to follow the reordered hits", self._shift)
        return [*self._best.explain_span(span, score - self._shift), below]


def rescaled_parts(hits: Hits, row: int, total: float) -> list[Contribution]:
    """A hit's explanation in the stage before, made to add up to its new share."""
    score = float(hits.scores[row])
    parts = hits.explain_span(hits.spans[row], score)
    return [part._replace(score=part.score * total / score) for part in parts] if score else []
