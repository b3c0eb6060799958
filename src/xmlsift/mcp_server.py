"""An index as tools for the Model Context Protocol. They only read, and every reply has a bounded size."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import Field

import xmlsift
from xmlsift.errors import MissingExtraError, UsageError, XmlsiftError
from xmlsift.index import Index
from xmlsift.kernels.deadlines import TimeLimit
from xmlsift.live import DEFAULT_SECONDS, LiveIndex
from xmlsift.retriever.options import MATCHING_OPTIONS, is_default, search_options
from xmlsift.retriever.results import citing
from xmlsift.retriever.results.hit import Hit
from xmlsift.retriever.results.quoting import source_of

try:
    from mcp.server import MCPServer
    from mcp.server.mcpserver.exceptions import ToolError
    from mcp.types import ToolAnnotations
except ImportError:
    raise MissingExtraError("search mcp", "mcp") from None

MOST_HITS, MOST_VALUES, MOST_CHARS = 20, 100, 20_000
HIT_CHARS = 1200  # of a longer hit, a snippet of this size is shown
_LONGEST_LABEL = 300

Query = Annotated[
    str, Field(description='Words or a question. Also "exact phrase", +needed, -excluded, AND, OR, NOT and prefix*.')
]
Where = Annotated[str | None, Field(description="A condition on fields, such as year:>=2020 or author:wang.")]
Doc = Annotated[str | None, Field(description="Only this document, by the `doc` of a hit.")]


class _Tools:
    def __init__(self, index: Index, options: dict[str, Any]) -> None:
        search_options(**options)
        self._live = LiveIndex(index)
        self._options = {name: value for name, value in options.items() if not is_default(name, value)}

    def _narrowed(self, where: str | None, doc: str | None) -> dict[str, Any]:
        """What the server was started with holds, whatever a call asks."""
        options = dict(self._options)
        if doc and doc not in options.get("doc", [doc]):
            raise UsageError(f"this server has no document {doc!r}")
        if where and "where" in options:
            raise UsageError("this server has a condition of its own, and takes no other")
        return options | {name: value for name, value in (("where", where), ("doc", doc)) if value}

    def search(
        self,
        query: Query,
        k: Annotated[int, Field(ge=1, le=MOST_HITS, description="How many hits.")] = 5,
        where: Where = None,
        doc: Doc = None,
    ) -> dict[str, Any]:
        """Find the sections and passages that best answer a query. Cite a hit by its `source`.

        A hit that `is_cut` shows only its best lines: pass its `doc` and `path` to `read` for all of it.
        """
        with _answering():
            if not (query.strip() or where):
                raise UsageError("the query is empty")
            hits = self._live.current().search(query, k, **self._narrowed(where, doc))
            notes = [*hits.notes, *[f"did you mean: {hits.suggestion}"] * bool(not hits and hits.suggestion)]
            return {
                "hits": list(map(_shown, hits)),
                "documents": hits.total,
                "notes": list(map(_short, notes[:MOST_HITS])),
            }

    def read(
        self,
        doc: Annotated[str, Field(description="The `doc` of a hit.")],
        path: Annotated[
            str | None, Field(description="The `path` of a hit. Drop its last steps for what is around it.")
        ] = None,
        start: Annotated[int, Field(ge=0, description="The `next` of the last reply, to read on.")] = 0,
        chars: Annotated[int, Field(ge=1, le=MOST_CHARS, description="How many characters at most.")] = 8000,
    ) -> dict[str, Any]:
        """Read a document, or one element of it, as Markdown. A long text comes in parts."""
        with _answering():
            index, options = self._live.current(), self._narrowed(None, doc)
            if not index.count("", **{name: options.get(name) for name in ("doc", "file", "where")}).documents:
                raise UsageError(f"this server has no document {doc!r}")
            text = index.show(doc, path, markdown=True)
            end = min(start + chars, len(text))
            if end < len(text):
                end = text.rfind("\n", start + chars // 2, end) + 1 or end
            return {"text": text[start:end], "next": end if end < len(text) else None, "length": len(text)}

    def count(
        self,
        query: Query = "",
        by: Annotated[str | None, Field(description="A field to count by, such as year or author; or doc.")] = None,
        where: Where = None,
        doc: Doc = None,
    ) -> dict[str, Any]:
        """Count exactly how many documents have a query's words, and how often they occur. No query counts all."""
        with _answering():
            options = {name: value for name, value in self._narrowed(where, doc).items() if name in MATCHING_OPTIONS}
            if not by:
                return self._live.current().count(query, None, **options).to_dict()
            counts = self._live.current().count(query, by, **options)
            values = [{"value": _short(each.value), **each.to_dict()} for each in counts[:MOST_VALUES]]
            return {**counts.total.to_dict(), "values": values, "values_left_out": len(counts) - len(values)}


@contextmanager
def _answering() -> Iterator[None]:
    try:
        with TimeLimit(DEFAULT_SECONDS):
            yield
    except XmlsiftError as error:
        raise ToolError(str(error)[: 4 * _LONGEST_LABEL]) from None


def _short(value: Any) -> Any:
    return f"{value[:_LONGEST_LABEL]}…" if isinstance(value, str) and len(value) > _LONGEST_LABEL else value


def _shown(hit: Hit) -> dict[str, Any]:
    is_cut = len(hit.words) > HIT_CHARS or len(hit.text) > HIT_CHARS
    return {
        "doc": hit.doc,
        "path": hit.path,
        "title": _short(hit.title),
        "headings": list(map(_short, hit.headings[-5:])),
        "citation": _short(citing.of_work(hit.meta)),
        "source": source_of(hit),
        "text": hit.snippet(HIT_CHARS)[0] if is_cut else hit.text,
        "is_cut": is_cut,
    }


def create_server(index: Index, **options: Any) -> MCPServer:
    """`options` are those of Index.search, for every call."""
    fields = ", ".join(summary.field for summary in index.fields(0)[:MOST_HITS])
    server = MCPServer(
        "xmlsift",
        version=xmlsift.__version__,
        instructions=f"Searches a collection of {len(index):,} documents. Their fields are: {fields or 'none'}.",
        log_level="WARNING",
    )
    tools, hints = (
        _Tools(index, options),
        ToolAnnotations(read_only_hint=True, idempotent_hint=True, open_world_hint=False),
    )
    for tool in (tools.search, tools.read, tools.count):
        server.add_tool(tool, annotations=hints)
    return server
