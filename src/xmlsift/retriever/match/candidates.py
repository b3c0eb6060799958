"""What may be returned: the spans of the wanted unit that meet the query's conditions and the filters."""

from enum import Enum, auto
from functools import cached_property

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.retriever.match.conditions import ANYTHING, Clause, Condition, needs_a_term
from xmlsift.retriever.match.filters import Filters, Unit
from xmlsift.retriever.match.kernels.matchers import possible_docs, satisfied
from xmlsift.retriever.match.kernels.passages import passages
from xmlsift.retriever.match.nexi_paths import NexiPaths
from xmlsift.retriever.match.regions import Region, both
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.spans import Mask, Spans, all_of, is_covered
from xmlsift.retriever.match.terms import Resolved
from xmlsift.store.kernels.cursors import NOWHERE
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
        self._searchable, self._filters, self._paths = searchable, filters, paths
        self.tags = tuple(
            tag.strip().rpartition(":")[2] for tags in filters.tag or () for tag in tags.split(",") if tag
        )
        # Where the fields, files and documents that were named allow hits to be.
        self.region = both(query.region, self._named_docs())
        self._parts = self.region if self.region and self.region.inner is not None else None
        self.conditions = [each for each in (query.condition, where, self._parts) if each and each is not ANYTHING]
        if query.condition is ANYTHING and not (self.conditions or filters.max_chars):
            default_unit = Unit.ARTICLE
        self.unit = filters.unit or (Unit.ELEMENT if self.tags or paths else default_unit)
        if self.tags and searchable.snapshot.documents and not any(tag in searchable.tags for tag in self.tags):
            raise UsageError(searchable.tags.missing(self.tags[0]))
        if paths and (self.tags or filters.unit not in (None, Unit.ELEMENT)):
            raise UsageError("a NEXI query names its own elements, so it takes no --tag or --unit")
        self.kind = Kind.TAGGED if paths or (self.tags and self.unit is Unit.ELEMENT) else _KINDS[self.unit]
        # Whether any matching article would do as a hit, whole.
        self.takes_articles = self.kind is Kind.UNIT and not self.conditions and not filters.max_chars
        # Whether any document with one of the terms has a candidate with one.
        self.covers_text = not (self.conditions or paths or self.tags or filters.max_chars)
        # Whether a document, or a span, may be a hit without any of the query's terms.
        self.unmatched_docs = not (paths.needs_a_term() if paths else needs_a_term(query.condition or NOWHERE))
        self.unmatched_spans = bool(paths) or self.unmatched_docs

    def _named_docs(self) -> Region | None:
        files, ids, snapshot = self._filters.file, self._filters.doc, self._searchable.snapshot
        in_files = None if files is None else Region(self._searchable.docs_in_files(files))
        if ids is None:
            return in_files
        return both(in_files, Region(np.isin(np.arange(snapshot.collection.count), list(map(snapshot.number_of, ids)))))

    @cached_property
    def allowed(self) -> Mask | None:
        """The documents that may have a candidate. None: all."""
        masks = [self.region.docs] if self.region else []
        if self.conditions:
            masks.append(possible_docs(Clause([], self.conditions, []), self._searchable.snapshot.collection.count))
        if self._paths:
            masks.append(self._paths.possible_docs)
        return all_of(masks) if masks else None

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
        searchable, max_chars = self._searchable, self._filters.max_chars or 0
        collection = searchable.snapshot.collection
        if self.kind is Kind.UNIT:
            return searchable.snapshot.units.spans(docs, self.unit is Unit.ARTICLE, max_chars)
        if self.kind is Kind.TAGGED:
            spans = searchable.tags.elements(*self.tags).within(docs)
        elif self.kind is Kind.FRAGMENT:
            rows = searchable.fragments.rows(docs)
            spans = searchable.fragments.spans[
                rows[searchable.fragments.lengths[rows] <= max_chars] if max_chars else rows
            ]
        else:
            spans = passages(collection, docs, _SHORTEST_PASSAGE, _LONGEST_PASSAGE)
        if self.tags and self.kind is not Kind.TAGGED:
            spans = spans[
                is_covered(spans[:, 0], spans[:, 1] - 1, searchable.tags.elements(*self.tags).within(np.sort(docs)))
            ]
        # A word has at least one character. The exact test needs the text, and comes once hits are ranked.
        return spans[spans[:, 1] - spans[:, 0] <= max_chars] if max_chars else spans


_KINDS = {Unit.ELEMENT: Kind.UNIT, Unit.ARTICLE: Kind.UNIT, Unit.FRAGMENT: Kind.FRAGMENT, Unit.PASSAGE: Kind.PASSAGE}
