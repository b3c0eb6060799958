"""Results. A hit works its fields out when asked, so that ranking alone reads no document."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, overload

import numpy as np

from xmlsift.errors import MissingExtraError
from xmlsift.retriever import display
from xmlsift.retriever.candidates import Kind
from xmlsift.retriever.nexi_paths import element_at
from xmlsift.retriever.scoring import Contribution, Model, Search
from xmlsift.retriever.spans import POSITION, Spans, occurrences
from xmlsift.retriever.word_rsv import Floats
from xmlsift.text.analysis import Text

if TYPE_CHECKING:
    import pandas

    from xmlsift.retriever.engine import Request

FIELDS = (
    "rank",
    "score",
    "doc",
    "file",
    "path",
    "offset",
    "length",
    "title",
    "headings",
    "text",
    "highlights",
    "anchor",
)
_TEXTS_KEPT = 16


class _Extent(NamedTuple):
    offset: int
    length: int
    unit: int  # the row of the element that is or holds the hit, or -1
    path: str = ""  # if there is no such row


class Hit:
    """An element or passage. `offset` and `length` count characters in the concatenation of all text nodes."""

    __slots__ = ("_extent", "_hits", "_readable", "number", "rank", "score", "span")

    def __init__(self, hits: "Hits", rank: int, score: float, span: list[int]) -> None:
        self.rank, self.score = rank, score
        self.number, self.span, self._hits = span[0] >> 32, span, hits
        self._extent: _Extent | None = None
        self._readable: tuple[str, list[tuple[int, int]]] | None = None

    def __repr__(self) -> str:
        return f"Hit(rank={self.rank}, score={self.score:.4f}, doc={self.doc!r}, path={self.path!r})"

    def _locate(self) -> _Extent:
        if self._extent is None:
            self._extent = self._hits.locate(self.number, *self.span)
        return self._extent

    @property
    def doc(self) -> str:
        return self._hits.snapshot.doc_id(self.number)

    @property
    def file(self) -> str:
        return self._hits.snapshot.file_of(self.number)

    @property
    def offset(self) -> int:
        return self._locate().offset

    @property
    def length(self) -> int:
        return self._locate().length

    @property
    def path(self) -> str:
        """Of the element; for a passage or a stretch of loose text, of the smallest element around it."""
        extent, snapshot = self._locate(), self._hits.snapshot
        return extent.path or snapshot.collection.path(
            self.number, extent.unit, snapshot.segment_of(self.number)[0].tag_names
        )

    @property
    def title(self) -> str:
        return display.title_of(self._hits.text(self.number))

    @property
    def words(self) -> range:
        """The positions of its words in its document."""
        start, end = (place - (self.number << 32) for place in self.span[:2])
        return range(start, min(end, len(self._hits.text(self.number).tokens)))

    @property
    def headings(self) -> list[str]:
        return display.heading_trail(self._hits.text(self.number), self.words.start, self.words.stop)

    @property
    def anchor(self) -> str | None:
        """The nearest id at or before it: `file#anchor` opens an HTML page there."""
        return display.nearest_anchor(self._hits.text(self.number).document, self.offset)

    @property
    def xml(self) -> str:
        """The original XML of the element at `path`."""
        document = self._hits.text(self.number).document
        return display.original_xml(document, document.find(self.path) or 0)

    def _render(self) -> tuple[str, list[tuple[int, int]]]:
        if self._readable is None:
            self._readable = self._hits.render(self.number, self.offset, self.offset + self.length)
        return self._readable

    @property
    def text(self) -> str:
        """The whole text, made readable: single spaces, and a line for each block."""
        return self._render()[0]

    @property
    def highlights(self) -> list[tuple[int, int]]:
        """The start and end in `text` of each match."""
        return self._render()[1]

    def snippet(self, width: int = 240) -> tuple[str, list[tuple[int, int]]]:
        """The best line or two of `text`, and the highlights in that."""
        return display.snippet(*self._render(), width)

    def explain(self) -> list[Contribution]:
        """What each word and pair added to the score, most first."""
        parts = self._hits.model.explain(self.span[0], self.span[1], self.score)
        return sorted((part for part in parts if part.score), key=lambda part: -part.score)

    def to_dict(self, fields: Sequence[str] = FIELDS) -> dict[str, Any]:
        return {name: getattr(self, name) for name in fields}


class Hits(Sequence[Hit]):
    """The hits of one query, best first."""

    def __init__(
        self, request: "Request", search: Search, model: Model, spans: Spans, scores: Floats
    ) -> None:
        self.request, self.search, self.model = request, search, model
        self.spans, self.scores = spans, scores
        self.snapshot = search.structure.snapshot
        self._texts: dict[int, Text] = {}

    def __len__(self) -> int:
        return len(self.scores)

    @cached_property
    def _hits(self) -> list[Hit]:
        rows = zip(self.scores.tolist(), self.spans.tolist(), strict=True)
        return [Hit(self, rank, score, span) for rank, (score, span) in enumerate(rows, 1)]

    @overload
    def __getitem__(self, at: int) -> Hit: ...
    @overload
    def __getitem__(self, at: slice) -> list[Hit]: ...
    def __getitem__(self, at: int | slice) -> Hit | list[Hit]:
        return self._hits[at]

    def __iter__(self) -> Iterator[Hit]:
        return iter(self._hits)

    def __repr__(self) -> str:
        return repr(self._hits)

    def keep(self, rows: list[int]) -> "Hits":
        """Drops all other hits."""
        self._hits, self.spans, self.scores = (
            [self._hits[row] for row in rows],
            self.spans[rows],
            self.scores[rows],
        )
        for rank, hit in enumerate(self._hits, 1):
            hit.rank = rank
        return self

    @property
    def expansion(self) -> list[tuple[str, float]]:
        """The terms that `expand` added, with their weights."""
        return [(term.text, term.weight) for term in self.search.query.terms if term.kind == "expansion"]

    @property
    def suggestion(self) -> str | None:
        """The query with the words that the collection lacks replaced by the nearest that it has."""
        return self.request.suggestion()

    @property
    def notes(self) -> list[str]:
        """Messages about tags that the query names and the index lacks."""
        return self.request.notes()

    def columns(self, *fields: str) -> list[list[Any]]:
        """A list for each field. Where documents must be read, each is read once."""
        in_order = sorted(self, key=attrgetter("number"))
        rows = {hit.rank: [getattr(hit, name) for name in fields] for hit in in_order}
        return [[rows[rank][at] for rank in range(1, len(self) + 1)] for at in range(len(fields))]

    def to_pandas(self, fields: Sequence[str] = FIELDS) -> "pandas.DataFrame":
        try:
            import pandas
        except ImportError:
            raise MissingExtraError("to_pandas", "pandas") from None
        return pandas.DataFrame(dict(zip(fields, self.columns(*fields), strict=True)))

    def text(self, doc: int) -> Text:
        text = self._texts.get(doc)
        if text is None:
            if len(self._texts) >= _TEXTS_KEPT:
                self._texts = {}
            text = self._texts[doc] = self.search.structure.text(doc)
        return text

    def locate(self, doc: int, start: int, end: int, ref: int) -> _Extent:
        kind, collection = self.search.candidates.kind, self.snapshot.collection
        if kind is Kind.FRAGMENT:
            return _Extent(*self.snapshot.segment_of(doc)[0].fragments.row(ref)[1:])
        if kind is Kind.PASSAGE:
            text = self.text(doc)
            first, last = display.passage_extent(text, start & POSITION, end & POSITION)
            return _Extent(first, last - first, -1, text.document.path(text.document.around(first, last)))
        unit = ref if kind is Kind.UNIT else collection.find_unit(doc, start & POSITION, end & POSITION, ref)
        if unit >= 0:
            return _Extent(*collection.describe(doc, unit), unit)
        document = self.text(doc).document
        element = element_at(document, start, end, ref)
        row = document.elements[element]
        return _Extent(int(row["start"]), int(row["end"] - row["start"]), -1, document.path(element))

    def render(self, doc: int, start: int, end: int) -> tuple[str, list[tuple[int, int]]]:
        """The readable text between two offsets of a document, and where the query matches in it."""
        text = self.text(doc)
        readable, places = text.render(start, end)
        found = [occurrences(term.postings, np.array([doc])) for term in self.search.query.terms]
        firsts, lasts = (
            np.concatenate([np.empty(0, np.int64), *(pair[side] for pair in found)]) for side in (0, 1)
        )
        here = firsts >> 32 == doc
        lows, highs = (
            text.tokens["start"][firsts[here] & POSITION],
            text.tokens["end"][lasts[here] & POSITION],
        )
        inside = (lows >= start) & (lows < end)
        lows, highs = places[lows[inside] - start], places[np.minimum(highs[inside], end) - 1 - start] + 1
        merged: list[tuple[int, int]] = []
        for low, high in sorted(zip(lows.tolist(), highs.tolist(), strict=True)):
            if merged and low <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(high, merged[-1][1]))
            elif 0 <= low < high:
                merged.append((low, high))
        return readable, merged
