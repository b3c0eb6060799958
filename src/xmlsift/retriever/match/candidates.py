"""What may be returned: the spans of the wanted unit that meet the query's conditions and the filters."""

from enum import Enum, auto

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.retriever.match.conditions import Condition, possible_docs, satisfied
from xmlsift.retriever.match.kernels.passages import passages
from xmlsift.retriever.match.nexi_paths import NexiPaths
from xmlsift.retriever.match.spans import Mask, Spans, is_covered
from xmlsift.retriever.match.structure import Structure
from xmlsift.retriever.options import SearchOptions
from xmlsift.store.segment import Ints

_SHORTEST_PASSAGE, _LONGEST_PASSAGE = 5, 100  # words


class Kind(Enum):
    """What a span's reference is."""

    UNIT = auto()  # a row of its document's units
    TAGGED = auto()  # the element's depth
    FRAGMENT = auto()  # a row of its segment's fragments
    PASSAGE = auto()  # nothing


def missing_tag(name: str, structure: Structure) -> str:
    similar = structure.similar_tags(name)
    return f"the index has no tag {name!r}" + (f". Did you mean {' or '.join(similar)}?" if similar else "")


class Candidates:
    def __init__(
        self, structure: Structure, options: SearchOptions, condition: Condition | None, paths: NexiPaths | None
    ) -> None:
        self._structure, self._options, self._condition, self._paths = structure, options, condition, paths
        self.unit = options.hit_unit
        self.tags = tuple(tag.strip().rpartition(":")[2] for tag in options.tag.split(",")) if options.tag else ()
        if self.tags and structure.snapshot.documents and not any(map(structure.has_tag, self.tags)):
            raise UsageError(missing_tag(self.tags[0], structure))
        if paths and (options.tag or options.unit not in (None, "element")):
            raise UsageError("a NEXI query names its own elements, so it takes no --tag or --unit")
        self.kind = Kind.TAGGED if paths or (self.tags and self.unit == "element") else _KINDS[self.unit]
        # Whether any matching article would do as a hit, whole.
        self.takes_articles = self.kind is Kind.UNIT and condition is None and not options.max_chars

        snapshot = structure.snapshot
        self.allowed: Mask | None = None
        if paths:
            self.allowed = paths.possible_docs()
        elif condition is not None:
            self.allowed = possible_docs(condition, snapshot.collection.count)
        # Whether a document, or a span, may be a hit without any of the query's terms.
        self.unmatched_docs = self.allowed is None and (paths is not None or condition is not None)
        self.unmatched_spans = bool(paths) or self.unmatched_docs
        if options.file:
            self._allow_only(structure.files_matching(options.file))
        if options.doc is not None:
            self._allow_only(np.arange(snapshot.collection.count) == structure.number_of(options.doc))

    def _allow_only(self, docs: Mask) -> None:
        self.allowed = docs if self.allowed is None else self.allowed & docs

    def within(self, docs: Ints) -> Spans:
        """Document by document."""
        spans = self._paths.spans(docs) if self._paths else self._units(docs)
        if self._condition is not None:
            spans = spans[satisfied(self._condition, spans, np.sort(docs))]
        return spans

    def _units(self, docs: Ints) -> Spans:
        structure, max_chars = self._structure, self._options.max_chars or 0
        collection = structure.snapshot.collection
        if self.kind is Kind.UNIT:
            return structure.snapshot.units.spans(docs, self.unit == "article", max_chars)
        if self.kind is Kind.TAGGED:
            spans = structure.elements(*self.tags).within(docs)
        elif self.kind is Kind.FRAGMENT:
            rows = structure.fragments.rows(docs)
            spans = structure.fragments.spans[
                rows[structure.fragment_lengths[rows] <= max_chars] if max_chars else rows
            ]
        else:
            spans = passages(collection, docs, _SHORTEST_PASSAGE, _LONGEST_PASSAGE)
        if self.tags and self.kind is not Kind.TAGGED:
            spans = spans[
                is_covered(spans[:, 0], spans[:, 1] - 1, structure.elements(*self.tags).within(np.sort(docs)))
            ]
        # A word has at least one character. The exact test needs the text, and comes once hits are ranked.
        return spans[spans[:, 1] - spans[:, 0] <= max_chars] if max_chars else spans


_KINDS = {"element": Kind.UNIT, "article": Kind.UNIT, "fragment": Kind.FRAGMENT, "passage": Kind.PASSAGE}
