"""Which of a field's distinct values hold some words, equal a text, or lie in a range."""

import re
from contextlib import suppress
from functools import cached_property
from unicodedata import normalize as unicode_form

import numpy as np
from numpy.typing import NDArray

from xmlsift.errors import UsageError
from xmlsift.retriever.query.reading import describe
from xmlsift.retriever.query.tree import Loose, Match, Node, Phrase, Range, Symbols
from xmlsift.retriever.query.words import Word, as_typed
from xmlsift.text.dates import iso_date
from xmlsift.text.fields import DATES
from xmlsift.text.terms import fold, normalize

_NO_WORD = re.compile(r"(?:[^\w+#\n*?\u0300-\u1dff]|_)+")
_PLAIN_DATE = re.compile(r"\d{1,4}")
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_NUMBERS = re.compile(r"(\d+(?:\.\d+)?)")


def sort_key(value: str) -> list[str | float]:
    """Case and accents aside, and numbers by their size."""
    if _NUMBER.fullmatch(value):
        return ["", float(value)]
    return [float(part) if at % 2 else part for at, part in enumerate(_NUMBERS.split(fold(normalize(value))))]


def literal_of(node: Node) -> str | None:
    """The value, if the node asks for exactly that."""
    if isinstance(node, Phrase) and node.match is Match.LITERAL:
        return as_typed(node.words, node.words[0].before, node.words[-1].after)
    return node.text if isinstance(node, Symbols) else None


class Values:
    def __init__(self, field: str, values: list[str]) -> None:
        self.field, self.values = field, values

    @cached_property
    def _accented(self) -> str:
        """A line a value, with a space before and after each word. A name is there in both orders."""
        lines = self.values
        if self.field == "author":
            lines = [f"{line} ? {' '.join(line.split(', ')[::-1])}" if ", " in line else line for line in lines]
        text = " \n ".join(["", *lines, ""])[2:]
        return _NO_WORD.sub(" ", normalize(text).replace("?", " ? ").replace("*", " "))

    @cached_property
    def _plain(self) -> str:
        return fold(self._accented)

    def passing(self, node: Node) -> NDArray[np.bool_]:
        if isinstance(node, Range):
            return self._within(node)
        literal, words = literal_of(node), node.words if isinstance(node, Loose | Phrase) else []
        if self.field in DATES and not any(word.column for word in words):
            date = literal or as_typed(words)
            return self._within(Range(self.field, date, date))
        if literal is not None:
            wanted = {unicode_form("NFC", literal), unicode_form("NFD", literal)}
            return np.fromiter(map(wanted.__contains__, self.values), bool, len(self.values))
        if not words or (isinstance(node, Phrase) and node.match is Match.STEMS):
            raise UsageError(
                f"{self.field} is a field, which takes words, patterns and ranges, but not {describe(node)}"
            )
        return self._holding(words, is_quoted=isinstance(node, Phrase) and node.match is Match.WRITTEN)

    def _holding(self, words: list[Word], is_quoted: bool) -> NDArray[np.bool_]:
        from xmlsift.retriever.query.regex import lines_matching, word_expression

        typed = normalize(as_typed(words, words[0].before.strip("*?"), words[-1].after.strip("*?")))
        has_accents = is_quoted and fold(typed) != typed
        if words[0].is_regex:
            expression, has_accents = word_expression(words[0]), not typed.isascii()
        else:
            expression = _NO_WORD.sub(" ", typed if has_accents else fold(typed)).strip()
            expression = expression.replace("+", r"\+").replace("*", "[^ ]*").replace("?", "[^ ]")
        expression = " " * (not words[0].is_unspaced) + expression + " " * (not words[-1].is_unspaced)
        found = np.zeros(len(self.values), bool)
        lines = (self._accented if has_accents else self._plain).encode(errors="replace")
        found[lines_matching(f"{expression}.*", words[0].column, lines)] = True
        return found

    def _within(self, limits: Range) -> NDArray[np.bool_]:
        if self.field in DATES:
            limits = limits._replace(low=self._date(limits.low), high=self._date(limits.high))
        if limits.low and limits.high and _order(limits.low, limits.high) == 1:
            raise UsageError(f"{describe(limits)} is empty: its lower bound comes first")
        above, below = {1, 0 if limits.has_low else 1}, {-1, 0 if limits.has_high else -1}
        values = [value.zfill(4) for value in self.values] if self.field == "year" else self.values
        return np.array(
            [
                (not limits.low or _order(value, limits.low) in above)
                and (not limits.high or _order(value, limits.high) in below)
                for value in values
            ],
            bool,
        )

    def _date(self, written: str | None) -> str | None:
        if written is None:
            return None
        date = written.zfill(4) if _PLAIN_DATE.fullmatch(written) and written[2:] else iso_date(written)
        if self.field == "year" and (not date or len(re.findall(r"\d+", written)) > 1):
            raise UsageError(f"{written!r} is not a year. Write one as 2012, and a range as 2012..2020")
        if not date or (len(date) == 4 and len(re.findall(r"\d+", written)) > 1):
            raise UsageError(f"{written!r} is not a date. Write one as 2012-05-03, and a range as 2012..2020-06")
        return date


def _order(value: str, bound: str) -> int | None:
    """As numbers, as dates, or else as text. All of May equals the bound 2012-05. None: they cannot be compared."""
    if _NUMBER.fullmatch(bound):
        with suppress(ValueError):
            return (float(value) > float(bound)) - (float(value) < float(bound))
    if bound[0].isdigit() and (limit := iso_date(bound)):
        date = iso_date(value)
        start = f"{date}-01-01"[: len(limit)]
        return (start > limit) - (start < limit) if date else None
    if _NUMBER.fullmatch(bound):
        return None
    own, other = fold(normalize(value)), fold(normalize(bound))
    return (own > other) - (own < other)
