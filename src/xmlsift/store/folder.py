"""Writing to an index folder: one writer at a time, who touches only xmlsift's own files."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from xmlsift.errors import XmlsiftError
from xmlsift.store.files import new_name
from xmlsift.store.manifest import FORMAT, MANIFEST, read_manifest, write_atomically

_LOCK = "xmlsift.lock"
_OWN_FILE = re.compile(r"[0-9a-f]{16}\.(segment|derived|phrases|catalog|journal|scratch)")


@contextmanager
def writing(folder: Path, wait: bool = False) -> Iterator[None]:
    """Holds the lock, which the system releases if the process dies. Afterwards, deletes the files not in use."""
    if folder.exists() and not (folder / MANIFEST).exists():
        entries = folder.iterdir() if folder.is_dir() else [folder]
        if any(
            entry.name not in (_LOCK, MANIFEST) and not _OWN_FILE.fullmatch(entry.name) for entry in entries
        ):
            raise XmlsiftError(
                f"{folder} exists and is not an index. Name a new or empty folder with --index"
            )
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / _LOCK)
    try:
        # The workers of a killed writer hold its lock for a moment longer.
        lock.acquire(timeout=-1 if wait else 1)
    except filelock.Timeout:
        raise XmlsiftError(f"another process is writing to {folder}") from None
    try:
        # An index that cannot be read must not be swept.
        _files_in_use(folder)
        _sweep(folder, keep_journals=True)
        try:
            yield
        except BaseException:
            _sweep(folder, keep_journals=True)
            raise
        _sweep(folder, keep_journals=False)
    finally:
        lock.release()


def _files_in_use(folder: Path) -> set[str]:
    return {ref.name for ref in read_manifest(folder).files()} if (folder / MANIFEST).exists() else set()


def _sweep(folder: Path, keep_journals: bool) -> None:
    kept = _files_in_use(folder)
    if keep_journals:
        for name, entry in read_journals(folder).items():
            kept |= {name, *(ref[0] for ref in entry["segments"])}
    for entry_path in folder.iterdir():
        if _OWN_FILE.fullmatch(entry_path.name) and entry_path.name not in kept:
            # Windows refuses while a reader has the file mapped; the next write tries again.
            with suppress(OSError):
                entry_path.unlink()


def write_journal(folder: Path, entry: dict[str, Any]) -> None:
    """Records finished `segments` that no manifest names yet, so that an interrupted build can resume."""
    write_atomically(folder / new_name("journal"), {"format": FORMAT, **entry})


def read_journals(folder: Path) -> dict[str, dict[str, Any]]:
    entries = {}
    for path in sorted(folder.glob("*.journal")):
        with suppress(ValueError, KeyError):
            entry = json.loads(path.read_bytes())
            if entry["format"] == FORMAT:
                entries[path.name] = entry
    return entries
