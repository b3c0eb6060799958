"""What the text between two words must be, given what was typed there. Each test takes a gap of the index."""

import re
from collections.abc import Callable
from unicodedata import category, normalize

from xmlsift.retriever.query.words import APOSTROPHES, Word, is_attached
from xmlsift.text.compounds import HYPHENS

GapTest = Callable[[str], object]

DASHES = HYPHENS + "–−"
# Commas and the like. All brackets, quotation marks and dashes are among them too.
_PUNCTUATION = frozenset(""",.;:!?…"'`¿¡·。、،؛؟।॥""")
_MINUS = re.compile(r"(?<=[^\w-])[-–]\Z")
_EDGE = re.compile(r"[\0\n\t]")


def symbols_in(gap: str, before_digit: bool = False) -> str:
    gap = normalize("NFKC", _MINUS.sub("−", gap) if before_digit else gap)
    return "".join(
        each
        for each in gap
        if each not in _PUNCTUATION and category(each) in ("Po", "Pc", "Sm", "Sc", "Sk", "So", "No")
    )


def between(earlier: Word, word: Word) -> GapTest | None:
    """For words in quotes or in a compound. None: anything will do."""
    typed, is_number = normalize("NFKC", word.before), word.form[:1].isdigit()
    if symbols := symbols_in(typed, is_number):
        return lambda gap: symbols_in(gap, is_number) == symbols
    if not is_attached(earlier, word):
        return None
    if typed in DASHES:
        may_be_blank = not (is_number and earlier.form[-1:].isdigit())
        return lambda gap: gap.strip() in DASHES and (may_be_blank or not gap.isspace())
    if typed in APOSTROPHES:
        return lambda gap: gap and gap in APOSTROPHES
    return lambda gap: normalize("NFKC", gap) == typed


def outer_symbols(words: list[Word]) -> tuple[str, str]:
    """What must stand before and after words in quotes."""
    before, is_number = words[0].before, words[0].form[:1].isdigit()
    if before.endswith("-") and not (is_number and not before.endswith("--")):
        return before[len(before.rstrip("-")) :], symbols_in(words[-1].after)
    return symbols_in(f" {before}", is_number), symbols_in(words[-1].after)


def leading(symbols: str, before_digit: bool) -> GapTest:
    """With or without spaces around them. Hyphens and a dot must touch the word."""
    if symbols.endswith(("-", ".")):
        return lambda gap: gap.endswith(symbols) and (gap != symbols or symbols == "--")
    return lambda gap: symbols_in(" " * (gap != "-") + _EDGE.split(gap)[-1], before_digit).endswith(symbols)


def trailing(symbols: str) -> GapTest:
    return lambda gap: symbols_in(_EDGE.split(gap)[0]).startswith(symbols)


def literal(text: str, at_start: bool = False, at_end: bool = False) -> re.Pattern[str]:
    """Exactly these characters, any white space being alike, and not as part of a longer run of the same signs."""
    signs = re.escape("".join(set("".join(text.split())))) or "\\0"
    inner = r"\s+".join(map(re.escape, re.split(r"\s+", text)))
    return re.compile((r"\A" if at_start else f"(?<![{signs}])") + inner + (r"\Z" if at_end else f"(?![{signs}])"))
