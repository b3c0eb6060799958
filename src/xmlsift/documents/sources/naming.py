"""Gives each document an id that no other has and that holds no white space."""

import os
import re
from collections import Counter, defaultdict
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
    """Names where they are unique; else the shortest end of the path that is; and last of all a counter."""
    ids = [origin.name for origin in origins]
    steps = [0] * len(ids)  # how many steps of its path each id has

    def all_steps(row: int, locations: Sequence[str]) -> list[str]:
        return [step for step in f"{locations[row]}/{origins[row].member}".replace(os.sep, "/").split("/") if step]

    while groups := _clashes(ids, origins, paths):
        growing: list[int] = []
        for rows in groups:
            # Folders above the one that was indexed come last, so that ids seldom depend on where it is.
            within = [row for row in rows if steps[row] < len(all_steps(row, relatives))]
            growing += within or [row for row in rows if steps[row] < len(all_steps(row, paths))]
        if not growing:
            break
        for row in growing:
            steps[row] += 1
            place = "/".join(all_steps(row, paths)[-steps[row] :])
            ids[row] = fit_name(f"{place}#{origins[row].name}" if origins[row].is_record else place)
    return _numbered(ids, paths)


def _clashes(ids: list[str], origins: Sequence[Origin], paths: Sequence[str]) -> list[list[int]]:
    """The rows of each id that several files have. No path can tell apart the records of one file."""
    counts, rows_by_id = Counter(ids), defaultdict(list)
    for row, name in enumerate(ids):
        if counts[name] > 1:
            rows_by_id[name].append(row)
    return [rows for rows in rows_by_id.values() if len({(paths[row], origins[row].member) for row in rows}) > 1]


def _numbered(ids: list[str], paths: Sequence[str]) -> list[str]:
    taken, seen = set(ids), Counter[str]()
    for row in sorted(range(len(ids)), key=paths.__getitem__):
        shared = ids[row]
        seen[shared] += 1
        if seen[shared] > 1:
            while f"{shared}~{seen[shared]}" in taken:
                seen[shared] += 1
            ids[row] = f"{shared}~{seen[shared]}"
    return ids
