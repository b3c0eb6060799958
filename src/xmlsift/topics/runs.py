"""Runs in memory: for each topic, columns of results, best first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from xmlsift.errors import UsageError
from xmlsift.topics.choices import Task

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Strings = NDArray[np.object_]

NOWHERE = -1  # the offset of a result whose path is not in its document; its length is 0


class Ranking:
    """One topic's results, best first. Only `docs` and `scores` are always known."""

    __slots__ = ("docs", "lengths", "lines", "offsets", "paths", "scores")

    def __init__(
        self,
        docs: Sequence[str] | Strings,
        scores: ArrayLike,
        offsets: ArrayLike | None = None,
        lengths: ArrayLike | None = None,
        paths: Sequence[str] | Strings | None = None,
        lines: ArrayLike | None = None,
    ) -> None:
        self.docs: Strings = np.asarray(docs, object)
        self.scores: Floats = np.asarray(scores, np.float64)
        self.offsets: Ints | None = None if offsets is None else np.asarray(offsets, np.int64)
        self.lengths: Ints | None = None if lengths is None else np.asarray(lengths, np.int64)
        self.paths: Strings | None = None if paths is None else np.asarray(paths, object)
        self.lines: Ints | None = None if lines is None else np.asarray(lines, np.int64)  # in the run's file
        if any(column is not None and len(column) != len(self) for column in self._columns()):
            raise UsageError("the columns of a ranking must be equally long")
        if (offsets is None) != (lengths is None):
            raise UsageError("a ranking needs both offsets and lengths, or neither")

    def __len__(self) -> int:
        return len(self.docs)

    def __getitem__(self, rows: slice | NDArray[Any]) -> "Ranking":
        columns: list[Any] = [None if column is None else column[rows] for column in self._columns()]
        return Ranking(*columns)

    def _columns(self) -> tuple[NDArray[Any] | None, ...]:
        return self.docs, self.scores, self.offsets, self.lengths, self.paths, self.lines

    def articles(self) -> tuple[dict[str, int], Ints]:
        """Number each document by the position of its first result: by document, and by result."""
        return first_positions(self.docs)

    def first_of_each_document(self) -> "Ranking":
        _, articles = self.articles()
        return self[articles == np.arange(len(self))]

    def best_of_each_document(self) -> tuple[Strings, Floats]:
        """The documents by falling score, each with its best: as the run's file has it, or would have it."""
        scores = strictly_descending(self.scores) if self.lines is None else self.scores
        order = np.argsort(-scores, kind="stable")
        best = Ranking(self.docs[order], scores[order]).first_of_each_document()
        return best.docs, best.scores


def first_positions(names: Strings) -> tuple[dict[str, int], Ints]:
    """Where each name first occurs: by name, and for each entry of `names`."""
    firsts: dict[str, int] = {}
    positions = map(firsts.setdefault, names.tolist(), range(len(names)))
    return firsts, np.fromiter(positions, np.int64, len(names))


def strictly_descending(scores: Floats) -> Floats:
    """Lower each score as little as keeps it below the one before, even as a 32-bit float.

    trec_eval ignores ranks: it sorts on scores, which had 32 bits before version 10, and breaks ties by document id.
    """
    if not (np.abs(scores) < 1e38).all():
        raise UsageError("scores must be finite numbers below 1e38")
    # Neighbouring floats have neighbouring bit patterns, so one step down is a subtraction.
    bits = np.abs(scores).astype(np.float32).view(np.int32)
    positions = np.arange(len(scores))
    steps = np.minimum.accumulate(np.where(scores < 0, -bits, bits) + positions) - positions
    lowered: Floats = np.copysign(np.abs(steps).astype(np.int32).view(np.float32), steps, dtype=np.float64)
    return lowered


class ScoredDoc(NamedTuple):
    """A result as ir_measures names it."""

    query_id: str
    doc_id: str
    score: float


@dataclass
class Run:
    """A system's rankings by topic id. ir_measures accepts a run as it is, or `to_dict()`."""

    name: str
    rankings: dict[str, Ranking] = field(default_factory=dict, repr=False)
    task: Task | None = None
    file: str | None = None

    @classmethod
    def from_dict(cls, scores: Mapping[Any, Mapping[Any, float]], name: str = "run") -> Self:
        """From scores by topic and document, as BEIR and ir_measures give them."""
        run = cls(name)
        for topic, docs in scores.items():
            if not isinstance(docs, Mapping) or not all(
                isinstance(each, Real) and each == each for each in docs.values()
            ):
                raise UsageError(f"topic {topic} of the run must map documents to numbers")
            # With lines, as from a file, tied scores stay tied.
            ranking = Ranking(list(map(str, docs)), list(docs.values()), lines=range(1, len(docs) + 1))
            run.rankings[str(topic)] = ranking[np.argsort(-ranking.scores, kind="stable")]
        return run

    def to_dict(self) -> dict[str, dict[str, float]]:
        """Each document's best score, by topic."""
        best = {topic: ranking.best_of_each_document() for topic, ranking in self.rankings.items() if ranking}
        return {topic: dict(zip(docs, scores.tolist(), strict=True)) for topic, (docs, scores) in best.items()}

    def __iter__(self) -> Iterator[ScoredDoc]:
        for topic, scores in self.to_dict().items():
            for doc, score in scores.items():
                yield ScoredDoc(topic, doc, score)

    @property
    def has_offsets(self) -> bool:
        return all(ranking.offsets is not None for ranking in self.rankings.values() if ranking)

    @property
    def has_paths(self) -> bool:
        return all(ranking.paths is not None for ranking in self.rankings.values() if ranking)

    @property
    def origin(self) -> str:
        return self.file or f"run {self.name}"

    def place(self, topic: str, position: int) -> str:
        """Where a message should send the user for this result."""
        lines = self.rankings[topic].lines
        return f"topic {topic}, rank {position + 1}" if lines is None or not self.file else f"line {lines[position]}"
