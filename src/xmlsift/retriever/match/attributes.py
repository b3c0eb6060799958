"""Attributes, which are read from the stored markup when a query asks for them."""

from collections.abc import Callable
from html import unescape

import numpy as np

from xmlsift.retriever.match.fields import Field
from xmlsift.retriever.match.spans import Mask, Spans
from xmlsift.store.kernels.bearers import Bearers
from xmlsift.store.places import place_of
from xmlsift.store.segment import Ints
from xmlsift.store.snapshot import Snapshot


def _read(snapshot: Snapshot, finder: Bearers, docs: Mask | None) -> tuple[Spans, Ints, list[str]]:
    """The spans, the number of each one's value, and the values."""
    wanted = snapshot.catalog.ranks >= 0 if docs is None else (snapshot.catalog.ranks >= 0) & docs
    for segment, base in zip(snapshot.segments, snapshot.bases, strict=True):
        for piece, literals in segment.markup.pieces_of(wanted[base : base + segment.count]):
            finder.add(piece, literals, base)
    rows = finder.rows()
    rows = rows[wanted[rows[:, 0]]]
    spans = np.column_stack([place_of(rows[:, 0], rows[:, 1]), place_of(rows[:, 0], rows[:, 2]), rows[:, 3]])
    return spans, rows[:, 4], [unescape(value) if "&" in value else value for value in finder.values()]


def attribute_values(snapshot: Snapshot, name: str, docs: Mask) -> tuple[Spans, list[str]]:
    """The elements with words that bear it in these documents, and each one's value."""
    spans, numbers, values = _read(snapshot, Bearers(name.encode(), [], False), docs)
    return spans, [values[number] for number in numbers.tolist()]


def attribute_field(snapshot: Snapshot, name: str) -> Field:
    """`@name` as a field of the parts that bear it."""
    spans, numbers, values = _read(snapshot, Bearers(name[1:].lower().encode(), [], False), None)
    rows = np.stack([numbers, spans[:, 0], spans[:, 1], np.zeros_like(numbers)])
    return Field(name, values, rows, True, snapshot.collection.count)


def bearers(
    snapshot: Snapshot, name: str, accepts: Callable[[str], bool], clues: list[str], is_deep: bool, docs: Mask | None
) -> Spans:
    """The elements with words that bear an accepted value, by depth. If `is_deep`, for one without, its nearest with.

    If there are `clues`, an accepted value in plain ASCII holds one of them, in any case.
    """
    finder = Bearers(name.lower().encode(), [clue.lower().encode() for clue in clues], is_deep)
    spans, numbers, values = _read(snapshot, finder, docs)
    return spans.compress(np.array(list(map(accepts, values)), bool)[numbers], axis=0)
