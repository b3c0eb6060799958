"""Merges segments by analysing their stored XML again, which also purges deleted documents."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.document import Document
from xmlsift.documents.parser import Parser
from xmlsift.documents.sources.naming import Origin
from xmlsift.indexer.inventory import Inventory, Part
from xmlsift.indexer.segments import Written, write_segments
from xmlsift.settings import IndexSettings
from xmlsift.store.catalog import DELETED
from xmlsift.store.files import FileRef
from xmlsift.store.format_1 import OldSegment
from xmlsift.store.segment import Segment
from xmlsift.workers import Workers

# This many segments of about one size become one, so a document is rewritten a logarithmic number of times.
_FAN_IN = 4
_SMALLEST_TIER = 1 << 14  # words

Source = tuple[FileRef, NDArray[np.int32]]  # a segment, and the file of each of its documents


@dataclass(frozen=True)
class Merger:
    folder: Path
    settings: IndexSettings
    budget: int

    def merge(self, inventory: Inventory, outdated: list[Part], workers: Workers) -> None:
        """Rewrites the outdated parts, and merges small ones."""
        inventory.parts = [part for part in inventory.parts if part.documents]
        groups = self._plan(inventory.parts)
        groups += [
            [part] for part in outdated if part in inventory.parts and not any(part in group for group in groups)
        ]
        tasks = [[(part.segment.file.ref, part.doc_files) for part in group] for group in groups]
        for group, written in zip(groups, workers.map(self._rewrite, tasks), strict=True):
            inventory.replace(group, written)

    def _plan(self, parts: list[Part]) -> list[list[Part]]:
        """Only a tier that has just grown is merged, and what one write adds to it counts once."""
        tiers = defaultdict(list)
        for part in parts:
            if part.segment.memory_to_build * (_FAN_IN - 1) < self.budget:
                tiers[(part.words // _SMALLEST_TIER).bit_length() // 2].append(part)
        ages = ((tier, sum(part.derived is not None for part in tier)) for tier in tiers.values())
        return [tier for tier, old in ages if _FAN_IN - 1 <= old < len(tier)]

    def _rewrite(self, sources: list[Source]) -> Written:
        return rewritten(self.folder, self.settings, self.budget, Segment, sources)


def rewritten(
    folder: Path, settings: IndexSettings, budget: int, reader: type[Segment | OldSegment], sources: list[Source]
) -> Written:
    parser = Parser(settings.reading)

    def documents() -> Iterator[tuple[int, Origin, Document]]:
        for ref, doc_files in sources:
            segment = reader(folder, ref)
            for doc in np.flatnonzero(doc_files != DELETED).tolist():
                yield int(doc_files[doc]), segment.origin(doc), parser.parse(*segment.xml(doc))

    return write_segments(folder, documents(), settings, budget)
