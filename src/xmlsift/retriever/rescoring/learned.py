"""Describes hits as a ranker sees them, and scores them with one."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xmlsift.retriever.match.spans import Floats
from xmlsift.retriever.models.context import Context
from xmlsift.retriever.models.ranker import MEASURES, TRAITS, Ranker
from xmlsift.retriever.models.scoring import Contribution
from xmlsift.retriever.rescoring.kernels.traits import TraitNames
from xmlsift.retriever.rescoring.reranking import reranker_scores
from xmlsift.retriever.rescoring.stages import Rescored
from xmlsift.retriever.results.hits import Hits
from xmlsift.store.places import doc_of

_TINY = 1e-12


class Description(NamedTuple):
    """Of some hits: a row of MEASURES for each; and for each trait that one has, its row, number and value."""

    measures: Floats
    rows: NDArray[np.intc]
    traits: NDArray[np.intc]
    values: Floats


def describe(hits: Hits, names: TraitNames, needs_reranker: bool = True) -> Description:
    """The hits are in order, and there is at least one. Under any model, the parts are those of the default's score."""
    request, model, spans, scores = hits.request, hits.model, hits.spans, hits.scores
    article_parts, parts = (model if isinstance(model, Context) else Context(request)).parts(spans)
    article, own = article_parts.sum(axis=1), parts.sum(axis=1)
    terms = request.query.terms
    has_word = parts[:, [row for row, term in enumerate(terms) if term.kind == "word"]] > 0
    words = max(has_word.shape[1], 1)
    earliness = np.arange(has_word.shape[1], 0, -1) ** 2
    docs = doc_of(spans[:, 0])
    by_doc = docs.argsort(kind="stable")
    ranks_in_doc = np.empty(len(docs))
    ranks_in_doc[by_doc] = np.arange(1, len(docs) + 1) - docs[by_doc].searchsorted(docs[by_doc])
    rows, traits, values, (lengths, numbers, positions) = names.of_spans(request.searchable.snapshot.units, spans)
    judged = reranker_scores(hits) if needs_reranker and request.options.reranker else np.zeros(len(docs))
    columns = {
        "score": scores / max(scores[0], _TINY),
        "article_score": article / max(article.max(), _TINY),
        "best_article": docs == docs[article.argmax()],
        "own_score": own / max(own.max(), _TINY),
        "pairs": parts[:, len(terms) : -1].sum(axis=1) / max(own.max(), _TINY),
        "query_words": has_word.sum(axis=1) / words,
        "first_word": has_word[:, :1].sum(axis=1),
        "early_words": has_word @ earliness / max(earliness.sum(), 1),
        "rank": np.log(np.arange(1, len(docs) + 1)),
        "rank_in_article": np.log(ranks_in_doc),
        "length": np.log1p(lengths),
        "numbers": numbers,
        "position": positions,
        "reranker": judged,
        "reranker_gap": judged - judged.max(),
    }
    return Description(np.array([columns[name] for name in MEASURES], np.float64).T, rows, traits, values)


class Learned:
    """A rescorer."""

    def __init__(self, ranker: Ranker) -> None:
        self.depth, self._bias, self._keys = ranker.depth, ranker.bias, list(ranker.keyed_traits)
        self._names, self._traits = TraitNames(self._keys), np.array([*ranker.keyed_traits.values(), 0.0])
        self.needs_reranker = bool(ranker.measures.get("reranker") or ranker.measures.get("reranker_gap"))
        self._measures = np.array([ranker.measures.get(name, 0.0) for name in MEASURES])

    def __call__(self, best: Hits) -> Rescored | None:
        if not best:
            return None
        hits = describe(best, self._names, self.needs_reranker)
        measured, named = hits.measures * self._measures, hits.values * self._traits[hits.traits]

        def explain(row: int) -> list[Contribution]:
            lines = [("measure", "the bias", self._bias)]
            lines += zip(["measure"] * len(MEASURES), MEASURES.values(), measured[row].tolist(), strict=True)
            for at in np.flatnonzero(hits.rows == row).tolist():
                key = self._keys[hits.traits[at]].decode()
                lines.append((TRAITS[key[0]], key[1:], float(named[at])))
            return [Contribution(*line, "ranker") for line in lines]

        return Rescored(self._bias + measured.sum(axis=1) + np.bincount(hits.rows, named, len(best)), explain)


rescorer_of = lru_cache(8)(Learned)
