"""The paper's fragments as spans. The reference is the fragment's row in its segment."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.retriever.match.spans import Floats, SortedSpans
from xmlsift.store.places import doc_of
from xmlsift.store.snapshot import Snapshot


class Fragments(SortedSpans):
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        parts = [np.empty((0, 3), np.int64)]
        for number, segment in enumerate(snapshot.segments):
            positions = segment.fragment_positions()
            starts = segment.places(positions[:-1])
            spans = np.column_stack([starts, starts + np.diff(positions), np.arange(len(starts))])
            parts.append(snapshot.renumbered(spans, number))
        super().__init__(np.concatenate(parts))

    def column(self, by_segment: list[NDArray[Any]]) -> Floats:
        """A value for each of `spans`, from an array for each segment."""
        first_rows = np.cumsum([0, *map(len, by_segment)])
        segments = np.searchsorted(self._snapshot.bases, doc_of(self.starts), "right") - 1
        result: Floats = np.concatenate([np.empty(0), *by_segment])[first_rows[segments] + self.spans[:, 2]]
        return result

    @cached_property
    def lengths(self) -> Floats:
        """In characters."""
        return self.column([segment.fragment_lengths() for segment in self._snapshot.segments])
