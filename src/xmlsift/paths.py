"""Paths as users give them, and the names by which an index is known."""

import os
from collections.abc import Iterable

StrPath = str | os.PathLike[str]
MANIFEST = "xmlsift.json"  # marks an index's folder
LOCK = "xmlsift.lock"  # is there from the start of the first build


def folder_prefix(path: StrPath) -> str:
    """What the paths of all that lies in a folder start with."""
    return os.path.join(path, "")


def path_list(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)
