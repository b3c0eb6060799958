"""From a span of words to characters: a hit's offset, length and path, its readable text and its highlights."""

from bisect import bisect_left

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.terms import Term, TermSymbols
from xmlsift.retriever.request import Request
from xmlsift.retriever.results.kernels.highlights import Highlighter
from xmlsift.retriever.results.kernels.snippets import snippet
from xmlsift.store.kernels.stored_text import StoredText
from xmlsift.store.markup import Element
from xmlsift.store.places import doc_of, position_of
from xmlsift.text import landmarks
from xmlsift.text.excerpts import Excerpt, Readable, Stretch, element_excerpt, passage_stretch

_EXTENTS_KEPT = 1 << 14
_ENDLESS = 1 << 40
Highlights = list[Stretch]
# A hit's offset and length, then the element that is or holds it: a unit or, if the table lacks it, an Element.
Extent = tuple[int, int, int, Element | None]


class Locator:
    """Serves one query's hits. Most are found in the table of units; the rest, in a piece of the markup."""

    def __init__(self, request: Request) -> None:
        self.request, self.snapshot = request, request.searchable.snapshot
        self.units, self.ids, self.are_units = self.snapshot.units, self.snapshot.ids, request.candidates.are_units
        self._read: dict[tuple[int, int, int], Extent] = {}
        self._idle: list[Highlighter] = []  # threads may share hits, but not these

    def extent(self, start: int, end: int, ref: int) -> Extent:
        doc, kind, units = doc_of(start), self.request.candidates.kind, self.units
        if self.are_units:
            return *units.extent(doc, ref), ref, None
        if kind is Kind.FRAGMENT:
            return *self.snapshot.segment_of(doc)[0].fragment(ref), None
        if kind is Kind.TAGGED and (unit := units.find(doc, position_of(start), position_of(end), ref)) >= 0:
            return *units.extent(doc, unit), unit, None
        if (start, end, ref) not in self._read:
            self._read = self._read if len(self._read) < _EXTENTS_KEPT else {}
            self._read[start, end, ref] = self._extent_from_markup(doc, position_of(start), position_of(end), ref)
        return self._read[start, end, ref]

    def _extent_from_markup(self, doc: int, first: int, stop: int, depth: int) -> Extent:
        if self.request.candidates.kind is Kind.PASSAGE:
            offset, length, around = self.snapshot.locate(
                doc, *passage_stretch(self.snapshot.text_of(doc), first, stop)
            )
            return offset, length, -1, around
        element = self.snapshot.element(doc, first, stop, depth)
        return element.offset, element.length, -1, element

    def excerpt(self, doc: int, text: StoredText, start: int, end: int, ref: int) -> Excerpt:
        kind, unit, element = self.request.candidates.kind, ref, None
        if not self.are_units:
            offset, length, unit, element = self.extent(start, end, ref)
            if kind is Kind.PASSAGE or (kind is Kind.FRAGMENT and self.units.extent(doc, unit) != (offset, length)):
                return Excerpt(text, [passage_stretch(text, position_of(start), position_of(end))])
        shown = (element.start, element.end, element.kind) if element else self.units.shown(doc, unit, text)
        whole = element_excerpt(text, *shown)
        furniture = whole.landmarks(landmarks.FURNITURE)
        return self._without_furniture(doc, whole, furniture) if furniture else whole

    def _without_furniture(self, doc: int, whole: Excerpt, furniture: list[Stretch]) -> Excerpt:
        """Credits and navigation stay only if they hold a term that the rest lacks."""
        rest, highlighter = whole.without(furniture), self._highlighter(doc, whole)
        lacking = highlighter.lacking(rest.stretches)
        self._idle.append(highlighter)
        if lacking:
            matches = self._matches(doc, Excerpt(whole.text, furniture))
            wanted = sorted([start for term in lacking for start, _ in matches[term]])
            rest = whole.without(
                [each for each in furniture if bisect_left(wanted, each[0]) == bisect_left(wanted, each[1])]
            )
        return rest if rest.stretches else whole

    def _highlighter(self, doc: int, excerpt: Excerpt) -> Highlighter:
        """Give it back to `_idle`."""
        if self._idle:
            highlighter = self._idle.pop()
        else:
            highlighter = Highlighter(self.snapshot.collection, self.request.query.written_postings())
        highlighter.open(doc, excerpt.text)
        return highlighter

    def _matches(self, doc: int, excerpt: Excerpt) -> list[list[Stretch]]:
        """For each of the query's terms, in the document's readable text."""
        highlighter = self._highlighter(doc, excerpt)
        found: list[list[Stretch]] = highlighter.matches(excerpt.stretches)
        self._idle.append(highlighter)
        for row, term in enumerate(self.request.query.terms):
            if term.symbols is not None:
                found[row] = _with_symbols(term, found[row], excerpt)
        return found

    def highlights(self, doc: int, excerpt: Excerpt) -> Highlights:
        return excerpt.within([each for own in self._matches(doc, excerpt) for each in own])

    def best_match(self, doc: int, excerpt: Excerpt, width: int) -> tuple[int, bool]:
        """The place in the document at which a snippet shows most, or -1; and whether it is in a minor part."""
        highlighter = self._highlighter(doc, excerpt)
        found: tuple[int, bool] = highlighter.best(excerpt.stretches, width * 2 // 3)
        self._idle.append(highlighter)
        return found

    def snippet(self, doc: int, excerpt: Excerpt, labels: list[str], width: int) -> tuple[str, Highlights]:
        """It avoids a first line that is one of the `labels`. Only the text around the best match is read."""
        first_line, _, more = excerpt.part(0, max(map(len, labels)) + 2).plain.partition("\n")
        skipped = len(first_line) + 1 if more and first_line in labels else 0
        rest = excerpt.part(skipped, _ENDLESS) if skipped else excerpt
        place, is_minor = self.best_match(doc, rest, width)
        if place < 0 or (is_minor and skipped and self.best_match(doc, excerpt.part(0, skipped), width)[0] >= 0):
            body = rest.landmarks(landmarks.BODY)
            place = body[0][0] if body else place
        best = rest.place_of(place)
        window = rest.part(best - width - 1, best + width + 2)
        lines = window.within(window.landmarks(landmarks.LINES))
        return snippet(window.plain, self.highlights(doc, window), window.place_of(place), width, lines)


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
