"""Paths as users give them, and the names by which an index is known."""

import os
from collections.abc import Iterable
from pathlib import Path

StrPath = str | os.PathLike[str]
MANIFEST = "xmlsift.json"  # marks an index's folder
LOCK = "xmlsift.lock"  # is there from the start of the first build


def folder_prefix(path: StrPath) -> str:
    """What the paths of all that lies in a folder start with."""
    return os.path.join(path, "")


def path_list(paths: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def cache_folder() -> Path:
    """It holds copies of the user's documents, so it is private."""
    import platformdirs

    folder = platformdirs.user_cache_path("xmlsift")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
