"""One pipeline for every model: expand the query if asked, score the candidates, keep the best."""

from collections import defaultdict
from collections.abc import Callable

from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.models.bm25 import Bm25
from xmlsift.retriever.models.context import Context
from xmlsift.retriever.models.cosine import Cosine
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.models.scoring import Model
from xmlsift.retriever.request import Request
from xmlsift.retriever.results.hits import Hits

MODELS: dict[str, Callable[[Request], Model]] = {"context": Context, "cosine": Cosine, "bm25": Bm25}
_MOST_HITS = 1 << 40


def answer(request: Request, k: int) -> Hits:
    options, kind = request.options, request.candidates.kind
    if options.expand:
        from xmlsift.retriever.models.expansion import expansion_terms

        feedback = _rank(request, MODELS[options.model](request), options.feedback_docs, per_doc=1)
        request.query.terms += expansion_terms(request, feedback.spans)
    model, per_doc = MODELS[options.model](request), options.per_doc or 0
    if not (kind is Kind.PASSAGE or (kind is Kind.TAGGED and options.max_chars)):
        return _rank(request, model, k, per_doc, options.overlap)
    # Only the text tells these hits' offsets, so more are ranked until enough have passed.
    asked, locator = k, None
    while True:
        hits = _rank(request, model, asked, 0 if options.max_chars else per_doc, overlap=True)
        locator = hits.locator = locator or hits.locator
        if len(kept := _passing(hits, k)) == k or len(hits) < asked:
            hits.spans, hits.scores = hits.spans[kept], hits.scores[kept]
            return hits
        asked += asked if options.max_chars else 2 * (k - len(kept))


def _rank(request: Request, model: Model, k: int, per_doc: int, overlap: bool = False) -> Hits:
    collector = Collector(request.structure.snapshot.catalog.ranks, min(k, _MOST_HITS), per_doc, overlap)
    model.collect(collector)
    return Hits(request, model, *collector.ranked())


def _passing(hits: Hits, k: int) -> list[int]:
    """The rows of the first k hits that are short enough and overlap no better one."""
    options = hits.request.options
    kept: list[int] = []
    taken: dict[int, list[tuple[int, int]]] = defaultdict(list)
    docs = (hits.spans[:, 0] >> 32).tolist()
    for row, (low, length) in enumerate(hits.extents().T.tolist()):
        high, others = low + length, taken[docs[row]]
        fits = length <= (options.max_chars or length) and len(others) < (options.per_doc or k)
        if fits and (options.overlap or all(high <= first or last <= low for first, last in others)):
            others.append((low, high))
            kept.append(row)
    return kept[:k]
