"""Analyses the stored documents of an index again, when its format, stemmer or stop list is not today's."""

import logging
import os
import shutil
import tempfile
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import numpy as np

from xmlsift.indexer.derive import Deriver
from xmlsift.indexer.inventory import Inventory
from xmlsift.indexer.merging import Merger
from xmlsift.indexer.resources import Resources
from xmlsift.paths import MANIFEST, cache_folder
from xmlsift.store.catalog import DELETED, write_catalog
from xmlsift.store.folder import writing
from xmlsift.store.manifest import FORMAT, write_manifest
from xmlsift.store.snapshot import Snapshot
from xmlsift.workers import Workers

_log = logging.getLogger("xmlsift")


def brought_up_to_date(old: Snapshot) -> Snapshot:
    """In its own folder, or in the user's cache if that is read-only."""
    folder = old.folder if os.access(old.folder, os.W_OK) else _cached_copy(old)
    if not (snapshot := Snapshot.open(folder)).outdated_by:
        return snapshot
    resources = Resources()
    with resources.start() as workers, writing(folder, wait=True), workers:
        snapshot = Snapshot.open(folder)  # another process may have done it meanwhile
        return migrate(snapshot, workers, resources) if snapshot.outdated_by else snapshot


def _cached_copy(snapshot: Snapshot) -> Path:
    cache = cache_folder()
    copy = cache / f"migrated-{snapshot.manifest.catalog.name}"
    if not copy.exists():
        _log.warning("%s is read-only, so it is copied to %s", snapshot.folder, copy)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            (draft := Path(scratch, "index")).mkdir(0o700)
            for name in [MANIFEST, *(ref.name for ref in snapshot.manifest.files())]:
                shutil.copyfile(snapshot.folder / name, draft / name)
            with suppress(OSError):  # another process came first
                draft.rename(copy)
    return copy


def migrate(old: Snapshot, workers: Workers, resources: Resources) -> Snapshot:
    """The caller holds the lock. Documents keep their ids, and the old index stands until the last step."""
    folder, catalog, inventory = old.folder, old.catalog, Inventory(old.folder, old)
    _log.warning("migrating %s, once: %s", folder, old.outdated_by)
    budget = resources.segment_budget(workers)
    inventory.parts = [part for part in inventory.parts if part.documents]
    Merger(folder, old.settings, budget).rewrite(inventory, [[part] for part in inventory.parts], workers)
    segments = [part.segment.file.ref for part in inventory.parts]
    phrases, derived = Deriver(folder, segments, old.settings.mining, budget).afresh(workers, resources.total(workers))

    is_alive = catalog.doc_files != DELETED
    numbers = np.cumsum(is_alive, dtype=np.int32) - 1
    renamed = dict(zip(numbers[catalog.renamed].tolist(), catalog.new_ids.all(), strict=True))
    doc_files, order = catalog.doc_files[is_alive], numbers[catalog.order]
    manifest = old.manifest._replace(
        format=FORMAT,
        settings=asdict(old.settings),
        segments=segments,
        derived=derived,
        phrases=phrases,
        catalog=write_catalog(folder, inventory.files, doc_files, order, renamed, inventory.words),
        mined_words=inventory.words,
        changed_words=0,
    )
    write_manifest(folder, manifest)
    return Snapshot.open(folder)
