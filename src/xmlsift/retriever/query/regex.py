"""Regular expressions over a list of words. RE2 runs them, in time that is linear whatever they are."""

import re
from itertools import islice

import numpy as np
import re2

from xmlsift.errors import UsageError
from xmlsift.retriever.query.words import Word
from xmlsift.store.segment import Ints

_PARTS = re.compile(r"\[\^?\]?(?:\\.|\[:\w+:\]|[^\]\\])*+\]|\(\?[a-zA-Z-]*[:)]|\\.|.", re.DOTALL)
_ESCAPES = {r"\w": r"\pL\pN\pM", r"\d": r"\p{Nd}"}  # RE2's own are for ASCII alone
_BETWEEN_WORDS = {"-", "_", r"\-", r"\.", r"\s", r"\W", r"\/", ",", "'", ":"}
_WHOLE_TEXT = {r"\A", r"\z", r"\C"}


class Regex:
    def __init__(self, word: Word) -> None:
        text, options = word.written[1:-1], re2.Options()
        options.case_sensitive, options.never_nl, options.never_capture, options.log_errors = False, True, True, False
        try:
            re2.compile(text, options)
            self._compiled = re2.compile(f"(?m)^(?:{_widened(text, word.column)})$".encode(), options)
        except re2.error as error:
            cause, _, part = error.args[0].decode(errors="replace").partition(": ")
            column = word.column + 1 + max(text.find(part), 0)
            raise UsageError(f"column {column}: the regular expression cannot be used: {cause}") from None

    def rows(self, lines: bytes, most: int) -> Ints:
        """The first lines that it matches whole."""
        starts = [found.start() for found in islice(self._compiled.finditer(lines), most)]
        ends = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
        rows: Ints = ends.searchsorted(starts)
        return rows[rows < len(ends)]


def _widened(text: str, column: int) -> str:
    parts, in_braces = [], False
    for found in _PARTS.finditer(text):
        part = found[0]
        in_braces = part == "{" or (in_braces and part != "}")
        if part in _WHOLE_TEXT or (part in _BETWEEN_WORDS and not in_braces):
            cause = f"a regular expression matches within one word, which has no {part}"
            raise UsageError(f"column {column + 1 + found.start()}: {cause}")
        if part.startswith("["):
            part = re.sub(r"\\.", lambda escape: _ESCAPES.get(escape[0], escape[0]), part)
        parts.append(f"[{_ESCAPES[part]}]" if part in _ESCAPES else part)
    return "".join(parts)
