"""Files in, segments out: the reading of files in batches, on any workers, resumable after a crash."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

import numpy as np

from xmlsift.documents.cutter import Cutter
from xmlsift.documents.document import Document
from xmlsift.documents.reader import Reader
from xmlsift.documents.sources.filenames import Kind, parse_name
from xmlsift.documents.sources.listing import SourceFile
from xmlsift.documents.sources.naming import Origin
from xmlsift.documents.sources.pieces import Log
from xmlsift.indexer.journal import Batch, Journal
from xmlsift.indexer.progress import Listener, Meter, TaskCounter
from xmlsift.indexer.segments import Written, write_segments
from xmlsift.indexer.shares import Share, spool_shares
from xmlsift.settings import IndexSettings
from xmlsift.workers import Workers

# Opening a file costs about as much as reading this many bytes.
_FILE_COST = 4096
# Less work than this is done sooner without starting workers.
_SMALL_JOB = 2 << 20
_MEMORY_A_BYTE = 2
_USUAL_COMPRESSION = 4

Task = tuple[list[SourceFile], Share | None, TaskCounter]


@dataclass(frozen=True)
class BatchReader:
    folder: Path
    settings: IndexSettings
    roots: Sequence[Path]  # where DTDs may be read from
    budget: int  # bytes of memory for one segment

    def read(self, files: list[SourceFile], workers: Workers, listener: Listener) -> list[Batch]:
        """Small files are read in groups. A large one is cut here, and its shares are read side by side."""
        settings = self.settings
        journal = Journal(self.folder, repr((settings.reading, settings.selection, settings.layout, list(self.roots))))
        batches, shares = journal.resumed(files)
        done = {file.path for batch in batches for file in batch.files}
        waiting = [file for file in files if file.path not in done]
        begun = [share.files[0] for share in shares if share.files[0].path not in done]
        logs = {file: Log() for file in [*begun, *self._large(waiting, workers.count)]}
        meter = Meter(self.folder, sum(file.size for file in waiting), listener)

        def sharing() -> Iterator[Task]:
            for file, log in logs.items():
                pieces = Cutter(settings.reading, self.roots, settings.selection, log).cut(file)
                read = [batch.pieces for batch in shares if batch.pieces and batch.files == [file]]
                size = _text_size(file) // self._parts(_text_size(file), workers.count)
                for share in spool_shares(self.folder, pieces, size, dict(read)):
                    yield [file], share, meter.counter()

        groups = self._groups([file for file in waiting if file not in logs], workers.count)
        tasks: list[Task] = [(group, None, meter.counter()) for group in groups]
        for number, batch in workers.as_finished(self._read, chain(tasks, sharing()) if logs else tasks, meter.poll):
            if number < len(groups):
                batch.files = groups[number]  # and not the worker's copy of them
            journal.write(batch)
            (shares if batch.pieces else batches).append(batch)
        batches += [_joined(file, log, shares) for file, log in logs.items()]
        return sorted(batches, key=lambda batch: batch.files[0])

    def _parts(self, size: int, workers: int) -> int:
        """A whole number for each worker, each likely to fit one segment."""
        count = -(-size * _MEMORY_A_BYTE // self.budget)
        return count + -count % workers if size > _SMALL_JOB else count

    def _large(self, files: list[SourceFile], workers: int) -> list[SourceFile]:
        """The files that are much of one worker's part."""
        sizes = {file: _text_size(file) for file in files if file.size * _USUAL_COMPRESSION > _SMALL_JOB}
        total = sum(sizes.get(file, file.size) for file in files)
        part = total // (self._parts(total, workers) or 1)
        least = max(_SMALL_JOB, part // 2 if workers > 1 else part)
        return [file for file, size in sizes.items() if size > least and file.content is None]

    def _groups(self, files: list[SourceFile], workers: int) -> list[list[SourceFile]]:
        if not files:
            return []
        costs = np.array([file.size + _FILE_COST for file in files])
        total = int(costs.sum())
        count = min(self._parts(total, workers), len(files))
        middles = np.cumsum(costs) - costs / 2
        cuts = np.unique(middles.searchsorted(np.linspace(0, total, count + 1))).tolist()
        return [files[start:stop] for start, stop in pairwise(cuts)]

    def _read(self, task: Task) -> Batch:
        files, share, counter = task
        reader = Reader(self.settings.reading, self.roots, self.settings.selection)
        outcomes = []

        def documents() -> Iterator[tuple[int, Origin, Document]]:
            count = done = 0
            packing = _text_size(files[0]) // files[0].size if share else 1
            for number, file in enumerate(files):
                for origin, document in reader.read_pieces(file.path, share.pieces()) if share else reader.read(file):
                    yield number, origin, document
                    count += 1
                    done += len(document.xml) // packing if share else 0
                    counter.send(count, done)
                done += file.size
                outcomes.append(reader.log.outcome)

        written = write_segments(self.folder, documents(), self.settings, self.budget)
        return Batch(files, outcomes, written, reader.report, share[1:] if share else None)


def _text_size(file: SourceFile) -> int:
    name = parse_name(file.path)
    return file.size * (_USUAL_COMPRESSION if name.compression or name.kind is Kind.ZIP else 1)


def _joined(file: SourceFile, log: Log, shares: list[Batch]) -> Batch:
    """`log` has what the cutting met."""
    written = Written()
    for share in sorted((share for share in shares if share.files == [file]), key=lambda share: share.pieces or ()):
        written.segments += share.written.segments
        written.runs += share.written.runs
        log.outcome += share.outcomes[0]
        log.report += share.report
    log.report.files.add(file.path)
    return Batch([file], [log.outcome], written, log.report)
