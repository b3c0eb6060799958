"""Writing to the terminal: results on standard output, everything else on standard error."""

import io
import json
import os
import re
import sys
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, TextIO

import typer

if TYPE_CHECKING:
    from xmlsift.documents.sources.listing import ReadReport

_WARNINGS_SHOWN = 20
_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode

# Control characters could drive the terminal, and lone surrogates (from file names) cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text from documents, queries or file names, with control characters shown as escapes."""
    return text if text.isprintable() else _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def width_of(text: str) -> int:
    """In a terminal's cells."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def padded(text: str, width: int) -> str:
    """Or cut, to that width."""
    while width_of(text) > width:
        text = text.removesuffix("…")[: min(len(text) - 2, width)] + "…"
    return text + " " * (width - width_of(text))


@cache
def _takes_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")


def styled(text: str, **style: Any) -> str:
    """Printable text, with colour only where a terminal wants it."""
    return typer.style(printable(text), **style) if _takes_colour(sys.stdout) else printable(text)


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_data(text: str, end: str = "\n") -> None:
    """For programs to read, so in UTF-8 whatever the locale or the console would choose."""
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    print(text, end=end)


def print_json(record: Mapping[str, Any]) -> None:
    line = _as_json(record)
    print_data(line if line.isprintable() else _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", line))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def report_reading(report: "ReadReport") -> None:
    """Names every document that was left out, and sums up what was repaired."""
    for failure in report.failures:
        warn(f"left out: {failure}")
    for warning in report.warnings[:_WARNINGS_SHOWN]:
        warn(f"warning: {warning}")
    if len(report.warnings) > _WARNINGS_SHOWN:
        warn(f"warning: and {len(report.warnings) - _WARNINGS_SHOWN:,} more like these")
    if names := sorted(report.unknown_entities):
        shown = " ".join(f"&{name};" for name in names[:5]) + (f" and {len(names) - 5:,} more" if names[5:] else "")
        warn(f"warning: entities that nothing in the indexed folders declares were read as spaces: {shown}")


def finish(report: "ReadReport | None") -> None:
    """Ends a command that has read documents and printed its results, with status 1 if any was left out."""
    if report is not None:
        sys.stdout.flush()
        report_reading(report)
        if report.failures:
            raise typer.Exit(1)
