"""From a span of words to characters: a hit's offset, length and path, its readable text and its highlights."""

from typing import NamedTuple

import numpy as np

from xmlsift.retriever.candidates import Kind
from xmlsift.retriever.display import passage_extent
from xmlsift.retriever.nexi_paths import element_at
from xmlsift.retriever.request import Request
from xmlsift.retriever.spans import POSITION, occurrences
from xmlsift.text.analysis import Text

Highlights = list[tuple[int, int]]
_TEXTS_KEPT = 16


class Extent(NamedTuple):
    offset: int
    length: int
    unit: int  # the row of the element that is or holds the hit; -1 if the table of units lacks it, and then:
    path: str = ""
    element: tuple[int, int] = (0, 0)  # that element's offset and length


class Locator:
    """Serves one query's hits. Most are found in the index's tables; only the rest cost a read of the document."""

    def __init__(self, request: Request) -> None:
        self._request, self._snapshot = request, request.structure.snapshot
        self._texts: dict[int, Text] = {}
        self._read: dict[tuple[int, int, int], Extent] = {}

    def text(self, doc: int) -> Text:
        text = self._texts.get(doc)
        if text is None:
            if len(self._texts) >= _TEXTS_KEPT:
                self._texts = {}
            text = self._texts[doc] = self._request.structure.text(doc)
        return text

    def extent(self, start: int, end: int, ref: int) -> Extent:
        doc, kind, collection = start >> 32, self._request.candidates.kind, self._snapshot.collection
        if kind is Kind.FRAGMENT:
            return Extent(*self._snapshot.segment_of(doc)[0].fragments.row(ref)[1:])
        unit = ref
        if kind is not Kind.UNIT:
            unit = -1 if kind is Kind.PASSAGE else collection.find_unit(doc, start & POSITION, end & POSITION, ref)
        if unit >= 0:
            offset, length = collection.describe(doc, unit)
            return Extent(offset, length, unit)
        if (start, end, ref) not in self._read:
            self._read[start, end, ref] = self._extent_from_text(start, end, ref)
        return self._read[start, end, ref]

    def _extent_from_text(self, start: int, end: int, ref: int) -> Extent:
        text, is_passage = self.text(start >> 32), self._request.candidates.kind is Kind.PASSAGE
        document = text.document
        if is_passage:
            first, last = passage_extent(text, start & POSITION, end & POSITION)
        element = document.around(first, last) if is_passage else element_at(document, start, end, ref)
        row = document.elements[element]
        whole = (int(row["start"]), int(row["end"] - row["start"]))
        return Extent(*((first, last - first) if is_passage else whole), -1, document.path(element), whole)

    def path(self, doc: int, extent: Extent) -> str:
        snapshot = self._snapshot
        return extent.path or snapshot.collection.path(doc, extent.unit, snapshot.segment_of(doc)[0].tag_names)

    def element_extent(self, doc: int, extent: Extent) -> tuple[int, int]:
        """The offset and length of the element at the hit's path."""
        return extent.element if extent.unit < 0 else self._snapshot.collection.describe(doc, extent.unit)

    def render(self, doc: int, start: int, end: int) -> tuple[str, Highlights]:
        """The readable text between two offsets of a document, and where the query matches in it."""
        text, docs = self.text(doc), np.array([doc])
        readable, places = text.render(start, end)
        found = [occurrences(term.postings, docs) for term in self._request.query.terms]
        if not found:
            return readable, []
        firsts, lasts = map(np.concatenate, zip(*found, strict=True))
        here = firsts >> 32 == doc
        lows = text.tokens["start"][firsts[here] & POSITION]
        highs = text.tokens["end"][lasts[here] & POSITION]
        inside = (lows >= start) & (lows < end)
        lows, highs = places[lows[inside] - start], places[np.minimum(highs[inside], end) - 1 - start] + 1
        merged: Highlights = []
        for low, high in sorted(zip(lows.tolist(), highs.tolist(), strict=True)):
            if merged and low <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(high, merged[-1][1]))
            elif 0 <= low < high:
                merged.append((low, high))
        return readable, merged
