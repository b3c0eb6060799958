"""Query expansion: the graph keywords of the best hits join the query.

Three things guard against drift. A keyword must be central in two documents; a hit's say falls with its score;
and the added terms together weigh only a share of the query.
"""

from collections import defaultdict
from dataclasses import replace

from xmlsift.graph.key_terms import key_terms
from xmlsift.retriever.hits import Hits
from xmlsift.retriever.matching import Term
from xmlsift.retriever.options import Ranking
from xmlsift.retriever.scoring import Search, idf
from xmlsift.retriever.spans import POSITION

import os

P = lambda name, default: float(os.environ.get(name, default))


def feedback_options(options: Ranking) -> Ranking:
    return replace(options, per_doc=1)


def expansion_terms(search: Search, hits: Hits) -> list[Term]:
    structure, options = search.structure, search.options
    snapshot, vocabulary = structure.snapshot, structure.vocabulary()
    if not hits or not hits.scores[0]:
        return []
    texts = [structure.text(start >> 32, vocabulary) for start in hits.spans[:, 0].tolist()]
    words = vocabulary.words()
    merits: dict[int, float] = defaultdict(float)
    holders: dict[int, list[str]] = defaultdict(list)
    for text, (start, end, _), score in zip(texts, hits.spans.tolist(), hits.scores.tolist(), strict=True):
        first = start & POSITION
        say = (score / hits.scores[0]) ** P("SHARP", 2)
        if P("WHOLE", 0):
            first, end, start = 0, 1 << 30, 0
        keywords = key_terms(
            text,
            words,
            int(P("PER", 50)),
            positions=slice(first, first + min(end - start, int(P("MAXW", 3000)))),
        )
        keywords = [keyword for keyword in keywords if not keyword.form.isdigit()]
        total = sum(keyword.score ** P("POW", 1) for keyword in keywords) or 1
        for keyword in keywords:
            merits[keyword.key] += say * keyword.score ** P("POW", 1) / total
            holders[keyword.key].append(keyword.form)
    own = {term.key: term for term in search.query.terms}
    found = []
    for key, forms in holders.items():
        if len(forms) >= P("MINDOCS", 2) and (key not in own or P("OWN", 1)):
            postings = snapshot.collection.postings(key)
            weight = merits[key] * idf(postings.count, snapshot.documents) ** P("IDF", 1)
            found.append(
                Term(max(sorted(forms), key=forms.count), postings, key, weight, 1, kind="expansion")
            )
    chosen = sorted(found, key=lambda term: (-term.weight, term.key))[: options.feedback_terms]
    scale = options.feedback_weight * sum(term.weight for term in search.query.terms) ** P("QPOW", 1)
    scale /= sum(term.weight for term in chosen) or 1
    return [replace(term, weight=term.weight * scale) for term in chosen if term.weight]
