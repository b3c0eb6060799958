"""Fits a ranker to examples, by logistic regression."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from xmlsift.retriever.models.ranker import MEASURES, TRAITS, Ranker
from xmlsift.topics.runs import Floats, Ints
from xmlsift.tuning.examples import Examples
from xmlsift.tuning.folds import folds_of

MOST_TRAITS = 3000  # which keeps the file small
_FEWEST_TOPICS = 3  # whose hits have a trait
_STRENGTH = 0.1  # scikit-learn's C
# How much traits may count beside the measures. Topics that are held out choose.
_FREEDOMS = (0.0, 0.25, 0.7)
_INNER_FOLDS = 3


class _Fit(NamedTuple):
    bias: float
    measures: Floats
    traits: Floats

    def loss(self, examples: Examples) -> float:
        odds = self.bias + examples.measures @ self.measures + examples.traits @ self.traits
        return float((np.logaddexp(0, odds) - examples.relevance * odds).sum())


def unchanging_ranker(depth: int, options: dict[str, Any]) -> Ranker:
    return Ranker(0.0, {"score": 1.0}, {}, depth, options)


def fit_ranker(examples: Examples, groups: Ints, depth: int, options: dict[str, Any]) -> Ranker:
    """`groups` has a number for each topic, which it shares with those that must be held out with it."""
    folds = folds_of(groups, _INNER_FOLDS)[examples.topics]
    splits = [(examples[folds != fold], examples[folds == fold]) for fold in np.unique(folds)]
    splits = [(seen, unseen) for seen, unseen in splits if _can_fit(seen)]
    freedom = min(_FREEDOMS, key=lambda freedom: sum(_fit(seen, freedom).loss(unseen) for seen, unseen in splits))
    if not _can_fit(examples):
        return unchanging_ranker(depth, options)
    fit = _fit(examples, freedom)
    traits: dict[str, dict[str, float]] = {kind: {} for kind in TRAITS.values()}
    for number in np.argsort(-np.abs(fit.traits), kind="stable")[:MOST_TRAITS].tolist():
        if weight := round(float(fit.traits[number]), 4):
            traits[TRAITS[examples.names[number][0]]][examples.names[number][1:]] = weight
    measures = dict(zip(MEASURES, fit.measures.round(4).tolist(), strict=True))
    if not (options.get("rerank") or options.get("rerank_model")):
        del measures["reranker"], measures["reranker_gap"]
    return Ranker(round(fit.bias, 4), measures, traits, depth, options)


def _can_fit(examples: Examples) -> bool:
    return bool((examples.relevance > 0).any() and (examples.relevance < 1).any())


def _fit(examples: Examples, freedom: float) -> _Fit:
    """A hit that is partly relevant is two examples, one of each class, which share its weight."""
    mean, spread = examples.measures.mean(axis=0), examples.measures.std(axis=0)
    spread[spread < 1e-9] = np.inf
    used = _common_traits(examples) if freedom else np.empty(0, np.int64)
    table = sparse.hstack(
        [sparse.csr_array((examples.measures - mean) / spread), freedom * examples.traits[:, used]], "csr"
    )
    relevant, others = np.flatnonzero(examples.relevance > 0), np.flatnonzero(examples.relevance < 1)
    classes = np.arange(len(relevant) + len(others)) < len(relevant)
    weights = np.append(examples.relevance[relevant], 1 - examples.relevance[others])
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = LogisticRegression(C=_STRENGTH, max_iter=200).fit(table[np.append(relevant, others)], classes, weights)
    measures, traits = model.coef_[0, : len(mean)] / spread, np.zeros(examples.traits.shape[1])
    traits[used] = freedom * model.coef_[0, len(mean) :]
    return _Fit(float(model.intercept_[0] - measures @ mean), measures, traits)


def _common_traits(examples: Examples) -> Ints:
    hits = np.arange(len(examples.topics))
    by_topic = sparse.csr_array((np.ones(len(hits)), (examples.topics, hits))) @ examples.traits
    return np.flatnonzero(np.bincount(by_topic.indices, minlength=examples.traits.shape[1]) >= _FEWEST_TOPICS)
