"""The catalog: which documents are alive, their ids and their order, and the files that they came from."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xmlsift.store.columns import string_arrays
from xmlsift.store.files import ArrayFile, Compressed, FileRef, write_file
from xmlsift.store.kernels.strings import Strings

DELETED = -1


class FileTable(NamedTuple):
    """A column for each field of documents.files.SourceFile."""

    paths: list[str]
    relatives: list[str]
    sizes: list[int]
    changed: list[int]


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
    }
    return write_file(folder, "catalog", arrays, {"words": words})


class Catalog:
    def __init__(self, folder: Path, ref: FileRef) -> None:
        self.file = ArrayFile(folder, ref)
        self.ranks: NDArray[np.int32] = self.file["ranks"]
        self.order: NDArray[np.int32] = self.file["order"]
        self.doc_files: NDArray[np.int32] = self.file["doc_files"]
        self.paths = Strings(self.file, "paths")
        self.words: int = self.file.facts["words"]
        self.renamed, self.new_ids = self.file["renamed"], Strings(self.file, "ids")

    def files(self) -> FileTable:
        relatives = Strings(self.file, "relatives").all()
        return FileTable(self.paths.all(), relatives, self.file["sizes"].tolist(), self.file["changed"].tolist())
