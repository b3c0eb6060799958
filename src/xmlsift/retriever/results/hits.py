"""Results. A hit works its fields out when asked, so that ranking alone reads no document."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import count, repeat
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple, Self, overload

import numpy as np

from xmlsift.documents.source import original_xml
from xmlsift.errors import MissingExtraError
from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.spans import Floats, Spans
from xmlsift.retriever.matching import total_documents
from xmlsift.retriever.models.scoring import Contribution, Model
from xmlsift.retriever.request import Request
from xmlsift.retriever.results.export import Exportable
from xmlsift.retriever.results.locating import Extent, Highlights, Locator
from xmlsift.retriever.results.snippets import hit_snippet
from xmlsift.store.places import doc_of, place_of
from xmlsift.store.segment import Ints
from xmlsift.store.snapshot import Snapshot
from xmlsift.text import landmarks
from xmlsift.text.analysis import Text
from xmlsift.text.excerpts import Excerpt, Stretch
from xmlsift.text.outline import heading_trail

if TYPE_CHECKING:
    import pandas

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
    "xpath",
    "meta",
)

_ATTRIBUTES = frozenset((*FIELDS, "markdown", "xml"))
_HITS_AT_ONCE = 4096
_BYTES_KEPT = 4 << 20  # of readable text
_STEP = re.compile(r"/([^/\[]+)")


class MarkedDocument(NamedTuple):
    text: Text
    highlights: Highlights
    lines: list[Stretch]  # code and rows


class Hit:
    """An element or passage. `offset` and `length` count characters in the concatenation of all text nodes."""

    __slots__ = ("_excerpt", "_extent", "_highlights", "_hits", "_number", "_span", "rank", "score")

    def __init__(self, hits: "Hits", rank: int, score: float, span: list[int]) -> None:
        self.rank, self.score = rank, score
        self._hits, self._span, self._number = hits, span, doc_of(span[0])
        self._extent: Extent | None = None
        self._excerpt: Excerpt | None = None
        self._highlights: Highlights | None = None

    def __repr__(self) -> str:
        return f"Hit(rank={self.rank}, score={self.score:.4f}, doc={self.doc!r}, path={self.path!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hit) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[str, int, int, float]:
        return self.doc, self.offset, self.length, self.score

    @property
    def snapshot(self) -> Snapshot:
        return self._hits.snapshot

    def _locate(self) -> Extent:
        self._extent = self._hits.locator.extent(*self._span)
        return self._extent

    @property
    def doc(self) -> str:
        return self._hits.snapshot.doc_id(self._number)

    @property
    def file(self) -> str:
        return self._hits.snapshot.file_of(self._number)

    @property
    def offset(self) -> int:
        return (self._extent or self._locate())[0]

    @property
    def length(self) -> int:
        return (self._extent or self._locate())[1]

    @property
    def path(self) -> str:
        """Of the element; for a passage or a stretch of loose text, of the smallest element around it."""
        _, _, unit, element = self._extent or self._locate()
        return element.path if element else self._hits.snapshot.units.path(self._number, unit)

    @property
    def xpath(self) -> str:
        """`path` as an XPath that finds the element whatever its namespace."""
        return _STEP.sub(r"/*[local-name()='\1']", self.path)

    @property
    def title(self) -> str:
        """The document's own title, or else its name."""
        return self.snapshot.title_of(self._number)

    @property
    def words(self) -> range:
        """The positions of its words in its document."""
        start, end = (place - place_of(self._number) for place in self._span[:2])
        return range(start, min(end, self.snapshot.text_of(self._number).words))

    @property
    def headings(self) -> list[str]:
        words, text = self.words, self.snapshot.text_of(self._number)
        over = text.headings_over(words.start, words.stop)
        return heading_trail(text, over, "".join(self.snapshot.title_parts(self._number)[:1])) if over else []

    @property
    def anchor(self) -> str | None:
        """The nearest id at or before it: `file#anchor` opens an HTML page there."""
        return self.snapshot.anchor(self._number, self.words.start)

    @property
    def meta(self) -> dict[str, Any]:
        """The fields of its document, and of the part that it is in."""
        words = self.words
        return self._hits.request.searchable.fields.of_words(self._number, words.start, words.stop)

    @property
    def xml(self) -> str:
        """The original XML of the element at `path`."""
        document = self._hits.analysed(self._number).document
        return original_xml(document, document.find(self.path) or 0)

    def _shown(self) -> Excerpt:
        if self._excerpt is None:
            self._excerpt = self._hits.locator.excerpt(self._span, self._extent or self._locate())
        return self._excerpt

    @property
    def text(self) -> str:
        """The whole text, made readable: a line for each block or row, a tab between cells, and code as it is."""
        return self._shown().plain

    @property
    def markdown(self) -> str:
        from xmlsift.text.markdown import as_markdown

        return as_markdown(self._hits.analysed(self._number), self._shown().stretches)

    @property
    def highlights(self) -> Highlights:
        """The start and end in `text` of each match."""
        if self._highlights is None:
            self._highlights = self._hits.locator.highlights(self._number, self._shown())
        return self._highlights

    def snippet(self, width: int = 240) -> tuple[str, Highlights]:
        """The best line or two of `text`, and the highlights in that. It does not repeat the hit's heading."""
        return hit_snippet(self._shown(), self.highlights, [self.title, *self.headings[-1:]], width)

    def explain(self) -> list[Contribution]:
        """What each word and pair added to the score, most first."""
        parts = self._hits.model.explain(np.array(self._span), self.score)
        return sorted((part for part in parts if part.score), key=lambda part: -part.score)

    def to_dict(self, fields: Sequence[str] = FIELDS) -> dict[str, Any]:
        return dict(zip(fields, self.row(fields), strict=True))

    def row(self, columns: Sequence[str]) -> list[Any]:
        """Its attributes, its snippet's text, or fields in `meta`."""
        meta = (
            None
            if _ATTRIBUTES.issuperset(columns)
            else {**self.meta, "snippet": "snippet" in columns and self.snippet()[0]}
        )
        return [getattr(self, name) if meta is None or name in _ATTRIBUTES else meta.get(name) for name in columns]


class Hits(Sequence[Hit], Exportable):
    """The hits of one query, best first unless they are sorted."""

    own_columns = (*FIELDS, "markdown", "xml", "snippet")
    usual_columns = ("rank", "doc", "title", "*", "headings", "snippet", "path", "score")
    skipped = 0

    def __init__(self, request: Request, model: Model, spans: Spans, scores: Floats) -> None:
        self.request, self.model, self.spans, self.scores = request, model, spans, scores
        self.snapshot, self.locator = request.searchable.snapshot, Locator(request)
        self._analysed: dict[int, Text] = {}

    def __len__(self) -> int:
        return len(self.scores)

    @overload
    def __getitem__(self, at: int) -> Hit: ...
    @overload
    def __getitem__(self, at: slice) -> list[Hit]: ...
    def __getitem__(self, at: int | slice) -> Hit | list[Hit]:
        rows = range(len(self))[at]
        if isinstance(rows, range):
            return [self[row] for row in rows]
        return Hit(self, self.skipped + rows + 1, float(self.scores[rows]), self.spans[rows].tolist())

    def __iter__(self) -> Iterator[Hit]:
        for start in range(0, len(self), _HITS_AT_ONCE):
            scores, spans = (each[start : start + _HITS_AT_ONCE].tolist() for each in (self.scores, self.spans))
            yield from map(Hit, repeat(self), count(self.skipped + start + 1), scores, spans)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def taking(self, rows: Ints | slice) -> Self:
        """These of the hits, in this order."""
        taken = copy(self)
        taken.spans, taken.scores = self.spans[rows], self.scores[rows]
        return taken

    def rescored(self, scores: Floats) -> Self:
        """The hits in the order of new scores. Ties keep their order."""
        order = np.argsort(-scores, kind="stable")
        hits = self.taking(order)
        hits.scores = scores[order]
        return hits

    def analysed(self, doc: int) -> Text:
        """A whole document with its elements, which XML and Markdown need. The last few are kept."""
        if (text := self._analysed.get(doc)) is None:
            if sum(kept.characters.size for kept in self._analysed.values()) > _BYTES_KEPT:
                self._analysed = {}
            text = self._analysed[doc] = self.request.searchable.texts.text(doc)
        return text

    def marked(self, doc: str) -> MarkedDocument:
        """Any document, with the query's matches in it."""
        number = self.snapshot.number_of(doc)
        stored = self.snapshot.text_of(number)
        whole = Excerpt(stored, [(0, stored.length)])
        return MarkedDocument(
            self.analysed(number), self.locator.highlights(number, whole), whole.landmarks(landmarks.LINES)
        )

    @property
    def total(self) -> int | None:
        """How many documents have a hit, whatever k was. None if `max_chars` leaves that to every hit's text."""
        return total_documents(self.request)

    @property
    def expansion(self) -> list[tuple[str, float]]:
        """The terms that `expand` added, with their weights."""
        return [(term.text, term.weight) for term in self.request.query.terms if term.kind == "expansion"]

    @property
    def suggestion(self) -> str | None:
        """The query with the words that the collection lacks replaced by the nearest that it has."""
        return self.request.suggestion()

    @property
    def reading(self) -> str | None:
        """How the query was read, in one line, if it has an operator."""
        return self.request.reading()

    @property
    def notes(self) -> list[str]:
        """Messages about what the query names and the index lacks."""
        return self.request.notes()

    def docs(self) -> list[str]:
        return list(map(self.snapshot.doc_id, doc_of(self.spans[:, 0]).tolist()))

    def extents(self, elements: bool = False) -> Ints:
        """Two rows, of offsets and of lengths: the hits' own, or those of the elements at their paths."""
        docs, locator = doc_of(self.spans[:, 0]), self.locator
        if self.request.candidates.kind is Kind.UNIT:
            rows = list(map(self.snapshot.units.extent, docs.tolist(), self.spans[:, 2].tolist()))
            return np.array(rows, np.int64).reshape(-1, 2).T
        result = np.empty((len(self), 2), np.int64)
        for row in docs.argsort().tolist():
            offset, length, unit, element = locator.extent(*self.spans[row].tolist())
            if elements:
                offset, length = element[:2] if element else self.snapshot.units.extent(docs[row], unit)
            result[row] = offset, length
        return result.T

    def columns(self, *fields: str) -> list[list[Any]]:
        """A list for each field. Where documents must be read, each is read once."""
        rows: list[Any] = [None] * len(self)
        for hit in sorted(self, key=attrgetter("_number")):
            rows[hit.rank - self.skipped - 1] = hit.row(fields)
        return [[row[at] for row in rows] for at in range(len(fields))]

    def rows(self, columns: Sequence[str]) -> Iterator[Sequence[Any]]:
        return (hit.row(columns) for hit in self)

    def to_pandas(self, fields: Sequence[str] = FIELDS) -> "pandas.DataFrame":
        try:
            import pandas
        except ImportError:
            raise MissingExtraError("to_pandas", "pandas") from None
        names = self.checked(fields)
        return pandas.DataFrame(dict(zip(names, self.columns(*names), strict=True)))
