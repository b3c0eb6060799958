"""Opens files, compressed files and archives as streams."""

import bz2
import codecs
import gzip
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from w3lib.encoding import read_bom

from xmlsift.documents.filenames import Kind, Name, parse_name
from xmlsift.errors import DocumentError

CHUNK = 1 << 20
# What the decompressors raise on damaged input; RuntimeError is an encrypted zip member.
STREAM_ERRORS = (
    OSError,
    EOFError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
_DEEPEST_ARCHIVE = 3
# A declaration that can be read as ASCII is not in UTF-16 or UTF-32, whatever it says.
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!(?i:utf-?(?:8|16|32)))([\w.:-]+)""")


def members(
    stream: IO[bytes], name: Name, within: tuple[str, ...] = ()
) -> Iterator[tuple[str, Name, IO[bytes]]]:
    """Each file in the stream, with its path in the archive ("" for the file itself)."""
    if name.compression:
        stream = _DECOMPRESSORS[name.compression](stream)
    if name.kind not in (Kind.TAR, Kind.ZIP):
        yield "/".join(within), name, stream
        return
    if len(within) == _DEEPEST_ARCHIVE:
        raise DocumentError(f"archives are nested deeper than the limit of {_DEEPEST_ARCHIVE}")
    for path, member in _tar_files(stream) if name.kind is Kind.TAR else _zip_files(stream):
        parts = [part for part in path.split("/") if part not in ("", ".", "..")]
        if not any(part.startswith(".") for part in parts):
            yield from members(member, parse_name(path), (*within, "/".join(parts)))


def _tar_files(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream) as archive:
        for entry in archive:
            if entry.isfile() and (member := archive.extractfile(entry)):
                yield entry.name, member


def _zip_files(stream: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            if not entry.is_dir():
                with archive.open(entry) as member:
                    yield entry.filename, member


def read_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.read, CHUNK), b"")


def xml_encoding(head: bytes) -> str | None:
    """The encoding that an XML file states, unless that is UTF-8."""
    declared = _DECLARED.match(head)
    encoding = read_bom(head)[0] or (declared[1].decode() if declared else None)
    return None if encoding == "utf-8" else encoding


def to_utf8(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    try:
        "".encode(encoding)
        for text in codecs.iterdecode(chunks, encoding):
            yield text.encode()
    except LookupError:
        raise DocumentError(f"it declares the unknown encoding {encoding}") from None
    except UnicodeError as error:
        raise DocumentError(f"it is not in the encoding that it declares: {error}") from None
