"""Gives each document an id that no other has and that holds no white space."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

_UNFIT = re.compile("[\\s\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Origin(NamedTuple):
    """Where a document lies in its file."""

    name: str  # its record's id, or else the file's name less suffixes
    member: str = ""  # the path inside an archive
    is_record: bool = False


def fit_name(name: str) -> str:
    return _UNFIT.sub("_", name)


def assign_ids(origins: Sequence[Origin], relatives: Sequence[str], paths: Sequence[str]) -> list[str]:
    """Names where they are unique; then relative paths, absolute paths, and last of all a counter."""
    ids = [origin.name for origin in origins]
    for locations in (relatives, paths):
        if len(set(ids)) == len(ids):
            return ids
        places = [
            f"{file}/{origin.member}" if origin.member else file
            for file, origin in zip(locations, origins, strict=True)
        ]
        # No path can tell apart the records of one file.
        owners = set(zip(ids, paths, (origin.member for origin in origins), strict=True))
        counts = Counter(name for name, *_ in owners)
        for row, (origin, place) in enumerate(zip(origins, places, strict=True)):
            if counts[ids[row]] > 1:
                ids[row] = fit_name(f"{place}#{origin.name}" if origin.is_record else place)
    taken, seen = set(ids), Counter[str]()
    for row in sorted(range(len(ids)), key=paths.__getitem__):
        shared = ids[row]
        seen[shared] += 1
        if seen[shared] > 1:
            while f"{shared}~{seen[shared]}" in taken:
                seen[shared] += 1
            ids[row] = f"{shared}~{seen[shared]}"
    return ids
