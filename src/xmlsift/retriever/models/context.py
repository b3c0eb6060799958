"""The default model. Like the paper's, it adds a word RSV and a phrase RSV, but with fixed weights:

    rsv(text) = (1 - w) x BM25 of the query's words + w x BM25 of its pairs
    score(hit) = context x rsv(its article) + (1 - context) x rsv(hit)

Pairs and elements are looked for in the `depth` articles with the best word RSV that have a candidate. Any other
article's best hit scores only context x (1 - w) x that word RSV, so no result depends on how many were asked for.
"""

from functools import lru_cache
from itertools import pairwise
from math import expm1, log

import numpy as np

from xmlsift.retriever.match.conditions import Clause, satisfied
from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.match.resolving import TermStyle
from xmlsift.retriever.match.spans import Spans, docs_of
from xmlsift.retriever.models.kernels.bm25 import Weights
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.models.kernels.span_scorer import Features, ScoreFormula, SpanScorer
from xmlsift.retriever.models.parameters import CONTEXT_PHRASE_WEIGHT
from xmlsift.retriever.models.phrase_rsv import query_pairs
from xmlsift.retriever.models.scoring import Contribution, article_idfs, competitive_batches, idf, rank_articles
from xmlsift.retriever.options import SearchOptions
from xmlsift.retriever.request import Request
from xmlsift.store.kernels.collection import Postings
from xmlsift.store.places import doc_of
from xmlsift.store.segment import Ints

_SPARE_DOCS = 4  # cheaper to read than another round


@lru_cache(64)
def _formula(options: SearchOptions, article_words: float, hit_words: float) -> ScoreFormula:
    own, bm25 = options.context, options.bm25
    return ScoreFormula(
        article=Weights(bm25.k1, bm25.b, own.heading_weight, own.title_weight, own.minor_weight, own.inline_weight),
        article_length=article_words,
        span=Weights(own.hit_k1, own.hit_b, own.hit_headings, own.hit_headings, own.minor_weight),
        span_length=hit_words,
        context=1.0 if options.filters.unit is Unit.ARTICLE else own.context_weight,
        local_idf=own.local_idf,
        min_words=min(own.min_words, hit_words),
        minor=own.minor_weight,
    )


def _mean_tf(postings: Postings) -> float:
    """Smoothed. Words that carry a topic are repeated in the documents that have them; mere wording is not."""
    return float((postings.occurrences + 2) / (postings.count + 2))


def _hit_idf(postings: Postings, stretches: float) -> float:
    """The idf among stretches of text of a hit's size, had the occurrences fallen at random.

    Unlike the idf among articles, it tells words apart in a collection of a few long documents.
    """
    return idf(-stretches * expm1(-postings.occurrences / stretches), stretches) if stretches else 0.0


class Context:
    default_unit = Unit.ELEMENT
    term_style = TermStyle()
    _deep_docs: Ints

    def __init__(self, request: Request) -> None:
        self._request, options, snapshot = request, request.options.context, request.searchable.snapshot
        terms = request.query.terms
        share = CONTEXT_PHRASE_WEIGHT if request.options.phrase_weight is None else request.options.phrase_weight
        hit_words = max(1.0, min(options.hit_words, options.hit_share * snapshot.mean_length))
        # Words keep a trace of weight even at w = 1, since they choose the articles to search for pairs.
        word_share, stretches = max(1 - share, 1e-9), snapshot.catalog.words / hit_words
        self._idfs, hit_idfs = article_idfs(terms, snapshot.documents), []
        for row, term in enumerate(terms):
            self._idfs[row] *= word_share * _mean_tf(term.postings) ** options.burstiness
            idfs = [_hit_idf(part, stretches) for part in term.parts or (term.postings,)]
            hit_idfs.append(word_share * term.weight * sum(idfs) if term.kind == "word" else 0.0)
        self._pairs = [*self._near_pairs(share * options.near_weight), *self._phrase_pairs(share * options.mfs_weight)]
        formula = _formula(request.options, snapshot.mean_length, hit_words)
        self._article: Weights = formula.article
        self._context: float = formula.context
        features = Features([term.postings for term in terms], self._idfs, hit_idfs, self._pairs, options.window)
        self._scorer = SpanScorer(snapshot.collection, features, formula)

    def _near_pairs(self, weight: float) -> list[tuple[int, int, float, bool]]:
        """Neighbours in the query, wherever they stand close together, in either order."""
        neighbours = dict.fromkeys(pairwise(self._request.query.sequence)) if weight else ()
        return [(first, second, weight, True) for first, second in neighbours if first != second]

    def _phrase_pairs(self, weight: float) -> list[tuple[int, int, float, bool]]:
        """The paper's weighted query pairs, where the phrase index holds them: the rarer, the more they count."""
        query, snapshot = self._request.query, self._request.searchable.snapshot
        if not weight or snapshot.phrases is None:
            return []
        table = snapshot.phrases.pairs
        words = [table.word(term.key) for term in query.terms]
        return [
            (first, second, weight * closeness * log(1 + snapshot.documents / support), False)
            for (first, second), closeness in query_pairs((tuple(query.sequence),), self._request.options.pairs).items()
            if first != second and (support := table.support(words[first], words[second]))
        ]

    def collect(self, collector: Collector) -> None:
        request, candidates, depth = self._request, self._request.candidates, self._request.options.context.depth
        wanted = max(depth, collector.k) if candidates.takes_articles else None
        roots, scores = rank_articles(request, self._idfs, self._article, wanted)
        spans, depth = self._deep_spans(doc_of(roots[:, 0]), depth)
        self._deep_docs = doc_of(roots[:depth, 0])
        self._scorer.collect(spans, collector, False, candidates.unmatched_spans)
        if len(roots) <= depth:
            return
        if candidates.takes_articles:
            return collector.offer_spans(roots[depth:], self._context * scores[depth:])
        for docs in competitive_batches(roots, self._context * scores, depth, collector):
            self._scorer.collect(candidates.within(docs), collector, True, candidates.unmatched_spans)

    def _deep_spans(self, ranked: Ints, depth: int) -> tuple[Spans, int]:
        """The candidates of the best `depth` articles that have any, and how far down the ranking those reach."""
        candidates, parts = self._request.candidates, [np.empty((0, 3), np.int64)]
        if candidates.covers_text:
            return candidates.within(ranked[:depth]), depth
        any_term, read = Clause([term.postings for term in self._request.query.terms], [], []), 0
        while depth and read < len(ranked):
            docs = ranked[read : read + (max(2 * depth + _SPARE_DOCS, read // 2) if read else depth)]
            spans = candidates.within(docs)
            if not (candidates.unmatched_spans or self._request.query.condition):
                spans = spans[satisfied(any_term, spans, np.sort(docs))]
            held = set(docs_of(spans).tolist())
            yielding = [at for at, doc in enumerate(docs.tolist()) if doc in held]
            if len(yielding) >= depth and yielding[depth - 1] + 1 < len(docs):
                docs = docs[: yielding[depth - 1] + 1]
                kept, owners = np.sort(docs), doc_of(spans[:, 0])
                spans = spans[kept.take(kept.searchsorted(owners), mode="clip") == owners]
            parts.append(spans)
            read, depth = read + len(docs), max(0, depth - len(yielding))
        return np.concatenate(parts), read

    def explain(self, span: Ints, score: float) -> list[Contribution]:
        terms = self._request.query.terms
        labels = [(term.kind, term.text) for term in terms]
        labels += [
            ("near" if any_order else "phrase", f"{terms[first].text} {terms[second].text}")
            for first, second, _, any_order in self._pairs
        ]
        article, own = self._scorer.explain(span)
        if doc_of(span[0]) not in self._deep_docs:
            total = sum(article[: len(terms)]) or 1
            article, own = [part * score / total for part in article[: len(terms)]], []
        return [
            *(Contribution(*label, part) for label, part in zip(labels, own, strict=False)),
            *(Contribution(*label, part, "article") for label, part in zip(labels, article, strict=False)),
        ]
