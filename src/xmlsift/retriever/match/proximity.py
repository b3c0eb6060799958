"""Runs of words that stand near each other."""

from collections import Counter
from functools import partial, reduce

import numpy as np

from xmlsift.retriever.match.kernels.matches import Matches
from xmlsift.retriever.match.spans import occurrences
from xmlsift.store.kernels.collection import Collection
from xmlsift.store.kernels.cursors import Postings
from xmlsift.store.segment import Ints

_FAR_BEFORE = -(1 << 40)


def words_near(collection: Collection, entries: list[tuple[object, Postings]], slop: int) -> Matches:
    """The shortest stretches that hold all the words, in any order, and at most `slop` others.

    Each entry is a word's identity, since a word may be needed twice, and its postings.
    """
    needed = Counter(key for key, _ in entries)
    words = dict(entries)
    docs = reduce(partial(np.intersect1d, assume_unique=True), (postings.docs() for postings in words.values()))
    places = {key: postings.places(docs) for key, postings in words.items()}
    lasts = np.sort(np.concatenate(list(places.values())))
    firsts = lasts
    for key, own in places.items():
        padded = np.append(np.full(needed[key], _FAR_BEFORE), own)
        firsts = np.minimum(firsts, padded[own.searchsorted(lasts, "right")])
    is_shortest = (lasts - firsts < len(entries) + slop) & (np.diff(firsts, prepend=-1) != 0)
    return Matches(collection, firsts[is_shortest], lasts[is_shortest])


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
    return Matches(collection, firsts[is_shortest], lasts[is_shortest])


def _followed(firsts: Ints, lasts: Ints, next_firsts: Ints, next_lasts: Ints, slop: int) -> Ints:
    before = lasts.searchsorted(next_firsts)
    is_near = next_firsts - np.append(_FAR_BEFORE, lasts)[before] <= slop + 1
    return np.stack([firsts[before[is_near] - 1], next_lasts[is_near]])
