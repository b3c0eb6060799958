"""Opens files, compressed files and archives as streams."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from w3lib.encoding import read_bom, resolve_encoding

from xmlsift.documents import limits
from xmlsift.documents.sources.filenames import Kind, Name, parse_name
from xmlsift.errors import DocumentError

CHUNK = 1 << 20
# What reading damaged input raises; RuntimeError is an encrypted zip member.
READ_ERRORS = (
    DocumentError,
    MemoryError,
    OSError,
    EOFError,
    RuntimeError,
    UnicodeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
# A declaration that can be read as ASCII is not in UTF-16 or UTF-32, whatever it says.
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!(?i:utf-?(?:8|16|32)))([\w.:-]+)""")
_UNMARKED = {"<?".encode(encoding): encoding for encoding in ("utf-16-le", "utf-16-be")}


def members(
    stream: IO[bytes], name: Name, complain: Callable[[str, Exception], None], within: tuple[str, ...] = ()
) -> Iterator[tuple[str, Name, IO[bytes]]]:
    """Each file in the stream, with its path in the archive ("" for the file itself).

    `complain` is given the path of any member that cannot be opened, and why.
    """
    if name.compression:
        stream = _DECOMPRESSORS[name.compression](stream)
    if name.kind not in (Kind.TAR, Kind.ZIP):
        yield "/".join(within), name, stream
        return
    if len(within) == limits.MAX_ARCHIVE_DEPTH:
        raise DocumentError(limits.ARCHIVE_TOO_DEEP)
    if name.kind is Kind.ZIP and (within or name.compression):
        # A zip is read backwards, and each step back would unpack all that came before it again.
        stream = io.BytesIO(read_whole(read_chunks(stream), limits.INNER_ZIP_TOO_LARGE))
    for path, open_member in _tar_files(stream) if name.kind is Kind.TAR else _zip_files(stream):
        parts = [part for part in path.split("/") if part not in ("", ".", "..")]
        if any(part.startswith(".") for part in parts):
            continue
        place = (*within, "/".join(parts))
        try:
            with open_member() as member:
                yield from members(member, parse_name(path), complain, place)
        except READ_ERRORS as error:
            complain("/".join(place), error)


def _tar_files(stream: IO[bytes]) -> Iterator[tuple[str, Callable[[], Any]]]:
    with tarfile.open(fileobj=stream) as archive:
        for entry in archive:
            if entry.isfile():
                yield entry.name, partial(archive.extractfile, entry)
        # tarfile takes a cut or damaged header for the end, which is truly marked by blocks of zeros.
        rest: Any = archive.fileobj
        if rest.tell() < archive.offset + tarfile.BLOCKSIZE or rest.read(CHUNK).strip(b"\0"):
            raise DocumentError("the archive is damaged or cut short")


def _zip_files(stream: IO[bytes]) -> Iterator[tuple[str, Callable[[], Any]]]:
    with zipfile.ZipFile(stream) as archive:
        for entry in archive.infolist():
            if not entry.filename.endswith("/"):
                yield entry.filename, partial(archive.open, entry)


def read_chunks(stream: IO[bytes]) -> Iterator[bytes]:
    while chunk := stream.read(CHUNK):
        yield chunk
        if len(chunk) < CHUNK:  # buffered streams give less only at their end
            return


def read_whole(chunks: Iterator[bytes], refusal: str = limits.TOO_LARGE) -> bytes:
    parts, size = [], 0
    for chunk in chunks:
        parts.append(chunk)
        size += len(chunk)
        if size > limits.MAX_BYTES:
            raise DocumentError(refusal)
    return b"".join(parts)


def xml_encoding(head: bytes) -> str | None:
    """The encoding that an XML file states, unless that is UTF-8."""
    declared = _DECLARED.match(head)
    encoding = read_bom(head)[0] or (declared[1].decode() if declared else _UNMARKED.get(head[:4]))
    return None if encoding == "utf-8" else encoding


def to_utf8(chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    try:
        for text in codecs.iterdecode(chunks, _codec(encoding)):
            yield text.encode()
    except LookupError:
        raise DocumentError(f"it declares the unknown encoding {encoding}") from None
    except UnicodeError as error:
        raise DocumentError(f"it is not in the encoding that it declares: {error}") from None


def _codec(encoding: str) -> str:
    """Python knows most names of encodings, and browsers the rest, such as windows-31j."""
    try:
        "".encode(encoding)
    except LookupError:
        if not (known := resolve_encoding(encoding)):
            raise
        return known
    return encoding
