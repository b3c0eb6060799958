"""The languages that xmlsift stems, and their stop words."""

import re
from functools import cache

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

# Longer lists are frequency lists that hold nouns too; only their short words are safe to drop.
_LONGEST_LIST, _SHORT_WORD = 320, 3
_ADDED = {"en": "s", "fr": "c", "it": "d"}  # what an apostrophe leaves behind
_CONTENT_WORDS = {
    "fr": "bon devoir dos droite début force haut mot nom nommé nommée nommés nouveau nouveaux parole "
    "personne personnes sujet valeur état",
    "ru": "год лет мир имя",
}


def language_number(tag: str) -> int | None:
    """The number for a tag such as `pt-BR`, or None if it names no human language (`lang="python"`)."""
    code = re.split("[-_]", tag.strip().lower())[0]
    return _NUMBERS.get(code, UNDETERMINED if re.fullmatch("[a-z]{2}|grc|lat|san|heb|ukr", code) else None)


def require_language(tag: str) -> int:
    number = language_number(tag)
    if number is None:
        raise UsageError(f"{tag!r} is not a language code. Stems exist for: {' '.join(sorted(LANGUAGES[1:]))}")
    return number


@cache
def listed_stop_words(language: int) -> tuple[str, ...]:
    import stop_words

    code = LANGUAGES[language]
    if code == "und":
        return ()
    listed_code = "nb" if code == "no" else code
    if listed_code in stop_words.LANGUAGE_MAPPING:
        words = set(stop_words.get_stop_words(listed_code))
    else:
        import stopwordsiso

        words = set(stopwordsiso.stopwords(code))
    if len(words) > _LONGEST_LIST:
        words = {word for word in words if len(word) <= _SHORT_WORD}
    words |= set(_ADDED.get(code, "").split())
    return tuple(sorted(words - set(_CONTENT_WORDS.get(code, "").split())))
