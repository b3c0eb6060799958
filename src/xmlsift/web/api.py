"""The JSON API."""

import json
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from xmlsift.errors import UsageError
from xmlsift.graph.settings import NEAREST
from xmlsift.web import schemas
from xmlsift.web.about import drawing_of, keywords_of
from xmlsift.web.live import index_for
from xmlsift.web.parameters import Search

MAX_SIMILAR = 50
MAX_TYPED = 500

Doc = Annotated[str, Query(description="A document's id.")]

router = APIRouter(
    prefix="/api", responses={"4XX": {"model": schemas.Problem, "description": "The request was refused."}}
)


class Json(Response):
    """FastAPI sends a response as it is, unchecked. Escaping to ASCII lets any file name through."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":"), check_circular=False).encode()


class Svg(Response):
    media_type = "image/svg+xml"


@router.get("/search", response_model=schemas.Hits, openapi_extra=Search.openapi())
def search(request: Request) -> Response:
    """The best elements or passages."""
    asked, options = Search.read(request)
    if not asked.q.strip():
        raise UsageError("the query is empty")
    fields = asked.chosen_fields()
    index = index_for(request, *options.get("doc", ()))
    hits = index.search(asked.q, asked.k, **options)
    rows = [dict(zip(fields, row, strict=True)) for row in zip(*hits.columns(*fields), strict=True)]
    if asked.explain:
        for row, hit in zip(rows, hits, strict=True):
            row["explain"] = [part._asdict() for part in hit.explain()]
    suggestion = hits.suggestion if asked.suggest else None
    return Json(
        {
            "hits": rows,
            "expansion": hits.expansion,
            "suggestion": suggestion,
            "notes": hits.notes,
            "reading": hits.reading,
        }
    )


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
