"""From a span of words to characters: a hit's offset, length and path, its readable text and its highlights."""

from typing import NamedTuple

import numpy as np

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.nexi_paths import element_at
from xmlsift.retriever.match.spans import occurrences
from xmlsift.retriever.request import Request
from xmlsift.store.places import doc_of, position_of
from xmlsift.store.segment import Ints
from xmlsift.text.analysis import Text
from xmlsift.text.excerpts import Excerpt, element_excerpt, passage_stretch, without_furniture

Highlights = list[tuple[int, int]]
_TEXTS_KEPT = 16


class Element(NamedTuple):
    offset: int
    length: int
    path: str


# A hit's offset and length, then the element that is or holds it: a unit or, if the table lacks it, an Element.
Extent = tuple[int, int, int, Element | None]


class Locator:
    """Serves one query's hits. Most are found in the index's tables; only the rest cost a read of the document."""

    def __init__(self, request: Request) -> None:
        self._request, self._snapshot = request, request.searchable.snapshot
        self._texts: dict[int, Text] = {}
        self._read: dict[tuple[int, int, int], Extent] = {}
        self._matches: tuple[int, list[tuple[Ints, Ints]]] = (-1, [])

    def text(self, doc: int) -> Text:
        text = self._texts.get(doc)
        if text is None:
            if len(self._texts) >= _TEXTS_KEPT:
                self._texts = {}
            text = self._texts[doc] = self._request.searchable.texts.text(doc)
        return text

    def extent(self, start: int, end: int, ref: int) -> Extent:
        doc, kind, units = doc_of(start), self._request.candidates.kind, self._snapshot.units
        if kind is Kind.UNIT:
            return *units.extent(doc, ref), ref, None
        if kind is Kind.FRAGMENT:
            _, offset, length, unit = self._snapshot.segment_of(doc)[0].fragments.row(ref)
            return offset, length, unit, None
        if kind is Kind.TAGGED and (unit := units.find(doc, position_of(start), position_of(end), ref)) >= 0:
            return *units.extent(doc, unit), unit, None
        if (start, end, ref) not in self._read:
            self._read[start, end, ref] = self._extent_from_text(start, end, ref)
        return self._read[start, end, ref]

    def _extent_from_text(self, start: int, end: int, ref: int) -> Extent:
        text = self.text(doc_of(start))
        document = text.document
        if self._request.candidates.kind is not Kind.PASSAGE:
            element = element_at(document, start, end, ref)
            return *document.extent(element), -1, Element(*document.extent(element), document.path(element))
        sources = text.sources[slice(*passage_stretch(text, position_of(start), position_of(end)))]
        bounds = np.array([sources[sources >= 0].min(), sources.max() + 1])
        element = document.around(*bounds)
        around = Element(*document.extent(element), document.path(element))
        first, last = document.offsets(bounds).tolist()
        # Supplied text has no offsets of its own.
        return (first, last - first, -1, around) if first < last else (around.offset, around.length, -1, around)

    def excerpt(self, span: list[int], path: str) -> Excerpt:
        """What shows a hit, given the path of the element that is or holds it."""
        start, end, _ = span
        text, kind = self.text(doc_of(start)), self._request.candidates.kind
        if kind is not Kind.PASSAGE:
            element = text.document.find(path) or 0
            if kind is not Kind.FRAGMENT or text.document.extent(element) == self.extent(*span)[:2]:
                whole = element_excerpt(text, element)
                return without_furniture(whole, [starts for starts, _ in self.matches(doc_of(start))])
        return Excerpt(text, [passage_stretch(text, position_of(start), position_of(end))])

    def matches(self, doc: int) -> list[tuple[Ints, Ints]]:
        """For each of the query's terms, where its matches start and end in a document's readable text."""
        known, found = self._matches
        if known != doc:
            tokens, found = self.text(doc).tokens, []
            for term in self._request.query.terms:
                firsts, lasts = occurrences(term.postings, np.array([doc]))
                here = doc_of(firsts) == doc
                found.append((tokens["start"][position_of(firsts[here])], tokens["end"][position_of(lasts[here])]))
            self._matches = (doc, found)
        return found

    def highlights(self, doc: int, excerpt: Excerpt) -> Highlights:
        matches = self.matches(doc)
        return excerpt.within(*map(np.concatenate, zip(*matches, strict=True))) if matches else []
