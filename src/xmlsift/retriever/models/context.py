"""The default model. Like the paper's, it adds a word RSV and a phrase RSV, but with fixed weights:

    rsv(text) = (1 - w) x BM25 of the query's words + w x BM25 of its pairs
    score(hit) = context x rsv(its article) + (1 - context) x rsv(hit)

Pairs and elements are looked for in the `depth` articles with the best word RSV that have a candidate. Any other
article's best hit scores only context x (1 - w) x that word RSV, so no result depends on how many were asked for.
"""

from functools import lru_cache
from itertools import pairwise
from math import expm1, log

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.match.terms import Term, TermStyle
from xmlsift.retriever.models.kernels.bm25 import Weights
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.models.kernels.features import Features, ScoreFormula
from xmlsift.retriever.models.kernels.span_scorer import SpanScorer
from xmlsift.retriever.models.kernels.stages import Stages
from xmlsift.retriever.models.parameters import CONTEXT_PHRASE_WEIGHT
from xmlsift.retriever.models.phrase_rsv import query_pairs
from xmlsift.retriever.models.scoring import Contribution, article_idfs, article_scorer, idf
from xmlsift.retriever.options import SearchOptions
from xmlsift.retriever.request import Request
from xmlsift.store.kernels.cursors import Postings
from xmlsift.store.places import doc_of
from xmlsift.store.segment import Ints
from xmlsift.store.snapshot import Snapshot

_DEEPEST = 1 << 40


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


def _hit_idf(term: Term, stretches: float) -> float:
    """The idf among stretches of text of a hit's size, had the occurrences fallen at random.

    Unlike the idf among articles, it tells words apart in a collection of a few long documents.
    """
    total = 0.0
    for part in (term.parts or (term.postings,)) if stretches else ():
        total += idf(-stretches * expm1(-part.occurrences / stretches), stretches)
    return total


class Context:
    default_unit = Unit.ELEMENT
    term_style = TermStyle(compounds_in_prose=0.25)

    def __init__(self, request: Request) -> None:
        self._request = request
        self._pairs: list[tuple[int, int, float, bool]] = []
        self._weigh(request.options, request.searchable.snapshot)

    def _weigh(self, options: SearchOptions, snapshot: Snapshot) -> None:
        own, query, candidates = options.context, self._request.query, self._request.candidates
        share = CONTEXT_PHRASE_WEIGHT if options.phrase_weight is None else options.phrase_weight
        hit_words = max(1.0, min(own.hit_words, own.hit_share * snapshot.mean_length))
        # Words keep a trace of weight even at w = 1, since they choose the articles to search for pairs.
        word_share, stretches, burstiness = max(1 - share, 1e-9), snapshot.catalog.words / hit_words, own.burstiness
        idfs, hit_idfs, words = article_idfs(query.terms, snapshot.documents), [], 0
        for row, term in enumerate(query.terms):
            idfs[row] *= word_share * _mean_tf(term.postings) ** burstiness
            hit_idfs.append(word_share * term.weight * _hit_idf(term, stretches) if term.kind == "word" else 0.0)
            words += term.kind == "word"
        if len(query.sequence) > 1:
            self._pairs = self._near_pairs(share * own.near_weight) + self._phrase_pairs(share * own.mfs_weight)
        self._formula = _formula(options, snapshot.mean_length, hit_words, words)
        self._features = Features(query.postings(), idfs, hit_idfs, self._pairs, own.window)
        if own.heading_match and (heading := self._request.heading()):
            postings, length = heading
            pairs = sum([weight for _, _, weight, _ in self._pairs])
            article_bonus = own.heading_match * (options.bm25.k1 + 1) * (sum(idfs) + pairs)
            span_bonus = own.heading_match * (own.hit_k1 + 1) * (sum(hit_idfs) + pairs)
            is_element = candidates.are_units or candidates.kind is Kind.TAGGED
            self._features.add_heading(
                postings, article_bonus, span_bonus * is_element, length * candidates.takes_articles
            )

    def _near_pairs(self, weight: float) -> list[tuple[int, int, float, bool]]:
        """Neighbours in the query, wherever they stand close together, in either order."""
        neighbours = dict.fromkeys(pairwise(self._request.query.sequence)) if weight else ()
        return [(first, second, weight, True) for first, second in neighbours if first != second]

    def _phrase_pairs(self, weight: float) -> list[tuple[int, int, float, bool]]:
        """The paper's weighted query pairs, where the phrase index holds them: the rarer, the more they count."""
        query, snapshot = self._request.query, self._request.searchable.snapshot
        if not weight or snapshot.phrases is None:
            return []
        table, documents = snapshot.phrases.pairs, snapshot.documents
        words = [table.word(term.key) for term in query.terms]
        return [
            (first, second, weight * closeness * log(1 + documents / support), False)
            for (first, second), closeness in query_pairs((tuple(query.sequence),), self._request.options.pairs).items()
            if first != second and (support := table.support(words[first], words[second]))
        ]

    def collect(self, collector: Collector) -> None:
        request, candidates, features = self._request, self._request.candidates, self._features
        articles = article_scorer(request, features.article_weights, self._formula.article)
        if features.heading is not None:
            articles.add(features.heading, features.article_bonus, True)
        context, depth = self._formula.context, min(request.options.context.depth, _DEEPEST)
        self._stages = Stages(articles, self._scorer(), candidates.source(), context, depth, candidates.takes_articles)
        self._stages.collect(collector)

    def _scorer(self) -> SpanScorer:
        return SpanScorer(self._request.searchable.snapshot.collection, self._features, self._formula)

    def explain(self, span: Ints, score: float) -> list[Contribution]:
        terms = self._request.query.terms
        labels = [(term.kind, term.text) for term in terms]
        labels += [
            ("near" if any_order else "phrase", f"{terms[first].text} {terms[second].text}")
            for first, second, _, any_order in self._pairs
        ]
        labels.append(("heading", self._request.text.strip()))
        article, own = self._scorer().explain(span)
        if not self._stages.is_deep(doc_of(span[0])):
            article[len(terms) : -1] = [0.0] * len(self._pairs)
            total = sum(article) or 1
            article, own = [part * score / total for part in article], []
        return [
            *(Contribution(*label, part) for label, part in zip(labels, own, strict=False)),
            *(Contribution(*label, part, "article") for label, part in zip(labels, article, strict=False)),
        ]
