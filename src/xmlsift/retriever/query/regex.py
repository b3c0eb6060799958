"""Regular expressions over lines of text. RE2 runs them, in time that is linear whatever they are."""

import re
from itertools import islice
from typing import Any

import numpy as np
import re2

from xmlsift.errors import UsageError
from xmlsift.retriever.query.words import Word
from xmlsift.store.segment import Ints

_PARTS = re.compile(r"\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*+\]|\(\?[a-zA-Z-]*[:)]|\\.|.", re.DOTALL)
_ESCAPES = {r"\w": r"\pL\pN\pM", r"\d": r"\p{Nd}"}  # RE2's own are for ASCII alone
_IN_A_WORD = {".": "[^ ]", "^": "", "$": ""}
_BETWEEN_WORDS = {"-", "_", r"\-", r"\.", r"\s", r"\W", r"\/", ",", "'", ":"}
_WHOLE_TEXT = {r"\A", r"\z", r"\C"}


def _compiled(expression: str | bytes, column: int) -> Any:
    options = re2.Options()
    options.case_sensitive, options.never_nl, options.never_capture, options.log_errors = False, True, True, False
    try:
        return re2.compile(expression, options)
    except re2.error as error:
        cause, _, part = error.args[0].decode(errors="replace").partition(": ")
        column += 1 + (max(expression.find(part), 0) if isinstance(expression, str) else 0)
        raise UsageError(f"column {column}: the regular expression cannot be used: {cause}") from None


def lines_matching(expression: str, column: int, lines: bytes, most: int | None = None) -> Ints:
    """The numbers of the first lines in which it is found. A line may be given more than once."""
    found = _compiled(f"(?m){expression}".encode(), column).finditer(lines)
    ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
    rows: Ints = ends.searchsorted([each.start() for each in islice(found, most)])
    return rows[rows < len(ends)]


def word_expression(word: Word) -> str:
    """What a `/regex/` asks of one whole word."""
    text, parts, in_braces = word.written[1:-1], [], False
    _compiled(text, word.column)
    for found in _PARTS.finditer(text):
        part = found[0]
        in_braces = part == "{" or (in_braces and part != "}")
        if part in _WHOLE_TEXT or (part in _BETWEEN_WORDS and not in_braces):
            cause = f"a regular expression matches within one word, which has no {part}"
            raise UsageError(f"column {word.column + 1 + found.start()}: {cause}")
        if part.startswith("["):
            part = re.sub(r"\\.", lambda escape: _ESCAPES.get(escape[0], escape[0]), part)
        parts.append(f"[{_ESCAPES[part]}]" if part in _ESCAPES else _IN_A_WORD.get(part, part))
    return f"(?:{''.join(parts)})"
