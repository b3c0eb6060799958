"""One write to an index, from the lock to the new manifest. A first build is an update of nothing."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from xmlsift.documents.settings import ReadSettings, read_settings_file
from xmlsift.documents.sources.listing import Listing, ReadReport, SourceFile, memory_file
from xmlsift.errors import EmptiedError, UsageError, XmlsiftError
from xmlsift.indexer.batches import BatchReader
from xmlsift.indexer.derive import Deriver
from xmlsift.indexer.file_states import NeedStates
from xmlsift.indexer.inventory import Inventory
from xmlsift.indexer.merging import Merger
from xmlsift.indexer.migration import migrate
from xmlsift.indexer.moves import follow_moves
from xmlsift.indexer.progress import Listener, Progress
from xmlsift.indexer.replacing import replace_files
from xmlsift.indexer.resources import DEFAULT_MEMORY, Resources
from xmlsift.indexer.superseding import Superseder
from xmlsift.neural.defaults import EMBEDDERS
from xmlsift.paths import MANIFEST, StrPath, folder_prefix, path_list
from xmlsift.settings import IndexSettings, parse_size
from xmlsift.store.folder import writing
from xmlsift.store.manifest import Manifest, manifest_if_any, read_manifest, write_manifest
from xmlsift.store.segment import english_share
from xmlsift.store.snapshot import OutdatedError, Snapshot
from xmlsift.text.fields import UNREAD_DATES
from xmlsift.text.terms import changed_analyzers
from xmlsift.workers import Workers

_REMINE_SHARE = 0.1
_IDS_SHOWN = 4


@dataclass
class BuildReport(ReadReport):
    """What a write did. Documents that were left out are named in `failures`."""

    documents: int = 0  # in the index now
    added: int = 0
    dropped: int = 0
    moved: int = 0  # files that were found at a new path
    superseded: int = 0  # copies, and records that a later file replaces or deletes
    remined: bool = False


def build(
    paths: StrPath | Iterable[StrPath],
    index: StrPath,
    *,
    documents: Mapping[str, str | bytes] | None = None,
    settings: StrPath | None = None,
    remine: bool = False,
    embed: bool | None = None,
    embed_model: StrPath | None = None,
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
    `embed` adds vectors or drops them; an index that has them keeps them up to date.
    """
    folder = Path(index).absolute()
    paths = path_list(paths)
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
    if embed is False and embed_model:
        raise UsageError("--embed-model cannot go with --no-embed")
    with _update(folder, options, resources, progress, wait) as update:
        if update.manifest != seen:  # another writer came first, and may have seen newer files
            listing = listed(update.manifest)
        update.choose_embedding(embed, embed_model)
        update.catch_up(listing, in_memory)
        return update.commit(remine)


def remove(docs: str | Iterable[str], index: StrPath, *, paths: StrPath | Iterable[StrPath] = ()) -> BuildReport:
    """Drops documents by id, and all that came from `paths`. They come back when their files are next indexed."""
    folder = Path(index).absolute()
    read_manifest(folder)
    with _update(folder, {}, Resources(), None, False) as update:
        update.drop_by_id([docs] if isinstance(docs, str) else list(docs))
        update.drop_under(path_list(paths))
        return update.commit(remine=False)


def _settings_of(manifest: Manifest | None) -> IndexSettings:
    return IndexSettings.from_json(manifest.settings) if manifest else IndexSettings(ReadSettings())


def _choice_of_documents(settings: IndexSettings) -> object:
    """The settings that only reading the source files again can apply."""
    return settings.reading.record, settings.reading.id, settings.reading.roles.get("text"), settings.selection


@contextmanager
def _update(
    folder: Path, options: dict[str, Any], resources: Resources, listener: Listener | None, wait: bool
) -> Iterator["_Update"]:
    # Workers are checked before a folder is made, and ended before it is swept.
    with resources.start() as workers, writing(folder, wait), workers:
        try:
            before = Snapshot.open(folder) if (folder / MANIFEST).exists() else None
        except OutdatedError as outdated:
            before = migrate(folder, outdated.cause, workers, resources)
        yield _Update(folder, before, options, workers, resources, listener or (lambda _: None))


class _Update:
    def __init__(
        self,
        folder: Path,
        before: Snapshot | None,
        options: dict[str, Any],
        workers: Workers,
        resources: Resources,
        listener: Listener,
    ) -> None:
        self.report = BuildReport()
        self._folder, self._workers, self._listener = folder, workers, listener
        self._resources = resources
        self._before, self._inventory = before, Inventory(folder, before)
        self.manifest = before.manifest if before else None
        self._roots = dict(self.manifest.roots) if self.manifest else {}
        self._mounts = set(self.manifest.mounts if self.manifest else ())
        self._embedding, self._needs_default_model = self.manifest.embedding if self.manifest else None, False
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

    def choose_embedding(self, is_wanted: bool | None, model: StrPath | None) -> None:
        if model:
            from xmlsift.indexer.embedding import embedding_of

            self._embedding = embedding_of(model, self._embedding)
        elif is_wanted is False:
            self._embedding = None
        self._needs_default_model = bool(is_wanted) and not self._embedding

    def catch_up(self, listing: Listing, in_memory: list[SourceFile]) -> None:
        """Reads what is new or has changed, and drops the files that have gone from the listed paths."""
        inventory = self._inventory
        self.report += listing.report
        documents = inventory.documents
        self.report.moved = follow_moves(inventory, listing, self._roots)
        self.report.dropped += documents - inventory.documents
        self._roots |= listing.named
        folders = list(dict.fromkeys([*listing.folders, *filter(Path.is_dir, map(Path, self._roots.values()))]))
        states = NeedStates(folders)
        lacking, others = inventory.compare(listing.files + in_memory, states)
        roots, unknown = tuple(map(folder_prefix, listing.roots)), tuple(map(folder_prefix, listing.unreadable))
        gone = [path for path in others if path.startswith(roots) and not (path + os.sep).startswith(unknown)]
        unmounted = [mount for mount in self._mounts - listing.mounts if folder_prefix(mount).startswith(roots)]
        self._mounts = self._mounts.difference(unmounted) | listing.mounts
        watched = [*map(str, listing.roots), *unmounted] if gone or self._rereads else []
        held = {root: inventory.count_documents(inventory.paths_under(root)) for root in watched}
        self.report.dropped += inventory.drop_files(gone)
        if self._rereads and (waiting := len(others) - len(gone)):
            self.report.warnings.append(
                f"{waiting:,} files outside these paths get the new settings when they are next indexed"
            )
        self._resources = self._resources.beside(len(lacking) + len(inventory.rows))
        reader = BatchReader(self._folder, self._settings, folders, self._resources.segment_budget(self._workers))
        batches = reader.read(lacking, self._workers, self._listener)
        for batch in batches:
            added, dropped = replace_files(inventory, batch, may_vanish=self._rereads)
            self.report.added += added
            self.report.dropped += dropped
            self.report += batch.report
        if batches:
            self.report.superseded = Superseder(inventory, self._settings.reading, states, self.report).settle(batches)
        self._refuse_emptying(held)
        self._tell_of_dates()

    def _tell_of_dates(self) -> None:
        unread = [
            (column, part.segment)
            for part in self._inventory.parts
            for column in (part.segment.fields.columns if part.derived is None else ())
            if column.name == UNREAD_DATES
        ]
        if unread:
            count, (column, segment) = sum(len(column.rows()[0]) for column, _ in unread), unread[0]
            self.report.warnings.append(
                f"{count:,} {'documents have' if count > 1 else 'document has'} no date or year, because it could not"
                f" be read, as {column.values()[0]!r} in {segment.names[column.rows()[0][0]]}"
            )

    def _refuse_emptying(self, held: dict[str, int]) -> None:
        """`held` has the number of documents that each path had."""
        selection = self._settings.selection
        for root, documents in held.items():
            if documents and not self._inventory.count_documents(self._inventory.paths_under(root)):
                is_selected = (selection.include or selection.exclude) and any(Path(root).glob("*"))
                cause = "Check --include and --exclude." if is_selected else "Is its disk mounted?"
                raise EmptiedError(root, documents, cause)

    def drop_under(self, paths: list[StrPath]) -> None:
        for path in paths:
            named = os.path.abspath(path)
            root = self._roots.get(named) or os.path.realpath(path)
            if not (files := self._inventory.paths_under(root)):
                raise XmlsiftError(f"the index has no file under {path}; nothing was removed")
            self.report.dropped += self._inventory.drop_files(files)
            self._roots = {name: real for name, real in self._roots.items() if not Path(real).is_relative_to(root)}

    def drop_by_id(self, doc_ids: list[str]) -> None:
        assert self._before is not None
        docs = {doc_id: self._before.find(doc_id) for doc_id in doc_ids}
        if unknown := [doc_id for doc_id, doc in docs.items() if doc is None]:
            raise XmlsiftError(f"the index has no document {', '.join(unknown)}; nothing was removed")
        self.report.dropped += self._inventory.drop_numbered([doc for doc in docs.values() if doc is not None])

    def commit(self, remine: bool) -> BuildReport:
        inventory, before = self._inventory, self.manifest
        self.report.documents = inventory.documents
        if before and self._old == self._settings and not (inventory.is_changed or remine or self._outdated):
            self._write(before._replace(roots=self._roots, mounts=sorted(self._mounts)))
            return self.report

        changed_words = inventory.changed_words + (before.changed_words if before else 0)
        remine = remine or bool(self._outdated) or self._old.mining != self._settings.mining
        remine = remine or before is None or changed_words >= _REMINE_SHARE * before.mined_words
        self._listener(Progress("merging"))
        outdated = [part for part in inventory.parts if part in self._outdated or (remine and part.has_deletions)]
        budget = self._resources.segment_budget(self._workers)
        Merger(self._folder, self._settings, budget).merge(inventory, outdated, self._workers)

        self._listener(Progress("mining"))
        segments = [part.segment.file.ref for part in inventory.parts]
        deriver = Deriver(self._folder, segments, self._settings.mining, budget)
        if before is None or remine:
            phrases, derived = deriver.afresh(self._workers, self._resources.total(self._workers))
            mined_words, changed_words = inventory.words, 0
        else:
            phrases, mined_words = before.phrases, before.mined_words
            lacking = [part.segment.file.ref for part in inventory.parts if part.derived is None]
            new = iter(deriver.for_segments(lacking, phrases, self._workers))
            derived = [part.derived or next(new) for part in inventory.parts]
        catalog, renamed = inventory.write_catalog()
        self._tell_of_clashes(renamed)
        manifest = Manifest(
            asdict(self._settings),
            segments,
            derived,
            phrases,
            catalog,
            mined_words,
            changed_words,
            self._roots,
            sorted(self._mounts),
        )
        self._write(manifest)
        self.report.remined = remine
        return self.report

    def _write(self, manifest: Manifest) -> None:
        """An index that gets its first vectors can be searched by words meanwhile, and if that fails."""
        is_embedded = bool(self.manifest and self.manifest.embedding)
        if not (is_embedded and self._embedding):
            manifest = manifest._replace(embedding=None, vectors=())
            if manifest != self.manifest:
                write_manifest(self._folder, manifest)
        if self._needs_default_model:
            share = english_share([part.segment for part in self._inventory.parts])
            self.choose_embedding(True, EMBEDDERS.for_share(share))
        if self._embedding:
            from xmlsift.indexer.embedding import SegmentEmbedder

            embedder = SegmentEmbedder(self._folder, self._embedding, self.manifest, self._resources.workers)
            vectors = embedder.vectors_for(manifest.segments, self._listener)
            if (manifest := manifest._replace(embedding=self._embedding, vectors=vectors)) != self.manifest:
                write_manifest(self._folder, manifest)

    def _tell_of_clashes(self, renamed: set[str]) -> None:
        if new := sorted(renamed.difference(self._before.catalog.new_ids.all() if self._before else ())):
            shown = ", ".join(new[:_IDS_SHOWN]) + (f" and {len(new) - _IDS_SHOWN:,} more" if new[_IDS_SHOWN:] else "")
            self.report.warnings.append(f"documents that share a name were given longer ids: {shown}")
