"""Interpolated precision at the 101 recall levels 0, 0.01 .. 1."""

import numpy as np

from xmlsift.topics.runs import Floats, Ints

PERCENTS = np.arange(101)


def interpolate(precision: Floats, found: Ints, total: int) -> Floats:
    """iP[x]: the highest precision at a rank where recall, `found / total`, is at least x; else 0."""
    best_from = np.append(np.maximum.accumulate(precision[::-1])[::-1], 0.0)
    # Whole numbers, because in floating point 29 / 100 falls short of level 0.29.
    return best_from[np.searchsorted(found * 100, PERCENTS * total)]
