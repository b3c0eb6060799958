"""Writing the files that users ask for: runs, reports, drawings and models."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from xmlsift.errors import UsageError, XmlsiftError
from xmlsift.paths import LOCK, MANIFEST, StrPath


def check_output(path: StrPath, inputs: Iterable[StrPath] = ()) -> None:
    """Refuses a path inside an index, and an existing file that is one of the inputs or lies in one."""
    target = Path(os.path.realpath(path))
    for folder in target.parents:
        if os.path.exists(folder / MANIFEST) or os.path.exists(folder / LOCK):
            raise UsageError(f"{path} is inside the index {folder}. Write it somewhere else")
    if not os.path.isfile(target):
        return
    for source in filter(os.path.exists, inputs):
        if any(map(Path(source).samefile, (target, *target.parents))):
            raise UsageError(f"that would overwrite {path}, which is being read. Write it somewhere else")


def write_output(path: StrPath, chunks: Iterable[str | bytes], inputs: Iterable[StrPath] = ()) -> None:
    """Text goes out as UTF-8. Whatever fails, `path` holds either its old content or all of the new."""
    check_output(path, inputs)
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            return _write(Path(path), chunks)  # a pipe or a device must not be replaced
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".{os.urandom(8).hex()}.tmp")
        try:
            is_replaced = target.exists()
            draft.touch(0o600 if is_replaced else 0o666)  # a private file's new content is never open to others
            _write(draft, chunks)
            if is_replaced:
                shutil.copymode(target, draft)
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
