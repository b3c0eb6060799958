"""Steps on whole columns. Each stands for a loop over documents or words."""

from collections.abc import Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Keys = NDArray[np.uint64]
Scalar = TypeVar("Scalar", bound=np.generic)
_PAIR_BITS = 32


def combine(first: Keys, second: Integers) -> Keys:
    """A 64-bit key for each ordered pair. Saved models hold such keys, so the formula is fixed."""
    mixed = (first ^ first >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15)
    return (mixed ^ mixed >> np.uint64(32)) + second.astype(np.uint64)


def first_places(groups: Integers, count: int) -> Integers:
    """Where each of the numbers below `count` first stands."""
    places = np.full(count, len(groups))
    np.minimum.at(places, groups, np.arange(len(groups)))
    return places


def largest(groups: Integers, values: Floats | Integers, count: int) -> Floats:
    """Each group's largest value, or 0."""
    result = np.zeros(count)
    np.maximum.at(result, groups, values.astype(float))
    return result


def sums(groups: Integers, values: Floats | Flags, count: int = 0) -> Floats:
    """Each group's sum."""
    return np.bincount(groups, values, count).astype(float, copy=False)


def best_rows(groups: Integers, scores: Floats | Integers, limit: int) -> Integers:
    """The best `limit` rows of each group (0: all), by group and falling score. Ties keep their order."""
    order = np.lexsort((-scores, groups))
    sizes = np.bincount(groups)
    ranks = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return order[ranks < limit] if limit else order


def paired(first: Integers, second: Integers) -> Integers:
    """One number for each pair of numbers below 2 ** 32, which sorts as the pairs do."""
    return first << _PAIR_BITS | second


def unpaired(pairs: Integers) -> tuple[Integers, Integers]:
    return pairs >> _PAIR_BITS, pairs & (1 << _PAIR_BITS) - 1


def distinct(values: NDArray[Scalar], least: int = 1) -> NDArray[Scalar]:
    """In order, the values that occur at least so often. Sorts `values` in place, to spare memory."""
    values.sort()
    repeated = values[least - 1 :]
    if least > 1:
        repeated = repeated[repeated == values[: len(repeated)]]
    is_first = np.ones(len(repeated), bool)
    is_first[1:] = repeated[1:] != repeated[:-1]
    return repeated[is_first]


def stratified_folds(classes: Integers, folds: int, seed: int) -> Iterator[Flags]:
    """Which rows each fold tests. Every class is dealt out evenly."""
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    turn = np.argsort(shuffled[np.argsort(classes[shuffled], kind="stable")])
    return (turn % folds == fold for fold in range(min(folds, len(classes))))
