"""How ranges and comparisons are written."""

import re
from collections.abc import Callable

from xmlsift.retriever.query.tree import Range

_VALUE = r"""(?:"[^"]*+"|[^\s()\[\]{}"]++)"""
_NUMBER = r"[+-]?\d(?:[\w:/-]|\.(?!\.))*+"
RANGE = rf"(?:[<>]=?|[≤≥]){_VALUE}|(?:{_NUMBER}\.\.(?:{_NUMBER})?|\.\.{_NUMBER}|\*)(?![^\s)])"
RANGE += rf"|[\[{{]\s*+{_VALUE}\s++(?i:TO)\s++{_VALUE}\s*+[\]}}]"

_BRACKETED = re.compile(rf"(.)\s*({_VALUE})\s+..\s+({_VALUE})\s*(.)")
_NAME = r"(?<![^\s(+-])(?P<name>@?[^\W\d][\w.-]*+)"
_SIGN = r"(?P<sign>[<>!=]=|[<>=≤≥])"
_TIGHT = re.compile(rf'"[^"]*+"|{_NAME}{_SIGN}(?=\S)')
_SPACED = re.compile(rf'"[^"]*+"|{_NAME}\s*+(?::\s*+|(?=[<>!=≤≥])){_SIGN}?\s*+(?=\S)')


def with_colons(text: str, is_field: Callable[[str], bool], is_condition: bool) -> str:
    """`year>=2012` means `year:>=2012`. In what can only be a condition, spaces may stand around the sign."""

    def mended(found: re.Match[str]) -> str:
        if not (found["name"] and is_field(found["name"])):
            return found[0]
        sign = found["sign"] or ""
        return f"{'-' * (sign == '!=')}{found['name']}:{'=' if sign in ('!=', '==') else sign}"

    return (_SPACED if is_condition else _TIGHT).sub(mended, text)


def read_range(field: str, text: str) -> Range:
    text = text.replace("≤", "<=").replace("≥", ">=")
    if text[0] in "<>":
        bound, is_included = _bound(text[1:].removeprefix("=")), text[1] == "="
        return (
            Range(field, bound, None, is_included) if text[0] == ">" else Range(field, None, bound, True, is_included)
        )
    if found := _BRACKETED.fullmatch(text) if text[0] in "[{" else None:
        return Range(field, _bound(found[2]), _bound(found[3]), found[1] == "[", found[4] == "]")
    low, _, high = text.partition("..")
    return Range(field, _bound(low), _bound(high))


def _bound(text: str) -> str | None:
    return None if text in ("", "*") else text.strip('"')
