"""One write to an index, from the lock to the new manifest. A first build is an update of nothing."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from xmlsift.documents.settings import ReadSettings, read_settings_file
from xmlsift.documents.sources.listing import Listing, ReadReport, SourceFile, memory_file
from xmlsift.errors import UsageError, XmlsiftError
from xmlsift.indexer.batches import Batch, BatchReader
from xmlsift.indexer.derive import Deriver
from xmlsift.indexer.inventory import STALE, Inventory
from xmlsift.indexer.merging import Merger
from xmlsift.indexer.progress import Listener, Progress
from xmlsift.paths import StrPath
from xmlsift.settings import IndexSettings, parse_size
from xmlsift.store.folder import writing
from xmlsift.store.manifest import MANIFEST, Manifest, manifest_if_any, read_manifest, write_manifest
from xmlsift.store.snapshot import Snapshot
from xmlsift.text.terms import changed_analyzers
from xmlsift.workers import Workers, available_cores

DEFAULT_MEMORY = "1G"
_REMINE_SHARE = 0.1
_SMALLEST_WORKER = 192 << 20
_SEGMENT_SHARE = 0.8  # of a worker's memory; the rest is for the interpreter and the document at hand


@dataclass
class BuildReport(ReadReport):
    """What a write did. Documents that were left out are named in `failures`."""

    documents: int = 0  # in the index now
    added: int = 0
    dropped: int = 0
    remined: bool = False


def build(
    paths: StrPath | Iterable[StrPath],
    index: StrPath,
    *,
    documents: Mapping[str, str | bytes] | None = None,
    settings: StrPath | None = None,
    remine: bool = False,
    workers: int | None = None,
    memory: str | int = DEFAULT_MEMORY,
    scheduler: str | None = None,
    progress: Listener | None = None,
    wait: bool = False,
    **options: Any,
) -> BuildReport:
    """Builds an index, or brings one up to date with the files under `paths`.

    `documents` adds or replaces XML, HTML or text from memory, by id. `settings` names a settings file.
    `options` are the fields of the classes in xmlsift.settings, such as `language`, `duplicate` or `phrases`;
    one that is not given keeps the value that the index has. `wait` waits for another writer to finish.
    """
    folder = Path(index).absolute()
    paths = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    given = {name: value for name, value in options.items() if value is not None}
    options = {**(read_settings_file(Path(settings)) if settings else {}), **given}
    if unfit := [name for name in documents or {} if not isinstance(name, str) or not name.isprintable()]:
        raise UsageError(f"a document's id must be printable text, not {unfit[0]!r}")
    in_memory = [memory_file(name, content) for name, content in (documents or {}).items()]

    def listed(manifest: Manifest | None) -> Listing:
        return Listing(paths, _settings_of(manifest).updated(options).selection, avoid=folder)

    # Wrong options and paths must show before a folder is made.
    seen, resources = manifest_if_any(folder), Resources(workers, parse_size(memory), scheduler)
    listing = listed(seen)
    with _update(folder, options, resources, progress, wait) as update:
        if update.manifest != seen:  # another writer came first, and may have seen newer files
            listing = listed(update.manifest)
        update.catch_up(listing, in_memory)
        return update.commit(remine)


def remove(docs: str | Iterable[str], index: StrPath) -> BuildReport:
    """Drops documents by id. One whose file still exists comes back when that file is next indexed."""
    folder = Path(index).absolute()
    read_manifest(folder)
    with _update(folder, {}, Resources(), None, False) as update:
        update.drop_by_id([docs] if isinstance(docs, str) else list(docs))
        return update.commit(remine=False)


def _settings_of(manifest: Manifest | None) -> IndexSettings:
    return IndexSettings.from_json(manifest.settings) if manifest else IndexSettings(ReadSettings())


def _choice_of_documents(settings: IndexSettings) -> object:
    """The settings that only reading the source files again can apply."""
    return settings.reading.record, settings.reading.id, settings.selection


@dataclass(frozen=True)
class Resources:
    workers: int | None = None
    memory: int = field(default_factory=lambda: parse_size(DEFAULT_MEMORY))
    scheduler: str | None = None

    def start(self) -> Workers:
        fitting = min(available_cores(), max(1, self.memory // _SMALLEST_WORKER))
        return Workers(fitting if self.workers is None else self.workers, self.scheduler)


@contextmanager
def _update(
    folder: Path, options: dict[str, Any], resources: Resources, listener: Listener | None, wait: bool
) -> Iterator["_Update"]:
    # Workers are checked before a folder is made, and ended before it is swept.
    with resources.start() as workers, writing(folder, wait), workers:
        before = Snapshot.open(folder) if (folder / MANIFEST).exists() else None
        # On a cluster, each worker has the memory to itself.
        memory = resources.memory * (workers.count if workers.is_cluster else 1)
        with before.blaming_damage() if before else nullcontext():
            yield _Update(folder, before, options, workers, memory, listener or (lambda _: None))


class _Update:
    def __init__(
        self,
        folder: Path,
        before: Snapshot | None,
        options: dict[str, Any],
        workers: Workers,
        memory: int,
        listener: Listener,
    ) -> None:
        self.report = BuildReport()
        self._folder, self._workers, self._memory, self._listener = folder, workers, memory, listener
        self._budget = max(1, int(_SEGMENT_SHARE * memory / workers.count))
        self._before, self._inventory = before, Inventory(folder, before)
        self.manifest = before.manifest if before else None
        self._old = old = _settings_of(self.manifest)
        self._settings = new = old.updated(options)
        analysis_changed = (old.reading, old.layout) != (new.reading, new.layout)
        self._outdated = [
            part for part in self._inventory.parts if analysis_changed or changed_analyzers(part.segment.analyzers)
        ]
        self._rereads = _choice_of_documents(old) != _choice_of_documents(new)
        if self._rereads:
            for row in self._inventory.rows.values():
                self._inventory.mark_stale(row)

    def catch_up(self, listing: Listing, in_memory: list[SourceFile]) -> None:
        """Reads what is new or has changed, and drops the files that have gone from the listed paths."""
        self.report += listing.report
        lacking, others = self._inventory.compare(listing.files + in_memory)
        roots = tuple(os.path.join(root, "") for root in listing.roots)
        unknown = tuple(os.path.join(path, "") for path in listing.unreadable)
        gone = [path for path in others if path.startswith(roots) and not (path + os.sep).startswith(unknown)]
        self.report.dropped += self._inventory.drop_files(gone)
        if self._rereads and (waiting := len(others) - len(gone)):
            self.report.warnings.append(
                f"{waiting:,} files outside these paths get the new settings when they are next indexed"
            )
        reader = BatchReader(self._folder, self._settings, listing.folders, self._budget)
        for batch in reader.read(lacking, self._workers, self._listener):
            self._add(batch)

    def drop_by_id(self, doc_ids: list[str]) -> None:
        assert self._before is not None
        docs = {doc_id: self._before.find(doc_id) for doc_id in doc_ids}
        if unknown := [doc_id for doc_id, doc in docs.items() if doc is None]:
            raise XmlsiftError(f"the index has no document {', '.join(unknown)}; nothing was removed")
        self.report.dropped += self._inventory.drop_numbered([doc for doc in docs.values() if doc is not None])

    def _add(self, batch: Batch) -> None:
        inventory, failed = self._inventory, set(batch.failed)
        # A file that can no longer be read at all keeps the documents that it had.
        lost = failed - {file for file, _ in batch.written.runs}
        for number in sorted(lost):
            if batch.files[number].path in inventory.rows:
                self.report.warnings.append(f"{batch.files[number].path}: its last readable version stays indexed")
        replaced = [file.path for number, file in enumerate(batch.files) if number not in lost]
        self.report.dropped += inventory.drop_files(replaced)
        rows = [
            -1 if number in lost else inventory.add_file(file._replace(size=STALE) if number in failed else file)
            for number, file in enumerate(batch.files)
        ]
        for part in inventory.add_segments(batch.written, rows):
            inventory.changed_words += part.words
            self.report.added += part.segment.count
        self.report += batch.report

    def commit(self, remine: bool) -> BuildReport:
        inventory, before = self._inventory, self.manifest
        self.report.documents = inventory.documents
        if before and self._old == self._settings and not (inventory.is_changed or remine or self._outdated):
            return self.report

        changed_words = inventory.changed_words + (before.changed_words if before else 0)
        remine = remine or bool(self._outdated) or self._old.mining != self._settings.mining
        remine = remine or before is None or changed_words >= _REMINE_SHARE * before.mined_words
        self._listener(Progress("merging"))
        if remine:
            # Damage in a segment would pass into the new phrases unseen.
            for part in inventory.parts:
                if part.derived:
                    part.segment.file.verify()
        outdated = [part for part in inventory.parts if part in self._outdated or (remine and part.has_deletions)]
        Merger(self._folder, self._settings, self._budget).merge(inventory, outdated, self._workers)

        self._listener(Progress("mining"))
        segments = [part.segment.file.ref for part in inventory.parts]
        deriver = Deriver(self._folder, segments, self._settings.mining, self._budget)
        if before is None or remine:
            phrases, derived = deriver.afresh(self._workers, self._memory)
            mined_words, changed_words = inventory.words, 0
        else:
            phrases, mined_words = before.phrases, before.mined_words
            lacking = [part.segment.file.ref for part in inventory.parts if part.derived is None]
            new = iter(deriver.for_segments(lacking, phrases, self._workers))
            derived = [part.derived or next(new) for part in inventory.parts]
        catalog = inventory.write_catalog()
        manifest = Manifest(asdict(self._settings), segments, derived, phrases, catalog, mined_words, changed_words)
        write_manifest(self._folder, manifest)
        self.report.remined = remine
        return self.report
