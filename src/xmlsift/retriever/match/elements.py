"""The collection's elements by tag. A tag's elements are loaded on first use."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from xmlsift.documents import roles
from xmlsift.retriever.match.kernels.zones import blocks_in_zone
from xmlsift.retriever.match.spans import SortedSpans, Spans
from xmlsift.store.segment import Ints
from xmlsift.store.snapshot import Snapshot

_TAGS_KEPT = 128
ROLE_ZONES = {"title": roles.TITLE_ZONE, "heading": roles.HEADING_ZONE}


class TagIndex:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._loaded: dict[tuple[str, ...], SortedSpans] = {}

    @cached_property
    def _numbers(self) -> dict[str, list[tuple[int, int]]]:
        """Each tag in lower case, with its segments and its number in each."""
        tags = defaultdict(list)
        for number, segment in enumerate(self._snapshot.segments):
            for tag, name in enumerate(segment.tag_names):
                tags[name.lower()].append((number, tag))
        return dict(tags)

    def __contains__(self, name: str) -> bool:
        """Segments also name the tags of documents that have been deleted, or that others have."""
        name = name.lower()
        if name not in self._numbers:
            return False
        return any(self._has_words(segment, tag) for segment, tag in self._numbers[name]) or name in self._live_names

    def _has_words(self, number: int, tag: int) -> bool:
        snapshot = self._snapshot
        if snapshot.documents == snapshot.collection.count:
            return snapshot.segments[number].has_extents(tag)
        return len(self.elements(snapshot.segments[number].tag_names[tag]).spans) > 0

    @cached_property
    def _live_names(self) -> set[str]:
        """This reads all the markup."""
        segments = range(len(self._snapshot.segments))
        return {name.lower() for segment in segments for name, *_ in self._snapshot.tag_counts(segment)}

    def nearest(self, name: str) -> list[str]:
        from difflib import get_close_matches

        return [each for each in get_close_matches(name.lower(), self._numbers, 10, 0.6) if each in self][:3]

    def missing(self, name: str) -> str:
        """The message for a tag that the index lacks."""
        similar = self.nearest(name)
        return f"the index has no tag {name!r}" + (f". Did you mean {' or '.join(similar)}?" if similar else "")

    def elements(self, *names: str) -> SortedSpans:
        """The elements with any of these names ("*": all) that hold words. The reference is the depth."""
        if (found := self._loaded.get(names)) is None:
            if len(self._loaded) >= _TAGS_KEPT:
                self._loaded = {}
            found = self._loaded[names] = self._load(names)
        return found

    def scopes(self, name: str, docs: Ints) -> Spans:
        """What `name:` means in these ascending documents: the elements with that tag, or with that role."""
        spans = self.elements(name).within(docs)
        if (zone := ROLE_ZONES.get(name.lower())) is None:
            return spans
        spans = np.concatenate([spans, blocks_in_zone(self._snapshot.collection, np.asarray(docs, np.int64), zone)])
        return spans[spans[:, 0].argsort(kind="stable")]

    def _load(self, names: tuple[str, ...]) -> SortedSpans:
        snapshot, parts = self._snapshot, [np.empty((0, 3), np.int64)]
        for name in self._numbers if "*" in names else {name.lower() for name in names}:
            for number, tag in self._numbers.get(name, ()):
                parts.append(snapshot.renumbered(snapshot.segments[number].extents(tag), number))
        spans = np.concatenate(parts)
        is_sorted = (spans[1:, 0] >= spans[:-1, 0]).all()
        return SortedSpans(spans if is_sorted else spans[spans[:, 0].argsort(kind="stable")])
