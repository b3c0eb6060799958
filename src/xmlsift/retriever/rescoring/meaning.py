"""Mixes the words' score with nearness in meaning, and adds hits that share no word with the query."""

import numpy as np

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.nearness import Nearness
from xmlsift.retriever.match.spans import Floats, Spans
from xmlsift.retriever.models.context import Context
from xmlsift.retriever.models.scoring import Contribution
from xmlsift.retriever.rescoring.stages import Rescored, are_free, rescaled_parts
from xmlsift.retriever.results.hits import Hits
from xmlsift.store.places import doc_of, place_of

_DEPTH = 100  # hits by words, and passages by meaning
_LEAST_COSINE = 0.25  # of a passage that is a hit by meaning alone
_LEAST_SPREAD = 0.05  # so that tiny differences among few passages are not blown up
_LONE_WORDS = 0.25  # what words count for, if none of the first hits has two of them
_FIRST_HITS = 10


class Meaning:
    """A rescorer: (1 - w) x the root of the hit's score over the best score + w x its nearness.

    Nearness is 1 for the nearest passage, and 0 for the last of the nearest few. A part of a document shares it with
    the document's nearest passage, as it shares its score.
    """

    depth = _DEPTH

    def __call__(self, best: Hits) -> Rescored | None:
        request = best.request
        if not (text := request.prose()) or request.ids.count:
            return None
        best.nearness = nearness = request.searchable.vectors.nearness_to(text)
        if nearness is None:
            return None
        docs, filtered = best.snapshot.catalog.ranks >= 0, request.candidates.filtered_docs()
        passages, cosines = nearness.nearest(docs if filtered is None else docs & filtered, _DEPTH)
        if not len(passages):
            return None
        added = _new_hits(best, passages[cosines >= _LEAST_COSINE] if request.is_loose() else passages[:0])
        spans, own = np.concatenate([best.spans, added]), request.options.context
        if not len(spans):
            return None
        by_words = np.append(
            np.sqrt(np.maximum(best.scores, 0) / max(best.scores.max(initial=0), 1e-12)), np.zeros(len(added))
        )
        by_words *= (1 - own.vector_weight) * (_LONE_WORDS if _holds_lone_words(best) else 1)
        by_meaning = own.vector_weight * _nearness_of(spans, nearness, cosines, own.context_weight)

        def explain(row: int) -> list[Contribution]:
            parts = rescaled_parts(best, row, float(by_words[row])) if row < len(best) else []
            return [Contribution("meaning", "its nearness to the query", float(by_meaning[row])), *parts]

        return Rescored(by_words + by_meaning, explain, added)


def _holds_lone_words(best: Hits) -> bool:
    """Then `heart attack` has found only hearts and attacks, which says little."""
    words = [row for row, term in enumerate(best.request.query.terms) if term.kind == "word"]
    assert isinstance(best.model, Context)
    through_article, own = best.model.parts(best.spans[:_FIRST_HITS])
    parts = own if own.any() else through_article  # whole articles are scored only as articles
    return len(words) > 1 and not ((parts[:, words] > 0).sum(axis=1) > 1).any()


def _nearness_of(spans: Spans, nearness: Nearness, cosines: Floats, context: float) -> Floats:
    docs = doc_of(spans[:, 0])
    articles = nearness.of_spans(np.column_stack([place_of(docs), place_of(docs + 1)]))
    mixed: Floats = context * articles + (1 - context) * nearness.of_spans(spans)
    return (mixed - float(cosines[-1])) / max(float(cosines[0] - cosines[-1]), _LEAST_SPREAD)


def _new_hits(best: Hits, passages: Spans) -> Spans:
    """For each passage, the candidates that stand for it, unless a hit has their place."""
    candidates, chosen = best.request.candidates, [np.empty((0, 3), np.int64)]
    by_doc: dict[int, Spans] = {}
    for start, end in passages.tolist():
        if (doc := doc_of(start)) not in by_doc:
            by_doc[doc] = candidates.within(np.array([doc]))
        spans = by_doc[doc]
        sizes, shared = spans[:, 1] - spans[:, 0], np.minimum(spans[:, 1], end) - np.maximum(spans[:, 0], start)
        if shared.max(initial=0) > 0:
            chosen.append(spans[[np.argmax(shared / (sizes + end - start - shared))]])
            if candidates.kind is not Kind.UNIT:
                chosen.append(spans[2 * shared > sizes])
    new = np.concatenate(chosen)
    return new[are_free(np.concatenate([best.spans, new]), best.request.options.filters.overlap)[len(best) :]]
