"""What an index holds while it is being changed: its files, its segments, and which documents are alive."""

from dataclasses import dataclass
from itertools import compress, count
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
from xmlsift.store.segment import Segment
from xmlsift.store.snapshot import Snapshot


@dataclass(eq=False)
class Part:
    segment: Segment
    doc_files: NDArray[np.int32]  # each document's row in the list of files, or DELETED
    derived: FileRef | None = None

    @property
    def words(self) -> int:
        """In documents that are alive."""
        return int(np.diff(self.segment.word_starts)[self.doc_files != DELETED].sum())

    @property
    def documents(self) -> int:
        return int((self.doc_files != DELETED).sum())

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
        if snapshot:
            self.files = snapshot.catalog.files()
            for segment, base, derived in zip(
                snapshot.segments, snapshot.bases, snapshot.manifest.derived, strict=True
            ):
                self.parts.append(
                    Part(segment, snapshot.catalog.doc_files[base : base + segment.count].copy(), derived)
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
        order, renamed = self._ids(doc_files)
        catalog = write_catalog(self.folder, files, new_rows[doc_files], order, renamed, self.words)
        return catalog, set(renamed.values())

    def _ids(self, doc_files: NDArray[np.int32]) -> tuple[NDArray[np.int32], dict[int, str]]:
        """The live documents in order of id, and the ids of those whose names clash."""
        bases = np.cumsum([0, *(part.segment.count for part in self.parts)])
        ids = np.empty(len(doc_files), np.dtypes.StringDType())
        for part, base in zip(self.parts, bases.tolist(), strict=False):
            ids[base : base + part.segment.count] = part.segment.names.all()
        ids[doc_files == DELETED] = ""
        deleted = int((doc_files == DELETED).sum())
        renamed: dict[int, str] = {}
        while True:
            order = np.argsort(ids, kind="stable")[deleted:].astype(np.int32)
            # A block at a time, so that millions of ids are never held twice.
            blocks = (order[start : start + 65537] for start in range(0, len(order), 65536))
            twins = [(block, np.flatnonzero(ids[block[1:]] == ids[block[:-1]])) for block in blocks]
            clashing = {doc for block, at in twins for doc in block[np.union1d(at, at + 1)].tolist()}
            if not clashing:
                return order, renamed
            docs = sorted(clashing.union(renamed))
            parts = (bases.searchsorted(docs, "right") - 1).tolist()
            origins = [self.parts[at].segment.origin(doc - bases[at]) for at, doc in zip(parts, docs, strict=True)]
            rows = doc_files[docs].tolist()
            ids[docs] = new = assign_ids(
                origins, [self.files.relatives[row] for row in rows], [self.files.paths[row] for row in rows]
            )
            renamed = dict(zip(docs, new, strict=True))
