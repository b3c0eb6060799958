"""Dates as people write them."""

import re
from calendar import monthrange
from functools import lru_cache

from xmlsift.text.terms import fold

# How each month's name starts, less accents, in the commoner languages of Europe.
_MONTHS = [
    re.compile(rf"(?<![^\W\d_])(?:{starts})")
    for starts in (
        "jan|enero|gennaio|янв",
        "feb|fev|фев",
        "mar(?:ch|s|z|zo|co)?\\b|maart|мар",
        "apr|avr|abr|апр",
        "may|mai\\b|maio|maggio|mei\\b|ма[йя]",
        "jun|juin|giugno|июн",
        "jul|juil|luglio|июл",
        "aug|aout|agosto|авг",
        "sep|set[te]|сен",
        "oct|okt|outubro|ottobre|окт",
        "nov|ноя",
        "dec|dez|dic|дек",
    )
]
_YEAR = r"([012]\d{3})"
_YEAR_FIRST = re.compile(rf"(?<!\d){_YEAR}\s*[-/.年년]\s*(\d\d?)(?!\d)(?:\s*[-/.月월]\s*(\d\d?)(?!\d))?")
_YEAR_LAST = re.compile(rf"(?<!\d)(?:(\d\d?)\s*([-/.])\s*)?(\d\d?)\s*[-/.]\s*{_YEAR}(?!\d)")
_DIGITS_ONLY = re.compile(rf"{_YEAR}(\d\d)(\d\d)(?:t.*|\d{{6}}(?:\.\d)?)?")
_ANY_YEAR = re.compile(rf"(?<!\d){_YEAR}(?!\d)")
_DAY = re.compile(r"(?<![\d:+])(\d\d?)(?![\d:])")
_LONGEST = 100


@lru_cache(4096)
def iso_date(written: str) -> str | None:
    """2012, 2012-05 or 2012-05-03: as much as is sure. Of a range, its start."""
    text = fold(written.strip().lower()) if len(written) <= _LONGEST else ""
    if found := _DIGITS_ONLY.fullmatch(text):
        return _checked(*(int(part) or None for part in found.groups()))
    if found := _YEAR_FIRST.search(text):
        year, month, day = (int(part or 0) or None for part in found.groups())
        is_range = not day and (month or 0) > 12  # 1869-70
        return _checked(year) if is_range else _checked(year, month, day)
    if not (first_year := _ANY_YEAR.search(text)):
        return None
    year = int(first_year[1])
    if named := [(at.start(), number) for number, name in enumerate(_MONTHS, 1) if (at := name.search(text))]:
        first_day = _DAY.search(text)
        return _checked(year, min(named)[1], int(first_day[1]) if first_day else None)
    if found := _YEAR_LAST.search(text):
        return _day_and_month(year, int(found[1] or 0), int(found[3]), found[2])
    return _checked(year)


def _day_and_month(year: int, first: int, second: int, mark: str | None) -> str | None:
    """5/3/2012 is in March or in May, by country. With dots the day comes first everywhere."""
    if not first:
        return _checked(year, second)
    if mark == "." or first > 12 or first == second:
        return _checked(year, second, first)
    return _checked(year, first, second) if second > 12 else _checked(year)


def _checked(year: int | None, month: int | None = None, day: int | None = None) -> str | None:
    if not year or (month or 0) > 12 or (month and (day or 0) > monthrange(year, month)[1]):
        return None
    return f"{year:04}" + (f"-{month:02}" + (f"-{day:02}" if day else "") if month else "")
