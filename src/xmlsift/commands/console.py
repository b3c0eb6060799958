"""Writing to the terminal: results on standard output, everything else on standard error."""

import json
import os
import re
import sys
from collections.abc import Mapping
from typing import Any

import typer

# Control characters could drive the terminal, and lone surrogates (from file names) cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Text from documents, queries or file names, with control characters shown as escapes."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def styled(text: str, **style: Any) -> str:
    """Printable text, with colour only where a terminal wants it."""
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        return typer.style(printable(text), **style)
    return printable(text)


def warn(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(record: Mapping[str, Any]) -> None:
    line = json.dumps(record, ensure_ascii=False)
    print(_UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", line))
