"""What may be returned: the spans of the wanted unit that meet the query's conditions and the filters."""

from enum import Enum, auto

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.retriever.match.conditions import ANYTHING, Clause, Condition, is_any_term, needs_a_term
from xmlsift.retriever.match.filters import Filters, Unit
from xmlsift.retriever.match.kernels.matchers import Matcher, matcher_of, possible_docs, satisfied
from xmlsift.retriever.match.kernels.passages import passages
from xmlsift.retriever.match.kernels.sources import ListedSource, Source, UnitSource
from xmlsift.retriever.match.nexi_paths import NexiPaths
from xmlsift.retriever.match.regions import Region, both
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.spans import Mask, Spans, all_of, is_covered
from xmlsift.retriever.match.terms import Resolved
from xmlsift.store.segment import Ints

_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 5, 100  # words
_WORDS_A_BATCH = 1 << 21


class Kind(Enum):
    """What a span's reference is."""

    UNIT = auto()  # a row of its document's units
    TAGGED = auto()  # the element's depth
    FRAGMENT = auto()  # a row of its segment's fragments
    PASSAGE = auto()  # nothing


class Candidates:
    def __init__(
        self,
        searchable: Searchable,
        filters: Filters,
        default_unit: Unit,
        query: Resolved,
        paths: NexiPaths | None,
        where: Condition | None = None,
    ) -> None:
        self._searchable, self._filters = searchable, filters
        self._query, self._paths, self._where = query, paths, where
        self._collection, self._max_chars = searchable.snapshot.collection, filters.max_chars or 0
        self.tags = self._checked_tags(filters.tag) if filters.tag else ()
        # Where the fields, files and documents that were named allow hits to be.
        self.region = query.region
        if filters.file is not None or filters.doc is not None:
            self.region = both(query.region, self._named_docs())
        self._parts = self.region if self.region and self.region.inner is not None else None
        self.conditions = [each for each in (query.condition, where, self._parts) if each and each is not ANYTHING]
        if query.condition is ANYTHING and not (self.conditions or self._max_chars):
            default_unit = Unit.ARTICLE
        self.unit = filters.unit or (Unit.ELEMENT if self.tags or paths else default_unit)
        if paths and (self.tags or self.unit is not Unit.ELEMENT):
            raise UsageError("a NEXI query names its own elements, so it takes no --tag or --unit")
        self.kind = Kind.TAGGED if paths or (self.tags and self.unit is Unit.ELEMENT) else _KINDS[self.unit]
        self.are_units, self.are_articles = self.kind is _UNIT, self.unit is _ARTICLE
        # Whether any matching article would do as a hit, whole.
        self.takes_articles = self.are_units and not self.conditions and not self._max_chars
        # Whether any document with one of the terms has a candidate with one.
        self.covers_text = not (self.conditions or paths or self.tags or self._max_chars)
        # Whether a document, or a span, may be a hit without any of the query's terms.
        self.unmatched_docs = query.condition is not None and not needs_a_term(query.condition)
        if paths:
            self.unmatched_docs = not paths.needs_a_term()
        self.unmatched_spans = bool(paths) or self.unmatched_docs

    def _checked_tags(self, given: tuple[str, ...]) -> tuple[str, ...]:
        tags = tuple(tag.strip().rpartition(":")[2] for tags in given for tag in tags.split(",") if tag)
        if tags and self._searchable.snapshot.documents and not any(tag in self._searchable.tags for tag in tags):
            raise UsageError(self._searchable.tags.missing(tags[0]))
        return tags

    def _named_docs(self) -> Region | None:
        files, ids, snapshot = self._filters.file, self._filters.doc, self._searchable.snapshot
        in_files = None if files is None else Region(self._searchable.docs_in_files(files))
        if ids is None:
            return in_files
        named = np.zeros(snapshot.collection.count, bool)
        named[list(map(snapshot.number_of, ids))] = True
        return both(in_files, Region(named))

    def filtered_docs(self) -> Mask | None:
        """Those that may have a candidate, as far as all but the query's own condition says. None: all."""
        masks = [self.region.docs] if self.region else []
        if self._where:
            masks.append(possible_docs(self._where, self._collection.count))
        if self._paths:
            masks.append(self._paths.possible_docs)
        return all_of(masks) if masks else None

    def leading_matcher(self) -> Matcher | None:
        """It leads to the documents that may have a candidate. None: those that have a term."""
        condition = self._query.condition
        if condition is None or is_any_term(condition):
            return Matcher() if self.unmatched_docs else None
        return matcher_of(condition, True)

    def possible_docs(self) -> Ints:
        """All that may have one, in order."""
        needed = [] if self.unmatched_docs else [self._query.any_term()]
        mask = possible_docs(Clause([], [*needed, self._query.condition or ANYTHING], []), self._collection.count)
        mask &= self._searchable.snapshot.catalog.ranks >= 0
        return np.flatnonzero(mask if (filtered := self.filtered_docs()) is None else mask & filtered)

    def all_sorted(self) -> Spans:
        """By start. Where most documents have a term, listing every fragment is quicker than leaving some out."""
        docs = self.possible_docs()
        is_unconfined = self.covers_text and self.region is None
        if self.kind is Kind.FRAGMENT and is_unconfined and 2 * len(docs) > self._searchable.snapshot.documents:
            return self._searchable.fragments.spans
        spans = self.within(docs)
        is_sorted = not (spans[1:, 0] < spans[:-1, 0]).any()
        return spans if is_sorted else spans.take(spans[:, 0].argsort(kind="stable"), axis=0)

    def source(self) -> Source:
        """For kernels, which test units for the conditions only if they score well enough."""
        is_listed = not self.are_units or self._parts is not None
        untested = [] if is_listed else self.conditions
        condition = enough = matcher_of(Clause([], untested, [])) if untested else None
        if not self.covers_text and not (self.unmatched_spans or self._query.condition):
            enough = matcher_of(Clause([], [*untested, self._query.any_term()], []))
        elif not self.covers_text:
            enough = enough or Matcher()
        source = ListedSource(self) if is_listed else UnitSource(self.are_articles, self._max_chars)
        source.begin(self._collection, self.unmatched_spans, condition, enough)
        return source

    def batch_of(self, docs: Ints) -> Ints:
        """As many of them, from the first, as may have their candidates in memory together."""
        return docs[: self._searchable.snapshot.collection.count_fitting(docs, _WORDS_A_BATCH)]

    def within(self, docs: Ints) -> Spans:
        """Document by document."""
        spans = self._paths.spans(docs) if self._paths else self._units(docs)
        if self._parts and self.kind is Kind.UNIT and self.unit is Unit.ELEMENT:
            # A speech is a speaker's, and a paragraph is on a page even if it runs over. The scene around them is not.
            holds_next = np.append((spans[1:, 0] < spans[:-1, 1]) & (spans[1:, 0] >= spans[:-1, 0]), False)
            spans = spans[~holds_next[: len(spans)] | self._parts.surrounds(spans)]
        return spans[satisfied(Clause([], self.conditions, []), spans)] if self.conditions else spans

    def _units(self, docs: Ints) -> Spans:
        searchable, max_chars = self._searchable, self._max_chars
        collection = searchable.snapshot.collection
        if self.kind is Kind.UNIT:
            return searchable.snapshot.units.spans(docs, self.unit is Unit.ARTICLE, max_chars)
        if self.kind is Kind.TAGGED:
            spans = searchable.tags.elements(*self.tags).within(docs)
        elif self.kind is Kind.FRAGMENT:
            rows = searchable.fragments.rows(docs)
            rows = rows[searchable.fragments.lengths[rows] <= max_chars] if max_chars else rows
            spans = searchable.fragments.spans.take(rows, axis=0)
        else:
            spans = passages(collection, docs, _SHORTEST_PASSAGE, _LONGEST_PASSAGE)
        if self.tags and self.kind is not Kind.TAGGED:
            spans = spans[
                is_covered(spans[:, 0], spans[:, 1] - 1, searchable.tags.elements(*self.tags).within(np.sort(docs)))
            ]
        # A word has at least one character. The exact test needs the text, and comes once hits are ranked.
        return spans[spans[:, 1] - spans[:, 0] <= max_chars] if max_chars else spans


_UNIT, _ARTICLE = Kind.UNIT, Unit.ARTICLE  # looking a member up is slow
_KINDS = {Unit.ELEMENT: Kind.UNIT, Unit.ARTICLE: Kind.UNIT, Unit.FRAGMENT: Kind.FRAGMENT, Unit.PASSAGE: Kind.PASSAGE}
