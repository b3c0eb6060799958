"""One result. It works its fields out when asked, so that ranking alone reads no document."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from xmlsift.documents.source import original_xml
from xmlsift.options import require_kind, require_range
from xmlsift.retriever.match.kernels.matchers import satisfied
from xmlsift.retriever.match.spans import Floats, Spans
from xmlsift.retriever.models.scoring import Contribution
from xmlsift.retriever.results.locating import Extent, Highlights, Locator
from xmlsift.store.kernels.stored_text import StoredText, text_of
from xmlsift.store.snapshot import Snapshot
from xmlsift.text.excerpts import Excerpt, Stretch
from xmlsift.text.outline import heading_trail, joined_title, title_lines

if TYPE_CHECKING:
    from xmlsift.retriever.results.hits import Hits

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
_STEP = re.compile(r"/([^/\[]+)")
_POSITION_BITS = 32
_WIDEST = 1 << 30


def hits_at(hits: "Hits", spans: Spans, scores: Floats, first_rank: int) -> "list[Hit]":
    made, locator = [], hits.locator
    for row in range(len(scores)):
        hit = Hit.__new__(Hit)
        hit._hits, hit._locator, hit.rank, hit.score = hits, locator, first_rank + row, scores[row]
        hit._start, hit._end, hit._ref = spans[row, 0], spans[row, 1], spans[row, 2]
        hit._number = hit._start >> _POSITION_BITS
        hit._extent = hit._text = hit._title_parts = hit._excerpt = hit._highlights = None
        made.append(hit)
    return made


class Hit:
    """An element or passage. `offset` and `length` count characters in the concatenation of all text nodes."""

    rank: int
    score: float
    _hits: "Hits"
    _locator: Locator
    _number: int  # of its document
    _start: int  # its span
    _end: int
    _ref: int
    _extent: Extent | None
    _text: StoredText | None
    _title_parts: list[str] | None
    _excerpt: Excerpt | None
    _highlights: Highlights | None

    def __init__(self) -> None:
        raise TypeError("hits come from Index.search")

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
        return self._locator.snapshot

    def _located(self) -> Extent:
        if self._extent is None:
            self._extent = self._locator.extent(self._start, self._end, self._ref)
        return self._extent

    def _stored(self) -> StoredText:
        if self._text is None:
            self._text = text_of(self._locator.units.collection, self._number)
        return self._text

    def _titles(self) -> list[str]:
        if self._title_parts is None:
            self._title_parts = title_lines(self._stored())
        return self._title_parts

    @property
    def doc(self) -> str:
        return self._locator.ids.of(self._number)

    @property
    def file(self) -> str:
        return self.snapshot.file_of(self._number)

    @property
    def offset(self) -> int:
        return self._located()[0]

    @property
    def length(self) -> int:
        return self._located()[1]

    @property
    def path(self) -> str:
        """Of the element; for a passage or a stretch of loose text, of the smallest element around it."""
        if self._locator.are_units:
            return self._locator.units.path(self._number, self._ref)
        _, _, unit, element = self._located()
        return element.path if element else self._locator.units.path(self._number, unit)

    @property
    def xpath(self) -> str:
        """`path` as an XPath that finds the element whatever its namespace."""
        return _STEP.sub(r"/*[local-name()='\1']", self.path)

    @property
    def title(self) -> str:
        """The document's own title, or else its name."""
        return joined_title(self._titles()) or self.snapshot.name_of(self._number)

    @property
    def words(self) -> range:
        """The positions of its words in its document."""
        return range(*self._words())

    def _words(self) -> tuple[int, int]:
        base = self._number << _POSITION_BITS
        return self._start - base, min(self._end - base, self._stored().words)

    @property
    def span(self) -> tuple[int, int, int]:
        """As store/places.py describes it."""
        return self._start, self._end, self._ref

    @property
    def stretches(self) -> list[Stretch]:
        """Of its document's readable text, which make `text`."""
        return self._shown().stretches

    def with_span(self, start: int, end: int) -> "Hit":
        """A passage with this one's rank and score."""
        return hits_at(self._hits, np.array([[start, end, self._ref]]), np.array([self.score]), self.rank)[0]

    @property
    def headings(self) -> list[str]:
        return self._trail(None)

    def _trail(self, last: int | None) -> list[str]:
        (first, stop), text = self._words(), self._stored()
        over = text.headings_over(first, stop)[None if last is None else -last :]
        return heading_trail(text, over, "".join(self._titles()[:1])) if over else []

    @property
    def anchor(self) -> str | None:
        """The nearest id at or before it, or one in it that the query names. `file#anchor` opens an HTML page there."""
        request = self._hits.request
        if request.named_id and satisfied(request.ids, np.array([self.span]))[0]:
            return request.named_id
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
            self._excerpt = self._locator.excerpt(self._number, self._stored(), self._start, self._end, self._ref)
        return self._excerpt

    @property
    def text(self) -> str:
        """The whole text, made readable: a line for each block or row, a tab between cells, and code as it is."""
        return self._shown().plain

    @property
    def markdown(self) -> str:
        from xmlsift.text.markdown import as_markdown

        return as_markdown(self._hits.analysed(self._number), self.stretches)

    @property
    def highlights(self) -> Highlights:
        """The start and end in `text` of each match."""
        if self._highlights is None:
            self._highlights = self._locator.highlights(self._number, self._shown())
        return self._highlights

    def snippet(self, width: int = 240) -> tuple[str, Highlights]:
        """The best line or two of `text`, and the highlights in that. It does not repeat the hit's heading."""
        if type(width) is not int or width < 1:
            require_kind("width", width, int)
            require_range("width", width, 1)
        return self._locator.snippet(self._number, self._shown(), [self.title, *self._trail(1)], min(width, _WIDEST))

    def explain(self) -> list[Contribution]:
        """What each word and pair added to the score, most first."""
        parts = self._hits.explain_span(np.array(self.span), self.score)
        return sorted((part for part in parts if part.score), key=lambda part: -part.score)

    def to_dict(self, fields: Sequence[str] = FIELDS, explain: bool = False) -> dict[str, Any]:
        record = dict(zip(fields, self.row(fields), strict=True))
        return record | {"explain": [part._asdict() for part in self.explain()]} if explain else record

    def row(self, columns: Sequence[str]) -> list[Any]:
        """Its attributes, its snippet's text, or fields in `meta`."""
        meta = (
            None
            if _ATTRIBUTES.issuperset(columns)
            else {**self.meta, "snippet": "snippet" in columns and self.snippet()[0]}
        )
        return [getattr(self, name) if meta is None or name in _ATTRIBUTES else meta.get(name) for name in columns]
