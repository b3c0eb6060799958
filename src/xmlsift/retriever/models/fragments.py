"""The statistics of the paper's model, which are over fragments. Each is loaded on first use."""

from functools import cached_property
from math import log

from xmlsift.retriever.match.fragments import Fragments
from xmlsift.retriever.match.kernels.searching import count_holders
from xmlsift.retriever.match.spans import Floats, Mask
from xmlsift.store.segment import Ints
from xmlsift.store.snapshot import Snapshot
from xmlsift.text import marks


class FragmentStatistics:
    def __init__(self, snapshot: Snapshot, fragments: Fragments) -> None:
        self._snapshot, self.fragments = snapshot, fragments

    @cached_property
    def squared_norms(self) -> Floats:
        return self.fragments.column([derived.squared_norms for derived in self._snapshot.derived])

    def idf(self, places: Ints) -> float:
        """ln(N / n), where n of the N fragments hold one of these sorted places."""
        holders = count_holders(self.fragments.starts, places)
        return log(len(self.fragments.starts) / holders) if holders else 0.0

    def is_inline(self, places: Ints) -> Mask:
        result: Mask = self._snapshot.marks_at(places) & marks.INLINE != 0
        return result
