"""Which tags an index has, and what each was taken to mean."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from xmlsift.documents import roles
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.store.kernels.tag_counts import TagCounts

_FLOW_NAMES = {flow: name for name, flow in roles.FLOWS.items()} | {roles.SPACE: "empty"}
_KIND_NAMES = {kind: name for name, kind in roles.KINDS.items() if kind != roles.PLAIN}


class Tag(NamedTuple):
    tag: str
    elements: int
    roles: dict[str, int]  # each set of roles, as names parted by spaces, and its elements; the commonest first


def tags_of(searchable: Searchable) -> list[Tag]:
    snapshot, counts = searchable.snapshot, defaultdict[str, Counter[str]](Counter)
    for segment in snapshot.segments:
        for name, *given, count in segment.tag_counts().tolist():
            counts[segment.tag_names[name]][_role_names(*given)] += count
    # Segments still count the documents that have been deleted since they were written.
    deleted, names = TagCounts(), searchable.texts.tag_names
    for doc in np.flatnonzero(snapshot.catalog.ranks < 0).tolist():
        deleted.add(searchable.texts.text(doc).document.element_rows)
    for name, *given, count in deleted.rows().tolist():
        counts[names[name]][_role_names(*given)] -= count
    tags = [Tag(name, found.total(), dict((+found).most_common())) for name, found in counts.items() if +found]
    return sorted(tags, key=lambda tag: (-tag.elements, tag.tag))


def _role_names(flow: int, kind: int, traits: int) -> str:
    names = [_FLOW_NAMES[flow], _KIND_NAMES.get(kind), *(name for name, bit in roles.TRAITS.items() if traits & bit)]
    return " ".join(filter(None, names))
