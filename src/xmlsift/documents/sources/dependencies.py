"""The DTDs and external entities that a document asks for. Nothing outside the indexed folders is read."""

import os
import zlib
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

from xmlsift.documents.sources.listing import change_stamp


def local_path(url: str, base: Path = Path()) -> str | None:
    """None for an address on another machine."""
    if "://" in url and not url.startswith("file:///"):
        return None
    if url.startswith("file:") and os.name == "nt":
        from urllib.request import url2pathname

        return url2pathname(url[5:])
    return os.path.join(base, unquote(url, errors="surrogateescape").removeprefix("file:").replace("\0", ""))


def readable_file(written: str, folders: Sequence[Path]) -> Path | None:
    """The file, if it is one that a listing of the folders would show."""
    path = Path(os.path.realpath(written))
    inner_parts = (path.relative_to(folder).parts for folder in folders if path.is_relative_to(folder))
    is_listed = any(not any(part.startswith(".") for part in parts) for parts in inner_parts)
    return path if is_listed and os.path.isfile(path) else None


def state_of(written: str, folders: Sequence[Path]) -> int:
    """A number that differs once the file has been written to, or has come or gone. 0 if it cannot be read."""
    path = readable_file(written, folders)
    return zlib.crc32(str(change_stamp(path.stat())).encode()) + 1 if path else 0
