"""From a span of words to characters: a hit's offset, length and path, its readable text and its highlights."""

from typing import NamedTuple

import numpy as np

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.nexi_paths import element_at
from xmlsift.retriever.match.spans import occurrences
from xmlsift.retriever.request import Request
from xmlsift.retriever.results.passages import passage_extent
from xmlsift.store.places import doc_of, position_of
from xmlsift.text.analysis import Text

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
        text, is_passage = self.text(doc_of(start)), self._request.candidates.kind is Kind.PASSAGE
        document = text.document
        if is_passage:
            first, last = passage_extent(text, position_of(start), position_of(end))
        element = document.around(first, last) if is_passage else element_at(document, start, end, ref)
        row = document.elements[element]
        whole = Element(int(row["start"]), int(row["end"] - row["start"]), document.path(element))
        return (first, last - first, -1, whole) if is_passage else (whole.offset, whole.length, -1, whole)

    def render(self, doc: int, start: int, end: int) -> tuple[str, Highlights]:
        """The readable text between two offsets of a document, and where the query matches in it."""
        text, docs = self.text(doc), np.array([doc])
        readable, places = text.render(start, end)
        found = [occurrences(term.postings, docs) for term in self._request.query.terms]
        if not found:
            return readable, []
        firsts, lasts = map(np.concatenate, zip(*found, strict=True))
        here = doc_of(firsts) == doc
        lows = text.tokens["start"][position_of(firsts[here])]
        highs = text.tokens["end"][position_of(lasts[here])]
        inside = (lows >= start) & (lows < end)
        lows, highs = places[lows[inside] - start], places[np.minimum(highs[inside], end) - 1 - start] + 1
        merged: Highlights = []
        for low, high in sorted(zip(lows.tolist(), highs.tolist(), strict=True)):
            if merged and low <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(high, merged[-1][1]))
            elif 0 <= low < high:
                merged.append((low, high))
        return readable, merged
