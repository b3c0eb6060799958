"""The statistics of the paper's model, which are over fragments. Each is loaded on first use."""

from functools import cached_property
from math import log

import numpy as np

from xmlsift.retriever.match.fragments import Fragments
from xmlsift.retriever.match.spans import Floats, Mask
from xmlsift.store.places import place_of
from xmlsift.store.segment import Ints
from xmlsift.store.snapshot import Snapshot


class FragmentStatistics:
    def __init__(self, snapshot: Snapshot, fragments: Fragments) -> None:
        self._snapshot, self.fragments = snapshot, fragments

    @cached_property
    def squared_norms(self) -> Floats:
        return self.fragments.column([derived.squared_norms for derived in self._snapshot.derived])

    def idf(self, places: Ints) -> float:
        """ln(N / n), where n of the N fragments hold one of these sorted places."""
        rows = self.fragments.starts.searchsorted(places, "right")
        return log(len(self.fragments.starts) / (1 + np.count_nonzero(np.diff(rows)))) if len(rows) else 0.0

    @cached_property
    def _inline_places(self) -> Ints:
        parts = [
            segment.places(np.flatnonzero(segment.inline_bits())) + place_of(base)
            for segment, base in zip(self._snapshot.segments, self._snapshot.bases, strict=True)
        ]
        return np.concatenate([*parts, [np.iinfo(np.int64).max]])

    def is_inline(self, places: Ints) -> Mask:
        result: Mask = self._inline_places[self._inline_places.searchsorted(places)] == places
        return result
