"""What the catalog keeps of a source file, so that a later update can tell whether it has changed or moved."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from xmlsift.documents.sources.dependencies import state_of
from xmlsift.documents.sources.listing import SourceFile, digest_of_start
from xmlsift.documents.sources.pieces import Outcome
from xmlsift.store.catalog import PARTIAL, STALE, FileRow

_relative = lru_cache(256)(os.path.relpath)


def digest_of(file: SourceFile) -> int:
    if file.content is None:
        with suppress(OSError), open(file.path, "rb") as stream:
            return digest_of_start(stream)
    return 0


def row_of(file: SourceFile, outcome: Outcome) -> FileRow:
    size = PARTIAL if "" in outcome.broken else STALE if outcome.failed else file.size
    needs = "\n".join(_relative(path, os.path.dirname(file.path)) for path in outcome.needs)
    state, deletions = sum(outcome.needs.values()), " ".join(outcome.deletes or ())
    return FileRow(
        file.path, file.relative, size, file.changed, outcome.digest, needs, state, outcome.original, deletions
    )


class NeedStates:
    """The present state of the DTDs and entities that files need. Many files share theirs."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._state = cache(lambda folder, need: state_of(os.path.join(folder, need), folders))

    def of(self, path: str, needs: str) -> int:
        folder = os.path.dirname(path)
        return sum(self._state(folder, need) for need in needs.split("\n"))
