"""Exact counts of documents, hits and occurrences, in all or by the values of a field."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from xmlsift.retriever.match.fields import Field
from xmlsift.retriever.match.kernels.matchers import counts_in
from xmlsift.retriever.match.spans import Spans, count_within, is_covered, ranges
from xmlsift.retriever.matching import articles, hit_batches, occurrences_in, overlapping_terms
from xmlsift.retriever.request import Request
from xmlsift.store.places import doc_of, place_of
from xmlsift.store.segment import Ints

_IN_THEIR_ORDER = ("year", "date", "page")
_DOCUMENTS, _HITS, _MATCHES = range(3)


@dataclass(slots=True)
class Count:
    """`hits` are the units that match, and `matches` the occurrences in them.

    `words` are all that were searched: those with this `value`, less what fields, files and ids leave out.
    """

    documents: int
    hits: int
    matches: int
    words: int
    request: Request = field(repr=False, compare=False)
    value: str | int | None = None

    @property
    def per_million(self) -> float:
        return 1e6 * self.matches / self.words if self.words else 0.0

    @property
    def reading(self) -> str | None:
        return self.request.reading()

    @property
    def notes(self) -> list[str]:
        return self.request.notes()

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("documents", "hits", "matches", "words", "per_million")}


class Counts(list[Count]):
    """One for each value that has a hit. The last may be for all that has no value."""

    total: Count

    def to_dicts(self) -> list[dict[str, Any]]:
        return [{"value": count.value, **count.to_dict()} for count in self]


def count(request: Request) -> Count:
    terms, candidates = request.query.terms, request.candidates
    is_plain = candidates.covers_text and candidates.are_articles and not (request.query.condition or candidates.region)
    if not is_plain or overlapping_terms(request):
        return _total(request, _by_document(request))
    documents = terms[0].postings.count if len(terms) == 1 else articles(request).count
    matches = sum([term.postings.occurrences for term in terms])
    return Count(documents, documents, matches, request.searchable.snapshot.catalog.words, request)


def count_by(request: Request, name: str) -> Counts:
    by, by_document = request.searchable.fields[name], _by_document(request)
    size, region = len(by.values.values), request.candidates.region
    numbers = _by_part(request, by) if by.is_of_parts else _by_value(by, by_document)
    total = _total(request, by_document)
    firsts, stops = by.firsts + by.leads, by.stops
    own_words = (region.words_within(firsts, stops) if region else stops - firsts) * (
        request.searchable.snapshot.lengths[by.docs] > 0
    )
    words = np.bincount(by.numbers, own_words, size + 1).astype(np.int64)
    words[size] = total.words - own_words[np.diff(by.firsts, prepend=-1) > 0].sum()

    found = np.flatnonzero(numbers[_HITS, :size])
    sizes = words if by.is_of_parts and not request.query.terms else numbers[_HITS]
    keys = [] if name.lower() in _IN_THEIR_ORDER else [-sizes[found], -numbers[_MATCHES, found]]
    order = [*found[np.lexsort([by.ranks_of(found), *keys])].tolist(), *[size] * bool(numbers[_HITS, size])]
    counts = Counts(Count(*numbers[:, row].tolist(), int(words[row]), request, by.value(row)) for row in order)  # type: ignore[call-arg]
    counts.total = total
    return counts


def _total(request: Request, by_document: Ints) -> Count:
    snapshot, region = request.searchable.snapshot, request.candidates.region
    words = snapshot.catalog.words
    if region:
        docs = np.flatnonzero(region.docs & (snapshot.catalog.ranks >= 0))
        words = int(region.words_within(place_of(docs), place_of(docs, snapshot.lengths[docs])).sum())
    documents, hits, matches = by_document.sum(axis=1).tolist()
    return Count(documents, hits, matches, words, request)


def _by_document(request: Request) -> Ints:
    """Three rows, with a column for each document."""
    numbers = np.zeros((3, request.searchable.snapshot.collection.count), np.int64)
    if request.candidates.are_articles:
        docs = articles(request).docs()
        numbers[_HITS, docs] = 1
        numbers[_MATCHES, docs] = _matches_in(request, docs)
    else:
        for hits in hit_batches(request):
            np.add.at(numbers[_HITS], doc_of(hits[:, 0]), 1)
            np.add.at(numbers[_MATCHES], doc_of(occurrences_in(request, hits).firsts), 1)
    numbers[_DOCUMENTS] = numbers[_HITS] > 0
    return numbers


def _matches_in(request: Request, docs: Ints) -> Ints:
    """Positions are read only in documents where two terms may share an occurrence."""
    counts: Ints = counts_in(request.query.postings(), docs)
    rows = np.flatnonzero(counts_in(overlapping_terms(request), docs))
    while len(rows):
        batch = request.candidates.batch_of(docs[rows])
        places = occurrences_in(request, roots := np.column_stack([place_of(batch), place_of(batch + 1)])).firsts
        counts[rows[: len(batch)]], rows = count_within(np.ascontiguousarray(places), roots), rows[len(batch) :]
    return counts


def _by_value(by: Field, by_document: Ints) -> Ints:
    """Three rows, with a column for each value and then one for none."""
    sums = [np.bincount(by.numbers, row[by.docs], len(by.values.values)) for row in by_document]
    return np.column_stack([np.array(sums, np.int64), np.delete(by_document, by.docs, axis=1).sum(axis=1)])


def _by_part(request: Request, by: Field) -> Ints:
    """As `_by_value`. A hit counts for a value if it has a match in such a part."""
    size = len(by.values.values) + 1
    numbers = np.zeros((3, size), np.int64)
    for hits, places, values in _values_at_matches(request, by):
        numbers[_MATCHES] += np.bincount(values, minlength=size) * bool(request.query.terms)
        numbers[_DOCUMENTS] += np.bincount(np.unique(doc_of(places) * size + values) % size, minlength=size)
        starts, inside = places.searchsorted(hits[:, 0]), count_within(places, hits)
        pairs = np.repeat(np.arange(len(hits)), inside) * size + values[ranges(starts, starts + inside)]
        numbers[_HITS] += np.bincount(np.unique(pairs) % size, minlength=size)
    return numbers


def _values_at_matches(request: Request, by: Field) -> Iterator[tuple[Spans, Ints, Ints]]:
    """Some hits, and in order the place of each match with each value there. With no terms, any word is a match."""
    region, inner = request.candidates.region, by.firsts + by.leads
    for hits in filter(len, hit_batches(request)):
        rows = slice(*by.docs.searchsorted([doc_of(hits[0, 0]), doc_of(hits[-1, 0]) + 1]))
        if request.query.terms:
            places = occurrences_in(request, hits).firsts
        else:
            places = np.unique(np.concatenate([hits[:, 0], inner[rows], region.spans[:, 0] if region else hits[:, 0]]))
            places = places[is_covered(places, places, hits)]
            places = places[is_covered(places, places, region.spans)] if region else places
        starts, stops = places.searchsorted(inner[rows]), places.searchsorted(by.stops[rows])
        valued = ranges(starts, stops)
        others = np.delete(np.arange(len(places)), valued)
        if not request.query.terms:
            others = others[~np.isin(doc_of(places[others]), doc_of(places[valued]))]
        matches = np.append(valued, others)
        values = np.append(np.repeat(by.numbers[rows], stops - starts), np.full(len(others), len(by.values.values)))
        order = matches.argsort(kind="stable")
        yield hits, places[matches[order]], values[order]
