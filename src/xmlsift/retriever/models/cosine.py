"""The paper's model: score = (1 - w) x word RSV + w x phrase RSV, each divided by its maximum for the query."""

import numpy as np

from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.match.terms import TermStyle
from xmlsift.retriever.models.fragments import FragmentStatistics
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.models.phrase_rsv import PhraseRsv, query_pairs
from xmlsift.retriever.models.scoring import Contribution
from xmlsift.retriever.models.word_rsv import WordRsv
from xmlsift.retriever.request import Request
from xmlsift.settings import Duplication
from xmlsift.store.segment import Ints


class Cosine:
    default_unit = Unit.FRAGMENT
    term_style = TermStyle(quotes_filter=False, keeps_meant_stop_words=False, pairs_characters=False)

    def __init__(self, request: Request, statistics: FragmentStatistics) -> None:
        self._request, query = request, request.query
        phrases = tuple(tuple(phrase) for phrase in query.quoted or [query.sequence] if len(phrase) > 1)
        self._weight = request.options.phrase_weight
        if self._weight is None:
            distinct, in_phrases = (sum(term.kind == "word" for term in query.terms), len(set().union(*phrases)))
            self._weight = in_phrases / max(distinct + in_phrases, 1)
        snapshot = request.searchable.snapshot
        pairs = query_pairs(phrases if self._weight else (), request.options.pairs)
        self._words = WordRsv(query.terms, statistics, snapshot.settings.mining.duplicate is Duplication.BOTH)
        self._phrases = PhraseRsv(query.terms, pairs, snapshot, statistics)
        self._scales = (0.0, 0.0)

    def collect(self, collector: Collector) -> None:
        candidates = self._request.candidates
        spans = candidates.all_sorted()
        word_rsv, is_matched = self._words.cosines(spans)
        phrase_rsv = self._phrases.scores(spans)
        if not candidates.unmatched_spans:
            rows = np.flatnonzero(is_matched)
            spans, word_rsv, phrase_rsv = spans.take(rows, axis=0), word_rsv[rows], phrase_rsv[rows]
        assert self._weight is not None
        self._scales = (
            (1 - self._weight) / (word_rsv.max(initial=0) or 1),
            self._weight / (phrase_rsv.max(initial=0) or 1),
        )
        collector.offer_spans(spans, self._scales[0] * word_rsv + self._scales[1] * phrase_rsv)

    def explain(self, span: Ints, score: float) -> list[Contribution]:
        terms = self._request.query.terms
        words = zip(terms, self._words.parts(span), strict=True)
        pairs = zip(self._phrases.pairs, self._phrases.parts(span), strict=True)
        return [
            *(Contribution(term.kind, term.text, float(self._scales[0] * part)) for term, part in words),
            *(
                Contribution("phrase", f"{terms[first].text} {terms[second].text}", float(self._scales[1] * part))
                for (first, second), part in pairs
            ),
        ]
