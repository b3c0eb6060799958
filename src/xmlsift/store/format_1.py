"""What differs in an index of format 1, as far as its migration reads it: its settings and its list of files."""

from typing import Any

from xmlsift.store.catalog import STALE, Catalog, FileTable
from xmlsift.store.kernels.strings import Strings


def manifest_entries(stored: dict[str, Any]) -> dict[str, Any]:
    """Without its copy of the profiles, in whose place the present ones are taken."""
    del stored["settings"]["reading"]["profiles"]
    return {"roots": {}, "mounts": [], **stored}


def file_table(catalog: Catalog) -> FileTable:
    """Every file is to be read again, since the reader finds more in it now."""
    paths, count = catalog.paths.all(), len(catalog.file["sizes"])
    return FileTable(
        paths,
        Strings(catalog.file, "relatives").all(),
        [min(size, STALE) for size in catalog.file["sizes"].tolist()],
        catalog.file["changed"].tolist(),
        digests=[0] * count,
        needs=[""] * count,
        need_states=[0] * count,
        originals=[""] * count,
        deletions=[""] * count,
    )
