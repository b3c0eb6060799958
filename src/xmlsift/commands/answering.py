"""`search context` and `search mcp`: passages for language models."""

from typing import Annotated, Any

import typer

from xmlsift.commands.console import print_data, print_json, printable
from xmlsift.commands.options import DEFAULT_INDEX, IndexFolder, Json
from xmlsift.commands.ranking import with_ranking_options
from xmlsift.commands.searching import QueryText
from xmlsift.commands.tables import tell_notes, tell_reading
from xmlsift.errors import UsageError
from xmlsift.index import Index
from xmlsift.retriever.results.quoting import DEFAULT_CHARS


@with_ranking_options
def context(
    text: QueryText,
    index: IndexFolder = DEFAULT_INDEX,
    chars: Annotated[int, typer.Option(metavar="N", help="The most characters to print.")] = DEFAULT_CHARS,
    json: Json = False,
    *,
    options: dict[str, Any],
) -> None:
    """Print the best passages as Markdown with their sources, for a language model.

    Example: search context "how is olive oil graded" --chars 2000
    """
    if not (words := " ".join(text)).strip():
        raise UsageError("the query is empty")
    found = Index.open(index).context(words, chars, **options)
    tell_reading(found.hits.request)
    if json:
        print_json(found.to_dict())
    elif found.text:
        print_data(printable(found.text), end="\n" * (len(found.text) < chars))
    lack = "no hits" if not found.hits else f"no passage fits into {chars:,} characters" if not found.text else None
    tell_notes(found.hits.request, *filter(None, [lack]))


@with_ranking_options
def mcp(index: IndexFolder = DEFAULT_INDEX, *, options: dict[str, Any]) -> None:
    """Serve the tools search, read and count over the Model Context Protocol, on standard input and output.

    Example: search mcp --index /data/papers.index --rerank
    """
    from xmlsift.mcp_server import create_server

    create_server(Index.open(index), **options).run()
