"""The one file that changes. It names all the others, so replacing it is what commits a write."""

import json
import os
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from xmlsift.errors import DamagedIndexError, XmlsiftError
from xmlsift.store.files import FileRef, new_name

FORMAT = 1
MANIFEST = "xmlsift.json"


class Manifest(NamedTuple):
    settings: dict[str, Any]
    segments: list[FileRef]
    derived: list[FileRef]  # one a segment
    phrases: FileRef | None
    catalog: FileRef
    mined_words: int  # the size of the collection when the derived files were last made afresh
    changed_words: int  # added or dropped since

    def files(self) -> list[FileRef]:
        return [*self.segments, *self.derived, *filter(None, [self.phrases]), self.catalog]


def _checksum(body: Any) -> int:
    return zlib.crc32(json.dumps(body, sort_keys=True).encode())


def write_atomically(path: Path, data: Any) -> None:
    """Writes JSON so that, whatever happens, the path holds the old data or the new."""
    draft = path.with_name(new_name("scratch"))
    with open(draft, "x", encoding="ascii") as file:
        file.write(json.dumps(data, separators=(",", ":")))
        file.flush()
        os.fsync(file.fileno())
    _sync_folder(path.parent)
    os.replace(draft, path)
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    body = {"format": FORMAT, **manifest._asdict()}
    write_atomically(folder / MANIFEST, {**body, "checksum": _checksum(body)})


def read_manifest(folder: Path) -> Manifest:
    try:
        body = json.loads((folder / MANIFEST).read_bytes())
        checksum, version = body.pop("checksum", None), body["format"]
        is_newer = version > FORMAT
    except (FileNotFoundError, NotADirectoryError):
        raise XmlsiftError(
            f"no index at {folder}. Build one with: search index PATH --index {folder}"
        ) from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DamagedIndexError(f"{MANIFEST} cannot be read") from None
    if is_newer:
        raise XmlsiftError(
            f"{folder} is in format {version}, and this xmlsift reads up to {FORMAT}. Upgrade xmlsift"
        )
    if checksum != _checksum(body):
        raise DamagedIndexError(f"{MANIFEST} does not match its checksum")
    return Manifest(
        body["settings"],
        [FileRef(*ref) for ref in body["segments"]],
        [FileRef(*ref) for ref in body["derived"]],
        FileRef(*body["phrases"]) if body["phrases"] else None,
        FileRef(*body["catalog"]),
        body["mined_words"],
        body["changed_words"],
    )
