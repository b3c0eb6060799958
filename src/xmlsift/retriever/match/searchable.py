"""The parts of one snapshot that queries are matched against. They keep what they load, for later queries."""

from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from xmlsift.documents.sources.filenames import matches
from xmlsift.retriever.match.elements import TagIndex
from xmlsift.retriever.match.fields import Fields
from xmlsift.retriever.match.fragments import Fragments
from xmlsift.retriever.match.links import Links
from xmlsift.retriever.match.regions import Region
from xmlsift.retriever.match.spans import Mask
from xmlsift.retriever.query.dictionary import Dictionary
from xmlsift.store.catalog import Catalog
from xmlsift.store.kernels.word_weights import WordWeights
from xmlsift.store.segment import english_share
from xmlsift.store.snapshot import Snapshot
from xmlsift.store.texts import StoredTexts

if TYPE_CHECKING:
    from xmlsift.retriever.match.nearness import Vectors


class Searchable:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.dictionary = Dictionary(snapshot)
        self.tags = TagIndex(snapshot)
        self.fields = Fields(snapshot)
        self.links = Links(snapshot)
        self.regions: dict[str, Region] = {}  # of the latest conditions on fields
        self.texts = StoredTexts(snapshot)
        self.docs_in_files = lru_cache(1)(partial(_docs_in_files, snapshot.catalog))

    @cached_property
    def vectors(self) -> "Vectors":
        from xmlsift.retriever.match.nearness import Vectors

        return Vectors(self.snapshot)

    @cached_property
    def english_share(self) -> float:
        return english_share(self.snapshot.segments)

    @cached_property
    def word_weights(self) -> WordWeights:
        return WordWeights(self.snapshot.collection, self.snapshot.segments, self.snapshot.documents)

    @cached_property
    def fragments(self) -> Fragments:
        return Fragments(self.snapshot)


def _docs_in_files(catalog: Catalog, patterns: tuple[str, ...]) -> Mask:
    """Which documents come from files that match any of some globs."""
    chosen = np.array([*(matches(path, patterns) for path in catalog.paths.all()), False])
    return chosen[catalog.doc_files]
