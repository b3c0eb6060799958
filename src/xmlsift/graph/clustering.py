"""k-means with median graphs (Schenker, Bunke, Last and Kandel)."""

from functools import partial
from typing import NamedTuple

import numpy as np

from xmlsift.documents.settings import ReadSettings
from xmlsift.errors import UsageError, XmlsiftError
from xmlsift.graph.arrays import Floats, Integers, Keys, best_rows, paired
from xmlsift.graph.batch import Batch, Nodes
from xmlsift.graph.centrality import centrality
from xmlsift.graph.corpus import Results, Sources, read_corpus
from xmlsift.graph.distances import Vectors, distance_blocks, vectorize
from xmlsift.graph.representations import Graphs, graphs_of
from xmlsift.graph.settings import (
    DEFAULT_CLUSTERING,
    Centrality,
    ClusterSettings,
    Distance,
    GraphSettings,
    require_at_least,
)

_MOST_ROUNDS = 100
_DOCUMENT_KEYWORDS, _NAME_KEYWORDS = 20, 5


class Member(NamedTuple):
    doc: str
    file: str
    cluster: int  # from 1, the largest first


class Cluster(NamedTuple):
    number: int
    size: int
    median: str  # the id of the document in its middle
    keywords: list[str]


class Clustering(NamedTuple):
    members: Results[Member]
    clusters: list[Cluster]
    dunn: float | None  # None with one cluster, or where no cluster holds two different graphs
    sampled: int  # how many documents the medians and the Dunn index come from


class _Keywords(NamedTuple):
    document: Integers
    key: Keys
    forms: list[str]


def cluster(
    sources: Sources,
    clusters: int,
    settings: ClusterSettings = DEFAULT_CLUSTERING,
    *,
    reading: ReadSettings | None = None,
) -> Clustering:
    require_at_least(1, clusters=clusters)
    corpus = read_corpus(sources, partial(_describe, settings.graph), reading)
    count = len(corpus.docs)
    if not count:
        raise XmlsiftError("\n".join(["there is no document to cluster", *corpus.report.failures]))
    if clusters > min(count, settings.sample):
        raise UsageError(f"{clusters} clusters are too many for {min(count, settings.sample)} documents")
    vectors = vectorize([graphs for graphs, _ in corpus.batches])
    random = np.random.default_rng(settings.seed)
    sample = np.sort(random.permutation(count)[: settings.sample])
    distances = _distances(settings.distance, vectors.rows(sample), vectors.rows(sample))
    starts = [k_means(distances, clusters, random) for _ in range(settings.starts)]
    medians = sample[min(starts, key=lambda found: float(distances[found].min(axis=0).sum()))]

    groups = _assign(_distances(settings.distance, vectors.rows(medians), vectors), medians)
    order = np.argsort(-np.bincount(groups), kind="stable")
    groups, medians = np.argsort(order)[groups], medians[order]
    names = _names(corpus.batches, groups)
    rows = enumerate(zip(np.bincount(groups).tolist(), medians.tolist(), names, strict=True), 1)
    return Clustering(
        corpus.beside((groups + 1).tolist(), Member),
        [Cluster(number, size, corpus.docs[median], name) for number, (size, median, name) in rows],
        dunn_index(distances, groups[sample]),
        len(sample),
    )


def k_means(distances: Floats, k: int, random: np.random.Generator) -> Integers:
    """The medians that a random partition settles on."""
    groups: Integers = random.permutation(len(distances)) % k
    medians: Integers = np.full(k, -1)
    for _ in range(_MOST_ROUNDS):
        members = [np.flatnonzero(groups == group) for group in range(k)]
        found = np.array([rows[distances[rows].sum(axis=0)[rows].argmin()] for rows in members])
        if np.array_equal(found, medians):
            break
        medians, groups = found, _assign(distances[found], found)
    return medians


def dunn_index(distances: Floats, groups: Integers) -> float | None:
    """The least distance between clusters over the greatest within one."""
    together = groups[:, None] == groups
    widest = float(distances.max(where=together, initial=0))
    if together.all() or not widest:
        return None
    return float(distances.min(where=~together, initial=np.inf)) / widest


def _assign(from_medians: Floats, medians: Integers) -> Integers:
    groups: Integers = from_medians.argmin(axis=0)
    groups[medians] = np.arange(len(medians))  # even a twin of another median keeps its cluster
    return groups


def _distances(measure: Distance, rows: Vectors, columns: Vectors) -> Floats:
    return np.concatenate([block.astype(np.float32) for block, _ in distance_blocks(measure, rows, columns)])


def _describe(settings: GraphSettings, batch: Batch) -> tuple[Graphs, _Keywords]:
    nodes = Nodes(batch, batch.is_content)
    best = best_rows(nodes.document, centrality(nodes, Centrality.DEGREE), _DOCUMENT_KEYWORDS)
    return graphs_of(settings, batch), _Keywords(nodes.document[best], nodes.key[best], nodes.forms(best))


def _names(batches: list[tuple[Graphs, _Keywords]], groups: Integers) -> list[list[str]]:
    """For each cluster, the keywords that many of its documents have and few others."""
    by_batch = np.split(groups, np.cumsum([graphs.count for graphs, _ in batches]))
    group = np.concatenate([part[found.document] for part, (_, found) in zip(by_batch, batches, strict=False)])
    forms = [form for _, found in batches for form in found.forms]
    _, term = np.unique(np.concatenate([found.key for _, found in batches]), return_inverse=True)
    _, first, holders = np.unique(paired(group, term), return_index=True, return_counts=True)
    everywhere = np.bincount(term)[term[first]]
    scores = holders * holders / everywhere * np.log((len(groups) + 1) / everywhere)
    names: list[list[str]] = [[] for _ in range(groups.max() + 1)]
    for row in first[best_rows(group[first], scores, _NAME_KEYWORDS)].tolist():
        names[group[row]].append(forms[row])
    return names
