"""`search count` and `search kwic`: all that a query matches."""

from typing import Annotated, Any

import typer

from xmlsift.commands.console import counted, padded, print_json, printable, styled, width_of
from xmlsift.commands.options import DEFAULT_INDEX, IndexFolder, Json
from xmlsift.commands.ranking import with_matching_options
from xmlsift.commands.tables import (
    All,
    Columns,
    Format,
    FormatOption,
    Skip,
    chosen_format,
    print_csv,
    print_table,
    tell_notes,
    tell_reading,
)
from xmlsift.index import Index
from xmlsift.retriever.counting import Count, Counts
from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.results import citing
from xmlsift.retriever.results.concordance import DEFAULT_WIDTH, Concordance, Line
from xmlsift.retriever.results.export import csv_chunks

_BAR, _WIDEST_VALUE = 24, 44
_EIGHTHS = " ▏▎▍▌▋▊▉"


@with_matching_options
def count(
    text: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]", help="A query. Default: everything.")] = None,
    index: IndexFolder = DEFAULT_INDEX,
    by: Annotated[
        str | None, typer.Option(metavar="FIELD", help="A line for each value, or each doc or title.")
    ] = None,
    k: Annotated[int | None, typer.Option("-k", metavar="N", min=1, help="How many values. Default: all.")] = None,
    format: FormatOption = None,
    json: Json = False,
    *,
    options: dict[str, Any],
) -> None:
    """Count exactly the documents and hits that match, and the occurrences in them.

    Example: search count metformin --where 'year:>=2012' --by year
    """
    format = chosen_format(format, json)
    found: Count | Counts = Index.open(index).count(" ".join(text or ()), by, **options)
    total, rows = (found.total, found.to_dicts()[:k]) if isinstance(found, Counts) else (found, [found.to_dict()])
    tell_reading(total.request)
    if format is Format.CSV:
        print_csv(csv_chunks([*[by] * bool(by), *total.to_dict()], (list(row.values()) for row in rows)))  # type: ignore[list-item]
    elif format is Format.JSON:
        for row in rows:
            print_json(row)
    else:
        _print_counts(by or "", found[:k] if isinstance(found, Counts) else [], total)
    tell_notes(total.request)


def _print_counts(by: str, counts: list[Count], total: Count) -> None:
    request = total.request
    names = ["documents", *["hits"] * (request.candidates.unit is not Unit.ARTICLE)]
    names += ["words"] if request.candidates.unmatched_docs and not request.query.terms else ["matches", "per_million"]

    def cells(label: str, count: Count) -> list[str]:
        return [printable(label), *(f"{getattr(count, name):,{'.1f' * (name == 'per_million')}}" for name in names)]

    table = [[by, *(name.replace("_", " ") for name in names)]]
    table += [cells("(none)" if count.value is None else str(count.value), count) for count in counts]
    table.append(cells("all" * bool(by), total))
    widths = [min(max(map(width_of, column)), _WIDEST_VALUE) for column in zip(*table, strict=True)]
    measure = (
        "matches" if "matches" in names else "words" if by and request.searchable.fields[by].is_of_parts else "hits"
    )
    most = max((getattr(count, measure) for count in counts), default=0) or 1
    bars = ["", *(_bar(getattr(count, measure) / most) for count in counts), ""]
    for at, ((label, *numbers), bar) in enumerate(zip(table, bars, strict=True)):
        line = "  ".join([*[padded(label, widths[0])] * bool(by), *map(str.rjust, numbers, widths[1:])])
        print(styled(line, bold=at in (0, len(table) - 1)) + (f"  {styled(bar, fg='cyan')}" if bar else ""))


def _bar(share: float) -> str:
    whole, eighths = divmod(max(round(8 * _BAR * share), share > 0), 8)
    return ("█" * whole + _EIGHTHS[eighths]).rstrip()


@with_matching_options
def kwic(
    text: Annotated[list[str], typer.Argument(metavar="TEXT", help="Words, with operators if you like, or NEXI.")],
    index: IndexFolder = DEFAULT_INDEX,
    width: Annotated[int, typer.Option(metavar="N", help="Characters on each side.")] = DEFAULT_WIDTH,
    sort: Annotated[
        str | None, typer.Option(metavar="left|right|FIELD", help="Or match. After a minus, in descending order.")
    ] = None,
    k: Annotated[int | None, typer.Option("-k", metavar="N", help="How many lines. Default: all.")] = None,
    all: All = False,
    skip: Skip = 0,
    format: FormatOption = None,
    columns: Columns = None,
    json: Json = False,
    *,
    options: dict[str, Any],
) -> None:
    """Print every occurrence in its context, as a concordance.

    Example: search kwic blood --where speaker:macbeth --sort right
    """
    format = chosen_format(format, json, columns)
    lines = Index.open(index).kwic(" ".join(text), None if all else k, width=width, sort=sort, skip=skip, **options)
    tell_reading(lines.request)
    if format is Format.TEXT:
        _print_lines(lines)
    else:
        print_table(lines, format, columns, Line._fields)
    tell_notes(lines.request, counted(lines.total, "occurrence"))


def _print_lines(lines: Concordance) -> None:
    terms = lines.request.query.terms
    is_wide = any(width_of(term.text) > len(term.text) for term in terms)
    side = lines.width * (1 + is_wide)
    rest = side + min(max((width_of(term.text) for term in terms), default=0) + 4, _WIDEST_VALUE)
    for doc, left, match, right, meta in lines.rows(("doc", "left", "match", "right", "meta")):
        left, match, right = printable(left), printable(match), printable(right)
        source = ", ".join(filter(None, [doc, citing.of_part(meta) or citing.of_work(meta)]))
        indent, gap = " " * (side - width_of(left)), " " * (rest - width_of(match + right))
        print(f"{indent}{left}{styled(match, fg='yellow', bold=True)}{right}{gap}  {styled(source, dim=True)}")
