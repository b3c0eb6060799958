"""The central terms of one text. Query expansion imports this module, so it stays light."""

from typing import NamedTuple

from xmlsift.graph.arrays import best_rows
from xmlsift.graph.batch import Batch, Nodes
from xmlsift.graph.centrality import centrality
from xmlsift.graph.settings import Centrality, KeywordSettings
from xmlsift.text.analysis import Text, Words


class KeyTerm(NamedTuple):
    key: int
    form: str  # the most frequent one
    score: float


def key_terms(
    text: Text,
    words: Words,
    count: int = KeywordSettings.count,
    method: Centrality | str = KeywordSettings.method,
    positions: slice = slice(None),
) -> list[KeyTerm]:
    """The best `count` terms (0: all) in the graph of the words at these positions."""
    batch = Batch([text], words, positions)
    nodes = Nodes(batch, batch.is_content)
    scores = centrality(nodes, Centrality(method))
    best = best_rows(nodes.document, scores, count)
    return list(map(KeyTerm, nodes.key[best].tolist(), nodes.forms(best), scores[best].tolist()))
