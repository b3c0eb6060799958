"""Distances between many graphs. As vectors, their mcs is the element-wise minimum, and size the sum."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from xmlsift.graph.arrays import Flags, Floats, Integers, Keys, distinct, sums
from xmlsift.graph.batch import Batch
from xmlsift.graph.graph import distance_from_sizes
from xmlsift.graph.kernels.overlap import common_sizes
from xmlsift.graph.representations import Graphs, graphs_of
from xmlsift.graph.settings import (
    DEFAULT_DISTANCE,
    DEFAULT_GRAPHS,
    NEAREST,
    Distance,
    GraphSettings,
    require_at_least,
)
from xmlsift.text.analysis import Text, Words
from xmlsift.text.terms import find_keys

_BLOCK_PAIRS = 1 << 20


class Vectors(NamedTuple):
    keys: Keys  # of the nodes and edges that have a column, in order
    matrix: Any  # a CSR array with a row a graph
    sizes: Floats  # of the whole graphs, parts without a column included

    def rows(self, chosen: Flags | Integers | slice) -> "Vectors":
        return Vectors(self.keys, self.matrix[chosen], self.sizes[chosen])


class Neighbour(NamedTuple):
    candidate: int  # its place among the candidates
    distance: float


def shared_keys(batches: Sequence[Graphs], least: int = 1) -> Keys:
    """The nodes and edges that at least so many graphs hold."""
    return distinct(np.concatenate([parts.key for batch in batches for parts in (batch.nodes, batch.edges)]), least)


def vectorize(batches: Sequence[Graphs], keys: Keys | None = None) -> Vectors:
    keys = shared_keys(batches) if keys is None else keys
    blocks, sizes = [], []
    for batch in batches:
        parts = batch.parts()
        columns = find_keys(keys, parts.key)
        found = columns >= 0
        entries = parts.weight[found], (parts.graph[found], columns[found].astype(np.int32))
        blocks.append(sparse.csr_array(entries, shape=(batch.count, len(keys))))
        sizes.append(sums(parts.graph, parts.weight, batch.count))
    return Vectors(keys, sparse.vstack(blocks, format="csr"), np.concatenate(sizes))


def distance_blocks(measure: Distance, queries: Vectors, others: Vectors) -> Iterator[tuple[Floats, Floats]]:
    """The distances to all the others, and the sizes of the mcs, for a few queries at a time."""
    inverted = others.matrix.tocsc()
    step = max(1, _BLOCK_PAIRS // max(1, len(others.sizes)))
    for start in range(0, len(queries.sizes), step):
        block = queries.rows(slice(start, start + step))
        common = common_sizes(block.matrix, inverted)
        yield distance_from_sizes(measure, block.sizes[:, None], others.sizes, common), common


def similar(
    text: Text,
    candidates: Sequence[Text],
    words: Words,
    k: int = NEAREST,
    settings: GraphSettings = DEFAULT_GRAPHS,
    distance: Distance | str = DEFAULT_DISTANCE,
) -> list[Neighbour]:
    """The k candidates nearest to a text, less those that share no term. One vocabulary analysed all."""
    require_at_least(1, k=k)
    vectors = vectorize([graphs_of(settings, Batch([text, *candidates], words))])
    (((distances,), (common,)),) = distance_blocks(
        Distance(distance), vectors.rows(slice(1)), vectors.rows(slice(1, None))
    )
    order = np.argsort(distances, kind="stable")
    nearest = order[common[order] > 0][:k]
    return list(map(Neighbour, nearest.tolist(), distances[nearest].tolist()))
