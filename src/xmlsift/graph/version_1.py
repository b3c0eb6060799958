"""Models of version 1 were trained under other stop lists, whose terms' keys are kept beside this file."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from xmlsift.graph.arrays import Keys
from xmlsift.graph.batch import Batch
from xmlsift.text.kernels.keys import term_keys
from xmlsift.text.terms import analyzer, find_keys

Result = TypeVar("Result")


def as_trained(version: int, work: Callable[[Batch], Result]) -> Callable[[Batch], Result]:
    """The work, on words that have the terms which a model of this version knows."""
    return partial(_with_old_terms, work) if version == 1 else work


@cache
def _stop_keys() -> Keys:
    keys: Keys = np.load(Path(__file__).with_name("version_1_stop_keys.npy"))
    return keys


def _with_old_terms(work: Callable[[Batch], Result], batch: Batch) -> Result:
    words, keys = batch.words, np.empty_like(batch.words.keys)
    for language in np.unique(words.languages).tolist():
        rows = np.flatnonzero(words.languages == language)
        forms = [words.forms[row] for row in rows.tolist()]
        as_stops = term_keys(forms, forms, language, frozenset(forms))
        as_stems = term_keys(forms, analyzer(language).stems(forms), language, frozenset())
        keys[rows] = np.where(find_keys(_stop_keys(), as_stops) >= 0, as_stops, as_stems)
    return work(Batch(batch.texts, replace(words, keys=keys)))
