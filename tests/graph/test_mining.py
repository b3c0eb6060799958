import math
import random
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from graph.material import analysed, generated

from xmlsift.errors import UsageError
from xmlsift.graph.batch import Batch
from xmlsift.graph.classification import mining
from xmlsift.graph.classification.mining import classification_rate, edge_ends, holders_of, mine
from xmlsift.graph.distances import vectorize
from xmlsift.graph.representations import graphs_of
from xmlsift.graph.settings import GraphSettings, MiningSettings, Selection

CLASSES = np.array([0] * 9 + [1] * 5 + [2] * 2)


def mined(seed, settings, representation="simple"):
    texts = generated(random.Random(seed), len(CLASSES), terms=4)
    batches = [graphs_of(GraphSettings(representation), Batch(*analysed(*texts)))]
    vectors = vectorize(batches)
    ends = edge_ends(batches, vectors.keys)
    return vectors.matrix, ends, mine(vectors.matrix, ends, CLASSES, settings)


def rows(matrix):
    return [frozenset(np.flatnonzero(row).tolist()) for row in matrix.toarray()]


def brute_force(graphs, ends, settings):
    subgraphs = {frozenset([part]) for graph in graphs for part in graph if ends[part, 0] < 0}
    for graph in graphs:
        for size in range(1, settings.max_edges + 1):
            for edges in combinations([part for part in graph if ends[part, 0] >= 0], size):
                if nx.is_connected(nx.from_edgelist(ends[list(edges)].tolist())):
                    subgraphs.add(frozenset(edges))
    chosen = {}
    for subgraph in subgraphs:
        holds = np.array([subgraph <= graph for graph in graphs])
        for inside in (label == CLASSES for label in set(CLASSES)):
            scf, others, outside = holds[inside].mean(), (~inside).sum(), holds[~inside].sum()
            rate = scf * math.log2(others / outside if outside else 2 * others)
            frequent, telling = scf > settings.min_share, rate > settings.min_rate
            verdicts = {"naive": frequent, "smart": telling, "fixed": frequent and telling}
            if verdicts[settings.selection] and holds.sum() >= settings.min_graphs:
                chosen[subgraph] = max(rate, chosen.get(subgraph, 0))
    return chosen


def test_worked_example_of_the_classification_rate():
    assert classification_rate(0.8, 100, 10) == pytest.approx(2.657542)


@pytest.mark.parametrize("selection", Selection)
@pytest.mark.parametrize(
    ("seed", "representation", "max_edges", "min_graphs"),
    [(0, "simple", 4, 1), (1, "n-distance", 3, 2), (2, "absolute", 2, 3), (3, "standard", 0, 2)],
)
def test_mining_equals_brute_force(selection, seed, representation, max_edges, min_graphs, monkeypatch):
    monkeypatch.setattr(mining, "_BLOCK_ENTRIES", 500)
    settings = MiningSettings(selection, 0.25, 0.4 if max_edges else 0.1, max_edges, min_graphs)
    matrix, ends, found = mined(seed, settings, representation)
    expected = brute_force(rows(matrix), ends, settings)
    assert len(found.rates) == len(expected) > 0
    assert dict(zip(rows(found.parts), found.rates, strict=True)) == pytest.approx(expected)
    holds = [[subgraph <= graph for subgraph in rows(found.parts)] for graph in rows(matrix)]
    assert np.array_equal(holders_of(found.parts, matrix).toarray(), holds)


def test_an_explosion_is_refused(monkeypatch):
    monkeypatch.setattr(mining, "MOST_CANDIDATES", 10)
    with pytest.raises(UsageError, match="too many sub-graphs"):
        mined(0, MiningSettings(max_edges=3))
