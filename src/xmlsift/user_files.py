"""Small files that an option names, such as a ranker. Each is read once, and again when it has changed."""

import os
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from xmlsift.decoding import decode
from xmlsift.errors import UsageError, XmlsiftError

Parsed = TypeVar("Parsed")

LARGEST_FILE = 64 << 20  # bytes


def parsed_file(path: object, option: str, parse: Callable[[str, str], Parsed]) -> Parsed:
    """`parse` is given the file's text and its name."""
    if not isinstance(path, str | os.PathLike):
        raise UsageError(f"{option} must be a file, not {path!r}")
    try:
        status = os.stat(path)
        version = status.st_dev, status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size
        result: Parsed = _parsed(os.fspath(path), version, parse)
    except (OSError, ValueError) as error:
        raise XmlsiftError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    return result


@lru_cache(8)
def _parsed(path: str, version: object, parse: Callable[[str, str], Any]) -> Any:
    with Path(path).open("rb") as file:
        data = file.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise XmlsiftError(f"{path} is larger than the limit of {LARGEST_FILE >> 20} MB")
    if "\0" in (text := decode(data)):
        raise XmlsiftError(f"{path}: not a text file")
    return parse(text, path)
