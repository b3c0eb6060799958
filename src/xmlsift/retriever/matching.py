"""All that a query matches, with no ranking. Totals, counts and concordances are made of this."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.conditions import Clause, Condition
from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.match.kernels.matchers import Articles, satisfied
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.spans import Spans, docs_of, is_covered
from xmlsift.retriever.match.terms import TermStyle
from xmlsift.retriever.options import SearchOptions
from xmlsift.retriever.request import Request
from xmlsift.store.kernels.cursors import Postings
from xmlsift.store.segment import Ints

_STYLE, _ARTICLE = TermStyle(is_for_counting=True), Unit.ARTICLE
_DOCUMENTS = attrgetter("count")


class Occurrences(NamedTuple):
    """In order: the places of their first and last words, and their rows among the query's terms."""

    firsts: Ints
    lasts: Ints
    terms: Ints


def matching_request(text: str, options: SearchOptions, searchable: Searchable) -> Request:
    return Request(text, options, searchable, _STYLE, _ARTICLE)


def overlapping_terms(request: Request) -> list[Postings]:
    """Those whose occurrences can be another's too, as with `lov*` beside `love`."""
    terms = request.query.terms
    keys = [term.key for term in terms]
    if len(keys) < 2 or (all(keys) and len(set(keys)) == len(keys)):
        return []
    return [term.postings for term in terms if not term.key or keys.count(term.key) > 1]


def articles(request: Request) -> Articles:
    """The documents that match as a whole."""
    candidates, condition = request.candidates, request.query.condition
    needed: list[Condition] = (
        [*candidates.conditions, candidates.region] if candidates.region else candidates.conditions
    )
    if condition is None:
        # The commonest leave least for the others to mark.
        condition = Clause(sorted(request.query.postings(), key=_DOCUMENTS, reverse=True), [], [])
        needed = [condition, *needed] if needed else []
    return Articles(request.searchable.snapshot.collection, Clause([], needed, []) if needed else condition)


def hit_batches(request: Request) -> Iterator[Spans]:
    """Every hit, whether it overlaps another or not, in order, some documents at a time."""
    candidates, any_term = request.candidates, request.query.any_term()
    docs = candidates.possible_docs()
    while len(docs):
        batch = candidates.batch_of(docs)
        spans, docs = candidates.within(batch), docs[len(batch) :]
        spans = spans if candidates.unmatched_spans else spans[satisfied(any_term, spans)]
        yield spans[spans[:, 0].argsort(kind="stable")]


def occurrences_in(request: Request, hits: Spans) -> Occurrences:
    docs, parts = docs_of(hits), [np.empty((3, 0), np.int64)]
    for row, term in enumerate(request.query.terms):
        parts.append(term.postings.runs(docs))
        parts[-1][2] = row
    found = np.concatenate(parts, axis=1)
    if len(parts) > 2:
        overlapping = overlapping_terms(request)
        may_repeat = np.array([postings in overlapping for postings in request.query.postings()])
        found = found[:, np.lexsort((may_repeat[found[2]], found[1], found[0]))]
        found = found[:, ~may_repeat[found[2]] | np.diff(found[:2], prepend=-1).any(axis=0)]
    return Occurrences(*found[:, is_covered(found[0], found[1], hits)])


def total_documents(request: Request) -> int | None:
    """How many have a hit. None if only the text of every hit could tell."""
    candidates = request.candidates
    if request.options.filters.max_chars and candidates.kind in (Kind.TAGGED, Kind.PASSAGE):
        return None
    if candidates.covers_text or (candidates.are_articles and not request.options.filters.max_chars):
        return int(articles(request).count)
    return sum(len(docs_of(hits)) for hits in hit_batches(request))
