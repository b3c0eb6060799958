"""Files in, segments out: the reading of files in batches, on any workers, resumable after a crash."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from xmlsift.documents.document import Document
from xmlsift.documents.reader import Reader
from xmlsift.documents.sources.listing import ReadReport, SourceFile
from xmlsift.documents.sources.naming import Origin
from xmlsift.errors import DamagedIndexError
from xmlsift.indexer.file_states import row_of
from xmlsift.indexer.progress import Listener, Meter, TaskCounter
from xmlsift.indexer.segments import Written, write_segments
from xmlsift.settings import IndexSettings
from xmlsift.store.catalog import FileRow
from xmlsift.store.files import FileRef
from xmlsift.store.folder import read_journals, write_journal
from xmlsift.store.segment import Segment
from xmlsift.text.terms import changed_analyzers
from xmlsift.workers import Workers

# Opening a file costs about as much as reading this many bytes.
_FILE_COST = 4096
# Less work than this is done sooner without starting workers.
_SMALL_JOB = 2 << 20
_MEMORY_A_BYTE = 2


@dataclass
class Batch:
    """What came of some files. The runs in `written` count within `files`."""

    files: list[SourceFile]
    rows: list[FileRow]  # one a file
    broken: list[list[str]]  # likewise: see documents.reader.Outcome
    written: Written
    report: ReadReport

    def to_json(self) -> dict[str, Any]:
        report = {name: sorted(value) if isinstance(value, set) else value for name, value in vars(self.report).items()}
        files = [file[:4] for file in self.files]
        return {"files": files, "rows": self.rows, "broken": self.broken, "report": report, **vars(self.written)}

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> Self:
        report = ReadReport(**{name: type(kind)(entry["report"][name]) for name, kind in vars(ReadReport()).items()})
        written = Written([FileRef(*ref) for ref in entry["segments"]], entry["runs"])
        files, rows = [SourceFile(*file) for file in entry["files"]], [FileRow(*row) for row in entry["rows"]]
        return cls(files, rows, entry["broken"], written, report)


@dataclass(frozen=True)
class BatchReader:
    folder: Path
    settings: IndexSettings
    roots: Sequence[Path]  # where DTDs may be read from
    budget: int  # bytes of memory for one segment

    def read(self, files: list[SourceFile], workers: Workers, listener: Listener) -> list[Batch]:
        batches = self._resumed(files)
        done = {file.path for batch in batches for file in batch.files}
        waiting = [file for file in files if file.path not in done]
        meter = Meter(self.folder, sum(file.size for file in waiting), listener)
        tasks = [(group, meter.counter()) for group in self._groups(waiting, workers.count)]
        finished = {}
        for number, (rows, broken, written, report) in workers.as_finished(self._read_group, tasks, meter.poll):
            finished[number] = Batch(tasks[number][0], rows, broken, written, report)
            write_journal(self.folder, {"settings": self._signature(), **finished[number].to_json()})
        return batches + [finished[number] for number in sorted(finished)]

    def _signature(self) -> str:
        return repr((self.settings.reading, self.settings.selection, self.settings.layout, list(self.roots)))

    def _resumed(self, files: list[SourceFile]) -> list[Batch]:
        """The finished batches of an interrupted build whose files have not changed since."""
        batches, wanted = [], set(files)
        for _, entry in read_journals(self.folder):
            if entry["settings"] != self._signature() or "rows" not in entry:
                continue
            batch = Batch.from_json(entry)
            if wanted.issuperset(batch.files) and all(map(self._is_usable, batch.written.segments)):
                wanted.difference_update(batch.files)
                batches.append(batch)
        return sorted(batches, key=lambda batch: batch.files[0])

    def _is_usable(self, ref: FileRef) -> bool:
        try:
            segment = Segment(self.folder, ref)
            segment.file.verify()
        except (OSError, DamagedIndexError):
            return False
        return not changed_analyzers(segment.analyzers)

    def _groups(self, files: list[SourceFile], workers: int) -> list[list[SourceFile]]:
        """Groups of about equal size, a whole number for each worker, each likely to fit one segment."""
        if not files:
            return []
        costs = np.array([file.size + _FILE_COST for file in files])
        total = int(costs.sum())
        count = -(-total * _MEMORY_A_BYTE // self.budget)
        if total > _SMALL_JOB:
            count += -count % workers
        middles = np.cumsum(costs) - costs / 2
        cuts = np.unique(middles.searchsorted(np.linspace(0, total, min(count, len(files)) + 1))).tolist()
        return [files[start:stop] for start, stop in pairwise(cuts)]

    def _read_group(
        self, task: tuple[list[SourceFile], TaskCounter]
    ) -> tuple[list[FileRow], list[list[str]], Written, ReadReport]:
        files, counter = task
        reader = Reader(self.settings.reading, self.roots, self.settings.selection)
        rows, broken = [], []

        def documents() -> Iterator[tuple[int, Origin, Document]]:
            count = done = 0
            for number, file in enumerate(files):
                for origin, document in reader.read(file):
                    yield number, origin, document
                    count += 1
                    counter.send(count, done)
                done += file.size
                rows.append(row_of(file, reader.outcome))
                broken.append(reader.outcome.broken)

        written = write_segments(self.folder, documents(), self.settings.layout, self.budget)
        return rows, broken, written, reader.report
