"""Frequent connected sub-graphs, and their selection for a classifier (Markov, Last and Kandel).

A term is one node at most, so a sub-graph is a set of nodes and edges, and to hold it is to hold them all.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from xmlsift.errors import UsageError
from xmlsift.graph.arrays import Flags, Floats, Integers, Keys, largest
from xmlsift.graph.learners import Sparse
from xmlsift.graph.representations import Graphs
from xmlsift.graph.settings import MiningSettings, Selection
from xmlsift.text.terms import find_keys

MOST_CANDIDATES = 5_000_000
_BLOCK_ENTRIES = 1 << 22


class Subgraphs(NamedTuple):
    parts: Sparse  # a row a sub-graph: its edges, or its one node, as columns of the graphs' vectors
    rates: Floats  # the highest CR among the classes that chose it


def classification_rate(scf: Floats, others: Floats, holders: Floats) -> Floats:
    """CR = SCF x ISF, where `holders` of the other classes' `others` graphs hold the sub-graph."""
    return scf * np.log2(np.maximum(others, 1) / np.maximum(holders, 0.5))


def edge_ends(batches: Sequence[Graphs], keys: Keys) -> Integers:
    """For each column, the columns of its source and target; -1 for a node."""
    ends = np.full((len(keys), 2), -1, np.int32)
    for batch in batches:
        columns = find_keys(keys, batch.edges.key)
        found = columns >= 0
        for side, rows in enumerate((batch.source, batch.target)):
            ends[columns[found], side] = find_keys(keys, batch.nodes.key[rows[found]])
    return ends


def holders_of(parts: Sparse, graphs: Sparse) -> Sparse:
    """A row a graph and a column a sub-graph: 1 where the graph holds it."""
    held = graphs.sign() @ parts.T
    held.data = (held.data == np.diff(parts.indptr)[held.indices]).astype(np.float32)
    held.eliminate_zeros()
    return held


def mine(graphs: Sparse, ends: Integers, classes: Integers, settings: MiningSettings) -> Subgraphs:
    """Single nodes, then sub-graphs of one edge, two edges and so on."""
    judge = _Judge(classes, settings)
    frequent = np.flatnonzero(np.bincount(graphs.indices, minlength=len(ends)) >= settings.min_graphs)
    holders = graphs[:, frequent].T.tocsr().sign()
    chosen, growable, rates = judge(holders)
    is_edge = ends[frequent, 0] >= 0
    chosen &= ~is_edge | (settings.max_edges > 0)
    levels, all_rates = [frequent[chosen, None]], [rates[chosen]]

    edges, holders = frequent[growable & is_edge], holders[growable & is_edge]
    level: Integers = np.arange(len(edges))[:, None]
    for _ in range(1, settings.max_edges):
        if not len(level):
            break
        grown = _grow(level, ends[edges], len(ends))
        verdicts = [judge(block) for block in _intersections(holders, grown)]
        chosen, growable, rates = map(np.concatenate, zip(*verdicts, strict=True))
        levels.append(edges[grown[chosen]])
        all_rates.append(rates[chosen])
        level = grown[growable]
    parts = sparse.vstack([_incidence(level, len(ends)) for level in levels], format="csr")
    return Subgraphs(parts, np.concatenate(all_rates))


class _Judge:
    def __init__(self, classes: Integers, settings: MiningSettings) -> None:
        self._members = _incidence(classes[:, None], int(classes.max()) + 1)
        self._sizes = np.bincount(classes).astype(float)
        self._settings = settings

    def __call__(self, holders: Sparse) -> tuple[Flags, Flags, Floats]:
        """Which sub-graphs some class chooses, which could grow into one that it does, and their rates."""
        settings, least, count = self._settings, self._settings.min_graphs, holders.shape[0]
        counts = (holders @ self._members).tocoo()
        row, size = counts.row, self._sizes[counts.col]
        scf, others = counts.data / size, self._sizes.sum() - size
        rate = classification_rate(scf, others, np.diff(holders.indptr)[row] - counts.data.astype(float))
        chosen = growable = np.diff(holders.indptr)[row] >= least
        if settings.selection is not Selection.SMART:
            chosen = growable = chosen & (scf > settings.min_share)
        if settings.selection is not Selection.NAIVE:
            chosen = chosen & (rate > settings.min_rate)
            # CR can rise as a sub-graph grows, but not above what it is when no other class holds it.
            growable = growable & (classification_rate(scf, others, np.zeros(1)) > settings.min_rate)
        return (
            np.bincount(row[chosen], minlength=count) > 0,
            np.bincount(row[growable], minlength=count) > 0,
            largest(row[chosen], rate[chosen], count),
        )


def _incidence(members: Integers, columns: int) -> Sparse:
    starts = np.arange(len(members) + 1, dtype=np.int32) * members.shape[1]
    entries = np.ones(members.size, np.float32), members.ravel().astype(np.int32), starts
    return sparse.csr_array(entries, shape=(len(members), columns))


def _grow(level: Integers, ends: Integers, columns: int) -> Integers:
    """Each sub-graph with each further edge that touches it, once."""
    touches = _incidence(ends, columns)
    nodes = _incidence(level, len(ends)) @ touches
    if (nodes.sign() @ touches.sum(axis=0)).sum() > MOST_CANDIDATES:
        raise UsageError("there are too many sub-graphs. Lower --max-edges, or raise --min-share or --min-rate")
    subgraph, edge = (nodes @ touches.T).nonzero()
    is_new = (level[subgraph] != edge[:, None]).all(axis=1)
    return np.unique(np.sort(np.column_stack([level[subgraph], edge])[is_new]), axis=0)


def _intersections(holders: Sparse, subgraphs: Integers) -> Iterator[Sparse]:
    """The holders of each sub-graph, a block at a time."""
    entries = int(np.diff(holders.indptr)[subgraphs].sum())
    for block in np.array_split(subgraphs, 1 + entries // _BLOCK_ENTRIES):
        held = holders[block[:, 0]]
        for edge in block.T[1:]:
            held = held.multiply(holders[edge])
        yield held
