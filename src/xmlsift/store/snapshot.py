"""An index as it stood at one moment. Later writes do not change it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Self

import numpy as np

from xmlsift.errors import DamagedIndexError, XmlsiftError
from xmlsift.settings import IndexSettings
from xmlsift.store.catalog import Catalog
from xmlsift.store.derived import Derived, PhraseList
from xmlsift.store.files import ArrayFile
from xmlsift.store.kernels.collection import Collection
from xmlsift.store.kernels.strings import Ids
from xmlsift.store.kernels.units import Units
from xmlsift.store.manifest import FORMAT, Manifest, read_manifest
from xmlsift.store.places import doc_of, place_of, position_of
from xmlsift.store.segment import Ints, Segment


class Snapshot:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self.settings = IndexSettings.from_json(manifest.settings)
        self.segments = [Segment(folder, ref) for ref in manifest.segments]
        self.derived = [Derived(folder, ref) for ref in manifest.derived]
        self.phrases = PhraseList(folder, manifest.phrases) if manifest.phrases else None
        self.catalog = Catalog(folder, manifest.catalog)
        self.documents = len(self.catalog.order)
        self.collection = Collection([segment.reader for segment in self.segments], self.catalog.ranks, self.documents)
        self.units = Units(self.collection, self.segments)
        names = [segment.names for segment in self.segments]
        self.doc_id: Callable[[int], str] = Ids(self.collection, names, self.catalog.renamed, self.catalog.new_ids).of
        self.mean_length = max(self.catalog.words, 1) / max(self.documents, 1)

    @classmethod
    def open(cls, folder: Path) -> Self:
        manifest = read_manifest(folder)
        while True:
            try:
                return cls(folder, manifest)
            except FileNotFoundError as error:
                # A writer may have replaced the manifest, and deleted its files, since we read it.
                stale, manifest = manifest, read_manifest(folder)
                if manifest == stale:
                    raise DamagedIndexError(f"{Path(error.filename).name} is missing") from None

    @property
    def outdated_by(self) -> str:
        """Why it must be migrated before it is searched, if it must."""
        if self.manifest.format != FORMAT:
            return f"it is in format {self.manifest.format}, and the present one is {FORMAT}"
        with self.blaming_damage():
            codes = sorted({code for segment in self.segments for code in segment.changed_languages()})
        return f"the stemmer or stop list for {', '.join(codes)} has changed" if codes else ""

    def verify(self) -> None:
        """Raises DamagedIndexError unless every file has its checksum."""
        parts: list[Segment | Derived | PhraseList | Catalog] = [*self.segments, *self.derived, self.catalog]
        for part in [*parts, self.phrases] if self.phrases else parts:
            part.file.verify()

    @contextmanager
    def blaming_damage(self) -> Iterator[None]:
        """Queries read no checksums, so damage can show as any error. This makes that a DamagedIndexError."""
        try:
            yield
        except (XmlsiftError, TypeError, AttributeError):  # damage changes numbers; these are the caller's slips
            raise
        except Exception:
            self.verify()
            raise

    @cached_property
    def bases(self) -> list[int]:
        """The number of each segment's first document."""
        return list(accumulate((segment.count for segment in self.segments), initial=0))[:-1]

    def segment_of(self, doc: int) -> tuple[Segment, int]:
        number, local = self.collection.locate(doc)
        return self.segments[number], local

    def find(self, doc_id: str) -> int | None:
        order = self.catalog.order.data
        rank = bisect_left(order, doc_id, key=self.doc_id)
        return order[rank] if rank < len(order) and self.doc_id(order[rank]) == doc_id else None

    def number_of(self, doc_id: str) -> int:
        number = self.find(doc_id)
        if number is None:
            raise XmlsiftError(f"the index has no document {doc_id!r}")
        return number

    def name_of(self, doc: int) -> str:
        """Its file's name less suffixes, or its record's id."""
        segment, local = self.segment_of(doc)
        return segment.names[local]

    def file_of(self, doc: int) -> str:
        return self.catalog.paths[int(self.catalog.doc_files[doc])]

    def renumbered(self, spans: Ints, segment: int) -> Ints:
        """A segment's spans by the collection's document numbers, less those of deleted documents."""
        spans[:, :2] += place_of(self.bases[segment])
        return spans if self.documents == self.collection.count else spans[self.catalog.ranks[doc_of(spans[:, 0])] >= 0]

    def sentences_with(self, phrases: Ints) -> Ints:
        """The places, sorted, at which the sentences that hold any of these phrases start."""
        parts = [
            self.renumbered(segment.places(np.sort(derived.sentences(phrases)[0]))[:, None], number)[:, 0]
            for number, (segment, derived) in enumerate(zip(self.segments, self.derived, strict=True))
        ]
        return np.concatenate([np.empty(0, np.int64), *parts])

    def first_sentences(self, phrases: Ints) -> Ints:
        """For each phrase, the place of its first sentence in the order of document ids, or else -1."""
        none = np.iinfo(np.int64).max
        firsts = np.full(len(phrases), none)
        for segment, derived, base in zip(self.segments, self.derived, self.bases, strict=True):
            positions, counts = derived.sentences(phrases)
            places = segment.places(positions)
            ranks = self.catalog.ranks[doc_of(places) + base].astype(np.int64)
            ranked = np.where(ranks < 0, none, place_of(ranks, position_of(places)))
            np.minimum.at(firsts, np.repeat(np.arange(len(phrases)), counts), ranked)
        found = firsts != none
        docs = self.catalog.order[doc_of(firsts[found])].astype(np.int64)
        firsts[found] = place_of(docs, position_of(firsts[found]))
        return np.where(found, firsts, -1)


def find_damage(folder: Path) -> list[str]:
    """A line for each file that is missing or is not as it was written."""
    while True:
        manifest, problems = read_manifest(folder), []
        for ref in manifest.files():
            try:
                ArrayFile(folder, ref).verify()
            except DamagedIndexError as error:
                problems.append(error.args[0])
            except FileNotFoundError:
                problems.append(f"{ref.name} is missing")
        if not problems or read_manifest(folder) == manifest:
            return problems
