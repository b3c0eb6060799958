"""Lists the files under the paths that a user names, and keeps the report of what could not be read."""

import os
import stat
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple, Self

from xmlsift.documents.settings import EVERYTHING, Selection
from xmlsift.documents.sources.filenames import Kind, parse_name
from xmlsift.errors import XmlsiftError
from xmlsift.paths import StrPath

_DIGESTED_BYTES = 4096


class SourceFile(NamedTuple):
    path: str  # absolute
    relative: str  # to the path that the user named
    size: int
    changed: int  # a number that differs once the file has been written to
    is_named: bool = False  # by the user, and not found in a folder
    content: bytes | None = None  # of a document that is in memory only


def change_stamp(status: os.stat_result) -> int:
    """Copying tools restore the modification time, but none can restore the change time."""
    return max(status.st_ctime_ns, 0) ^ (status.st_mtime_ns & (1 << 62) - 1) << 1


def digest_of_start(stream: IO[bytes]) -> int:
    """By which a file is known when it has moved. The stream is left at its start."""
    digest = zlib.crc32(stream.read(_DIGESTED_BYTES))
    stream.seek(0)
    return digest


def memory_file(name: str, content: str | bytes) -> SourceFile:
    """A document that a program holds: XML, HTML or plain text."""
    if not name:
        raise XmlsiftError("a document from memory needs an id")
    # The mark says that a string is now UTF-8, whatever it declares.
    data = content if isinstance(content, bytes) else content.removeprefix("\ufeff").encode("utf-8-sig", "replace")
    return SourceFile(f"memory:{name}", name, len(data), zlib.crc32(data) << 31 ^ zlib.adler32(data), content=data)


@dataclass
class ReadReport:
    failures: list[str] = field(default_factory=list)  # documents left out, each with its cause
    warnings: list[str] = field(default_factory=list)  # no text was lost
    unknown_entities: set[str] = field(default_factory=set)
    skipped: int = 0  # files that are not documents
    files: set[str] = field(default_factory=set, repr=False)  # that documents came from or failed to, DTDs included

    def __iadd__(self, other: "ReadReport") -> Self:
        self.failures += other.failures
        self.warnings += other.warnings
        self.unknown_entities |= other.unknown_entities
        self.skipped += other.skipped
        self.files |= other.files
        return self


class Listing:
    """The files under some paths, in a repeatable order, less hidden files and links that lead outside."""

    def __init__(self, paths: Iterable[StrPath], selection: Selection = EVERYTHING, avoid: Path | None = None) -> None:
        self.named = {os.path.abspath(path): os.path.realpath(path) for path in paths}  # links lead elsewhere
        self.roots = list(map(Path, self.named.values()))
        self.mounts: set[str] = set()  # the folders that another disk is mounted on
        self.report = ReadReport()
        self.unreadable: list[str] = []  # folders and files whose content is unknown, not gone
        self._selection, self._avoid = selection, str(avoid.resolve()) if avoid else None
        self._found: dict[str, SourceFile] = {}
        self._links: list[tuple[str, str]] = []
        self._visited: set[str] = set()
        for root in self.roots:
            if not os.access(root, os.R_OK):
                raise XmlsiftError(f"{root} {'cannot be read' if root.exists() else 'does not exist'}")
            if root.is_dir():
                self._walk(str(root), "")
            elif root.is_file():
                self._add(str(root), root.name, root.stat(), is_named=True)
            else:
                raise XmlsiftError(f"{root} is neither a file nor a folder")
        while self._links:
            self._follow(*self._links.pop(0))
        self.files = sorted(self._found.values())
        self._found.clear()
        # Where DTDs and entities may be read from.
        self.folders = [root if root.is_dir() else root.parent for root in self.roots]

    def _walk(self, folder: str, prefix: str) -> None:
        if folder == self._avoid or folder in self._visited:
            return
        self._visited.add(folder)
        if os.path.ismount(folder):
            self.mounts.add(folder)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            if not prefix:
                raise
            return self._unreadable(folder, error)
        for entry in entries:
            relative = prefix + entry.name
            try:
                if entry.name.startswith((".", "~$")):  # the second is Word's lock on an open file
                    continue
                if entry.is_symlink():
                    self._links.append((entry.path, relative))
                elif not entry.is_dir():
                    self._consider(entry.path, relative, entry.stat())
                elif not self._selection.excludes(relative):
                    self._walk(entry.path, relative + "/")
            except OSError as error:
                self._unreadable(entry.path, error)

    def _follow(self, link: str, relative: str) -> None:
        target = Path(os.path.realpath(link))
        is_inside = any(target.is_relative_to(root) for root in self.roots)
        kind = parse_name(link).kind
        is_document = kind not in (Kind.UNKNOWN, Kind.JSON) and self._selection.wants(kind)
        if self._selection.excludes(relative):
            return
        if is_inside and target.is_dir():
            self._walk(str(target), relative + "/")
        elif is_inside and target.is_file():
            if str(target) not in self._found:
                self._consider(link, relative, target.stat())
        elif target.is_dir() or (is_document and self._selection.admits(relative)):
            cause = f"a link to {target}; name that path too" if target.exists() else "a broken link"
            (self.report.warnings if target.is_dir() else self.report.failures).append(f"{link}: {cause}")
        else:
            self.report.skipped += 1

    def _consider(self, path: str, relative: str, status: os.stat_result) -> None:
        if not self._selection.admits(relative):
            return
        if stat.S_ISREG(status.st_mode) and self._selection.wants(parse_name(path).kind):
            self._add(path, relative, status)
        else:
            self.report.skipped += 1

    def _add(self, path: str, relative: str, status: os.stat_result, is_named: bool = False) -> None:
        self._found.setdefault(path, SourceFile(path, relative, status.st_size, change_stamp(status), is_named))

    def _unreadable(self, path: str, error: OSError) -> None:
        self.unreadable.append(path)
        self.report.failures.append(f"{path}: {error.strerror}")
