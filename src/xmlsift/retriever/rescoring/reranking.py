"""A cross-encoder, or a user's function, reads each of the best hits beside the query."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.kernels.deadlines import require_time
from xmlsift.neural.defaults import RERANKERS, SECONDS_A_TEXT
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.spans import Floats
from xmlsift.retriever.models.scoring import Contribution
from xmlsift.retriever.options import Reranker, SearchOptions
from xmlsift.retriever.request import Request
from xmlsift.retriever.rescoring.stages import Rescored, rescaled_parts
from xmlsift.retriever.results.hits import Hits
from xmlsift.store.passages import MOST_WORDS, Passages, Words
from xmlsift.store.places import doc_of, place_of, position_of

_MOST_WINDOWS = 3  # of one hit


class Reranking:
    """A rescorer. It mixes the two scores, each brought to a mean of 0 and a standard deviation of 1."""

    def __init__(self, request: Request) -> None:
        self.depth = request.options.reranking.rerank_depth

    def __call__(self, best: Hits) -> Rescored | None:
        if not best or not best.request.prose():
            return None
        weight = best.request.options.reranking.rerank_weight
        earlier, judged = (1 - weight) * _standard(best.scores), weight * _standard(reranker_scores(best))

        def explain(row: int) -> list[Contribution]:
            scale = (1 - weight) / (best.scores.std() or np.inf)
            return [
                Contribution("reranker", "its score, against the other best hits'", float(judged[row])),
                Contribution(
                    "shift", "less the mean of the best hits' earlier scores", -scale * float(best.scores.mean())
                ),
                *rescaled_parts(best, row, scale * float(best.scores[row])),
            ]

        return Rescored(earlier + judged, explain)


def _standard(scores: Floats) -> Floats:
    standard: Floats = (scores - scores.mean()) / (scores.std() or np.inf)
    return standard


def reranker_scores(hits: Hits) -> Floats:
    """Each hit's is that of its best window, which is read after its title and headings."""
    require_time(SECONDS_A_TEXT)
    request, rows, texts = hits.request, [], []
    passages = lru_cache(None)(lambda doc: Passages(hits.snapshot.text_of(doc)))
    for row, (start, end, _) in enumerate(hits.spans.tolist()):
        doc, first = doc_of(start), position_of(start)
        for window in _windows(
            hits, passages(doc), doc, first, min(first + end - start, hits.snapshot.text_of(doc).words)
        ):
            rows.append(row)
            texts.append(passages(doc).text_of(*window))
    scores = _checked(reranker_of(request.options, request.searchable)(request.prose(), texts), len(texts))
    best = np.full(len(hits), scores.min(initial=0))
    np.maximum.at(best, rows, scores)
    return best


def _windows(hits: Hits, passages: Passages, doc: int, first: int, stop: int) -> list[Words]:
    """Of a long hit, the few passages that have most of the query's rarer words, or are nearest to it in meaning."""
    if stop - first <= MOST_WORDS:
        return [(first, stop)] * (first < stop)
    windows = passages.within(first, stop)
    if len(windows) <= _MOST_WINDOWS:
        return windows
    request, nearness = hits.request, hits.nearness
    bounds, merits = np.array(windows), np.zeros(len(windows))
    for term in request.query.terms:
        counts = np.diff(position_of(term.postings.places(np.array([doc]))).searchsorted(bounds))[:, 0]
        merits += counts / (counts + 1) * np.log1p(len(windows) / max(int(np.count_nonzero(counts)), 1))
    chosen = np.argsort(-merits, kind="stable").tolist()
    if nearness is not None:
        chosen.insert(0, int(nearness.of_spans(place_of(doc) + bounds).argmax()))
    return [windows[row] for row in list(dict.fromkeys(chosen))[:_MOST_WINDOWS]]


def reranker_of(options: SearchOptions, searchable: Searchable) -> Reranker:
    if callable(options.reranker):
        function: Reranker = options.reranker
        return function
    from xmlsift.neural.running import cross_encoder

    is_named = isinstance(options.reranker, str)
    return cross_encoder(options.reranker if is_named else RERANKERS.for_share(searchable.english_share))


def remembering(reranker: Reranker) -> Reranker:
    """It scores no text twice for one query."""
    known: dict[tuple[str, str], float] = {}

    def scores(query: str, texts: list[str]) -> list[float]:
        if new := [text for text in dict.fromkeys(texts) if (query, text) not in known]:
            known.update(zip(((query, text) for text in new), _checked(reranker(query, new), len(new)), strict=True))
        return [known[query, text] for text in texts]

    return scores


def _checked(given: Iterable[float], count: int) -> Floats:
    try:
        scores = np.array(list(given), np.float64).reshape(count)
    except (TypeError, ValueError):
        raise UsageError(f"the function for rerank must give a number for each of its {count} texts") from None
    if not np.isfinite(scores).all():
        raise UsageError("the function for rerank gave a score that is not a finite number")
    return scores
