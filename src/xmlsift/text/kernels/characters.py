# ruff: noqa: F821 (the classes are declared in characters.pxd)
"""What each character means to the tokeniser. Classes are looked up on first use, for a quick start."""

import unicodedata

import cython as cy

_UNSPACED_SCRIPTS = (
    *("CJK ", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA", "HALFWIDTH KATAKANA", "HENTAIGANA", "BOPOMOFO"),
    *("HANGUL", "THAI", "LAO ", "KHMER", "MYANMAR", "TIBETAN", "YI ", "KANGXI RADICAL"),
)
# Letters by category that still complete the character before them.
_COMPOSING = ("HANGUL JUNGSEONG", "HANGUL JONGSEONG", "HALFWIDTH KATAKANA VOICED", "HALFWIDTH KATAKANA SEMI")


def classify(code: cy.uint) -> cy.int:
    classes[code] = _class_of(chr(code))
    return classes[code]


def _class_of(character: str) -> int:
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if character.isspace() or character == "\u200b":
        return WHITE
    if category == "Cf" or "VARIATION SELECTOR" in name:
        return IGNORED
    if character in "-‐‑'’‘ʼ`_":
        return CONNECTOR
    if character in ".!?…؟۔։":
        return STOP
    if character in "。！？｡।॥།።":
        return FULL_STOP
    if name.startswith(_COMPOSING):
        return MARK
    # Ideographs newer than this Python's tables have no name, and must be classed as a newer one would.
    if "\U00020000" <= character <= "\U0003ffff":
        return UNSPACED
    if name.startswith(_UNSPACED_SCRIPTS) and (category[0] in "LM" or category == "Nl" or "RADICAL" in name):
        return UNSPACED
    if category[0] == "M":
        return MARK
    return LETTER if category[0] == "L" or category in ("Nd", "Nl") or "SUBSCRIPT" in name else PUNCTUATION


def is_unspaced(character: cy.Py_UCS4) -> bool:
    return class_of(character) == UNSPACED
