"""`search query`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from xmlsift.commands.console import counted, print_json, styled, warn
from xmlsift.commands.options import DEFAULT_INDEX, IndexFolder, Json
from xmlsift.commands.ranking import with_ranking_options
from xmlsift.commands.tables import (
    All,
    Columns,
    Format,
    FormatOption,
    Skip,
    chosen_format,
    print_table,
    tell_notes,
    tell_reading,
)
from xmlsift.errors import EmptiedError, UsageError
from xmlsift.index import DEFAULT_K, Index
from xmlsift.paths import cache_folder
from xmlsift.retriever.results import citing
from xmlsift.retriever.results.hit import FIELDS, Hit

QueryText = Annotated[list[str], typer.Argument(metavar="TEXT", help="Words, with operators if you like, or NEXI.")]

_INDENT = "    "


@with_ranking_options
def query(
    text: QueryText,
    index: IndexFolder = DEFAULT_INDEX,
    within: Annotated[
        Path | None,
        typer.Option("--in", metavar="PATH", help="Search these files, through an index in your cache folder."),
    ] = None,
    k: Annotated[int, typer.Option("-k", metavar="N", help="How many hits.")] = DEFAULT_K,
    all: All = False,
    skip: Skip = 0,
    sort: Annotated[str | None, typer.Option(metavar="FIELD", help="Order all hits by it; -FIELD descends.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show what each word and pair added.")] = False,
    format: FormatOption = None,
    columns: Columns = None,
    json: Json = False,
    *,
    options: dict[str, Any],
) -> None:
    """Print the best elements or passages.

    Example: search query '"olive oil" health -recipe' --unit passage
    """
    words, format = " ".join(text), chosen_format(format, json, columns)
    if not (words.strip() or options["where"]):
        raise UsageError("the query is empty")
    if explain and format is Format.CSV:
        raise UsageError("--explain cannot go with --format csv")
    is_whole = True
    if within is not None:
        index, is_whole = _refresh_cache(within)
    hits = Index.open(index).search(words, k, all=all, skip=skip, sort=sort, **options)
    tell_reading(hits.request)
    if hits.expansion:
        warn("expanded with: " + " ".join(f"{term}^{weight:.2f}" for term, weight in hits.expansion))
    if format is Format.TEXT:
        for hit in hits:
            _print_hit(hit, explain)
    elif explain:
        names = hits.checked(columns or FIELDS)
        for hit in hits:
            print_json(hit.to_dict(names, explain))
    else:
        print_table(hits, format, columns, FIELDS)
    total = hits.total
    summary = f"{counted(total, 'document')} match{'es' * (total == 1)}" if total else "no hits" * (not hits)
    tell_notes(hits.request, *[summary] * bool(summary))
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
    trail, meta = "".join(f" › {heading}" for heading in hit.headings), hit.meta
    source = "".join(f" · {part}" for part in (citing.of_work(meta), citing.of_part(meta)) if part)
    print(f"{hit.rank:>2}. {styled(hit.title or hit.doc, bold=True)}{styled(trail)}{styled(source)}")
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
