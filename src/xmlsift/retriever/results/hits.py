"""The results of one query."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, Self, overload

import numpy as np

from xmlsift.errors import MissingExtraError
from xmlsift.retriever.match.spans import Floats, Spans
from xmlsift.retriever.matching import total_documents
from xmlsift.retriever.models.scoring import Contribution, Model
from xmlsift.retriever.request import Request
from xmlsift.retriever.results.export import Exportable
from xmlsift.retriever.results.hit import FIELDS, Hit, hits_at
from xmlsift.retriever.results.locating import Highlights, Locator
from xmlsift.store.places import doc_of
from xmlsift.store.segment import Ints
from xmlsift.text import landmarks
from xmlsift.text.analysis import Text
from xmlsift.text.excerpts import Excerpt, Stretch

if TYPE_CHECKING:
    import pandas

    from xmlsift.retriever.match.nearness import Nearness

_HITS_AT_ONCE = 256
_BYTES_KEPT = 4 << 20  # of readable text


class MarkedDocument(NamedTuple):
    text: Text
    highlights: Highlights
    lines: list[Stretch]  # code and rows
    best_match: Callable[[int, int], int]  # between two places: the one that a snippet shows, or -1


class Hits(Sequence[Hit], Exportable):
    """The hits of one query, best first unless they are sorted."""

    own_columns = (*FIELDS, "markdown", "xml", "snippet")
    usual_columns = ("rank", "doc", "title", "*", "headings", "snippet", "path", "score")
    skipped = 0
    nearness: "Nearness | None" = None  # to the query, if vectors were used
    explainer: Callable[[Ints, float], list[Contribution]] | None = None  # of a later stage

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
        return self._from(rows, 1)[0]

    def _from(self, row: int, count: int = _HITS_AT_ONCE) -> list[Hit]:
        return hits_at(self, self.spans[row : row + count], self.scores[row : row + count], self.skipped + row + 1)

    def __iter__(self) -> Iterator[Hit]:
        if len(self.scores) <= _HITS_AT_ONCE:
            return iter(hits_at(self, self.spans, self.scores, self.skipped + 1))
        return chain.from_iterable(map(self._from, range(0, len(self), _HITS_AT_ONCE)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))

    def explain_span(self, span: Ints, score: float) -> list[Contribution]:
        return (self.explainer or self.model.explain)(span, score)

    def taking(self, rows: Ints | slice) -> Self:
        """These of the hits, in this order."""
        taken = copy(self)
        taken.spans, taken.scores = self.spans[rows], self.scores[rows]
        return taken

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
            self.analysed(number),
            self.locator.highlights(number, whole),
            whole.landmarks(landmarks.LINES),
            lambda start, end: self.locator.best_match(number, whole.part(start, end), 240)[0],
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
    def unknown_words(self) -> list[str]:
        """The query's words that the collection lacks in any form."""
        return self.request.unknown_words()

    @property
    def reading(self) -> str | None:
        """How the query was read, in one line, if it has an operator."""
        return self.request.reading()

    @property
    def notes(self) -> list[str]:
        """Messages about what the query names and the index lacks."""
        return self.request.notes()

    def docs(self) -> list[str]:
        return self.snapshot.ids.of_spans(self.spans)

    def extents(self, elements: bool = False) -> Ints:
        """Two rows, of offsets and of lengths: the hits' own, or those of the elements at their paths."""
        if self.request.candidates.are_units:
            return self.snapshot.units.extents(self.spans)
        docs, locator = doc_of(self.spans[:, 0]), self.locator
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
        for at in doc_of(self.spans[:, 0]).argsort(kind="stable").tolist():
            rows[at] = self._from(at, 1)[0].row(fields)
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
