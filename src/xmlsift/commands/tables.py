"""What the commands that list results share: pages, formats and columns."""

import io
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from xmlsift.commands.console import print_data, print_json, warn
from xmlsift.errors import UsageError
from xmlsift.options import Choice
from xmlsift.retriever.request import Request
from xmlsift.retriever.results.export import Exportable


class Format(Choice):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"


FormatOption = Annotated[Format | None, typer.Option("--format", help="json is as --json; csv opens in a spreadsheet.")]
Columns = Annotated[
    str | None,
    typer.Option(metavar="NAMES", help="What JSON or CSV has, such as doc,title,year: keys of --json, or fields."),
]
All = Annotated[bool, typer.Option("--all", help="Print every result.")]
Skip = Annotated[int, typer.Option(metavar="N", help="Leave out the first N.")]


def chosen_format(format: Format | None, json: bool, columns: str | None = None) -> Format:
    if json and format not in (None, Format.JSON):
        raise UsageError(f"choose --json or --format {format}, not both")
    if columns is not None and not json and format in (None, Format.TEXT):
        raise UsageError("--columns needs --format csv or --json")
    return Format.JSON if json else format or Format.TEXT


def print_csv(chunks: Iterable[str]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="")
    for chunk in chunks:
        print_data(chunk, end="")


def print_table(results: Exportable, format: Format, columns: str | None, keys: Sequence[str]) -> None:
    """As CSV or as JSON, which has `keys` unless columns are named."""
    if format is Format.CSV:
        return print_csv(results.csv_chunks(columns))
    names = results.checked(keys if columns is None else columns)
    for row in results.rows(names):
        print_json(dict(zip(names, row, strict=True)))


def tell_reading(request: Request) -> None:
    if reading := request.reading():
        warn(f"read as: {reading}")


def tell_notes(request: Request, *first: str) -> None:
    sys.stdout.flush()
    suggestion = request.suggestion()
    for message in [*first, *request.notes(), *[f"Did you mean: {suggestion}"] * bool(suggestion)]:
        warn(message)
