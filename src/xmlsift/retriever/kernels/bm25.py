# ruff: noqa: F821 (the formula and C types come from bm25.pxd)
"""BM25 of whole articles, with a weight for each zone."""

import cython as cy
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.retriever.kernels.collector import Collector
from cython.cimports.xmlsift.store.kernels.collection import Collection, Postings


@cy.cclass
class Weights:
    """A word counts 1 in the body and these amounts elsewhere; `inline` is added in an inline phrase."""

    def __init__(
        self, k1: float, b: float, heading: float = 1, title: float = 1, minor: float = 1, inline: float = 0
    ) -> None:
        self.k1, self.b, self.inline = k1, b, inline
        self.zones[0], self.zones[1], self.zones[2], self.zones[3] = 1, heading, title, minor


def collect_articles(
    collection: Collection,
    terms: list,
    idfs: list,
    weights: Weights,
    mean_length: cy.double,
    allowed: cy.const[uint8_t][::1] | None,
    unmatched_too: cy.bint,
    collector: Collector,
) -> None:
    """Offers each article that holds a term, if `allowed` is None or allows it, as the span of its root."""
    documents: cy.int = collection.count
    memory: Buffer = Buffer.__new__(Buffer)
    scores = cy.cast(cy.p_double, memory.reserve(12 * cy.cast(int64_t, documents) + 4))
    matched = cy.cast(cy.p_int, scores + documents)
    memory.zeros(8 * cy.cast(int64_t, documents))
    count: cy.int = 0
    per_word: cy.double = 1 / mean_length
    for number in range(len(terms)):
        postings: Postings = terms[number]
        idf: cy.double = idfs[number]
        posting: cy.pointer[Posting]
        for posting in postings.entries[: postings.count]:
            matched[count] = posting.doc
            count += scores[posting.doc] == 0
            score: cy.double = idf * saturation(
                article_tf(weights, posting), weights.k1, weights.b, posting.length * per_word
            )
            # Never 0, so that a document is listed once whatever the weights.
            scores[posting.doc] += score if score > 0 else 1e-300
    is_filtered: cy.bint = allowed is not None
    for i in range(documents if unmatched_too else count):
        doc: int64_t = i if unmatched_too else matched[i]
        if scores[doc] >= collector.threshold and (not is_filtered or allowed[doc]):
            collector.offer(scores[doc], doc << 32, doc + 1 << 32, 0)
