"""How near in meaning each passage of an embedded index is to a query."""

import logging
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from xmlsift.errors import MissingExtraError, ModelError
from xmlsift.kernels.deadlines import require_time
from xmlsift.neural.defaults import SECONDS_A_TEXT
from xmlsift.retriever.match.kernels.cosines import cosines
from xmlsift.retriever.match.spans import Floats, Mask, Spans
from xmlsift.store.places import doc_of, place_of
from xmlsift.store.snapshot import Snapshot

if TYPE_CHECKING:
    from xmlsift.neural.running import Embedder

_log = logging.getLogger("xmlsift")


class Nearness:
    """`passages` are in order and apart, those of deleted documents too."""

    def __init__(self, passages: Spans, values: Floats) -> None:
        self.passages, self._values = passages, values

    def nearest(self, docs: Mask, count: int) -> tuple[Spans, Floats]:
        """So many passages of these documents, the nearest first, and their cosines."""
        rows = np.flatnonzero(docs[doc_of(self.passages[:, 0])])
        if len(rows) > count:
            rows = rows[self._values[rows] >= np.partition(self._values[rows], -count)[-count]]
        rows = rows[np.argsort(-self._values[rows], kind="stable")][:count]
        return self.passages[rows], self._values[rows].astype(np.float64)

    def of_spans(self, spans: Spans) -> Floats:
        """For each, the cosine of the nearest passage that it overlaps, or else 0."""
        firsts = self.passages[:, 1].searchsorted(spans[:, 0], "right")
        stops = self.passages[:, 0].searchsorted(spans[:, 1])
        return np.array(
            [self._values[first:stop].max(initial=0) for first, stop in zip(firsts, stops, strict=True)], np.float64
        )


class Vectors:
    """Those of a snapshot."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @cached_property
    def _model(self) -> "Embedder | None":
        from xmlsift.neural.identity import known_embedder

        assert self._snapshot.manifest.embedding is not None
        try:
            return known_embedder(*self._snapshot.manifest.embedding)
        except (MissingExtraError, ModelError) as error:
            _log.warning("the index has vectors, but is searched by words alone: %s", error)
            return None

    @cached_property
    def _passages(self) -> Spans:
        parts = [np.empty((0, 2), np.int64)]
        for file, base in zip(self._snapshot.vectors, self._snapshot.bases, strict=True):
            places = file.places.astype(np.int64)
            parts.append(place_of(places[:, :1] + base, places[:, 1:]))
        return np.asfortranarray(np.concatenate(parts))

    def nearness_to(self, query: str) -> Nearness | None:
        require_time(SECONDS_A_TEXT)
        if self._model is None:
            return None
        vector = self._model.of_query(query)
        values = [cosines(file.coded.codes, file.coded.scales, vector) for file in self._snapshot.vectors]
        return Nearness(self._passages, np.concatenate([np.empty(0, np.float32), *values]))
