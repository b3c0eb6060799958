"""Paired significance tests, and their correction for multiple comparisons."""

import numpy as np

from xmlsift.eval.settings import PairedTest
from xmlsift.topics.runs import Floats

RESAMPLES = 10_000


def p_value(differences: Floats, test: PairedTest) -> float:
    """The two-sided p-value of per-topic differences. With nothing to go on, it is 1."""
    if len(differences) < 2 or not differences.any():
        return 1.0
    if test is PairedTest.WILCOXON:
        from scipy.stats import wilcoxon

        return float(wilcoxon(differences[differences != 0]).pvalue)
    return _t_test(differences) if test is PairedTest.T else _randomisation_test(differences)


def _t_test(differences: Floats) -> float:
    from scipy.special import stdtr  # loads much faster than scipy.stats

    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / error)) if error else 0.0


def _randomisation_test(differences: Floats) -> float:
    """The share of sign flips with a sum at least as far from 0: all flips if few, else a seeded sample."""
    differences = differences[differences != 0]
    count = len(differences)
    if 2**count <= RESAMPLES:
        flips = (np.arange(2**count)[:, None] >> np.arange(count) & 1).astype(bool)
    else:
        flips = np.random.default_rng(0).integers(2, size=(RESAMPLES, count), dtype=bool)
        flips[0] = False  # the observed signs count too, so p is never 0
    sums = differences.sum() - 2 * np.einsum("ij,j->i", flips, differences)
    return float(np.mean(np.abs(sums) >= abs(differences.sum()) - 1e-12))


def holm(p_values: list[float]) -> list[float]:
    """Holm's step-down adjustment, which bounds the chance of any false discovery."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return [min(p, 1.0) for p in adjusted.tolist()]
