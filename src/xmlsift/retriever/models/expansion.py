"""Query expansion: the graph keywords of the best hits join the query.

Three things guard against drift. The hit at rank r has a say of 1 / r; the added terms together weigh only a
share of the query; and the context model lets them choose articles, but not the hit within an article.
"""

from collections import defaultdict
from math import sqrt

from xmlsift.graph.key_terms import key_terms
from xmlsift.retriever.match.spans import Spans
from xmlsift.retriever.match.terms import Term
from xmlsift.retriever.models.scoring import idf
from xmlsift.retriever.request import Request
from xmlsift.store.kernels.postings import postings_of
from xmlsift.store.places import doc_of, position_of

_KEYWORDS_A_HIT = 50
_WORDS_A_HIT = 3000  # the start of a longer hit stands for it
_REPEAT = 0.5  # the share of its weight that a keyword gets if the query already has it


def expansion_terms(request: Request, best: Spans) -> list[Term]:
    """`best` has the best hit of each of the best documents, in order."""
    snapshot = request.searchable.snapshot
    found: dict[int, Term] = {}
    merits: dict[int, float] = defaultdict(float)
    for rank, (start, end, _) in enumerate(best.tolist(), 1):
        first, weights = position_of(start), {}
        text, words = request.searchable.texts.passage(doc_of(start), first, first + min(end - start, _WORDS_A_HIT))
        for key, form, degree in key_terms(text, words, _KEYWORDS_A_HIT):
            if key not in found:
                found[key] = Term(form, postings_of(snapshot.collection, key), key)
                found[key].count, found[key].kind = 1, "expansion"
            # A word that no other document has can find nothing new.
            if (holders := found[key].postings.count) > 1:
                weights[key] = sqrt(degree) * idf(holders, snapshot.documents)
        total = sum(weights.values()) or 1
        for key, weight in weights.items():
            merits[key] += weight / total / rank

    for term in request.query.terms:
        merits[term.key] *= _REPEAT
    chosen = sorted(filter(merits.get, merits), key=lambda key: (-merits[key], key))[
        : request.options.feedback.feedback_terms
    ]
    scale = request.options.feedback.feedback_weight * sum(term.weight for term in request.query.terms)
    total = sum(merits[key] for key in chosen)
    for key in chosen:
        found[key].weight = scale * merits[key] / total
    return [found[key] for key in chosen]
