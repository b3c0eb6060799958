"""An index as it stood at one moment. Later writes do not change it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise, starmap
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.roles import MINOR_ZONE
from xmlsift.errors import DamagedIndexError, XmlsiftError
from xmlsift.settings import IndexSettings
from xmlsift.store.catalog import Catalog
from xmlsift.store.columns import offsets_of
from xmlsift.store.derived import Derived, PhraseList
from xmlsift.store.files import ArrayFile
from xmlsift.store.format_1 import OldFile
from xmlsift.store.kernels.collection import Collection
from xmlsift.store.kernels.stored_text import StoredText, text_of
from xmlsift.store.kernels.strings import Ids
from xmlsift.store.kernels.units import Units
from xmlsift.store.manifest import FORMAT, Manifest, read_manifest
from xmlsift.store.markup import Element
from xmlsift.store.places import doc_of, place_of, position_of
from xmlsift.store.segment import Ints, Segment
from xmlsift.store.vectors import VectorFile
from xmlsift.text.marks import ZONE_SHIFT
from xmlsift.text.outline import joined_title, title_lines


class OutdatedError(Exception):
    """The index must be migrated before it is searched."""

    def __init__(self, manifest: Manifest, cause: str) -> None:
        self.manifest, self.cause = manifest, cause


class Snapshot:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        if manifest.format != FORMAT:
            raise OutdatedError(manifest, f"it is in format {manifest.format}, and the present one is {FORMAT}")
        self.folder, self.manifest = folder, manifest
        self.settings = IndexSettings.from_json(manifest.settings)
        self.segments = [Segment(folder, ref) for ref in manifest.segments]
        self.derived = [Derived(folder, ref) for ref in manifest.derived]
        self.phrases = PhraseList(folder, manifest.phrases) if manifest.phrases else None
        self.vectors = [VectorFile(folder, ref) for ref in manifest.vectors]
        self.catalog = Catalog(folder, manifest.catalog)
        self.documents = self.catalog.documents
        self.collection = Collection([segment.reader for segment in self.segments], self.catalog.ranks, self.documents)
        self.units = Units(self.collection, self.segments)
        names = [segment.names for segment in self.segments]
        self.ids = Ids(self.collection, names, self.catalog.renamed, self.catalog.new_ids)
        self.doc_id: Callable[[int], str] = self.ids.of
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

    @classmethod
    def open_current(cls, folder: Path) -> Self:
        """Also raises OutdatedError if its words would not get the same terms today."""
        snapshot = cls.open(folder)
        if codes := sorted({code for segment in snapshot.segments for code in segment.changed_languages()}):
            raise OutdatedError(snapshot.manifest, f"the stemmer or stop list for {', '.join(codes)} has changed")
        return snapshot

    @cached_property
    def bases(self) -> list[int]:
        """The number of each segment's first document."""
        return list(accumulate((segment.count for segment in self.segments), initial=0))[:-1]

    @cached_property
    def lengths(self) -> Ints:
        """Each document's number of words."""
        return np.concatenate([np.empty(0, np.int64), *(np.diff(segment.word_starts) for segment in self.segments)])

    def segment_of(self, doc: int) -> tuple[Segment, int]:
        number, local = self.collection.locate(doc)
        return self.segments[number], local

    def text_of(self, doc: int) -> StoredText:
        text: StoredText = text_of(self.collection, doc)
        return text

    def where_written(self, places: Ints, passes: Callable[[str], object], gap: bool = False) -> NDArray[np.bool_]:
        """At which of some ascending places the word as written, or the gap before it, passes a test.

        The place after a document's last word has a gap too. In it, a zero character ends the document.
        """
        result = np.empty(len(places), bool)
        for segment, rows, (words, _, _, gaps, _) in self._forward_at(places):
            numbers, strings = (gaps, segment.forward.gaps) if gap else (words, segment.forward.words)
            distinct, inverse = np.unique(numbers, return_inverse=True)
            result[rows] = np.array([bool(passes(strings[number])) for number in distinct.tolist()])[inverse]
        return result

    def marks_at(self, places: Ints) -> Ints:
        """They ascend."""
        return np.concatenate([np.empty(0, np.int64), *(found[-1] for _, _, found in self._forward_at(places))])

    def by_segment(self, places: Ints) -> Iterator[tuple[Segment, slice, Ints, Ints]]:
        """For ascending places: each segment, its rows, and their documents and positions by its own numbers."""
        cuts = [*places.searchsorted(place_of(np.array(self.bases, np.int64))), len(places)]
        for segment, base, rows in zip(self.segments, self.bases, starmap(slice, pairwise(cuts)), strict=True):
            if len(own := places[rows]):
                docs = doc_of(own) - base
                yield segment, rows, docs, segment.word_starts[docs] + position_of(own)

    def _forward_at(self, places: Ints) -> Iterator[tuple[Segment, slice, Ints]]:
        return (
            (segment, rows, segment.forward.at(positions)) for segment, rows, _, positions in self.by_segment(places)
        )

    def element(self, doc: int, first: int, stop: int, depth: int) -> Element:
        """The one with these words at this depth."""
        (segment, local), text = self.segment_of(doc), self.text_of(doc)
        start, end = text.stretch_of_words(first, first + 1)
        return segment.markup.find(local, (text.base + start, text.base + end), first, stop, depth)

    def locate(self, doc: int, start: int, end: int) -> tuple[int, int, Element]:
        """The offset and length of a stretch of the readable text, and the smallest element around it."""
        (segment, local), text = self.segment_of(doc), self.text_of(doc)
        return segment.markup.locate(local, text.base, start, end)

    def anchor(self, doc: int, word: int) -> str | None:
        """The nearest id at or before a word."""
        (segment, local), text = self.segment_of(doc), self.text_of(doc)
        if word >= text.words:
            return None
        _, place, _, _, marks = text.at(np.array([word]))[:, 0].tolist()
        return segment.markup.anchor(local, text.base, place, marks >> ZONE_SHIFT & 3 == MINOR_ZONE)

    def tag_counts(self, segment: int) -> list[tuple[str, int, int, int, int]]:
        """The name, flow, kind and traits of a segment's live elements, with how many have each."""
        return self.segments[segment].markup.tag_counts(self.catalog.ranks[self.bases[segment] :] >= 0)

    def title_parts(self, doc: int) -> list[str]:
        return title_lines(self.text_of(doc))

    def title_of(self, doc: int) -> str:
        """The document's own title, or else its name."""
        return joined_title(self.title_parts(doc)) or self.name_of(doc)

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

    def is_whole_file(self, doc: int) -> bool:
        """Or else it is a record, or a member of an archive."""
        segment, local = self.segment_of(doc)
        origin = segment.origin(local)
        return not (origin.is_record or origin.member)

    def relative_path_of(self, doc: int) -> str:
        """Of its file, below the path that was indexed."""
        return self.catalog.relatives[int(self.catalog.doc_files[doc])]

    def renumbered(self, spans: Ints, segment: int) -> Ints:
        """A segment's spans by the collection's document numbers, less those of deleted documents."""
        spans[:, :2] += place_of(self.bases[segment])
        return spans if self.documents == self.collection.count else spans[self.catalog.ranks[doc_of(spans[:, 0])] >= 0]

    def sentences_with(self, groups: list[Ints]) -> list[Ints]:
        """For each group of phrases: the places, sorted, at which the sentences that hold any of them start."""
        phrases = np.concatenate([np.empty(0, np.int64), *groups])
        ends = offsets_of([len(group) for group in groups])
        parts: list[list[Ints]] = [[np.empty(0, np.int64)] for _ in groups]
        for segment, derived, base in zip(self.segments, self.derived, self.bases, strict=True):
            sentences, counts = derived.sentences(phrases)
            stretches = list(pairwise(offsets_of(counts)[ends].tolist()))
            for start, stop in stretches:
                sentences[start:stop].sort()
            places = segment.sentence_places(sentences) + place_of(base)
            for own, (start, stop) in zip(parts, stretches, strict=True):
                own.append(places[start:stop])
        found = map(np.concatenate, parts)
        if self.documents == self.collection.count:
            return list(found)
        return [places[self.catalog.ranks[doc_of(places)] >= 0] for places in found]

    def first_sentences(self, phrases: Ints) -> Ints:
        """For each phrase, the place of its first sentence in the order of document ids, or else -1."""
        none = np.iinfo(np.int64).max
        firsts = np.full(len(phrases), none)
        for segment, derived, base in zip(self.segments, self.derived, self.bases, strict=True):
            sentences, counts = derived.sentences(phrases)
            places = segment.sentence_places(sentences)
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
                (ArrayFile if manifest.format == FORMAT else OldFile)(folder, ref).verify()
            except DamagedIndexError as error:
                problems.append(error.args[0])
            except FileNotFoundError:
                problems.append(f"{ref.name} is missing")
        if not problems or read_manifest(folder) == manifest:
            return problems
