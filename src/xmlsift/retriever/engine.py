"""One pipeline for every model: add to the query, rank, reorder the best, and test what needs the text."""

from functools import cached_property, partial

import numpy as np

from xmlsift.kernels.overlap import staying
from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.models.bm25 import Bm25
from xmlsift.retriever.models.context import Context
from xmlsift.retriever.models.cosine import Cosine
from xmlsift.retriever.models.fragments import FragmentStatistics
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.models.scoring import Model
from xmlsift.retriever.options import ModelName, SearchOptions
from xmlsift.retriever.request import Request
from xmlsift.retriever.rescoring.stages import Rescorer, Stage, after
from xmlsift.retriever.results.hits import Hits
from xmlsift.store.places import doc_of

_MODELS: dict[ModelName, type[Context | Cosine | Bm25]] = {
    ModelName.CONTEXT: Context,
    ModelName.COSINE: Cosine,
    ModelName.BM25: Bm25,
}
_MOST_HITS = 1 << 40
_PASSAGE = Kind.PASSAGE  # looking a member up is slow


class Engine:
    def __init__(self, searchable: Searchable) -> None:
        self._searchable, self._has_vectors = searchable, bool(searchable.snapshot.vectors)

    def search(self, text: str, k: int, options: SearchOptions) -> Hits:
        model_type = _MODELS[options.model]
        request = Request(text, options, self._searchable, model_type.term_style, model_type.default_unit)
        if options.context.link_weight:
            from xmlsift.retriever.models.link_text import link_terms

            request.query.terms += link_terms(request)
        if options.expand:
            from xmlsift.retriever.models.expansion import expansion_terms

            feedback = _collect(request, self._model(request), options.feedback.feedback_docs, per_doc=1)
            request.query.terms += expansion_terms(request, feedback.spans)
        has_vectors = self._has_vectors and model_type is Context and options.context.vector_weight
        rescorers = _rescorers(request, has_vectors) if has_vectors or options.reranker or options.ranker else []
        return best_hits(request, self._model(request), k, rescorers)

    def page(self, text: str, k: int | None, skip: int, sort: str | None, options: SearchOptions) -> Hits:
        """The k hits, or all, after the first few. To sort them by a field, all are ranked."""
        stop = None if k is None else skip + k
        hits = self.search(text, _MOST_HITS if sort or stop is None else stop, options)
        if sort:
            hits = hits.taking(self._searchable.fields.order_by(sort, hits.spans[:, 0]))
        hits = hits.taking(slice(skip, stop))
        hits.skipped = skip
        return hits

    def _model(self, request: Request) -> Model:
        model_type = _MODELS[request.options.model]
        return Cosine(request, self._fragment_statistics) if model_type is Cosine else model_type(request)  # type: ignore[call-arg]

    @cached_property
    def _fragment_statistics(self) -> FragmentStatistics:
        return FragmentStatistics(self._searchable.snapshot, self._searchable.fragments)


def _rescorers(request: Request, has_vectors: object) -> list[Rescorer]:
    """A ranker that was tuned with the reranker has its score among its measures."""
    options, rescorers = request.options, list[Rescorer]()
    if has_vectors:
        from xmlsift.retriever.rescoring.meaning import Meaning

        rescorers.append(Meaning())
    if options.ranker:
        from xmlsift.retriever.rescoring.learned import rescorer_of

        rescorers.append(rescorer_of(options.ranker))
    if options.reranker and not (options.ranker and options.ranker.has_reranker):
        from xmlsift.retriever.rescoring.reranking import Reranking

        rescorers.append(Reranking(request))
    return rescorers


def best_hits(request: Request, model: Model, k: int, rescorers: list[Rescorer]) -> Hits:
    """Overlap goes as hits are collected, which lets the model skip more, unless it takes their text to see it."""
    filters, kind = request.options.filters, request.candidates.kind
    needs_text = kind is _PASSAGE or (filters.max_chars and kind is Kind.TAGGED)
    # A document's share of the hits is known only once they have passed, and have their last order.
    counts_late = filters.per_doc and (rescorers or (needs_text and filters.max_chars))
    per_doc, overlap = 0 if counts_late else filters.per_doc or 0, bool(needs_text) or filters.overlap
    if not (needs_text or rescorers):
        return _collect(request, model, k, per_doc, overlap)
    stage: Stage = partial(_collect, request, model, per_doc=per_doc, overlap=overlap)
    for rescorer in rescorers:
        stage = after(stage, rescorer)
    asked, locator = k, None
    while True:  # more are ranked until enough have passed
        hits = stage(asked)
        locator = hits.locator = locator or hits.locator
        kept = _passing(hits, k) if needs_text or counts_late else hits
        if len(kept) == k or len(hits) < asked:
            return kept
        asked += asked if filters.max_chars or counts_late else 2 * (k - len(kept))


def _collect(request: Request, model: Model, k: int, per_doc: int = 0, overlap: bool = False) -> Hits:
    collector = Collector(request.searchable.snapshot.collection, min(k, _MOST_HITS), per_doc, overlap)
    model.collect(collector)
    spans, scores = collector.ranked()
    return Hits(request, model, spans, scores)


def _passing(hits: Hits, k: int) -> Hits:
    """The first k hits that are short enough and overlap no better one."""
    filters = hits.request.options.filters
    offsets, lengths = hits.extents()
    rows = np.flatnonzero(lengths <= (filters.max_chars or np.inf))
    docs, starts, ends = doc_of(hits.spans[rows, 0]), offsets[rows], (offsets + lengths)[rows]
    return hits.taking(rows[staying(docs, starts, ends, filters.per_doc or 0, filters.overlap)][:k])
