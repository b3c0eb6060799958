"""The statistics of the paper's model, which are over fragments. Each is loaded on first use."""

from functools import cached_property
from math import log

from xmlsift.retriever.match.fragments import Fragments
from xmlsift.retriever.match.kernels.searching import holders, sparse_counts
from xmlsift.retriever.match.spans import Floats, Mask, Spans
from xmlsift.store.segment import Ints
from xmlsift.store.snapshot import Snapshot
from xmlsift.text import marks


class FragmentStatistics:
    def __init__(self, snapshot: Snapshot, fragments: Fragments) -> None:
        self._snapshot, self.fragments = snapshot, fragments

    @cached_property
    def squared_norms(self) -> Floats:
        return self.fragments.column([derived.squared_norms for derived in self._snapshot.derived])

    def is_inline(self, places: Ints) -> Mask:
        result: Mask = self._snapshot.marks_at(places) & marks.INLINE != 0
        return result


class Occurrences:
    """The sorted places of a term or a pair. Its idf is ln(N / n), where n of the N fragments hold one."""

    def __init__(self, places: Ints, fragments: Fragments) -> None:
        self._places, self._fragments = places, fragments
        self._in_fragments: tuple[Ints, Ints] = holders(fragments.starts, places)
        self.idf = log(len(fragments.starts) / len(self._in_fragments[0])) if len(places) else 0.0

    def counts_in(self, spans: Spans) -> tuple[Ints, Ints]:
        """The rows of the spans that hold any, and how many each holds. Spans are sorted by start."""
        return self._in_fragments if spans is self._fragments.spans else sparse_counts(self._places, spans)
