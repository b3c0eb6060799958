"""The default model. Like the paper's, it adds a word RSV and a phrase RSV, but with fixed weights:

    rsv(text) = (1 - w) x BM25 of the query's words + w x BM25 of its pairs
    score(hit) = context x rsv(its article) + (1 - context) x rsv(hit)

Among short documents, that is multiplied by a factor for the article's likeness to the best ones.

Pairs and elements are looked for in the `depth` articles with the best word RSV that have a candidate. Any other
article's best hit scores only context x (1 - w) x that word RSV, so no result depends on how many were asked for.
"""

from functools import lru_cache
from itertools import pairwise
from math import expm1, log

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.match.spans import Floats, Spans
from xmlsift.retriever.match.terms import Term, TermStyle
from xmlsift.retriever.models.kernels.bm25 import Weights
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.models.kernels.features import Features, ScoreFormula
from xmlsift.retriever.models.kernels.likeness import Likeness
from xmlsift.retriever.models.kernels.openers import Openers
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
_FEWEST_TO_COMPARE = 200  # documents; fewer say too little about which words are rare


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
        above=own.headings_above,
    )


def _clumping(postings: Postings, documents: float) -> float:
    """The residual idf: by how much fewer documents have a word than if its occurrences had fallen at random.

    Words that carry a topic are repeated in the documents that have them; mere wording is not.
    """
    expected = -documents * expm1(-postings.occurrences / documents) if postings.count else 0.0
    return log(expected / postings.count) if expected > postings.count else 0.0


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
    term_style = TermStyle(takes_ids=True, compounds_in_prose=0.25)

    def __init__(self, request: Request) -> None:
        self._request = request
        self._pairs: list[tuple[int, int, float, bool]] = []
        self._weigh(request.options, request.searchable.snapshot)

    def _weigh(self, options: SearchOptions, snapshot: Snapshot) -> None:
        own, query = options.context, self._request.query
        share = CONTEXT_PHRASE_WEIGHT if options.phrase_weight is None else options.phrase_weight
        hit_words = max(1.0, min(own.hit_words, own.hit_share * snapshot.mean_length))
        # Words keep a trace of weight even at w = 1, since they choose the articles to search for pairs.
        word_share, stretches, burstiness = max(1 - share, 1e-9), snapshot.catalog.words / hit_words, own.burstiness
        idfs, hit_idfs, words = article_idfs(query.terms, snapshot.documents), [], 0
        for row, term in enumerate(query.terms):
            idfs[row] *= word_share * (1 + burstiness * _clumping(term.postings, snapshot.documents))
            hit_idfs.append(word_share * term.weight * _hit_idf(term, stretches) if term.kind != "expansion" else 0.0)
            words += term.kind == "word"
        if len(query.sequence) > 1:
            self._pairs = self._near_pairs(share * own.near_weight) + self._phrase_pairs(share * own.mfs_weight)
        self._formula = _formula(options, snapshot.mean_length, hit_words, words)
        self._openers = self._weighed_openers(options, sum(idfs), sum(hit_idfs)) if own.heading_match else None
        self._features = Features(query.postings(), idfs, hit_idfs, self._pairs, own.window, self._openers)

    def _weighed_openers(self, options: SearchOptions, article_weight: float, span_weight: float) -> Openers | None:
        """Their bonus is the most that the query's words and pairs could score."""
        request, candidates, own = self._request, self._request.candidates, options.context
        headings, length = request.heading()
        if not (headings.count or request.ids.count):
            return None
        pairs = sum([weight for _, _, weight, _ in self._pairs])
        openers = Openers(headings, length, request.ids, candidates.takes_articles)
        is_element = candidates.are_units or candidates.kind is Kind.TAGGED
        openers.weigh(
            own.heading_match * (options.bm25.k1 + 1) * (article_weight + pairs),
            own.heading_match * (own.hit_k1 + 1) * (span_weight + pairs) * is_element,
        )
        return openers

    def _near_pairs(self, weight: float) -> list[tuple[int, int, float, bool]]:
        """Neighbours in the query, wherever they stand close together, in either order."""
        neighbours = dict.fromkeys(pairwise(self._request.query.sequence)) if weight else ()
        return [(first, second, weight, True) for first, second in neighbours if first != second]

    def _phrase_pairs(self, weight: float) -> list[tuple[int, int, float, bool]]:
        """The paper's weighted query pairs, where the phrase index holds them.

        A pair counts for what it says beyond its rarer word: `Los Angeles` little, and `olive tree` much.
        """
        query, snapshot = self._request.query, self._request.searchable.snapshot
        if not weight or snapshot.phrases is None:
            return []
        table, pairs = snapshot.phrases.pairs, []
        words = [table.word(term.key) for term in query.terms]
        counts = [term.postings.occurrences for term in query.terms]
        for (first, second), closeness in query_pairs((tuple(query.sequence),), self._request.options.pairs).items():
            if first != second and (support := table.support(words[first], words[second])):
                news = log(1 + min(counts[first], counts[second]) / support)
                pairs.append((first, second, weight * closeness * news, False))
        return pairs

    def collect(self, collector: Collector) -> None:
        request, candidates, features = self._request, self._request.candidates, self._features
        articles = article_scorer(request, features.article_weights, self._formula.article)
        if self._openers is not None:
            self._openers.add_to(articles)
        context, depth = self._formula.context, min(request.options.context.depth, _DEEPEST)
        source, takes_whole = candidates.source(), candidates.takes_articles
        self._stages = Stages(articles, self._scorer(), source, context, depth, takes_whole, self._likeness())
        self._stages.collect(collector)

    def _likeness(self) -> Likeness | None:
        """Short documents lack many of the words that they could be found by, and are quick to compare."""
        own, searchable = self._request.options.context, self._request.searchable
        if searchable.snapshot.mean_length > own.likeness_words or searchable.snapshot.documents < _FEWEST_TO_COMPARE:
            return None
        if not own.likeness or self._request.options.expand:  # which draws on the best articles already
            return None
        return Likeness(searchable.word_weights, own.likeness, own.likeness_words)

    def _scorer(self) -> SpanScorer:
        return SpanScorer(self._request.searchable.snapshot.collection, self._features, self._formula)

    def parts(self, spans: Spans) -> tuple[Floats, Floats]:
        """A row for each span, through its article and through itself. The columns are terms, pairs and the heading."""
        found: tuple[Floats, Floats] = self._scorer().parts(spans)
        return found

    def explain(self, span: Ints, score: float) -> list[Contribution]:
        terms = self._request.query.terms
        labels = [(term.kind, term.text) for term in terms]
        labels += [
            ("near" if any_order else "phrase", f"{terms[first].text} {terms[second].text}")
            for first, second, _, any_order in self._pairs
        ]
        labels.append(("id" if self._request.ids.count else "heading", self._request.text.strip()))
        article, own = (each[0].tolist() for each in self.parts(span[None]))
        is_deep = self._stages.is_deep(doc_of(span[0]))
        factor = self._stages.likeness_factor(doc_of(span[0])) if is_deep else 1
        if not is_deep:
            article[len(terms) : -1] = [0.0] * len(self._pairs)
            total = sum(article) or 1
            article, own = [part * score / total for part in article], []
        return [
            Contribution(
                "likeness",
                "the loss for being unlike the best articles",
                (factor - 1) * (sum(own) + sum(article)),
                "article",
            ),
            *(Contribution(*label, part) for label, part in zip(labels, own, strict=False)),
            *(Contribution(*label, part, "article") for label, part in zip(labels, article, strict=False)),
        ]
