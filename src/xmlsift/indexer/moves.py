"""Recognises files that have moved, so that they keep their documents and are not indexed twice."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping

from xmlsift.documents.sources.listing import Listing, SourceFile
from xmlsift.indexer.file_states import digest_of
from xmlsift.indexer.inventory import Inventory
from xmlsift.paths import folder_prefix


def follow_moves(inventory: Inventory, listing: Listing, roots: Mapping[str, str]) -> int:
    """Gives moved files their new paths, and returns their number. `roots` are those of earlier updates."""
    new = {file.path: file for file in listing.files if file.path not in inventory.rows}
    before = len(new)
    # A link that now leads elsewhere has moved its files, unless they were also indexed by another name.
    still_named = set(({**roots, **listing.named}).values())
    for name, real in listing.named.items():
        if (old := roots.get(name, real)) not in still_named:
            others = tuple(folder_prefix(root) for root in still_named if root != real)
            own = [path for path in inventory.paths_under(old) if not path.startswith(others)]
            _rebase(inventory, own, old, real, new)
    if new and len(inventory.rows) > len(listing.files) - len(new):
        _follow_missing(inventory, new)
    return before - len(new)


def _follow_missing(inventory: Inventory, new: dict[str, SourceFile]) -> None:
    """A file has moved if it is missing and a new one has its name and content. Then its folder may have too."""
    table, by_look = inventory.files, defaultdict(list)
    for file in new.values():
        by_look[os.path.basename(file.path), file.size].append(file)
    folders, renamed = Counter[tuple[str, str]](), set()
    for old, row in list(inventory.rows.items()):
        alike = by_look.get((os.path.basename(old), table.sizes[row]))
        if not alike or not os.path.isabs(old) or os.path.lexists(old):
            continue
        for file in sorted(alike, key=lambda file: file.changed != table.changed[row]):
            # Only the renaming of a folder above it leaves a file's change time as it was.
            is_untouched = file.changed == table.changed[row]
            if is_untouched or digest_of(file) == table.digests[row]:
                folders[pair := _differing_folders(old, file.path)] += 1
                renamed.update([pair] if is_untouched else [])
                alike.remove(file)
                inventory.move_file(old, file.path, new.pop(file.path), is_untouched)
                break
    for (old, folder), moved in folders.most_common():
        rest = [path for path in inventory.paths_under(old) if not path.startswith(folder_prefix(folder))]
        if ((old, folder) in renamed or moved >= len(rest)) and not any(map(os.path.lexists, rest)):
            _rebase(inventory, rest, old, folder, new)


def _differing_folders(old: str, new: str) -> tuple[str, str]:
    while os.path.basename(old) == os.path.basename(new) != "":
        old, new = os.path.dirname(old), os.path.dirname(new)
    return old, new


def _rebase(inventory: Inventory, paths: list[str], old: str, folder: str, new: dict[str, SourceFile]) -> None:
    for path in paths:
        moved = os.path.normpath(os.path.join(folder, os.path.relpath(path, old)))
        if moved in inventory.rows:
            inventory.drop_files([path])
        else:
            inventory.move_file(path, moved, new.pop(moved, None))
