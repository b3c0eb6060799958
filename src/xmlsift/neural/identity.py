"""Knows an index's model again, whatever its files or their rounding."""

import numpy as np

from xmlsift.errors import ModelError
from xmlsift.neural.running import Embedder, embedder

_PROBE = "Which passage of this collection answers the question?"
_LEAST_COSINE = 0.97


def probe_of(model: Embedder) -> list[float]:
    return [round(value, 3) for value in model.of_query(_PROBE).tolist()]


def is_same(probe: list[float], other: list[float]) -> bool:
    return len(probe) == len(other) and float(np.dot(probe, other)) >= _LEAST_COSINE


def known_embedder(name: str, probe: list[float]) -> Embedder:
    model = embedder(name)
    if not is_same(probe, probe_of(model)):
        raise ModelError(f"{name} is no longer the model that the index was embedded with")
    return model
