"""The JSON API."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from xmlsift.errors import UsageError
from xmlsift.graph.settings import NEAREST
from xmlsift.retriever.counting import Count, Counts
from xmlsift.retriever.results.concordance import Line
from xmlsift.retriever.results.hit import FIELDS
from xmlsift.web import schemas
from xmlsift.web.about import drawing_of, keywords_of
from xmlsift.web.limiting import limited, mostly_quick
from xmlsift.web.live import index_for
from xmlsift.web.parameters import MAX_K, Counting, Kwic, Search

MAX_SIMILAR = 50
MAX_TYPED = 500
_ROWS_A_CHUNK = 256
_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode

Doc = Annotated[str, Query(description="A document's id.")]

router = APIRouter(
    prefix="/api", responses={"4XX": {"model": schemas.Problem, "description": "The request was refused."}}
)


class Json(Response):
    """FastAPI sends a response as it is, unchecked. Escaping to ASCII lets any file name through."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return _as_json(content).encode()


class Svg(Response):
    media_type = "image/svg+xml"


@router.get("/search", response_model=schemas.Hits, openapi_extra=Search.openapi())
@mostly_quick
def search(request: Request) -> Response:
    """The best elements or passages."""
    asked, options = Search.read(request)
    if not (asked.q.strip() or "where" in options):
        raise UsageError("the query is empty")
    index, columns = index_for(request, *options.get("doc", ())), asked.columns or asked.fields
    hits = index.search(asked.q, asked.k, all=asked.all, skip=asked.skip, sort=asked.sort, **options)
    if asked.format == "csv":
        return _csv(hits.csv_chunks(columns), "hits")
    names = hits.checked(columns) if columns else FIELDS
    rows = (hit.to_dict(names, asked.explain) for hit in hits)
    about = {
        "total": hits.total if asked.total else None,
        "expansion": hits.expansion,
        "suggestion": hits.suggestion if asked.suggest else None,
        "notes": hits.notes,
        "reading": hits.reading,
    }
    return _listing("hits", rows, len(hits), about)


def _csv(chunks: Iterator[str], name: str) -> Response:
    headers = {"content-disposition": f'attachment; filename="{name}.csv"'}
    return StreamingResponse(chunks, headers=headers, media_type="text/csv")


def _listing(key: str, rows: Iterator[dict[str, Any]], count: int, about: dict[str, Any]) -> Response:
    """A long one is sent as it is made."""
    if count <= MAX_K:
        return Json({key: list(rows), **about})

    def chunks() -> Iterator[str]:
        opening = f'{_as_json(about)[:-1]},"{key}":['
        while some := list(islice(rows, _ROWS_A_CHUNK)):
            yield opening + _as_json(some)[1:-1]
            opening = ","
        yield "]}"

    return StreamingResponse(chunks(), media_type=Json.media_type)


@router.get("/count", response_model=schemas.Counts, openapi_extra=Counting.openapi())
@mostly_quick
def count(request: Request) -> Response:
    """Exact numbers of documents, hits and occurrences."""
    asked, options = Counting.read(request)
    found: Count | Counts = index_for(request, *options.get("doc", ())).count(asked.q, asked.by, **options)
    total, values = (found.total, found.to_dicts()) if isinstance(found, Counts) else (found, None)
    return Json({**total.to_dict(), "values": values, "notes": total.notes, "reading": total.reading})


@router.get("/kwic", response_model=schemas.Concordance, openapi_extra=Kwic.openapi())
@limited
def kwic(request: Request) -> Response:
    """Every occurrence, in its context."""
    asked, options = Kwic.read(request)
    index, k = index_for(request, *options.get("doc", ())), None if asked.all else asked.k
    lines = index.kwic(asked.q, k, width=asked.width, sort=asked.sort, skip=asked.skip, **options)
    if asked.format == "csv":
        return _csv(lines.csv_chunks(asked.columns), "concordance")
    names = lines.checked(asked.columns or Line._fields)
    rows = (dict(zip(names, row, strict=True)) for row in lines.rows(names))
    return _listing("lines", rows, len(lines), {"total": lines.total, "notes": lines.notes, "reading": lines.reading})


@router.get("/fields", response_model=schemas.Fields)
def fields(request: Request) -> Response:
    """The index's fields, with their commonest values."""
    return Json({"fields": [summary._asdict() for summary in index_for(request).fields()]})


@router.get("/complete", response_model=schemas.Completions)
def complete(request: Request, q: Annotated[str, Query(max_length=MAX_TYPED)]) -> Response:
    """Ways to finish a query, from the mined phrases."""
    return Json({"completions": index_for(request).complete(q)})


@router.get("/document", response_model=schemas.Document)
def document(
    request: Request, doc: Doc, path: str | None = None, xml: bool = False, markdown: bool = False
) -> Response:
    """The readable text, the original XML or the Markdown of a document or of the element at a path."""
    index = index_for(request, doc)
    return Json({"doc": doc, "file": index.file(doc), "text": index.show(doc, path, xml, markdown)})


@router.get("/keywords", response_model=schemas.Keywords)
def keywords(request: Request, doc: Doc) -> Response:
    """A document's keyphrases, best first."""
    return Json({"keywords": [keyword._asdict() for keyword in keywords_of(index_for(request, doc), doc)]})


@router.get("/graph", response_class=Svg)
def graph(request: Request, doc: Doc) -> Response:
    """A drawing of the graph of a document's most frequent terms."""
    return Svg(drawing_of(index_for(request, doc), doc))


@router.get("/similar", response_model=schemas.Similar)
def similar(request: Request, doc: Doc, k: Annotated[int, Query(ge=1, le=MAX_SIMILAR)] = NEAREST) -> Response:
    """The documents whose graphs are nearest to this one's."""
    return Json({"similar": [other._asdict() for other in index_for(request, doc).similar(doc, k)]})


@router.get("/info", response_model=dict[str, Any])
def info(request: Request) -> Response:
    """The index's size and settings."""
    return Json(index_for(request).info())
