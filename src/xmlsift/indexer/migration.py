"""Analyses the stored documents of an index again, when its format, stemmer or stop list is not today's."""

import logging
import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np

from xmlsift.errors import DamagedIndexError
from xmlsift.indexer.derive import Deriver
from xmlsift.indexer.merging import rewritten
from xmlsift.indexer.resources import Resources
from xmlsift.paths import MANIFEST, cache_folder
from xmlsift.settings import IndexSettings
from xmlsift.store.catalog import DELETED, Catalog, write_catalog
from xmlsift.store.folder import writing
from xmlsift.store.format_1 import OldCatalog, OldSegment
from xmlsift.store.manifest import FORMAT, Manifest, read_manifest, write_manifest
from xmlsift.store.segment import Segment
from xmlsift.store.snapshot import OutdatedError, Snapshot
from xmlsift.workers import Workers

_log = logging.getLogger("xmlsift")


def brought_up_to_date(folder: Path, manifest: Manifest) -> Snapshot:
    """In its own folder, or in the user's cache if that is read-only."""
    folder = folder if os.access(folder, os.W_OK) else _cached_copy(folder, manifest)
    with suppress(OutdatedError):
        return Snapshot.open_current(folder)
    resources = Resources()
    with resources.start() as workers, writing(folder, wait=True), workers:
        try:
            return Snapshot.open_current(folder)  # another process may have done it meanwhile
        except OutdatedError as outdated:
            return migrate(folder, outdated.cause, workers, resources)


def _cached_copy(folder: Path, manifest: Manifest) -> Path:
    cache = cache_folder()
    copy = cache / f"migrated-{manifest.catalog.name}"
    if not copy.exists():
        _log.warning("%s is read-only, so it is copied to %s", folder, copy)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            (draft := Path(scratch, "index")).mkdir(0o700)
            for name in [MANIFEST, *(ref.name for ref in manifest.files())]:
                shutil.copyfile(folder / name, draft / name)
            with suppress(OSError):  # another process came first
                draft.rename(copy)
    return copy


def migrate(folder: Path, cause: str, workers: Workers, resources: Resources) -> Snapshot:
    """The caller holds the lock. Documents keep their ids, and the old index stands until the last step."""
    old = read_manifest(folder)
    if missing := [ref.name for ref in (*old.segments, old.catalog) if not (folder / ref.name).exists()]:
        raise DamagedIndexError(f"{missing[0]} is missing")
    _log.warning("migrating %s, once: %s", folder, cause)
    settings, budget = IndexSettings.from_json(old.settings), resources.segment_budget(workers)
    catalog = Catalog(folder, old.catalog) if old.format == FORMAT else OldCatalog(folder, old.catalog)
    reader = Segment if old.format == FORMAT else OldSegment
    ends = np.cumsum([reader(folder, ref).count for ref in old.segments], dtype=np.int64)
    sources = [[source] for source in zip(old.segments, np.split(catalog.doc_files, ends), strict=False)]
    written = workers.map(partial(rewritten, folder, settings, budget, reader), sources)
    segments = [ref for each in written for ref in each.segments]
    phrases, derived = Deriver(folder, segments, settings.mining, budget).afresh(workers, resources.total(workers))

    is_alive = catalog.doc_files != DELETED
    numbers = np.cumsum(is_alive, dtype=np.int32) - 1
    renamed = {int(numbers[doc]): doc_id for doc, doc_id in catalog.new_ids_by_doc().items()}
    words = sum(Segment(folder, ref).forward.count for ref in segments)
    manifest = old._replace(
        format=FORMAT,
        settings=asdict(settings),
        segments=segments,
        derived=derived,
        phrases=phrases,
        catalog=write_catalog(
            folder, catalog.files(), catalog.doc_files[is_alive], numbers[catalog.order], renamed, words
        ),
        mined_words=words,
        changed_words=0,
    )
    if old.embedding:
        from xmlsift.indexer.embedding import SegmentEmbedder

        manifest = manifest._replace(vectors=SegmentEmbedder(folder, old.embedding, old).vectors_for(segments))
    write_manifest(folder, manifest)
    return Snapshot.open(folder)
