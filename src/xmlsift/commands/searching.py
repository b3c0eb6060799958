"""`search query`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from xmlsift.commands.console import print_json, styled, warn
from xmlsift.commands.options import DEFAULT_INDEX, IndexFolder, Json
from xmlsift.commands.ranking import with_ranking_options
from xmlsift.errors import EmptiedError, UsageError
from xmlsift.index import DEFAULT_K, Index
from xmlsift.paths import cache_folder
from xmlsift.retriever.results.hits import Hit

_INDENT = "    "


@with_ranking_options
def query(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="Words, with operators if you like, or NEXI.")],
    index: IndexFolder = DEFAULT_INDEX,
    within: Annotated[
        Path | None,
        typer.Option("--in", metavar="PATH", help="Search these files, through an index in your cache folder."),
    ] = None,
    k: Annotated[int, typer.Option("-k", metavar="N", help="How many hits.")] = DEFAULT_K,
    explain: Annotated[bool, typer.Option("--explain", help="Show what each word and pair added.")] = False,
    json: Json = False,
    *,
    options: dict[str, Any],
) -> None:
    """Print the best elements or passages.

    Example: search query '"olive oil" health -recipe' --unit passage
    """
    words = " ".join(text)
    if not words.strip():
        raise UsageError("the query is empty")
    is_whole = True
    if within is not None:
        index, is_whole = _refresh_cache(within)
    hits = Index.open(index).search(words, k, **options)
    if hits.reading:
        warn(f"read as: {hits.reading}")
    if hits.expansion:
        warn("expanded with: " + " ".join(f"{term}^{weight:.2f}" for term, weight in hits.expansion))
    for hit in hits:
        if json:
            print_json(hit.to_dict() | ({"explain": [part._asdict() for part in hit.explain()]} if explain else {}))
        else:
            _print_hit(hit, explain)
    sys.stdout.flush()
    suggestion = hits.suggestion
    for message in [*["no hits"] * (not hits), *hits.notes, *[f"Did you mean: {suggestion}"] * bool(suggestion)]:
        warn(message)
    raise typer.Exit(0 if is_whole else 1)


def _refresh_cache(path: Path) -> tuple[Path, bool]:
    """The index of a path, and whether it has every document."""
    from hashlib import sha256

    from xmlsift.commands.indexing import build_with_progress
    from xmlsift.indexer.update import remove

    folder = cache_folder() / sha256(os.fsencode(path.resolve())).hexdigest()[:16]
    try:
        return folder, not build_with_progress([path], folder, wait=True).failures
    except EmptiedError as error:  # a cache has nothing to lose
        remove([], folder, paths=error.args[0])
        return _refresh_cache(path)


def _print_hit(hit: Hit, explain: bool) -> None:
    trail = "".join(f" › {heading}" for heading in hit.headings)
    print(f"{hit.rank:>2}. {styled(hit.title or hit.doc, bold=True)}{styled(trail)}")
    print(_INDENT + styled(f"{hit.doc}  {hit.path}  score {hit.score:.2f}", dim=True))
    for line in _wrapped(*hit.snippet()):
        print(_INDENT + line)
    for part in hit.explain() if explain else ():
        print(_INDENT + styled(f"{part.score:8.4f}  {part.kind} in the {part.scope}: {part.text}", fg="cyan"))
    print()


def _wrapped(text: str, highlights: list[tuple[int, int]]) -> list[str]:
    """Lines that fit the terminal, with the matches in colour. In a pipe, only code and rows are parted."""
    width = max(20, os.get_terminal_size().columns - len(_INDENT)) if sys.stdout.isatty() else len(text)
    lines, start = [], 0
    while start < len(text):
        line_end = text.find("\n", start) + 1 or len(text)
        end = min(start + width, line_end)
        if end < line_end:
            end = text.rfind(" ", start, end) + 1 or end
        line, at = "", start
        for low, high in ((max(low, start), min(high, end)) for low, high in highlights if low < end and high > start):
            line, at = line + styled(text[at:low]) + styled(text[low:high], fg="yellow", bold=True), high
        lines.append(line + styled(text[at:end].rstrip()))
        start = end
    return lines
