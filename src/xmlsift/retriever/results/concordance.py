"""Every occurrence of a query, in its context."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import chain, repeat
from typing import Any, NamedTuple, Self, overload

import numpy as np

from xmlsift.retriever.matching import hit_batches, occurrences_in
from xmlsift.retriever.request import Request
from xmlsift.retriever.results.export import Exportable
from xmlsift.retriever.results.kernels.contexts import contexts
from xmlsift.retriever.results.locating import with_symbols
from xmlsift.store.places import doc_of, position_of
from xmlsift.store.segment import Ints, Segment
from xmlsift.text.terms import fold

DEFAULT_WIDTH, WIDEST = 40, 10_000
_CHARACTERS_A_CHUNK = 1 << 22
_SORTED_WIDTH = 50
_BETWEEN_WORDS = re.compile(r"[^\w\n\u0300-\u1dff]+")
_IDEOGRAPH = re.compile(r"(?=[\u2e80-\u9fff])")


class Line(NamedTuple):
    """`path` is that of the smallest element around the match, and `offset` and `length` are the match's."""

    doc: str
    path: str
    offset: int
    length: int
    left: str
    match: str
    right: str
    meta: dict[str, Any]


class Concordance(Sequence[Line], Exportable):
    """Lines are made as they are read. They are in order of document id and position, unless they are sorted."""

    own_columns = (*Line._fields, "title", "file")
    usual_columns = ("doc", "*", "left", "match", "right", "path", "offset", "length")

    def __init__(self, request: Request, width: int) -> None:
        self.request, self.width, self._snapshot = request, width, request.searchable.snapshot
        parts = (occurrences_in(request, hits) for hits in hit_batches(request))
        found = np.concatenate([np.empty((3, 0), np.int64), *parts], axis=1)
        self.total = found.shape[1]
        self._found = found[:, self._snapshot.catalog.ranks[doc_of(found[0])].argsort(kind="stable")]

    def __len__(self) -> int:
        return int(self._found.shape[1])

    @overload
    def __getitem__(self, at: int) -> Line: ...
    @overload
    def __getitem__(self, at: slice) -> Self: ...
    def __getitem__(self, at: int | slice) -> Line | Self:
        return self._taking(at) if isinstance(at, slice) else next(iter(self._taking([range(len(self))[at]])))

    def __iter__(self) -> Iterator[Line]:
        return map(tuple.__new__, repeat(Line), self.rows(Line._fields))

    def __repr__(self) -> str:
        return f"<Concordance of {len(self):,} lines>"

    def _taking(self, rows: Any) -> Self:
        taken = copy(self)
        taken._found = self._found[:, rows]
        return taken

    @property
    def reading(self) -> str | None:
        return self.request.reading()

    @property
    def notes(self) -> list[str]:
        return self.request.notes()

    def sorted_by(self, sort: str) -> Self:
        """By the words of `left` from the nearest outwards, of `right` or of `match`; or by a field."""
        if (side := sort.removeprefix("-")) not in ("left", "match", "right"):
            return self._taking(self.request.searchable.fields.order_by(sort, self._found[0]))
        wide = copy(self)
        wide.width = _SORTED_WIDTH
        keys = list(chain.from_iterable(_sort_keys(texts, side) for (texts,) in wide._chunks([side])))
        return self._taking(sorted(range(len(keys)), key=keys.__getitem__, reverse=side != sort))

    def rows(self, columns: Sequence[str]) -> Iterator[Sequence[Any]]:
        return chain.from_iterable(zip(*chunk, strict=True) for chunk in self._chunks(columns))

    def _chunks(self, columns: Sequence[str]) -> Iterator[list[list[Any]]]:
        """Each is read in the order of the index, and then put back in its own."""
        size = _CHARACTERS_A_CHUNK // (2 * self.width + DEFAULT_WIDTH)
        for start in range(0, len(self), size):
            found = self._found[:, start : start + size]
            order = found[0].argsort(kind="stable")
            chunk, back = _Chunk(self.request, found[:, order], self.width), order.argsort().tolist()
            yield [list(map(chunk.column(name).__getitem__, back)) for name in columns]


def _sort_keys(texts: list[str], side: str) -> list[str]:
    lines = _IDEOGRAPH.sub(" ", _BETWEEN_WORDS.sub(" ", fold("\n".join(texts).lower()))).split("\n")
    return [" ".join(line.split()[:: -1 if side == "left" else 1]) for line in lines]


class _Chunk:
    """The columns of some occurrences, which are in order. Each is worked out once, when it is asked for."""

    def __init__(self, request: Request, found: Ints, width: int) -> None:
        self._request, self._snapshot, self._width = request, request.searchable.snapshot, width
        self._firsts, self._lasts, self._terms = found
        self._columns: dict[str, Sequence[Any]] = {}
        self._segments = [
            (segment, rows, docs, np.column_stack([positions, *self._stretches(segment, rows, positions)]))
            for segment, rows, docs, positions in self._snapshot.by_segment(self._firsts)
        ]

    def _stretches(self, segment: Segment, rows: slice, positions: Ints) -> tuple[Ints, Ints]:
        _, starts, ends, _, _ = segment.forward.at(positions)
        if (lengths := self._lasts[rows] - self._firsts[rows]).any():
            ends = segment.forward.at(positions + lengths)[2]
        for number, term in enumerate(self._request.query.terms):
            for row in np.flatnonzero(self._terms[rows] == number).tolist() if any(term.symbols or ()) else ():
                place = int(self._firsts[rows][row])
                text = self._snapshot.text_of(doc_of(place))
                own = int(starts[row] - text.base), int(ends[row] - text.base)
                start, end = with_symbols(term, text, position_of(place), *own)
                starts[row], ends[row] = text.base + start, text.base + end
        return starts, ends

    def column(self, name: str) -> Sequence[Any]:
        if name not in self._columns:
            snapshot = self._snapshot
            if name in ("left", "match", "right"):
                lines = (contexts(segment.forward, matches, self._width) for segment, _, _, matches in self._segments)
                self._take(("left", "match", "right"), lines)
            elif name in ("offset", "length", "path"):
                self._take(
                    ("offset", "length", "path"),
                    (_located(segment, docs, own) for segment, _, docs, own in self._segments),
                )
            elif name == "meta":
                self._columns[name] = self._meta()
            elif of_doc := {"doc": snapshot.doc_id, "title": snapshot.title_of, "file": snapshot.file_of}.get(name):
                self._columns[name] = self._by_document(of_doc)
            else:
                self._columns[name] = [meta.get(name) for meta in self.column("meta")]
        return self._columns[name]

    def _take(self, names: tuple[str, ...], parts: Iterator[list[Any]]) -> None:
        rows = list(chain.from_iterable(parts))
        self._columns |= {name: [row[at] for row in rows] for at, name in enumerate(names)}

    def _by_document(self, value_of: Callable[[int], Any]) -> list[Any]:
        docs, rows = np.unique(doc_of(self._firsts), return_inverse=True)
        return list(map(list(map(value_of, docs.tolist())).__getitem__, rows.tolist()))

    def _meta(self) -> list[dict[str, Any]]:
        meta = list(map(dict, self._by_document(self._request.searchable.fields.of_document)))
        for segment, rows, _, matches in self._segments:
            for own, position in zip(meta[rows], matches[:, 0].tolist(), strict=True):
                segment.fields.add_parts(position, position + 1, own)
        return meta


def _located(segment: Segment, docs: Ints, matches: Ints) -> list[tuple[int, int, str]]:
    bases = segment.reader.text_starts.column(0, docs)
    return segment.markup.locate_all(np.column_stack([docs, matches[:, 1:] - bases[:, None]]), bases)
