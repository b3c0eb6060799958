"""What an index holds while it is being changed: its files, its segments, and which documents are alive."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.files import SourceFile
from xmlsift.documents.naming import assign_ids
from xmlsift.indexer.segments import Written
from xmlsift.store.catalog import DELETED, FileTable, write_catalog
from xmlsift.store.files import FileRef
from xmlsift.store.segment import Segment
from xmlsift.store.snapshot import Snapshot

# The size recorded for a file that must be read again, changed or not.
STALE = -1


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
    def has_deletions(self) -> bool:
        return bool((self.doc_files == DELETED).any())


class Inventory:
    def __init__(self, folder: Path, snapshot: Snapshot | None) -> None:
        self.folder = folder
        self.parts: list[Part] = []
        self.files: list[SourceFile] = []  # only appended to, so that rows keep their meaning
        self.changed_words = 0
        if snapshot:
            self.files = list(map(SourceFile, *snapshot.catalog.files()))
            for segment, base, derived in zip(
                snapshot.segments, snapshot.bases, snapshot.manifest.derived, strict=True
            ):
                self.parts.append(
                    Part(segment, snapshot.catalog.doc_files[base : base + segment.count].copy(), derived)
                )
        self.rows = {file.path: row for row, file in enumerate(self.files)}

    @property
    def words(self) -> int:
        return sum(part.words for part in self.parts)

    @property
    def documents(self) -> int:
        return sum(int((part.doc_files != DELETED).sum()) for part in self.parts)

    def mark_stale(self, row: int) -> None:
        self.files[row] = self.files[row]._replace(size=STALE)

    def drop_files(self, paths: list[str]) -> int:
        """Returns the number of documents dropped."""
        rows = [self.rows.pop(path) for path in paths if path in self.rows]
        return sum(self.drop_documents(part, np.isin(part.doc_files, rows)) for part in self.parts)

    def drop_documents(self, part: Part, chosen: NDArray[np.bool_]) -> int:
        self.changed_words += int(np.diff(part.segment.word_starts)[chosen].sum())
        part.doc_files[chosen] = DELETED
        return int(chosen.sum())

    def add_file(self, file: SourceFile) -> int:
        self.rows[file.path] = len(self.files)
        self.files.append(file)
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

    def write_catalog(self) -> FileRef:
        kept = sorted(self.rows.values())
        new_rows = np.full(len(self.files) + 1, DELETED, np.int32)
        new_rows[kept] = np.arange(len(kept))
        doc_files = np.concatenate([np.empty(0, np.int32), *(part.doc_files for part in self.parts)])
        columns = list(zip(*(self.files[row] for row in kept), strict=True)) or [()] * 4
        order, renamed = self._ids(doc_files)
        return write_catalog(
            self.folder, FileTable(*columns[:4]), new_rows[doc_files], order, renamed, self.words
        )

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
            origins = [
                self.parts[at].segment.origin(doc - bases[at]) for at, doc in zip(parts, docs, strict=True)
            ]
            files = [self.files[row] for row in doc_files[docs].tolist()]
            ids[docs] = new = assign_ids(
                origins, [file.relative for file in files], [file.path for file in files]
            )
            renamed = dict(zip(docs, new, strict=True))
