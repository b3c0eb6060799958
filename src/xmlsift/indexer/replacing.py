"""Puts the documents of files that were read in place of their old ones, unless that would lose good text."""

import numpy as np
from numpy.typing import NDArray

from xmlsift.indexer.batches import Batch
from xmlsift.indexer.inventory import Inventory, Part
from xmlsift.store.catalog import PARTIAL, STALE

Chosen = list[tuple[Part, NDArray[np.bool_]]]


def replace_files(inventory: Inventory, batch: Batch, may_vanish: bool) -> tuple[int, int]:
    """Returns the numbers of documents added and dropped. `may_vanish`: new settings may leave a file none."""
    was_changed, report = inventory.is_changed, batch.report
    old_rows = [inventory.rows.get(file.path) for file in batch.files]
    rows = list(map(inventory.add_file, batch.rows))
    parts = inventory.add_segments(batch.written, rows)
    has_documents = {file for file, _ in batch.written.runs}
    replaced, unchanged = [], 0
    for number, (file, old, new) in enumerate(zip(batch.rows, old_rows, rows, strict=True)):
        if old is None:
            continue
        broken = batch.broken[number]
        if number not in has_documents and not (broken or may_vanish) and _count(_documents(inventory, old)):
            broken = [""]
            if file.size != STALE:
                report.failures.append(f"{file.path}: it no longer holds a document")
        if "" in broken and _old_is_better(inventory, old, new, "", inventory.files.sizes[old] != PARTIAL):
            inventory.rows[file.path], unchanged = old, unchanged + 1
            report.warnings.append(f"{file.path}: its last readable version stays indexed")
            continue
        for member in filter(None, broken):
            if _old_is_better(inventory, old, new, member, is_whole=False):
                for part, chosen in _documents(inventory, old, member):
                    part.doc_files[chosen] = new
                report.warnings.append(f"{file.path}/{member}: its last readable version stays indexed")
        replaced.append(old)
    dropped = inventory.drop_rows(replaced)
    inventory.is_changed = was_changed or unchanged < len(rows)
    inventory.changed_words += sum(part.words for part in parts)
    return sum(part.documents for part in parts), dropped


def _old_is_better(inventory: Inventory, old: int, new: int, member: str, is_whole: bool) -> bool:
    """If it is, the new documents are discarded. Of two broken versions, the better has more documents."""
    old_count, new_documents = _count(_documents(inventory, old, member)), _documents(inventory, new, member)
    if not old_count or (not is_whole and old_count < _count(new_documents)):
        return False
    for part, chosen in new_documents:
        part.discard(chosen)
    return True


def _documents(inventory: Inventory, row: int, member: str = "") -> Chosen:
    found = [(part, part.doc_files == row) for part in inventory.parts]
    for part, chosen in found if member else ():
        members = (part.segment.origin(doc).member for doc in np.flatnonzero(chosen).tolist())
        chosen[chosen] = [f"{own}/".startswith(f"{member}/") for own in members]
    return found


def _count(documents: Chosen) -> int:
    return sum(int(chosen.sum()) for _, chosen in documents)
