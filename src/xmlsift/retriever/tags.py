"""Which tags an index has, and what each was taken to mean."""

from collections import Counter, defaultdict
from typing import NamedTuple

from xmlsift.documents import roles
from xmlsift.store.snapshot import Snapshot

_FLOW_NAMES = {flow: name for name, flow in roles.FLOWS.items()} | {roles.SPACE: "empty"}
_KIND_NAMES = {kind: name for name, kind in roles.KINDS.items() if kind != roles.PLAIN}


class Tag(NamedTuple):
    tag: str
    elements: int
    roles: dict[str, int]  # each set of roles, as names parted by spaces, and its elements; the commonest first


def tags_of(snapshot: Snapshot) -> list[Tag]:
    counts = defaultdict[str, Counter[str]](Counter)
    for number in range(len(snapshot.segments)):
        for name, flow, kind, traits, count in snapshot.tag_counts(number):
            counts[name][_role_names(flow, kind, traits)] += count
    tags = [Tag(name, found.total(), dict(found.most_common())) for name, found in counts.items()]
    return sorted(tags, key=lambda tag: (-tag.elements, tag.tag))


def _role_names(flow: int, kind: int, traits: int) -> str:
    names = [_FLOW_NAMES[flow], _KIND_NAMES.get(kind), *(name for name, bit in roles.TRAITS.items() if traits & bit)]
    return " ".join(filter(None, names))
