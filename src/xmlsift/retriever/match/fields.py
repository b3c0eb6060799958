"""The collection's fields as columns. Each is loaded on first use."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.retriever.match.regions import Region
from xmlsift.retriever.match.spans import Mask
from xmlsift.retriever.query.values import Values, sort_key
from xmlsift.store.kernels.fields import FieldColumn
from xmlsift.store.places import doc_of, place_of
from xmlsift.store.segment import Ints
from xmlsift.store.snapshot import Snapshot
from xmlsift.text.fields import LONG_VALUES, STANDARD

_NAMES_LISTED = 12


class Field:
    """A row for each value of each live document or part, in order. A document's rows cover all its words."""

    def __init__(self, name: str, values: list[str], rows: Ints, is_of_parts: bool, count: int) -> None:
        self.name, self.values, self.is_of_parts, self._count = name, Values(name, values), is_of_parts, count
        self.numbers, self.firsts, self.stops, self.leads = np.ascontiguousarray(rows)
        self.docs = doc_of(self.firsts)

    def region(self, is_chosen: Mask) -> Region:
        """Where it has any of some values."""
        rows = np.flatnonzero(is_chosen[self.numbers])
        if self.is_of_parts:
            return Region.of_parts(self._count, self.firsts[rows], self.stops[rows], self.leads[rows])
        return Region(np.bincount(self.docs[rows], minlength=self._count) > 0)

    def value(self, number: int) -> str | int | None:
        """The number after the last stands for none."""
        if number == len(self.values.values):
            return None
        return (
            int(self.values.values[number])
            if self.name == "year" and not self.is_of_parts
            else self.values.values[number]
        )

    def ranks_of(self, numbers: Ints) -> Ints:
        """Numbers that sort as these values do."""
        distinct, rows = np.unique(numbers, return_inverse=True)
        keys = [(sort_key(value), value) for value in map(self.values.values.__getitem__, distinct.tolist())]
        ranks = np.empty(len(keys), np.int64)
        ranks[sorted(range(len(keys)), key=keys.__getitem__)] = np.arange(len(keys))
        return ranks[rows]

    def order_of(self, places: Ints, is_descending: bool) -> Ints:
        """Sorts places by the first value at each. Those with none come last, and equal ones keep their order."""
        firsts = np.append(-1, self.firsts)
        rows = firsts.searchsorted(firsts[firsts.searchsorted(places, "right") - 1])
        has_value, ranks = places < np.append(-1, self.stops)[rows], np.zeros(len(places), np.int64)
        ranks[has_value] = self.ranks_of(self.numbers[rows[has_value] - 1])
        return np.lexsort((-ranks if is_descending else ranks, ~has_value))


class Fields:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._loaded: dict[str, Field] = {}

    @cached_property
    def _columns(self) -> dict[str, list[tuple[int, FieldColumn]]]:
        """By name in lower case, each with its segment."""
        columns = defaultdict(list)
        for number, segment in enumerate(self._snapshot.segments):
            for column in segment.fields.columns:
                columns[column.name.lower()].append((number, column))
        return dict(columns)

    @cached_property
    def _with_long_values(self) -> set[str]:
        if LONG_VALUES not in self._columns:
            return set()
        field = self._stored(LONG_VALUES)
        return {field.values.values[number].lower() for number in np.unique(field.numbers).tolist()}

    def __contains__(self, name: str) -> bool:
        name, snapshot = name.lower(), self._snapshot
        if name not in self._columns:
            return name == "folder"
        return snapshot.documents == snapshot.collection.count or name == "folder" or len(self[name].docs) > 0

    def is_whole(self, name: str) -> bool:
        """Whether no record has a value for it that was too long to keep."""
        return name.lower() not in self._with_long_values

    def names(self) -> list[str]:
        """The usual ones first."""
        others = sorted(self.own_name(name) for name in self._columns if name not in STANDARD and name[0] != "~")
        return [name for name in (*STANDARD, *others) if name in self]

    def own_name(self, name: str) -> str:
        """In its own letter case."""
        return self._columns[name.lower()][0][1].name if name.lower() in self._columns else name.lower()

    def nearest(self, name: str) -> list[str]:
        from difflib import get_close_matches

        return get_close_matches(name.lower(), self.names(), 3, 0.6)

    def missing(self, name: str) -> str:
        """The message for a field that the index lacks."""
        if nearest := self.nearest(name):
            return f"the index has no field {name!r}. Did you mean {' or '.join(nearest)}?"
        names = self.names()
        listed = ", ".join(names[:_NAMES_LISTED]) + " and more" * (len(names) > _NAMES_LISTED)
        return f"the index has no field {name!r}. It has {listed}"

    def __getitem__(self, name: str) -> Field:
        """`doc` and `title` may stand for fields too."""
        name = name.lower()
        if name not in self._loaded:
            self._loaded[name] = self._stored(name) if name in self._columns else self._worked_out(name)
        return self._loaded[name]

    def _worked_out(self, name: str) -> Field:
        snapshot = self._snapshot
        value_of = {"doc": snapshot.doc_id, "title": snapshot.title_of, "folder": self.folder_of}.get(name)
        if value_of is None:
            raise UsageError(self.missing(name))
        known: dict[str, int] = {}
        docs = np.flatnonzero(snapshot.catalog.ranks >= 0)
        rows = self._whole_rows(docs, _numbered(map(value_of, docs.tolist()), known))
        return Field(name, list(known), rows[:, rows[0] != known.get("", -1)], False, snapshot.collection.count)

    def folder_of(self, doc: int) -> str:
        """Below the path that was indexed."""
        return os.path.dirname(self._snapshot.relative_path_of(doc)).replace(os.sep, "/")

    def _whole_rows(self, docs: Ints, numbers: Ints) -> Ints:
        stops = place_of(docs, np.maximum(self._snapshot.lengths[docs], 1))
        return np.stack([numbers, place_of(docs), stops, np.zeros_like(docs)])

    def _stored(self, name: str) -> Field:
        snapshot, known, parts = self._snapshot, dict[str, int](), []
        for number, column in self._columns[name]:
            starts, own_numbers, *of_parts = column.rows()
            numbers = _numbered(column.values(), known)[own_numbers]
            if of_parts:
                firsts = snapshot.segments[number].places(starts) + place_of(snapshot.bases[number])
                parts.append(np.stack([numbers, firsts, firsts + of_parts[0], of_parts[1]]))
            else:
                parts.append(self._whole_rows(starts + snapshot.bases[number], numbers))
        rows = np.concatenate(parts, axis=1)
        rows = rows[:, snapshot.catalog.ranks[doc_of(rows[1])] >= 0]
        is_of_parts = any(column.scope for _, column in self._columns[name])
        rows = rows[:, rows[1].argsort(kind="stable")] if is_of_parts else rows
        return Field(self.own_name(name), list(known), rows, is_of_parts, snapshot.collection.count)

    def order_by(self, sort: str, places: Ints) -> Ints:
        """`sort` is a field's name, after a minus for descending order."""
        return self[sort.removeprefix("-")].order_of(places, is_descending=sort.startswith("-"))

    def of_document(self, doc: int) -> dict[str, object]:
        segment, local = self._snapshot.segment_of(doc)
        meta: dict[str, object] = segment.fields.of_document(local)
        if "folder" not in self._columns and (folder := self.folder_of(doc)):
            meta["folder"] = folder
        return meta

    def of_words(self, doc: int, first: int, stop: int) -> dict[str, object]:
        """Those of the document, and of the part that they are in."""
        segment, local = self._snapshot.segment_of(doc)
        start, meta = int(segment.word_starts[local]), self.of_document(doc)
        return segment.fields.add_parts(start + first, start + stop, meta) if first < stop else meta


class FieldSummary(NamedTuple):
    field: str
    of: str  # document or part
    documents: int  # that have it
    distinct: int
    commonest: list[tuple[str | int | None, int]]  # values, each with its number of documents or parts


def summary_of(field: Field, shown: int) -> FieldSummary:
    counts = np.bincount(field.numbers)
    commonest = np.argsort(-counts, kind="stable")[: min(shown, np.count_nonzero(counts))].tolist()
    return FieldSummary(
        field.name,
        "part" if field.is_of_parts else "document",
        len(np.unique(field.docs)),
        int(np.count_nonzero(counts)),
        [(field.value(number), int(counts[number])) for number in commonest],
    )


def _numbered(values: Iterable[str], known: dict[str, int]) -> Ints:
    return np.array([known.setdefault(value, len(known)) for value in values], np.int64)
