"""Writing to an index folder: one writer at a time, who touches only xmlsift's own files."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from xmlsift.errors import XmlsiftError
from xmlsift.paths import LOCK, MANIFEST
from xmlsift.store.files import new_name
from xmlsift.store.manifest import manifest_if_any, read_record, write_record

_OWN_FILE = re.compile(r"[0-9a-f]{16}\.(segment|derived|phrases|vectors|catalog|journal|scratch)")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def writing(folder: Path, wait: bool = False) -> Iterator[None]:
    """Holds the lock, which the system releases if the process dies. Then deletes the unused files."""
    _require_own(folder)
    try:
        with _locked(folder, wait):
            _sweep(folder, keep_journals=True)
            try:
                yield
            except BaseException:
                _sweep(folder, keep_journals=True)
                raise
            _sweep(folder, keep_journals=False)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        raise XmlsiftError(
            f"cannot write to {folder}: {error.strerror}. Nothing is lost; make room and run this again"
        ) from error


def _require_own(folder: Path) -> None:
    """An index, what an interrupted first build left, an empty folder, or nothing."""
    if folder.exists() and not (folder / MANIFEST).exists():
        names = [entry.name for entry in folder.iterdir()] if folder.is_dir() else [""]
        if not all(name in (LOCK, MANIFEST) or _OWN_FILE.fullmatch(name) for name in names):
            raise XmlsiftError(f"{folder} exists and is not an index. Name a new or empty folder with --index")
    else:
        manifest_if_any(folder)  # raises unless the manifest is ours


@contextmanager
def _locked(folder: Path, wait: bool) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        # The workers of a killed writer hold its lock for a moment longer.
        lock = filelock.FileLock(folder / LOCK).acquire(timeout=-1 if wait else 1)
    except filelock.Timeout:
        raise XmlsiftError(f"another process is writing to {folder}") from None
    with lock:
        yield


def _sweep(folder: Path, keep_journals: bool) -> None:
    manifest = manifest_if_any(folder)
    kept = {ref.name for ref in manifest.files()} if manifest else set()
    if keep_journals:
        for name, entry in read_journals(folder):
            kept |= {name, *(ref[0] for ref in entry["segments"])}
    for entry_path in folder.iterdir():
        if _OWN_FILE.fullmatch(entry_path.name) and entry_path.name not in kept:
            # Windows refuses while a reader has the file mapped; the next write tries again.
            with suppress(OSError):
                entry_path.unlink()


def write_journal(folder: Path, entry: dict[str, Any]) -> None:
    """Records finished files that no manifest names yet, under `segments`, so that an interrupted build can resume."""
    write_record(folder / new_name("journal"), entry)


def read_journals(folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """The name and the entry of each journal that is sound."""
    for path in sorted(folder.glob("*.journal")):
        if _OWN_FILE.fullmatch(path.name):
            with suppress(XmlsiftError):
                yield path.name, read_record(path)
