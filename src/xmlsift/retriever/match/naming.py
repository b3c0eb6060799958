"""What the names in one query stand for, where its conditions on fields hold, and notes on what the index lacks."""

from functools import reduce

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.retriever.match.attributes import attribute_field
from xmlsift.retriever.match.elements import ROLE_ZONES
from xmlsift.retriever.match.fields import Field
from xmlsift.retriever.match.regions import Region
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.query.reading import describe
from xmlsift.retriever.query.synonyms import Synonyms
from xmlsift.retriever.query.tree import Group, InField, Node, Range
from xmlsift.retriever.query.values import literal_of

_REGIONS_KEPT = 32
_VALUES_COMPARED = 20_000


class Naming:
    __slots__ = ("_searchable", "_unmet", "missing", "synonyms")

    def __init__(self, searchable: Searchable, synonyms: Synonyms | None = None) -> None:
        self._searchable, self.synonyms = searchable, synonyms
        self.missing: list[str] = []  # names of tags
        self._unmet: list[tuple[Field, Node]] = []

    def has_tag(self, name: str) -> bool:
        return name.lower() in ROLE_ZONES or self.has_element(name)

    def has_element(self, name: str) -> bool:
        found = name in self._searchable.tags
        if not found:
            self.missing.append(name)
        return found

    def has_field(self, name: str, for_words: bool = False) -> bool:
        """Where some of a record's values are too long to be kept, words are looked for in its text."""
        fields = self._searchable.fields
        return name[0] == "@" or (name in fields and (not for_words or fields.is_whole(name)))

    def no_field(self, name: str) -> str:
        return self._searchable.fields.missing(name)

    def region(self, node: Node, written: str | None = None) -> Region:
        """The node is only about fields. A filter is often used again, so the last few are kept."""
        kept, key, unmet = self._searchable.regions, written or describe(node), len(self._unmet)
        if (region := kept.get(key)) is None:
            region = self._region(node, None)
            if len(kept) >= _REGIONS_KEPT:
                kept.clear()
            if len(self._unmet) == unmet:
                kept[key] = region
        return region

    def _region(self, node: Node, name: str | None) -> Region:
        """`name` is that of the field which the node stands in."""
        if isinstance(node, Group) and any(node):
            regions = [self._region(child, name) for child in node.must]
            if node.should:
                either = (self._region(child, name) for child in node.should)
                regions.append(reduce(lambda one, other: one.joined(other, needs_both=False), either))
            regions += [self._region(child, name).inverted() for child in node.must_not]
            return reduce(lambda one, other: one.joined(other, needs_both=True), regions)
        if isinstance(node, InField | Range) and name:
            raise UsageError(f"{describe(node)} cannot stand inside the field {name}")
        if isinstance(node, InField):
            return self._region(node.node, node.field)
        name = node.field if isinstance(node, Range) else name or ""
        field = attribute_field(self._searchable.snapshot, name) if name[0] == "@" else self._searchable.fields[name]
        region = field.region(field.values.passing(node))
        if not region.docs.any():
            self._unmet.append((field, node))
        return region

    def notes(self, found_in_text: set[str]) -> list[str]:
        names = (name for name in dict.fromkeys(self.missing) if name not in found_in_text)
        return [*map(self._no_name, names), *(_no_value(*each) for each in self._unmet)]

    def _no_name(self, name: str) -> str:
        nearest = dict.fromkeys([*self._searchable.fields.nearest(name), *self._searchable.tags.nearest(name)])
        return f"the index has no field or tag {name!r}" + f". Did you mean {' or '.join(nearest)}?" * bool(nearest)


def _no_value(field: Field, node: Node) -> str:
    from difflib import get_close_matches

    if not len(field.docs):
        return f"no element with words has the attribute {field.name}"
    message = f"nothing has {describe(node if isinstance(node, Range) else InField(field.name, node))}"
    live = (field.values.values[number] for number in np.unique(field.numbers)[:_VALUES_COMPARED].tolist())
    values = {value.casefold(): value for value in live}
    typed = "" if isinstance(node, Range) else literal_of(node) or describe(node).strip('"')
    nearest = [f'"{values[each]}"' for each in get_close_matches(typed.casefold(), values, 3, 0.7)]
    return message + f". The nearest values are {', '.join(nearest)}" * bool(nearest)
