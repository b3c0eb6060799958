"""The pages. They are rendered here, where the templates escape all text, and work without scripts."""

from collections import defaultdict
from typing import Any
from urllib.parse import urlencode

import jinja2
from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.options import OPTIONS, ModelName
from xmlsift.retriever.results.hit import Hit
from xmlsift.text.outline import title_of
from xmlsift.web.about import keywords_of
from xmlsift.web.limiting import limited
from xmlsift.web.live import index_for
from xmlsift.web.parameters import MAX_PAGE_K, PAGE_K, Reading, Results, sent_with
from xmlsift.web.reading import SHADES, SHOWN, Reader, marked

PER_DOC = 3
_ELEMENTS_SHADED = 2000
# A browser would hide these; their pictures show that they are there.
_CONTROLS = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"}
_SWITCHES = {"unit": Unit, "model": ModelName}
_DEFAULTS = {name: OPTIONS[name].default for name in _SWITCHES}
_POSITION = ("id", "offset", "length", "start", "k")

router = APIRouter(include_in_schema=False)


def _url(page: str, *kept: dict[str, Any], **changed: Any) -> str:
    values = {name: value for part in (*kept, changed) for name, value in part.items()}
    query = urlencode({name: value for name, value in values.items() if value is not None}, True, errors="replace")
    return f"{page}?{query}" if query else page


def _reasons(hit: Hit) -> dict[tuple[str, str], dict[str, float]]:
    """What each word and pair added to a score, by scope."""
    reasons: dict[tuple[str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for part in hit.explain():
        reasons[part.text, part.kind][part.scope] += part.score
    return reasons


_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("xmlsift.web"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(url=_url, marked=marked, reasons=_reasons, switches=_SWITCHES, defaults=_DEFAULTS)
_templates.tests["yes"] = lambda value: str(value).lower() in ("1", "on", "t", "true", "y", "yes")


def render(template: str, request: Request, status: int = 200, **values: Any) -> HTMLResponse:
    """Templates get the URL's parameters as `here`, and those that follow a reader about as `search`."""
    here = sent_with(request)
    search = {name: value for name, value in here.items() if name not in _POSITION}
    page = _templates.get_template(template).render(here=here, search=search, **values)
    return HTMLResponse(page.translate(_CONTROLS).encode(errors="backslashreplace"), status)


@router.get("/")
@limited
def results(request: Request) -> HTMLResponse:
    asked, options = Results.read(request)
    index = index_for(request, *options.get("doc", ()))
    if not asked.q.strip():
        return render("home.html", request, info=index.info())
    # Or one long document could fill the page.
    per_doc = None if len(options.get("doc", ())) == 1 or len(index) == 1 else PER_DOC
    options.setdefault("per_doc", per_doc)
    hits = index.search(asked.q, asked.k, **options)
    groups: dict[str, list[Hit]] = defaultdict(list)
    for hit in hits:
        groups[hit.doc].append(hit)
    more = min(asked.k + PAGE_K, MAX_PAGE_K) if len(hits) == asked.k < MAX_PAGE_K else None
    return render("results.html", request, hits=hits, groups=groups, more=more, per_doc=per_doc)


@router.get("/read")
@limited
def read(request: Request) -> HTMLResponse:
    asked, options = Reading.read(request)
    index = index_for(request, asked.id)
    # The query as the results page ran it, so that the same added terms are marked.
    hits = index.search(asked.q, 1, **options)
    reader = Reader(hits.marked(asked.id), asked.offset, asked.length)
    wording = {name: options[name] for name in ("model", "syntax") if name in options}
    elements = index.search(
        asked.q, _ELEMENTS_SHADED, doc=asked.id, unit="element", overlap=True, vague=True, **wording
    )
    window = reader.window(asked.start)
    return render(
        "read.html",
        request,
        doc=asked.id,
        title=reader.title,
        window=window,
        earlier=max(0, window.start - SHOWN),
        size=len(reader.readable),
        focus=reader.focus,
        lines=reader.lines(window),
        shades=SHADES,
        outline=reader.outline(elements),
    )


@router.get("/about")
def about(request: Request, id: str) -> HTMLResponse:
    index = index_for(request, id)
    return render(
        "about.html",
        request,
        doc=id,
        title=title_of(index.text(id)),
        file=index.file(id),
        keywords=keywords_of(index, id),
        similar=index.similar(id),
    )
