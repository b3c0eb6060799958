"""A link whose text is the query speaks for the place that it leads to, as if the query stood there once more."""

from collections import Counter

import numpy as np

from xmlsift.documents.roles import MINOR_ZONE
from xmlsift.retriever.match.attributes import attribute_values
from xmlsift.retriever.match.kernels.matches import matches_at
from xmlsift.retriever.match.links import element_with_id
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.terms import Term, unwritten_term
from xmlsift.retriever.request import Request
from xmlsift.store.places import doc_of, place_of
from xmlsift.text import marks

_MOST_SOURCES = 200  # documents whose markup is read
_MOST_TARGETS = 10


def link_terms(request: Request) -> list[Term]:
    """One term, or none if no such link leads anywhere in the collection."""
    searchable, votes = request.searchable, Counter[int]()
    targets = _targets(request)
    ranked = sorted(targets, key=lambda each: (-targets[each], searchable.snapshot.doc_id(each[0]), each[1]))
    for doc, name in ranked[:_MOST_TARGETS]:
        if (place := _place(searchable, doc, name)) is not None:
            votes[place] += targets[doc, name]
    if not votes:
        return []
    places = np.array(sorted(votes.elements()))
    postings = matches_at(searchable.snapshot.collection, places, places)
    return [unwritten_term("link", request.text.strip(), postings, request.options.context.link_weight)]


def _targets(request: Request) -> Counter[tuple[int, str]]:
    """How many documents link to each. Menus and other minor parts do not count."""
    snapshot = request.searchable.snapshot
    firsts, lasts, _ = request.as_phrase().runs()
    own = snapshot.marks_at(firsts)
    is_link = (own & marks.LINK != 0) & (own >> marks.ZONE_SHIFT & 3 != MINOR_ZONE)
    runs = set(zip(firsts[is_link].tolist(), (lasts[is_link] + 1).tolist(), strict=True))
    docs, wanted = np.unique(doc_of(firsts[is_link])), np.zeros(snapshot.collection.count, bool)
    wanted[docs[snapshot.catalog.ranks[docs].argsort()[:_MOST_SOURCES]]] = True
    spans, addresses = attribute_values(snapshot, "href", wanted)
    links = {
        (doc_of(start), request.searchable.links.target(doc_of(start), address))
        for (start, end, _), address in zip(spans.tolist(), addresses, strict=True)
        if (start, end) in runs
    }
    return Counter(target for _, target in links if target)


def _place(searchable: Searchable, doc: int, name: str) -> int | None:
    """An id that the document lacks leads to its start, as in a browser."""
    position = 0
    if name:
        document = searchable.texts.text(doc).document
        position = int(document.elements["first"][element_with_id(document, name) or 0])
    words = searchable.snapshot.text_of(doc).words
    return place_of(doc, min(position, words - 1)) if words else None
