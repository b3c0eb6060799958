"""The graphs of many documents as two tables, nodes and edges, in each of the representations."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xmlsift.documents import roles
from xmlsift.graph.arrays import Flags, Floats, Integers, Keys, best_rows, combine, largest
from xmlsift.graph.batch import Batch, Nodes
from xmlsift.graph.settings import GraphSettings, Representation
from xmlsift.text import marks

# Edge labels. Those of n-distance are the distances, and 0 is no label.
TEXT, TITLE, LINK, HEADING = -1, -2, -3, -4
SECTION_NAMES = {TEXT: "TX", TITLE: "TI", LINK: "L", HEADING: "H"}


class Parts(NamedTuple):
    """Nodes or edges. Equal parts of different graphs have equal keys, so a graph is a sparse vector."""

    graph: Integers
    key: Keys
    weight: Floats


@dataclass(frozen=True)
class Graphs:
    count: int
    nodes: Parts
    edges: Parts
    source: Integers  # of each edge, as a row of `nodes`
    target: Integers
    label: Integers

    def parts(self) -> Parts:
        return Parts._make(map(np.concatenate, zip(self.nodes, self.edges, strict=True)))


def graphs_of(settings: GraphSettings, batch: Batch) -> Graphs:
    return build(settings, batch)[0]


def build(settings: GraphSettings, batch: Batch) -> tuple[Graphs, Nodes, Integers]:
    """The graphs, then all candidate nodes and the numbers of those that were kept."""
    kind = settings.representation
    if kind is Representation.SECTIONS:
        nodes = Nodes(batch, batch.is_content, combine(batch.key, sections(batch)))
    elif kind is Representation.STANDARD:
        nodes = Nodes(batch, batch.is_content)
    else:
        nodes = Nodes(batch, batch.is_content & (batch.zone != roles.TITLE_ZONE))
    kept = best_rows(nodes.document, nodes.count, settings.nodes)
    rows = np.full(len(nodes), -1)
    rows[kept] = np.arange(len(kept))

    packed = []
    for places, distance, label in _pairs(settings, nodes):
        source, target = rows[nodes.of_word[places]], rows[nodes.of_word[places + distance]]
        packed.append((source << 36 | target << 8 | label & 255)[(source >= 0) & (target >= 0)])
    edges, counts = np.unique(np.concatenate(packed), return_counts=True)
    source, target, labels = edges >> 36, edges >> 8 & (1 << 28) - 1, edges.astype(np.int8)

    graph, key = nodes.document[kept].astype(np.int32), nodes.key[kept]
    edge_keys = combine(combine(key[source], key[target]), labels)
    graphs = Graphs(
        len(batch),
        Parts(graph, key, _weights(kind, graph, nodes.count[kept], len(batch))),
        Parts(graph[source], edge_keys, _weights(kind, graph[source], counts, len(batch))),
        source.astype(np.int32),
        target.astype(np.int32),
        labels,
    )
    return graphs, nodes, kept


def sections(batch: Batch) -> Integers:
    places = [batch.zone == roles.TITLE_ZONE, batch.zone == roles.HEADING_ZONE, batch.has(marks.LINK)]
    return np.select(places, [TITLE, HEADING, LINK], TEXT)


def _pairs(settings: GraphSettings, nodes: Nodes) -> Iterator[tuple[Integers, int, int]]:
    """Groups of edges: the words that they leave, how far ahead they end, and their label."""
    kind = settings.representation
    if kind is Representation.STANDARD:
        places = nodes.neighbours()
        in_title: Flags = nodes.batch.zone[nodes.positions[places]] == roles.TITLE_ZONE
        in_link = nodes.batch.has(marks.LINK)[nodes.positions]
        yield places[in_title], 1, TITLE
        yield places[~in_title], 1, TEXT  # anchor text is visible text too
        yield places[in_link[places] & in_link[places + 1]], 1, LINK
    else:
        reach = settings.reach if kind in (Representation.N_DISTANCE, Representation.N_SIMPLE) else 1
        for distance in range(1, reach + 1):
            yield nodes.neighbours(distance), distance, distance if kind is Representation.N_DISTANCE else 0


def _weights(kind: Representation, graph: Integers, counts: Integers, graph_count: int) -> Floats:
    if kind is Representation.RELATIVE:
        return (counts / largest(graph, counts, graph_count)[graph]).astype(np.float32)
    return counts.astype(np.float32) if kind is Representation.ABSOLUTE else np.ones(len(counts), np.float32)
