# ruff: noqa: F821 (C types come from features.pxd)
"""What spans are scored on, and by which formula."""

import cython as cy


@cy.final
@cy.cclass
class Features:
    """A pair is its two terms, its weight, and whether it may occur in either order."""

    def __init__(
        self,
        terms: list,
        article_weights: list,
        span_weights: list,
        pairs: list | None = None,
        window: cy.int = 0,
        openers: Openers | None = None,
    ) -> None:
        self.terms, self.article_weights, self.span_weights = terms, article_weights, span_weights
        self.pairs, self.window = pairs or [], window if pairs else -1
        self.openers = openers


@cy.final
@cy.cclass
class ScoreFormula:
    """The BM25 of articles and of spans, each with its normal length. models/parameters.py explains the rest."""

    def __init__(
        self,
        *,
        article: Weights,
        article_length: float,
        span: Weights,
        span_length: float,
        context: float = 0,
        local_idf: float = 0,
        min_words: float = 1,
        minor: float = 1,
        above: float = 0,
    ) -> None:
        self.article, self.article_length, self.span, self.span_length = article, article_length, span, span_length
        self.context, self.local_idf, self.min_words, self.minor = context, local_idf, min_words, minor
        self.above = above
        # A bound counts a word of a heading for the most that it can be worth to any span.
        span.extras[0], span.extras[1] = max(span.extras[0], above - 1), max(span.extras[1], above - 1)
