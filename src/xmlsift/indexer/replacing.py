"""Puts the documents of files that were read in place of their old ones, unless that would lose good text."""

import numpy as np
from numpy.typing import NDArray

from xmlsift.indexer.file_states import row_of
from xmlsift.indexer.inventory import Inventory, Part
from xmlsift.indexer.journal import Batch
from xmlsift.store.catalog import PARTIAL, STALE

Chosen = list[tuple[Part, NDArray[np.bool_]]]


def replace_files(inventory: Inventory, batch: Batch, may_vanish: bool) -> tuple[int, int]:
    """Returns the numbers of documents added and dropped. `may_vanish`: new settings may leave a file none."""
    was_changed, report = inventory.is_changed, batch.report
    old_rows = [inventory.rows.get(file.path) for file in batch.files]
    files = list(map(row_of, batch.files, batch.outcomes))
    rows = list(map(inventory.add_file, files))
    parts = inventory.add_segments(batch.written, rows)
    _tell_of_wordless(inventory, batch, parts, rows)
    has_documents = {file for file, _ in batch.written.runs}
    replaced, unchanged = [], 0
    for number, (file, old, new) in enumerate(zip(files, old_rows, rows, strict=True)):
        if old is None:
            continue
        broken = batch.outcomes[number].broken
        is_emptied = number not in has_documents and not (broken or may_vanish or file.original or file.deletions)
        if is_emptied and _count(_documents(inventory, old)):
            broken = ("",)
            if inventory.files.sizes[new] != STALE:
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


def _tell_of_wordless(inventory: Inventory, batch: Batch, parts: list[Part], rows: list[int]) -> None:
    """A named file with no words is a failure, and is one again at the next update."""
    with_words, failed = set(), set()
    for part in parts:
        with_words.update(np.unique(part.doc_files[np.diff(part.segment.word_starts) > 0]).tolist())
    for file, outcome, row in zip(batch.files, batch.outcomes, rows, strict=True):
        if file.is_named and row not in with_words and not (outcome.failed or outcome.deletes):
            batch.report.failures.append(f"{file.path}: it gives no words")
            inventory.mark_stale(row)
            failed.add(row)
    for part in parts:
        is_wordless = np.diff(part.segment.word_starts) == 0
        for doc in np.flatnonzero(is_wordless & ~np.isin(part.doc_files, list(failed))).tolist():
            origin, path = part.segment.origin(doc), inventory.files.paths[part.doc_files[doc]]
            place = f"{path}/{origin.member}" if origin.member else path
            batch.report.warnings.append(
                f"{place}: {f'record {origin.name}' if origin.is_record else 'it'} has no words"
            )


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
