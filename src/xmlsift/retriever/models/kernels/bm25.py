# ruff: noqa: F821 (the formula and C types come from bm25.pxd)
"""BM25 of whole articles, with a weight for each zone."""

import cython as cy
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.retriever.models.kernels.collector import Collector
from cython.cimports.xmlsift.store.kernels.collection import Collection, Postings
from cython.cimports.xmlsift.store.kernels.places import place_of

# Added to every score, so that a document with a term is told from one without whatever the weights.
MATCHED = cy.declare(cy.double, 1e-200)


@cy.cclass
class Weights:
    """A word counts 1 in the body and these amounts elsewhere; `inline` is added in an inline phrase."""

    def __init__(
        self, k1: float, b: float, heading: float = 1, title: float = 1, minor: float = 1, inline: float = 0
    ) -> None:
        self.k1, self.b = k1, b
        self.zones = [1, heading, title, minor]
        self.extras = [heading - 1, title - 1, minor - 1, inline]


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
    documents: int64_t = collection.count
    memory: Buffer = Buffer.__new__(Buffer)
    scores = cy.cast(cy.p_double, memory.zeros(8 * documents))
    for number in range(len(terms)):
        add_term(terms[number], idfs[number], weights, collection.lengths(), 1 / mean_length, scores)
    is_filtered: cy.bint = allowed is not None
    lowest: cy.double = 0 if unmatched_too else MATCHED
    threshold: cy.double = lowest
    for doc in range(documents):
        if scores[doc] >= threshold and collection.ranks[doc] >= 0 and (not is_filtered or allowed[doc]):
            collector.offer(scores[doc], place_of(doc, 0), place_of(doc + 1, 0), 0)
            threshold = max(lowest, collector.threshold)


@cy.cfunc
def add_term(
    postings: Postings, idf: cy.double, weights: Weights, lengths: cy.p_float, per_word: cy.double, scores: cy.p_double
) -> cy.int:
    """A block at a time, in loops simple enough for the compiler to vectorise."""
    tfs = cy.declare(cy.double[256])
    relative = cy.declare(cy.double[256])
    k1, b, matched = weights.k1, weights.b, MATCHED
    for first in range(0, postings.size, 256):
        count: cy.int = min(256, postings.size - first)
        docs: cy.p_int = postings.doc_numbers + first
        counts: cy.p_int = postings.counts + first
        for i in range(count):
            tfs[i], relative[i] = counts[i], lengths[docs[i]] * per_word
        postings.add_zones(first, first + count, weights.extras, tfs)
        for i in range(count):
            tfs[i] = idf * saturation(tfs[i], k1, b, relative[i]) + matched
        for i in range(count):
            scores[docs[i]] += tfs[i]
    return 0
