"""Array operations on places and spans (both are defined in store/places.py)."""

from collections.abc import Iterable
from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from xmlsift.retriever.match.kernels.matches import Matches
from xmlsift.retriever.match.kernels.searching import count_before
from xmlsift.store.kernels.cursors import Postings
from xmlsift.store.places import doc_of, place_of
from xmlsift.store.segment import Ints

Spans: TypeAlias = Ints
Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]


def all_of(masks: Iterable[Mask]) -> Mask:
    return reduce(np.logical_and, masks)


def ranges(starts: Ints, stops: Ints) -> Ints:
    """All the numbers from each start up to its stop."""
    counts = stops - starts
    result: Ints = np.arange(counts.sum()) + np.repeat(starts - np.cumsum(counts) + counts, counts)
    return result


def docs_of(spans: Spans) -> Ints:
    """In ascending order. The spans of one document must be together."""
    docs = doc_of(spans[:, 0])
    return np.sort(docs[np.flatnonzero(np.diff(docs, prepend=-1))])


def count_within(places: Ints, spans: Spans) -> Ints:
    result: Ints = count_before(places, spans[:, 1]) - count_before(places, spans[:, 0])
    return result


def occurrences(postings: Postings, docs: Ints | None = None) -> tuple[Ints, Ints]:
    """The places of the first and last word of each occurrence, in these (ascending) documents at least."""
    if isinstance(postings, Matches):
        return postings.firsts, postings.lasts
    firsts, lasts = np.ascontiguousarray(postings.runs(docs)[:2])
    return firsts, lasts


def is_covered(firsts: Ints, lasts: Ints, outer: Spans) -> Mask:
    """Which runs of words lie inside one of some spans, which are sorted by start."""
    reach = np.append(-1, np.maximum.accumulate(outer[:, 1]))
    return reach[outer[:, 0].searchsorted(firsts, "right")] > lasts


class SortedSpans:
    def __init__(self, spans: Spans) -> None:
        self.spans, self.starts = spans, np.ascontiguousarray(spans[:, 0])

    def rows(self, docs: Ints) -> Ints:
        """Those in these documents, document by document."""
        return ranges(self.starts.searchsorted(place_of(docs)), self.starts.searchsorted(place_of(docs + 1)))

    def within(self, docs: Ints) -> Spans:
        return self.spans.take(self.rows(docs), axis=0)
