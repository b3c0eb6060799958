"""The documents of an index whose graphs are nearest to a given one's."""

from typing import Any, NamedTuple

from xmlsift.graph import distances
from xmlsift.graph.key_terms import key_terms
from xmlsift.graph.settings import DEFAULT_DISTANCE, GraphSettings
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.models.kernels.bm25 import ArticleScorer, Weights
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.models.parameters import Bm25Parameters
from xmlsift.retriever.models.scoring import idf
from xmlsift.store.kernels.postings import postings_of
from xmlsift.store.places import doc_of

# Graphs are compared with those of this many documents (or 3k): the best by BM25 for the document's key terms.
_CANDIDATES = 60
_QUERY_TERMS = 100


class Neighbour(NamedTuple):
    doc: str
    file: str
    title: str
    distance: float


def similar(
    doc: int, k: int, searchable: Searchable, distance: str = DEFAULT_DISTANCE, **graph: Any
) -> list[Neighbour]:
    """`graph` are the fields of GraphSettings."""
    snapshot, vocabulary = searchable.snapshot, searchable.texts.vocabulary()
    text = searchable.texts.text(doc, vocabulary)
    terms = [postings_of(snapshot.collection, term.key) for term in key_terms(text, vocabulary.words(), _QUERY_TERMS)]
    idfs = [idf(postings.count, snapshot.documents) for postings in terms]
    textbook = Bm25Parameters()
    best = Collector(snapshot.collection, min(max(_CANDIDATES, 3 * k), snapshot.documents) + 1)
    ArticleScorer(snapshot.collection, terms, idfs, Weights(textbook.k1, textbook.b), snapshot.mean_length).collect(
        best
    )
    docs = [other for other in doc_of(best.ranked()[0][:, 0]).tolist() if other != doc]
    texts = [searchable.texts.text(other, vocabulary) for other in docs]
    nearest = distances.similar(text, texts, vocabulary.words(), k, GraphSettings(**graph), distance)
    return [
        Neighbour(
            snapshot.doc_id(docs[row]),
            snapshot.file_of(docs[row]),
            snapshot.title_of(docs[row]),
            away,
        )
        for row, away in nearest
    ]
