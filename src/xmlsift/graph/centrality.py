"""How central each node is in its document's simple graph: by degree, or by HITS (Kleinberg, 1999)."""

import numpy as np

from xmlsift.graph.arrays import Floats, Integers, distinct, paired, sums, unpaired
from xmlsift.graph.batch import Nodes
from xmlsift.graph.settings import Centrality

# A fixed number, so that a document's scores do not depend on the others in its batch.
HITS_ROUNDS = 20


def simple_edges(nodes: Nodes) -> tuple[Integers, Integers]:
    places = nodes.neighbours()
    return unpaired(distinct(paired(nodes.of_word[places], nodes.of_word[places + 1])))


def degrees(nodes: Nodes) -> tuple[Integers, Integers]:
    """In and out."""
    source, target = simple_edges(nodes)
    return np.bincount(target, minlength=len(nodes)), np.bincount(source, minlength=len(nodes))


def hits(nodes: Nodes) -> tuple[Floats, Floats]:
    """Authority and hub scores, each of unit length within a document."""
    source, target = simple_edges(nodes)

    def unit(scores: Floats) -> Floats:
        lengths = np.sqrt(sums(nodes.document, scores * scores))
        return scores / np.maximum(lengths, 1e-300)[nodes.document]

    hub: Floats = np.ones(len(nodes))
    for _ in range(HITS_ROUNDS):
        authority = sums(target, hub[source], len(nodes))
        hub = unit(sums(source, authority[target], len(nodes)))
    return unit(authority), hub


def centrality(nodes: Nodes, method: Centrality) -> Floats:
    if method is Centrality.DEGREE:
        incoming, outgoing = degrees(nodes)
        return (incoming + outgoing).astype(float)
    authority, hub = hits(nodes)
    return {
        Centrality.AUTHORITY: authority,
        Centrality.HUB: hub,
        Centrality.MEAN: (authority + hub) / 2,
        Centrality.MAX: np.maximum(authority, hub),
    }[method]
