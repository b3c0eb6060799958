"""The collection's elements by tag, its fragments, and its documents as text. Each is loaded on first use."""

import threading
from collections import defaultdict
from functools import cached_property
from math import log

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.parser import Parser
from xmlsift.documents.sources.filenames import matches
from xmlsift.errors import XmlsiftError
from xmlsift.retriever.match.spans import Mask, Spans, ranges
from xmlsift.settings import IndexSettings
from xmlsift.store.segment import Ints
from xmlsift.store.snapshot import Snapshot
from xmlsift.text.analysis import InlineRule, Text, Vocabulary

_TAGS_KEPT = 128


class SortedSpans:
    def __init__(self, spans: Spans) -> None:
        self.spans, self.starts = spans, np.ascontiguousarray(spans[:, 0])

    def rows(self, docs: Ints) -> Ints:
        """Those in these documents, document by document."""
        return ranges(self.starts.searchsorted(docs << 32), self.starts.searchsorted(docs + 1 << 32))

    def within(self, docs: Ints) -> Spans:
        return self.spans.take(self.rows(docs), axis=0)


class Structure:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.settings = IndexSettings.from_json(snapshot.manifest.settings)
        self._by_tag: dict[tuple[str, ...], SortedSpans] = {}
        self._in_files: tuple[str | None, Mask] = (None, np.empty(0, bool))
        self._parser, self._parsing = Parser(self.settings.reading), threading.Lock()

    @cached_property
    def tags(self) -> dict[str, list[tuple[int, int]]]:
        """Each tag in lower case, with its segments and its number in each."""
        tags = defaultdict(list)
        for number, segment in enumerate(self.snapshot.segments):
            for tag, name in enumerate(segment.tag_names):
                tags[name.lower()].append((number, tag))
        return dict(tags)

    def number_of(self, doc: str) -> int:
        number = self.snapshot.find(doc)
        if number is None:
            raise XmlsiftError(f"the index has no document {doc!r}")
        return number

    def has_tag(self, name: str) -> bool:
        return name.lower() in self.tags

    def similar_tags(self, name: str) -> list[str]:
        from difflib import get_close_matches

        return get_close_matches(name.lower(), self.tags, 3, 0.6)

    def elements(self, *names: str) -> SortedSpans:
        """The elements with any of these names ("*": all) that hold words. The reference is the depth."""
        if (found := self._by_tag.get(names)) is None:
            if len(self._by_tag) >= _TAGS_KEPT:
                self._by_tag = {}
            found = self._by_tag[names] = self._load_elements(names)
        return found

    def _load_elements(self, names: tuple[str, ...]) -> SortedSpans:
        snapshot, parts = self.snapshot, [np.empty((0, 3), np.int64)]
        for name in self.tags if "*" in names else {name.lower() for name in names}:
            for number, tag in self.tags.get(name, ()):
                parts.append(snapshot.renumbered(snapshot.segments[number].extents(tag), number))
        spans = np.concatenate(parts)
        is_sorted = (spans[1:, 0] >= spans[:-1, 0]).all()
        return SortedSpans(spans if is_sorted else spans[spans[:, 0].argsort(kind="stable")])

    @cached_property
    def fragments(self) -> SortedSpans:
        """The reference is the fragment's row in its segment."""
        parts = [np.empty((0, 3), np.int64)]
        for number, segment in enumerate(self.snapshot.segments):
            positions = segment.fragment_positions()
            starts = segment.places(positions[:-1])
            spans = np.column_stack([starts, starts + np.diff(positions), np.arange(len(starts))])
            parts.append(self.snapshot.renumbered(spans, number))
        return SortedSpans(np.concatenate(parts))

    def _fragment_column(self, columns: list[NDArray[np.generic]]) -> NDArray[np.float64]:
        spans = self.fragments.spans
        first_rows = np.cumsum([0, *map(len, columns)])
        segments = np.searchsorted(self.snapshot.bases, spans[:, 0] >> 32, "right") - 1
        result: NDArray[np.float64] = np.concatenate([np.empty(0), *columns])[first_rows[segments] + spans[:, 2]]
        return result

    @cached_property
    def squared_norms(self) -> NDArray[np.float64]:
        return self._fragment_column([derived.squared_norms for derived in self.snapshot.derived])

    @cached_property
    def fragment_lengths(self) -> NDArray[np.float64]:
        return self._fragment_column([segment.fragments.column(2) for segment in self.snapshot.segments])

    def fragment_idf(self, places: Ints) -> float:
        """ln(N / n), where n of the N fragments hold one of these sorted places."""
        rows = self.fragments.starts.searchsorted(places, "right")
        return log(len(self.fragments.starts) / (1 + np.count_nonzero(np.diff(rows)))) if len(rows) else 0.0

    @cached_property
    def _inline_places(self) -> Ints:
        parts = [
            segment.places(np.flatnonzero(segment.inline_bits())) + (base << 32)
            for segment, base in zip(self.snapshot.segments, self.snapshot.bases, strict=True)
        ]
        return np.concatenate([*parts, [np.iinfo(np.int64).max]])

    def is_inline(self, places: Ints) -> Mask:
        result: Mask = self._inline_places[self._inline_places.searchsorted(places)] == places
        return result

    def files_matching(self, pattern: str) -> Mask:
        """Which documents come from files that match a glob."""
        known, docs = self._in_files
        if known != pattern:
            catalog = self.snapshot.catalog
            docs = np.array([*(matches(path, [pattern]) for path in catalog.paths.all()), False])[catalog.doc_files]
            self._in_files = (pattern, docs)
        return docs

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(InlineRule(self.settings.layout.min_inline, self.settings.layout.min_sibling))

    def text(self, doc: int, vocabulary: Vocabulary | None = None) -> Text:
        """Analyses a stored document again, which gives the positions that the index has."""
        segment, local = self.snapshot.segment_of(doc)
        xml, profile = segment.xml(local)
        with self._parsing:
            document = self._parser.parse(xml, profile)
        return (self.vocabulary() if vocabulary is None else vocabulary).analyze(document)
