"""The languages that xmlsift stems, and their stop words."""

import re
from functools import cache
from pathlib import Path

from xmlsift.errors import UsageError

# A language's number is its place here and is part of every term key, so only ever append.
# Each entry: the ISO 639-1 code, which also names the Snowball stemmer, then other codes in use.
_STEMMED = (
    "ar ara, hy hye arm, eu eus baq, ca cat, cs ces cze, da dan, nl nld dut, eo epo, et est, fi fin, "
    "fr fra fre, de deu ger, el ell gre, hi hin, hu hun, id ind, ga gle, it ita, lt lit, ne nep, "
    "no nor nb nob nn nno, fa fas per, pl pol, pt por, ro ron rum, ru rus, sr srp, st sot, es spa, sv swe, "
    "ta tam, tr tur, yi yid"
)
_CODES = (
    "und",  # any other language: no stems, no stop words
    "en eng zh zho chi lzh cmn yue ja jpn ko kor th tha",  # foreign words in these scripts are mostly English
    *_STEMMED.split(", "),
)
LANGUAGES = tuple(codes.split()[0] for codes in _CODES)
UNDETERMINED, ENGLISH = 0, 1
_NUMBERS = {code: number for number, codes in enumerate(_CODES) for code in codes.split()}
TURKISH = _NUMBERS["tr"]

_NAMES = (
    "english en, german de, deutsch de, french fr, français fr, spanish es, español es, italian it, dutch nl, "
    "portuguese pt, russian ru, swedish sv, danish da, norwegian no, finnish fi, polish pl, czech cs, greek el, "
    "hungarian hu, romanian ro, turkish tr, arabic ar, hindi hi, chinese zh, japanese ja, korean ko, thai th"
)
_NAMED = {name: _NUMBERS[code] for name, code in map(str.split, _NAMES.split(", "))}
_OWN_CODES = {
    code: codes.split()[0]
    for codes in ("zh zho chi lzh cmn yue chinese", "ja jpn japanese", "ko kor korean", "th tha thai")
    for code in codes.split()
}
# Three letters may as well be `sql` or `php`, so those of languages that have no stems are listed.
_UNSTEMMED = re.compile(
    "[a-z]{2}|afr|alb|amh|ang|aze|bel|ben|bod|bos|bre|bul|bur|chu|cop|cym|enm|fao|fil|frm|fro|fry|geo|gla|glg|gmh|goh|"
    "got|grc|guj|hau|heb|hrv|ice|isl|kan|kat|kaz|khm|kur|lao|lat|lav|ltz|mac|mal|mar|may|mkd|mlt|mon|msa|mya|non|oci|"
    "pan|pli|san|sin|slk|slo|slv|som|sqi|swa|syr|tel|tgl|tib|ukr|urd|uzb|vie|wel|yor|zul"
)


def _code(tag: str) -> str:
    return re.split("[-_]", tag.strip().lower())[0]


def known_language(text: str) -> int | None:
    """The number of a language that has stems, from its code or its name."""
    return _NUMBERS.get(_code(text)) or _NAMED.get(_code(text))


def language_code(text: str) -> str:
    """Of two letters where it is known, from a tag or a name. Those that are read as English keep their own."""
    code, number = _code(text), known_language(text)
    return _OWN_CODES.get(code) or (code if number is None or len(code) == 2 else LANGUAGES[number])


def language_number(tag: str) -> int | None:
    """The number for a tag such as `pt-BR`, or None if it names no human language (`lang="python"`)."""
    return known_language(tag) or (UNDETERMINED if _code(tag) == "und" or _UNSTEMMED.fullmatch(_code(tag)) else None)


def require_language(tag: str) -> int:
    number = language_number(tag)
    if number is None:
        raise UsageError(f"{tag!r} is not a language code. Stems exist for: {' '.join(sorted(LANGUAGES[1:]))}")
    return number


@cache
def listed_stop_words(language: int) -> tuple[str, ...]:
    return tuple(_stop_lists().get(LANGUAGES[language], "").split())


@cache
def _stop_lists() -> dict[str, str]:
    lines = Path(__file__).with_name("stop_words.txt").read_text(encoding="utf-8")
    return dict(re.findall(r"^\[(\w+)\]$([^\[]*)", lines, re.MULTILINE))
