"""A ranking's results as intervals on one axis, so that numpy can treat all documents at once."""

from dataclasses import dataclass

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.topics.runs import Ints, Ranking

DOCUMENT_ROOM = 1 << 38  # each document's stretch of the axis, in characters
LONGEST_TEXT = DOCUMENT_ROOM // 4  # keeps offset + length well inside that stretch


@dataclass(frozen=True)
class Spans:
    firsts: dict[str, int]  # by document, the position of its first result, which is its number
    articles: Ints  # by result, its document's number
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, ranking: Ranking) -> "Spans":
        if ranking.offsets is None or ranking.lengths is None:
            raise UsageError("this needs results with offsets and lengths")
        firsts, articles = ranking.articles()
        starts = articles * DOCUMENT_ROOM + ranking.offsets
        return cls(firsts, articles, starts, starts + ranking.lengths)

    def overlaps(self) -> Ints:
        """Pairs of positions whose results share text: at least one for each document that has any."""
        if len(self.firsts) == len(self.starts):
            return np.empty((0, 2), np.int64)
        order = np.argsort(self.starts, kind="stable")
        order = order[self.ends[order] > self.starts[order]]
        clashes = np.flatnonzero(self.starts[order[1:]] < self.ends[order[:-1]])
        return np.column_stack([order[clashes], order[clashes + 1]])
