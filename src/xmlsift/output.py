"""Writing the files that users ask for: runs, reports, drawings and models."""

import os
from collections.abc import Iterable
from pathlib import Path

from xmlsift.errors import XmlsiftError


def write_output(path: str | os.PathLike[str], chunks: Iterable[str | bytes]) -> None:
    """Text goes out as UTF-8. Whatever fails, `path` holds either its old content or all of the new."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            return _write(Path(path), chunks)  # a pipe or a device must not be replaced
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
        try:
            _write(draft, chunks)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise XmlsiftError(f"cannot write {path}: {error.strerror}") from error


def _write(path: Path, chunks: Iterable[str | bytes]) -> None:
    with path.open("wb") as file:
        for chunk in chunks:
            file.write(chunk.encode(errors="backslashreplace") if isinstance(chunk, str) else chunk)
