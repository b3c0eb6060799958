"""What an index holds while it is being changed: its files, its segments, and which documents are alive."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate, compress, count
from operator import attrgetter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.sources.listing import SourceFile
from xmlsift.documents.sources.naming import assign_ids
from xmlsift.indexer.file_states import NeedStates
from xmlsift.indexer.segments import Written
from xmlsift.paths import folder_prefix
from xmlsift.store.catalog import DELETED, STALE, FileRow, FileTable, write_catalog
from xmlsift.store.files import FileRef
from xmlsift.store.kernels.name_order import NameOrder
from xmlsift.store.segment import Segment
from xmlsift.store.snapshot import Snapshot


@dataclass(eq=False)
class Part:
    segment: Segment
    doc_files: NDArray[np.int32]  # each document's row in the list of files, or DELETED
    derived: FileRef | None = None
    old_base: int | None = None  # the number of its first document before this change

    @property
    def words(self) -> int:
        """In documents that are alive."""
        starts, deleted = self.segment.word_starts, np.flatnonzero(self.doc_files == DELETED)
        return int(starts[-1]) - int((starts[deleted + 1] - starts[deleted]).sum())

    @property
    def documents(self) -> int:
        return int(np.count_nonzero(self.doc_files != DELETED))

    def discard(self, chosen: NDArray[np.bool_]) -> None:
        self.doc_files[chosen] = DELETED

    @property
    def has_deletions(self) -> bool:
        return bool((self.doc_files == DELETED).any())


class Inventory:
    def __init__(self, folder: Path, snapshot: Snapshot | None) -> None:
        self.folder = folder
        self.parts: list[Part] = []
        self.files = FileTable(*([] for _ in FileRow._fields))  # only appended to, so that rows keep their meaning
        self.changed_words = 0
        self.is_changed = False
        self._catalog = snapshot.catalog if snapshot else None
        if snapshot:
            self.files = snapshot.catalog.files()
            for segment, base, derived in zip(
                snapshot.segments, snapshot.bases, snapshot.manifest.derived, strict=True
            ):
                self.parts.append(
                    Part(segment, snapshot.catalog.doc_files[base : base + segment.count].copy(), derived, base)
                )
        self.rows = dict(zip(self.files.paths, count()))

    @property
    def words(self) -> int:
        return sum(part.words for part in self.parts)

    @property
    def documents(self) -> int:
        return sum(part.documents for part in self.parts)

    def mark_stale(self, row: int) -> None:
        self.files.sizes[row] = min(self.files.sizes[row], STALE)

    def compare(self, files: list[SourceFile], states: NeedStates) -> tuple[list[SourceFile], list[str]]:
        """Those of the files that are new or have changed, and the paths of all other files in the index.

        A file keeps the longest relative path that it was ever found by, so that its id does not depend on
        whether it was updated alone or with its folder.
        """
        paths, relatives, sizes, changed, _, needs, need_states, *_ = self.files
        lacking, is_other = [], [True] * len(paths)
        for file, row in zip(files, map(self.rows.get, map(attrgetter("path"), files)), strict=True):
            if row is None:
                lacking.append(file)
                continue
            is_other[row] = False
            if len(file.relative) > len(relatives[row]):
                relatives[row], self.is_changed = file.relative, True
            is_changed = sizes[row] != file.size or changed[row] != file.changed
            if is_changed or (needs[row] and states.of(file.path, needs[row]) != need_states[row]):
                lacking.append(file._replace(relative=relatives[row]))
        return lacking, list(compress(paths, is_other))

    def paths_under(self, root: str) -> list[str]:
        prefix = folder_prefix(root)
        return [path for path in self.rows if path.startswith(prefix) or path == root]

    def count_documents(self, paths: list[str]) -> int:
        rows = [self.rows[path] for path in paths]
        return sum(int(np.isin(part.doc_files, rows).sum()) for part in self.parts)

    def move_file(self, old: str, new: str, listed: SourceFile | None = None, is_same: bool = False) -> None:
        """`listed` is the file at the new path. Unless it is the same, it will be compared as any other."""
        row = self.rows[new] = self.rows.pop(old)
        self.files.paths[row], self.is_changed = new, True
        if listed:
            self.files.relatives[row] = listed.relative
            if is_same:
                self.files.changed[row] = listed.changed

    def drop_files(self, paths: list[str]) -> int:
        """Returns the number of documents dropped."""
        return self.drop_rows([self.rows.pop(path) for path in paths if path in self.rows])

    def drop_rows(self, rows: list[int]) -> int:
        if not rows:
            return 0
        self.is_changed = True
        return sum(self.drop_documents(part, np.isin(part.doc_files, rows)) for part in self.parts)

    def drop_numbered(self, docs: list[int]) -> int:
        """Drops documents by their numbers in the collection, until their files are indexed again."""
        dropped, base, rows = 0, 0, set()
        for part in self.parts:
            chosen = np.isin(base + np.arange(part.segment.count), docs)
            rows.update(part.doc_files[chosen].tolist())
            dropped += self.drop_documents(part, chosen)
            base += part.segment.count
        for row in rows:
            self.mark_stale(row)
        for part in self.parts:
            rows.difference_update(np.unique(part.doc_files).tolist())
        self.drop_files([self.files.paths[row] for row in rows])
        return dropped

    def drop_documents(self, part: Part, chosen: NDArray[np.bool_]) -> int:
        if not chosen.any():
            return 0
        self.changed_words += int(np.diff(part.segment.word_starts)[chosen].sum())
        part.discard(chosen)
        self.is_changed = True
        return int(chosen.sum())

    def add_file(self, file: FileRow) -> int:
        self.rows[file.path], self.is_changed = len(self.files.paths), True
        for column, value in zip(self.files, file, strict=True):
            column.append(value)  # type: ignore[attr-defined]
        return self.rows[file.path]

    def add_segments(self, written: Written, rows: list[int] | None = None) -> list[Part]:
        """`rows` turns the file numbers of the runs into rows of the list of files."""
        files, counts = np.array(written.runs, np.int32).reshape(-1, 2).T
        doc_files = np.repeat(files if rows is None else np.array(rows, np.int32)[files], counts)
        added = []
        for ref in written.segments:
            segment = Segment(self.folder, ref)
            added.append(Part(segment, doc_files[: segment.count]))
            doc_files = doc_files[segment.count :]
        self.parts += added
        return added

    def replace(self, group: list[Part], written: Written) -> None:
        """The new segments take the group's place, so that the records of a file stay in order."""
        at = self.parts.index(group[-1])
        earlier, later = [part for part in self.parts[:at] if part not in group], self.parts[at + 1 :]
        self.parts = earlier
        self.add_segments(written)
        self.parts += later

    def write_catalog(self) -> tuple[FileRef, set[str]]:
        """Also gives the ids that are not their documents' names."""
        is_kept = np.zeros(len(self.files.paths) + 1, bool)  # the last stands for DELETED
        is_kept[np.fromiter(self.rows.values(), np.intp)] = True
        new_rows = np.where(is_kept, np.cumsum(is_kept, dtype=np.int32) - 1, DELETED)
        doc_files = np.concatenate([np.empty(0, np.int32), *(part.doc_files for part in self.parts)])
        files = FileTable(*(list(compress(column, is_kept.data)) for column in self.files))  # type: ignore[arg-type]
        order, renamed = self._ids()
        catalog = write_catalog(self.folder, files, new_rows[doc_files], order, renamed, self.words)
        return catalog, set(renamed.values())

    def _bases(self) -> list[int]:
        return list(accumulate((part.segment.count for part in self.parts), initial=0))

    def by_name(self) -> tuple[NameOrder, NDArray[np.int32], set[int]]:
        """The live documents in order of name, and those that share one. Only those that are new are sorted."""
        names = NameOrder([part.segment.names for part in self.parts], {})
        numbers = np.full(len(self._catalog.ranks) if self._catalog else 0, DELETED, np.int32)
        waiting = []
        for part, base in zip(self.parts, self._bases(), strict=False):
            if part.old_base is None:
                waiting.append(base + np.flatnonzero(part.doc_files != DELETED))
            else:
                own = numbers[part.old_base :][: part.segment.count]
                np.copyto(own, np.arange(base, base + len(own), dtype=np.int32), where=part.doc_files != DELETED)
        order, sharing = numbers, set()
        if self._catalog:
            renamed = numbers[self._catalog.renamed]
            waiting.append(renamed[renamed != DELETED].astype(np.int64))
            numbers[self._catalog.renamed] = DELETED
            order = numbers[self._catalog.order]
            order = order[order != DELETED]
        for docs in filter(len, waiting):
            order, twins = names.inserted(order, docs)
            sharing |= twins
        return names, order, sharing

    def part_of(self, docs: list[int]) -> list[tuple[Part, int]]:
        """For each, its part and its number there."""
        bases = self._bases()
        return [(self.parts[at := bisect_right(bases, doc) - 1], doc - bases[at]) for doc in docs]

    def _ids(self) -> tuple[NDArray[np.int32], dict[int, str]]:
        """The live documents in order of id, and the ids of those whose names clash."""
        _, order, clashing = self.by_name()
        renamed: dict[int, str] = {}
        while clashing:
            docs = sorted(clashing.union(renamed))
            places = self.part_of(docs)
            origins, rows = (
                [part.segment.origin(at) for part, at in places],
                [part.doc_files[at] for part, at in places],
            )
            new = assign_ids(
                origins, [self.files.relatives[row] for row in rows], [self.files.paths[row] for row in rows]
            )
            renamed = dict(zip(docs, new, strict=True))
            ids = NameOrder([part.segment.names for part in self.parts], renamed)
            order, clashing = ids.inserted(order[~np.isin(order, docs)], np.array(docs, np.int64))
        return order, renamed
