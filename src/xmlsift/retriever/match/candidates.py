"""What may be returned: the spans of the wanted unit that meet the query's conditions and the filters."""

from enum import Enum, auto

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.retriever.match.conditions import Condition, possible_docs, satisfied
from xmlsift.retriever.match.filters import Filters, Unit
from xmlsift.retriever.match.kernels.passages import passages
from xmlsift.retriever.match.nexi_paths import NexiPaths
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.spans import Mask, Spans, is_covered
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
        condition: Condition | None,
        paths: NexiPaths | None,
        where: Condition | None = None,
    ) -> None:
        self._searchable, self._filters, self._paths = searchable, filters, paths
        self._conditions = [each for each in (condition, where) if each is not None]
        self.tags = tuple(
            tag.strip().rpartition(":")[2] for tags in filters.tag or () for tag in tags.split(",") if tag
        )
        self.unit = filters.unit or (Unit.ELEMENT if self.tags else default_unit)
        if self.tags and searchable.snapshot.documents and not any(tag in searchable.tags for tag in self.tags):
            raise UsageError(searchable.tags.missing(self.tags[0]))
        if paths and (self.tags or filters.unit not in (None, Unit.ELEMENT)):
            raise UsageError("a NEXI query names its own elements, so it takes no --tag or --unit")
        self.kind = Kind.TAGGED if paths or (self.tags and self.unit is Unit.ELEMENT) else _KINDS[self.unit]
        # Whether any matching article would do as a hit, whole.
        self.takes_articles = self.kind is Kind.UNIT and not self._conditions and not filters.max_chars

        snapshot = searchable.snapshot
        self.allowed: Mask | None = None
        if paths:
            self.allowed = paths.possible_docs()
        elif condition is not None:
            self.allowed = possible_docs(condition, snapshot.collection.count)
        # Whether a document, or a span, may be a hit without any of the query's terms.
        self.unmatched_docs = self.allowed is None and (paths is not None or condition is not None)
        self.unmatched_spans = bool(paths) or self.unmatched_docs
        # Whether any document with one of the terms has a candidate with one.
        self.covers_text = not (self._conditions or paths or self.tags or filters.max_chars)
        if where is not None and (docs := possible_docs(where, snapshot.collection.count)) is not None:
            self._allow_only(docs)
        if filters.file is not None:
            self._allow_only(searchable.docs_in_files(filters.file))
        if filters.doc is not None:
            self._allow_only(np.isin(np.arange(snapshot.collection.count), list(map(snapshot.number_of, filters.doc))))

    def _allow_only(self, docs: Mask) -> None:
        self.allowed = docs if self.allowed is None else self.allowed & docs

    def batch_of(self, docs: Ints) -> Ints:
        """As many of them, from the first, as may have their candidates in memory together."""
        return docs[: self._searchable.snapshot.collection.count_fitting(docs, _WORDS_A_BATCH)]

    def within(self, docs: Ints) -> Spans:
        """Document by document."""
        spans = self._paths.spans(docs) if self._paths else self._units(docs)
        for condition in self._conditions:
            spans = spans[satisfied(condition, spans, np.sort(docs))]
        return spans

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
