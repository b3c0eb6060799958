"""The ASGI application: pages, API and static files, behind the guard."""

from collections.abc import Iterable

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

import xmlsift
from xmlsift.errors import DamagedIndexError, StoppedError, XmlsiftError
from xmlsift.index import Index
from xmlsift.live import DEFAULT_SECONDS, LiveIndex
from xmlsift.paths import StrPath
from xmlsift.retriever.options import search_options
from xmlsift.web import api, pages
from xmlsift.web.guard import Guard
from xmlsift.web.parameters import describe


def create_app(
    index: Index, hosts: Iterable[str] = (), seconds: float = DEFAULT_SECONDS, **files: StrPath | None
) -> ASGIApp:
    """`hosts` are the names that it answers to, beside localhost and its own address. A query may take `seconds`.

    `files` are the `ranker` and the `synonyms` for every query, and the `rerank_model` for those that ask to rerank.
    """
    search_options(**files)
    app = FastAPI(
        title="xmlsift",
        summary="Search XML and HTML for the relevant element or passage.",
        version=xmlsift.__version__,
        openapi_url="/api/openapi.json",
        docs_url=None,  # both viewers load their scripts from the network
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.index, app.state.seconds, app.state.files = LiveIndex(index), seconds, files
    app.include_router(api.router)
    app.include_router(pages.router)
    app.mount("/static", StaticFiles(packages=[("xmlsift.web", "static")]))
    for kind in (XmlsiftError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _report)
    return Guard(app, hosts)


def _report(request: Request, error: Exception) -> Response:
    status, message = {DamagedIndexError: 500, StoppedError: 503}.get(type(error), 400), str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        message = describe(error.errors())
    if request.scope["path"].startswith("/api/"):
        return api.Json({"detail": message}, status)
    return pages.render("problem.html", request, status, message=message)
