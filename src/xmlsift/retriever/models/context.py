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

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.conditions import Clause
from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.match.kernels.matchers import satisfied
from xmlsift.retriever.match.spans import Spans, docs_of
from xmlsift.retriever.match.terms import TermStyle
from xmlsift.retriever.models.kernels.bm25 import Weights
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.models.kernels.span_scorer import Features, ScoreFormula, SpanScorer
from xmlsift.retriever.models.parameters import CONTEXT_PHRASE_WEIGHT
from xmlsift.retriever.models.phrase_rsv import query_pairs
from xmlsift.retriever.models.scoring import (
    Contribution,
    article_idfs,
    article_scorer,
    competitive_batches,
    idf,
    rank_articles,
)
from xmlsift.retriever.options import SearchOptions
from xmlsift.retriever.request import Request
from xmlsift.store.kernels.cursors import Postings
from xmlsift.store.places import doc_of
from xmlsift.store.segment import Ints

_SPARE_DOCS = 4  # cheaper to read than another round


@lru_cache(64)
def _formula(options: SearchOptions, article_words: float, hit_words: float, words: int) -> ScoreFormula:
    own, bm25 = options.context, options.bm25
    # Each further word says more about the sense that is meant, and so leaves less to the form.
    other_forms = 1 - (1 - own.other_forms) / max(words, 1) ** 2
    zones = (own.heading_weight, own.title_weight, own.minor_weight, own.inline_weight)
    return ScoreFormula(
        article=Weights(bm25.k1, bm25.b, *zones, other_forms),
        article_length=article_words,
        span=Weights(own.hit_k1, own.hit_b, own.hit_headings, own.hit_headings, own.minor_weight, 0, other_forms),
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
    term_style = TermStyle(compounds_in_prose=0.25)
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
        formula = _formula(request.options, snapshot.mean_length, hit_words, sum(term.kind == "word" for term in terms))
        self._article: Weights = formula.article
        self._context: float = formula.context
        features = Features([term.postings for term in terms], self._idfs, hit_idfs, self._pairs, options.window)
        self._heading = request.heading() if options.heading_match else None
        if self._heading:
            postings, words = self._heading
            pairs = sum(weight for _, _, weight, _ in self._pairs)
            self._article_bonus = options.heading_match * (request.options.bm25.k1 + 1) * (sum(self._idfs) + pairs)
            span_bonus = options.heading_match * (options.hit_k1 + 1) * (sum(hit_idfs) + pairs)
            is_element = request.candidates.kind in (Kind.UNIT, Kind.TAGGED)
            features.add_heading(
                postings, self._article_bonus, span_bonus * is_element, words * request.candidates.takes_articles
            )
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
        articles = article_scorer(request, self._idfs, self._article)
        if self._heading:
            articles.add_bonus(self._heading[0], self._article_bonus)
        roots, scores = rank_articles(request, articles, wanted)
        depth = self._collect_deep(doc_of(roots[:, 0]), depth, collector)
        self._deep_docs = doc_of(roots[:depth, 0])
        if len(roots) <= depth:
            return
        if candidates.takes_articles:
            return collector.offer_spans(roots[depth:], self._context * scores[depth:])
        for docs in competitive_batches(request, roots, self._context * scores, depth, collector):
            self._scorer.collect(candidates.within(docs), collector, True, candidates.unmatched_spans)

    def _collect_deep(self, ranked: Ints, depth: int, collector: Collector) -> int:
        """Scores the candidates of the best `depth` articles that have any. Returns how far down those reach."""
        candidates, read = self._request.candidates, 0
        while depth and read < len(ranked):
            wanted = max(2 * depth + _SPARE_DOCS, read // 2) if read and not candidates.covers_text else depth
            docs = candidates.batch_of(ranked[read : read + wanted])
            spans, yielding = candidates.within(docs), len(docs)
            if not candidates.covers_text:
                spans, docs, yielding = self._first_yielding(spans, docs, depth)
            self._scorer.collect(spans, collector, False, candidates.unmatched_spans)
            read, depth = read + len(docs), depth - yielding
        return read

    def _first_yielding(self, spans: Spans, docs: Ints, most: int) -> tuple[Spans, Ints, int]:
        """The spans and documents up to the last of the first `most` that have a hit, and how many do."""
        if not (self._request.candidates.unmatched_spans or self._request.query.condition):
            any_term = Clause([term.postings for term in self._request.query.terms], [], [])
            spans = spans[satisfied(any_term, spans)]
        held = set(docs_of(spans).tolist())
        yielding = [at for at, doc in enumerate(docs.tolist()) if doc in held][:most]
        if len(yielding) == most and yielding[-1] + 1 < len(docs):
            docs = docs[: yielding[-1] + 1]
            kept, owners = np.sort(docs), doc_of(spans[:, 0])
            spans = spans[kept.take(kept.searchsorted(owners), mode="clip") == owners]
        return spans, docs, len(yielding)

    def explain(self, span: Ints, score: float) -> list[Contribution]:
        terms = self._request.query.terms
        labels = [(term.kind, term.text) for term in terms]
        labels += [
            ("near" if any_order else "phrase", f"{terms[first].text} {terms[second].text}")
            for first, second, _, any_order in self._pairs
        ]
        labels.append(("heading", self._request.text.strip()))
        article, own = self._scorer.explain(span)
        if doc_of(span[0]) not in self._deep_docs:
            article[len(terms) : -1] = [0.0] * len(self._pairs)
            total = sum(article) or 1
            article, own = [part * score / total for part in article], []
        return [
            *(Contribution(*label, part) for label, part in zip(labels, own, strict=False)),
            *(Contribution(*label, part, "article") for label, part in zip(labels, article, strict=False)),
        ]
