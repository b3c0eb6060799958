"""Runs of words that stand near each other."""

import numpy as np

from xmlsift.retriever.match.kernels.matches import Matches, matches_at
from xmlsift.retriever.match.spans import occurrences
from xmlsift.store.kernels.collection import Collection
from xmlsift.store.kernels.cursors import Postings
from xmlsift.store.segment import Ints

_FAR_BEFORE = -(1 << 40)


def runs_near(collection: Collection, one: list[Postings], other: list[Postings], slop: int) -> Matches:
    """The shortest stretches from any of the one to any of the other, either way, with at most `slop` words between."""
    stretches = [
        _followed(*occurrences(earlier), *occurrences(later), slop)
        for left in one
        for right in other
        for earlier, later in ((left, right), (right, left))
    ]
    firsts, lasts = np.concatenate([np.empty((2, 0), np.int64), *stretches], axis=1)
    order = np.lexsort((-firsts, lasts))
    firsts, lasts = firsts[order], lasts[order]
    is_shortest = firsts > np.append(-1, np.maximum.accumulate(firsts)[:-1])
    return matches_at(collection, firsts[is_shortest], lasts[is_shortest])


def _followed(firsts: Ints, lasts: Ints, next_firsts: Ints, next_lasts: Ints, slop: int) -> Ints:
    before = lasts.searchsorted(next_firsts)
    is_near = next_firsts - np.append(_FAR_BEFORE, lasts)[before] <= slop + 1
    return np.stack([firsts[before[is_near] - 1], next_lasts[is_near]])
