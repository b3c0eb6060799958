"""The numbers of list items as they are printed."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def numeral(number: int, style: str) -> str:
    """`style` is `1`, `a`, `A`, `i` or `I`, or a name such as `upperroman`, `alpha-lower` or `lowerLetter`."""
    written, name = "", style.lower()
    if (name == "i" or "roman" in name) and 0 < number < 4000:
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            written += letters * count
    elif name == "a" or "alpha" in name or "letter" in name:
        while number > 0:
            number, letter = divmod(number - 1, 26)
            written = chr(ord("a") + letter) + written
    return (written.upper() if style.isupper() or "upper" in name else written) or str(number)


def whole_number(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default
