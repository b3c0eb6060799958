"""The central terms of one text. Query expansion imports this module, so it stays light."""

from typing import NamedTuple

from xmlsift.graph.arrays import best_rows
from xmlsift.graph.batch import Batch, Nodes
from xmlsift.graph.centrality import centrality
from xmlsift.graph.settings import Centrality, KeywordSettings
from xmlsift.text.analysis import Tokenized, Words


class KeyTerm(NamedTuple):
    key: int
    form: str  # the most frequent one
    score: float


def key_terms(
    text: Tokenized,
    words: Words,
    count: int = KeywordSettings.count,
    method: Centrality | str = KeywordSettings.method,
) -> list[KeyTerm]:
    """The best `count` terms (0: all) in the text's graph."""
    batch = Batch([text], words)
    nodes = Nodes(batch, batch.is_content)
    scores = centrality(nodes, Centrality(method))
    best = best_rows(nodes.document, scores, count)
    return list(map(KeyTerm, nodes.key[best].tolist(), nodes.forms(best), scores[best].tolist()))
