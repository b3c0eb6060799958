"""Reads what a migration needs of an index of format 1: its documents, their ids, its files and its settings."""

import zlib
from pathlib import Path
from typing import Any

import numpy as np

from xmlsift.documents.sources.naming import Origin
from xmlsift.store.catalog import STALE, FileTable
from xmlsift.store.columns import Blocks, strings_in
from xmlsift.store.files import ArrayFile, FileRef


class OldFile(ArrayFile):
    """It has one checksum, of the whole."""

    def _checksum(self, table: memoryview) -> int:
        return zlib.crc32(self._memory)


def manifest_entries(stored: dict[str, Any]) -> dict[str, Any]:
    """Without its copy of the profiles, in whose place the present ones are taken."""
    del stored["settings"]["reading"]["profiles"]
    return {"roots": {}, "mounts": [], **stored}


class OldSegment:
    def __init__(self, folder: Path, ref: FileRef) -> None:
        self.file = file = OldFile(folder, ref)
        self._xml, self._xml_starts, self._profiles = Blocks(file, "xml"), file["xml_starts"], file["profiles"]
        self._origins = strings_in(file["names"]), strings_in(file["members"]), file["is_record"].astype(bool).tolist()
        self.count = len(self._profiles)

    def origin(self, doc: int) -> Origin:
        names, members, are_records = self._origins
        return Origin(names[doc], members[doc], are_records[doc])

    def xml(self, doc: int) -> tuple[bytes, str]:
        return self._xml.read(*self._xml_starts[doc : doc + 2].tolist()), self.file.facts["profiles"][
            self._profiles[doc]
        ]


class OldCatalog:
    def __init__(self, folder: Path, ref: FileRef) -> None:
        self._file = file = OldFile(folder, ref)
        self.order, self.doc_files = file["order"], file["doc_files"]

    def new_ids_by_doc(self) -> dict[int, str]:
        return dict(zip(self._file["renamed"].tolist(), strings_in(self._file["ids"]), strict=True))

    def files(self) -> FileTable:
        """Every file is to be read again, since the reader finds more in it now."""
        file, count = self._file, len(self._file["sizes"])
        return FileTable(
            strings_in(file["paths"]),
            strings_in(file["relatives"]),
            np.minimum(file["sizes"], STALE).tolist(),
            file["changed"].tolist(),
            digests=[0] * count,
            needs=[""] * count,
            need_states=[0] * count,
            originals=[""] * count,
            deletions=[""] * count,
        )
