"""The two ways to classify graphs: by their nearest neighbours, or by a model on their sub-graphs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from xmlsift.graph.arrays import Floats, Integers, Keys
from xmlsift.graph.classification.mining import Subgraphs, holders_of, mine
from xmlsift.graph.distances import Vectors, distance_blocks
from xmlsift.graph.learners import Predictor, Sparse, learn, restore_predictor
from xmlsift.graph.settings import ClassifierSettings, Learner
from xmlsift.graph.storage import Arrays, expect


@dataclass(frozen=True)
class Neighbours:
    settings: ClassifierSettings
    examples: Vectors
    classes: Integers

    @property
    def keys(self) -> Keys:
        return self.examples.keys

    def classify(self, graphs: Vectors) -> Integers:
        """The majority of the k nearest that share a term. Ties go to the nearer, then the larger class."""
        k = min(self.settings.neighbours, len(self.classes))
        sizes = np.bincount(self.classes)
        chosen = []
        for distances, common in distance_blocks(self.settings.distance, graphs, self.examples):
            rows = np.arange(len(distances))[:, None]
            nearest = np.argpartition(distances, k - 1)[:, :k]
            ballots = (1 + 1 / (k + 1) / (1 + distances[rows, nearest])) * (common[rows, nearest] > 0)
            votes = np.tile(1e-12 * sizes / sizes.sum(), (len(rows), 1))
            np.add.at(votes, (rows, self.classes[nearest]), ballots)
            chosen.append(votes.argmax(axis=1))
        return np.concatenate(chosen)

    def arrays(self) -> Arrays:
        return {"classes": self.classes, **_pack(self.keys, self.examples.matrix)}

    @classmethod
    def restore(cls, settings: ClassifierSettings, arrays: Arrays, class_count: int) -> Self:
        matrix, classes = _unpack(arrays), arrays["classes"]
        expect(classes.shape == matrix.shape[:1] and 0 < len(np.bincount(classes)) <= class_count)
        return cls(settings, Vectors(arrays["keys"], matrix, matrix.astype(float).sum(axis=1)), classes)


@dataclass(frozen=True)
class Hybrid:
    keys: Keys
    subgraphs: Subgraphs
    predictor: Predictor

    @classmethod
    def fit(
        cls,
        settings: ClassifierSettings,
        graphs: Vectors,
        ends: Integers,
        classes: Integers,
        class_count: int,
    ) -> Self:
        subgraphs = mine(graphs.matrix, ends, classes, settings.mining)
        rows = _features(subgraphs, graphs.matrix)
        return cls(graphs.keys, subgraphs, learn(Learner(settings.method), rows, classes, class_count))

    def classify(self, graphs: Vectors) -> Integers:
        classes: Integers = self.predictor.scores(_features(self.subgraphs, graphs.matrix)).argmax(axis=1)
        return classes

    def pruned(self) -> "Hybrid":
        """The same model on only the nodes and edges that its sub-graphs hold."""
        parts, rates = self.subgraphs
        used = np.unique(parts.indices)
        return Hybrid(self.keys[used], Subgraphs(parts[:, used], rates), self.predictor)

    def arrays(self) -> Arrays:
        parts, rates = self.subgraphs
        return {"rates": rates, **_pack(self.keys, parts), **self.predictor._asdict()}

    @classmethod
    def restore(cls, _: ClassifierSettings, arrays: Arrays, class_count: int) -> Self:
        parts, rates = _unpack(arrays), arrays["rates"]
        expect(rates.shape == parts.shape[:1])
        return cls(arrays["keys"], Subgraphs(parts, rates), restore_predictor(arrays, len(rates), class_count))


def _features(subgraphs: Subgraphs, graphs: Sparse) -> Sparse:
    """The Boolean vectors, with each sub-graph weighed by the root of its CR, and of unit length."""
    rows = holders_of(subgraphs.parts, graphs)
    squares: Floats = np.maximum(subgraphs.rates, 1e-3).astype(np.float32)
    rows.data = np.sqrt(squares[rows.indices] / np.repeat(rows @ squares, np.diff(rows.indptr)))
    return rows


def _pack(keys: Keys, matrix: Sparse) -> Arrays:
    return {"keys": keys, "values": matrix.data, "columns": matrix.indices, "starts": matrix.indptr}


def _unpack(arrays: Arrays) -> Sparse:
    columns, starts = arrays["columns"].astype(np.int32), arrays["starts"].astype(np.int32)
    shape = len(starts) - 1, len(arrays["keys"])
    matrix = sparse.csr_array((arrays["values"].astype(np.float32), columns, starts), shape=shape)
    expect(np.all(np.diff(starts) >= 0))
    matrix.check_format()  # compiled code will trust these numbers
    return matrix
