"""The one file that changes. It names all the others, so replacing it is what commits a write."""

import json
import os
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from xmlsift.errors import DamagedIndexError, XmlsiftError
from xmlsift.paths import MANIFEST
from xmlsift.store import format_1
from xmlsift.store.files import SCRATCH, FileRef, new_name

FORMAT = 2


class Embedding(NamedTuple):
    """The model that the vectors are from. `probe` is its vector of a fixed text, by which it is known again."""

    model: str
    probe: list[float]


class Manifest(NamedTuple):
    settings: dict[str, Any]
    segments: list[FileRef]
    derived: list[FileRef]  # one a segment
    phrases: FileRef | None
    catalog: FileRef
    mined_words: int  # the size of the collection when the derived files were last made afresh
    changed_words: int  # added or dropped since
    roots: dict[str, str]  # each path that was indexed, as it was named and with its links resolved
    mounts: list[str]  # the folders among and in those that a disk was mounted on
    format: int = FORMAT
    embedding: Embedding | None = None
    vectors: tuple[FileRef, ...] = ()  # with an embedding, one a segment

    def files(self) -> list[FileRef]:
        return [*self.segments, *self.derived, *filter(None, [self.phrases]), self.catalog, *self.vectors]


def write_record(path: Path, entries: dict[str, Any]) -> None:
    """Writes JSON with its format and checksum. Whatever happens, the path holds the old or the new."""
    body, draft = {"format": FORMAT, **entries}, path.with_name(new_name(SCRATCH))
    with open(draft, "x", encoding="ascii") as file:
        text = json.dumps(body, sort_keys=True)
        file.write(f'{text[:-1]}, "checksum": {zlib.crc32(text.encode())}}}')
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


def read_record(path: Path) -> dict[str, Any]:
    try:
        body: dict[str, Any] = json.loads(path.read_bytes())
        checksum, version = body.pop("checksum", None), body["format"]
        advice = "Upgrade xmlsift" if version > FORMAT else "Delete it and build it again"
    except (ValueError, KeyError, TypeError, AttributeError):
        raise DamagedIndexError(f"{path.name} cannot be read") from None
    # Before the checksum, which another format may work out in another way.
    if not 1 <= version <= FORMAT:
        raise XmlsiftError(f"{path.parent} is in format {version}, and this xmlsift reads 1 to {FORMAT}. {advice}")
    if checksum != zlib.crc32(json.dumps(body, sort_keys=True).encode()):
        raise DamagedIndexError(f"{path.name} does not match its checksum")
    return body


def write_manifest(folder: Path, manifest: Manifest) -> None:
    write_record(folder / MANIFEST, manifest._asdict())


def manifest_if_any(folder: Path) -> Manifest | None:
    return read_manifest(folder) if (folder / MANIFEST).exists() else None


def read_manifest(folder: Path) -> Manifest:
    try:
        body = read_record(folder / MANIFEST)
    except (FileNotFoundError, NotADirectoryError):
        raise XmlsiftError(f"no index at {folder}. Build one with: search index PATH --index {folder}") from None
    if body["format"] == 1:
        body = format_1.manifest_entries(body)
    return Manifest(
        body["settings"],
        [FileRef(*ref) for ref in body["segments"]],
        [FileRef(*ref) for ref in body["derived"]],
        FileRef(*body["phrases"]) if body["phrases"] else None,
        FileRef(*body["catalog"]),
        body["mined_words"],
        body["changed_words"],
        body["roots"],
        body["mounts"],
        body["format"],
        Embedding(*body["embedding"]) if body.get("embedding") else None,
        tuple(FileRef(*ref) for ref in body.get("vectors", ())),
    )
