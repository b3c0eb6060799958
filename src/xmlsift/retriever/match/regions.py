"""Where in the collection a condition on fields holds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from xmlsift.retriever.match.spans import Mask, Spans, is_covered
from xmlsift.store.places import doc_of, place_of
from xmlsift.store.segment import Ints


def _bounds(firsts: Ints, stops: Ints, needed: int = 1) -> Ints:
    """The places, in order, at which it starts and stops being so that enough of these ranges overlap."""
    places, rows = np.unique(np.concatenate([firsts, stops]), return_inverse=True)
    steps = np.bincount(rows, np.repeat([1, -1], len(firsts)), len(places))
    result: Ints = places[np.diff(steps.cumsum() >= needed, prepend=False)]
    return result


def _as_spans(bounds: Ints) -> Spans:
    return np.column_stack([bounds[::2], bounds[1::2], np.zeros(len(bounds) // 2, np.int64)])


@dataclass(frozen=True, eq=False)
class Region:
    """Some whole documents, or else parts of them: the words from each even bound up to the next.

    `outer` is as `inner`, but with the words that lead a part, such as the name before a speech.
    """

    docs: Mask
    inner: Ints | None = None
    outer: Ints | None = None

    @classmethod
    def of_parts(cls, count: int, firsts: Ints, stops: Ints, leads: Ints | int = 0) -> Self:
        return cls._between(count, _bounds(firsts + leads, stops), _bounds(firsts, stops))

    @classmethod
    def _between(cls, count: int, inner: Ints, outer: Ints) -> Self:
        steps = np.bincount(doc_of(inner[::2]), minlength=count + 1)
        steps -= np.bincount(doc_of(inner[1::2] - 1) + 1, minlength=count + 1)
        return cls(steps.cumsum()[:count] > 0, inner, outer)

    def _all_bounds(self) -> tuple[Ints, Ints]:
        if self.inner is not None and self.outer is not None:
            return self.inner, self.outer
        bounds = place_of(np.flatnonzero(np.diff(self.docs, prepend=False, append=False)))
        return bounds, bounds

    def joined(self, other: "Region", needs_both: bool) -> "Region":
        if self.inner is None and other.inner is None:
            return Region(self.docs & other.docs if needs_both else self.docs | other.docs)
        both = (np.concatenate(pair) for pair in zip(self._all_bounds(), other._all_bounds(), strict=True))
        return self._between(len(self.docs), *(_bounds(each[::2], each[1::2], 1 + needs_both) for each in both))

    def inverted(self) -> "Region":
        if self.inner is None or self.outer is None:
            return Region(~self.docs)
        rest = np.setxor1d(self.outer, [0, place_of(len(self.docs))], assume_unique=True)
        return self._between(len(self.docs), rest, rest)

    @cached_property
    def spans(self) -> Spans:
        return _as_spans(self._all_bounds()[0])

    @cached_property
    def _outer_spans(self) -> Spans:
        return _as_spans(self._all_bounds()[1])

    def surrounds(self, spans: Spans) -> Mask:
        return is_covered(spans[:, 0], spans[:, 1] - 1, self._outer_spans)

    def words_within(self, firsts: Ints, stops: Ints) -> Ints:
        """How many of the words of each range, which lies in one document, are in the region."""
        if self.inner is None:
            return np.where(self.docs[doc_of(firsts)], stops - firsts, 0)
        starts, lengths = np.append(0, self.inner[::2]), np.append(0, np.diff(self.inner)[::2])
        before = lengths.cumsum() - lengths
        rows = [starts.searchsorted(places, "right") - 1 for places in (firsts, stops)]
        low, high = (
            before[at] + np.minimum(own - starts[at], lengths[at])
            for at, own in zip(rows, (firsts, stops), strict=True)
        )
        result: Ints = high - low
        return result


def both(one: Region | None, other: Region | None) -> Region | None:
    """None stands for everywhere."""
    return one.joined(other, needs_both=True) if one and other else one or other
