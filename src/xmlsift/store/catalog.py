"""The catalog: which documents are alive, their ids and their order, and the files that they came from."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xmlsift.store.columns import compressed_strings, string_arrays, strings_in
from xmlsift.store.files import ArrayFile, Compressed, FileRef, write_file
from xmlsift.store.kernels.strings import Strings

DELETED = -1
# In place of a size: the file must be read again, changed or not; and so too, but only a part of it was ever read.
STALE, PARTIAL = -1, -2
_SPARSE_COLUMNS = ("needs", "originals", "deletions")


class FileRow(NamedTuple):
    path: str
    relative: str  # to the path that the user named
    size: int  # or one of the two marks above
    changed: int
    digest: int  # of its first bytes, by which it is known when it has moved
    needs: str  # a line for each file that its documents depend on, such as a DTD, relative to its folder
    need_state: int  # the sum of their states
    original: str  # the address of the page that it says it is a copy of
    deletions: str  # the ids of the records that it withdraws, with spaces between


class FileTable(NamedTuple):
    """A column for each field of FileRow."""

    paths: list[str]
    relatives: list[str]
    sizes: list[int]
    changed: list[int]
    digests: list[int]
    needs: list[str]
    need_states: list[int]
    originals: list[str]
    deletions: list[str]


def write_catalog(
    folder: Path,
    files: FileTable,
    doc_files: NDArray[np.int32],
    order: NDArray[np.int32],
    renamed: Mapping[int, str],
    words: int,
) -> FileRef:
    """`order` has the live documents sorted by id; `renamed`, the ids that are not a document's own name."""
    ranks = np.full(len(doc_files), DELETED, np.int32)
    ranks[order] = np.arange(len(order), dtype=np.int32)
    arrays = {
        "ranks": ranks,
        "order": order,
        "renamed": np.array(sorted(renamed), np.uint64),
        **string_arrays("ids", (renamed[doc] for doc in sorted(renamed))),
        "doc_files": doc_files,
        **string_arrays("paths", files.paths),
        **string_arrays("relatives", files.relatives),
        "sizes": Compressed(np.array(files.sizes, np.int64)),
        "changed": np.array(files.changed, np.int64),
        "digests": np.array(files.digests, np.uint32),
        **{name: compressed_strings(getattr(files, name)) for name in _SPARSE_COLUMNS},
        "need_states": Compressed(np.array(files.need_states, np.int64)),
    }
    return write_file(folder, "catalog", arrays, {"words": words})


class Catalog:
    def __init__(self, folder: Path, ref: FileRef) -> None:
        self.file = ArrayFile(folder, ref)
        self.ranks: NDArray[np.int32] = self.file["ranks"]
        self.documents: int = self.file.region("order").size // self.ranks.itemsize
        self.paths, self.relatives = Strings(self.file, "paths"), Strings(self.file, "relatives")
        self.words: int = self.file.facts["words"]
        self.renamed, self.new_ids = self.file["renamed"], Strings(self.file, "ids")

    @cached_property
    def order(self) -> NDArray[np.int32]:
        return self.file["order"]

    @cached_property
    def doc_files(self) -> NDArray[np.int32]:
        return self.file["doc_files"]

    def new_ids_by_doc(self) -> dict[int, str]:
        return dict(zip(self.renamed.tolist(), self.new_ids.all(), strict=True))

    def files(self) -> FileTable:
        numbers = {name: self.file[name].tolist() for name in ("sizes", "changed", "digests", "need_states")}
        columns: dict[str, Any] = {
            name: strings_in(self.file[name]) for name in ("paths", "relatives", *_SPARSE_COLUMNS)
        }
        return FileTable(**numbers, **columns)
