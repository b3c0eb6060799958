"""One document's graph, in a form to read, draw and compare."""

from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from xmlsift.documents.settings import ReadSettings
from xmlsift.graph.arrays import Floats
from xmlsift.graph.batch import Batch
from xmlsift.graph.corpus import Results, Sources, read_corpus
from xmlsift.graph.representations import SECTION_NAMES, build, sections
from xmlsift.graph.settings import DEFAULT_DISTANCE, DEFAULT_GRAPHS, Distance, GraphSettings, Representation
from xmlsift.text.analysis import Text, Words


class Edge(NamedTuple):
    source: int
    target: int
    label: str


@dataclass(frozen=True)
class Graph:
    """Nodes are known by their keys, most frequent first. Nodes and edges map to their weights."""

    nodes: dict[int, float]
    edges: dict[Edge, float]
    forms: dict[int, str]

    @property
    def size(self) -> float:
        return sum(self.nodes.values()) + sum(self.edges.values())

    def common_subgraph(self, other: "Graph") -> "Graph":
        """The maximum one: mcs."""
        return self._merged(other, Counter.__and__)

    def common_supergraph(self, other: "Graph") -> "Graph":
        """The minimum one: MCS."""
        return self._merged(other, Counter.__or__)

    def distance(self, other: "Graph", measure: Distance | str = DEFAULT_DISTANCE) -> float:
        common = self.common_subgraph(other).size
        return float(distance_from_sizes(Distance(measure), self.size, other.size, common))

    def _merged(self, other: "Graph", merge: Any) -> "Graph":
        nodes = dict(merge(Counter(self.nodes), Counter(other.nodes)))
        edges = dict(merge(Counter(self.edges), Counter(other.edges)))
        forms = other.forms | self.forms
        return Graph(nodes, edges, {key: forms[key] for key in nodes})


class DocumentGraph(NamedTuple):
    doc: str
    file: str
    graph: Graph


def distance_from_sizes(
    measure: Distance, first: Floats | float, second: Floats | float, common: Floats | float
) -> Floats:
    """From |G1|, |G2| and |mcs|. As |MCS| = |G1| + |G2| - |mcs|, MMCSN equals WGU and MMCS equals UGU."""
    whole = np.maximum(first, second) if measure is Distance.MCS else np.add(first, second) - common
    apart: Floats = np.maximum(whole - common, 0)
    if measure in (Distance.UGU, Distance.MMCS):
        return apart
    shares: Floats = apart / np.maximum(whole, 1e-300)  # two empty graphs are the same graph
    return shares


def graph_of(text: Text, words: Words, settings: GraphSettings = DEFAULT_GRAPHS) -> Graph:
    return _graphs(settings, Batch([text], words))[0]


def graphs(
    sources: Sources, settings: GraphSettings = DEFAULT_GRAPHS, *, reading: ReadSettings | None = None
) -> Results[DocumentGraph]:
    return read_corpus(sources, partial(_graphs, settings), reading).results(DocumentGraph)


def _graphs(settings: GraphSettings, batch: Batch) -> list[Graph]:
    tables, nodes, kept = build(settings, batch)
    forms = nodes.forms(kept)
    if settings.representation is Representation.SECTIONS:
        places = sections(batch)[nodes.first[kept]].tolist()
        forms = [f"{form} ({SECTION_NAMES[place]})" for form, place in zip(forms, places, strict=True)]
    result = [Graph({}, {}, {}) for _ in batch.texts]
    for graph, key, weight, form in zip(*(column.tolist() for column in tables.nodes), forms, strict=True):
        result[graph].nodes[key], result[graph].forms[key] = weight, form
    keys = tables.nodes.key
    columns = tables.edges.graph, keys[tables.source], keys[tables.target], tables.label, tables.edges.weight
    for graph, source, target, label, weight in zip(*(column.tolist() for column in columns), strict=True):
        result[graph].edges[Edge(source, target, SECTION_NAMES.get(label, str(label or "")))] = weight
    return result
