"""From a span of words to characters: a hit's offset, length and path, its readable text and its highlights."""

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.terms import Term, TermSymbols
from xmlsift.retriever.request import Request
from xmlsift.retriever.results.kernels.highlights import matches_in
from xmlsift.store.kernels.stored_text import StoredText
from xmlsift.store.markup import Element
from xmlsift.store.places import doc_of, position_of
from xmlsift.text import landmarks
from xmlsift.text.excerpts import Excerpt, Readable, Stretch, element_excerpt, passage_stretch, without_furniture

_EXTENTS_KEPT = 1 << 14
Highlights = list[Stretch]
# A hit's offset and length, then the element that is or holds it: a unit or, if the table lacks it, an Element.
Extent = tuple[int, int, int, Element | None]


class Locator:
    """Serves one query's hits. Most are found in the table of units; the rest, in a piece of the markup."""

    def __init__(self, request: Request) -> None:
        self._request, self._snapshot = request, request.searchable.snapshot
        self._read: dict[tuple[int, int, int], Extent] = {}

    def extent(self, start: int, end: int, ref: int) -> Extent:
        doc, kind, units = doc_of(start), self._request.candidates.kind, self._snapshot.units
        if kind is Kind.UNIT:
            return *units.extent(doc, ref), ref, None
        if kind is Kind.FRAGMENT:
            return *self._snapshot.segment_of(doc)[0].fragment(ref), None
        if kind is Kind.TAGGED and (unit := units.find(doc, position_of(start), position_of(end), ref)) >= 0:
            return *units.extent(doc, unit), unit, None
        if (start, end, ref) not in self._read:
            self._read = self._read if len(self._read) < _EXTENTS_KEPT else {}
            self._read[start, end, ref] = self._extent_from_markup(doc, position_of(start), position_of(end), ref)
        return self._read[start, end, ref]

    def _extent_from_markup(self, doc: int, first: int, stop: int, depth: int) -> Extent:
        if self._request.candidates.kind is Kind.PASSAGE:
            offset, length, around = self._snapshot.locate(
                doc, *passage_stretch(self._snapshot.text_of(doc), first, stop)
            )
            return offset, length, -1, around
        element = self._snapshot.element(doc, first, stop, depth)
        return element.offset, element.length, -1, element

    def excerpt(self, span: list[int], extent: Extent) -> Excerpt:
        (start, end, _), (offset, length, unit, element) = span, extent
        doc, kind, units = doc_of(start), self._request.candidates.kind, self._snapshot.units
        text = self._snapshot.text_of(doc)
        if kind is Kind.PASSAGE or (kind is Kind.FRAGMENT and units.extent(doc, unit) != (offset, length)):
            return Excerpt(text, [passage_stretch(text, position_of(start), position_of(end))])
        shown = (element.start, element.end, element.kind) if element else units.shown(doc, unit, text)
        whole = element_excerpt(text, *shown)
        furniture = whole.landmarks(landmarks.FURNITURE)
        return without_furniture(whole, furniture, self._matches(doc, whole)) if furniture else whole

    def _matches(self, doc: int, excerpt: Excerpt) -> list[list[Stretch]]:
        """For each of the query's terms, in the document's readable text."""
        terms = self._request.query.terms
        found = matches_in([term.postings for term in terms], doc, excerpt.text, excerpt.stretches)
        return [
            _with_symbols(term, own, excerpt) if term.symbols else own for term, own in zip(terms, found, strict=True)
        ]

    def highlights(self, doc: int, excerpt: Excerpt) -> Highlights:
        return excerpt.within([each for own in self._matches(doc, excerpt) for each in own])


def _with_symbols(term: Term, words: list[Stretch], excerpt: Excerpt) -> list[Stretch]:
    """Postings hold only words. These are widened to the symbols that were asked for, or replaced by them."""
    assert term.symbols is not None
    text, alone = excerpt.text, term.symbols.alone
    if not alone:
        return [_widened(term.symbols, text, start, end) for start, end in words]
    matches = ((start, each) for start, end in excerpt.stretches for each in alone.finditer(text.between(start, end)))
    return [(start + each.start(), start + each.end()) for start, each in matches]


def with_symbols(term: Term, text: StoredText, position: int, start: int, end: int) -> Stretch:
    """The same for one match, from its words. Symbols that stand alone are in the gap before or after those."""
    assert term.symbols is not None
    if not term.symbols.alone:
        return _widened(term.symbols, text, start, end)
    before = text.stretch_of_words(position - 1, position)[1] if position else 0
    after = text.stretch_of_words(position + 1, position + 2)[0] if position + 1 < text.words else text.length
    found = ((low, term.symbols.alone.search(text.between(low, high))) for low, high in ((before, start), (end, after)))
    return next(((low + each.start(), low + each.end()) for low, each in found if each), (start, end))


def _widened(symbols: TermSymbols, text: Readable, start: int, end: int) -> Stretch:
    lead, trail, _ = symbols
    return (
        start - len(lead) * (text.between(start - len(lead), start) == lead),
        end + len(trail) * (text.between(end, end + len(trail)) == trail),
    )
