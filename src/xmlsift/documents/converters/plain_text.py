"""Plain text as XML: paragraphs between blank lines, and the headings of Markdown and reStructuredText."""

import re
from html import escape
from itertools import islice

from xmlsift.documents import limits
from xmlsift.documents.repair import CONTROLS_TO_SPACES
from xmlsift.errors import DocumentError

_BLANK_LINES = re.compile(r"(\n\s*\n)")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_RULE = r"""(?:={3,}+|-{3,}+|~{3,}+|\*{3,}+|\^{3,}+|\#{3,}+|"{3,}+)[ ]*+"""
# One hash with more lines straight below it is more often a comment in code.
_HEADING = re.compile(
    rf"""(?P<before>\s*+(?P<hashes>\#{{2,6}}(?=\ )|\#(?=\ .*+\s*+\Z))|\s*+{_RULE}\n|\n*+)
    (?P<words>(?=.*\w).{{1,200}}+)
    (?P<after>(?(hashes)|\n(?P<rule>{_RULE})))(?=\n|\Z)""",
    re.VERBOSE,
)


def text_to_xml(text: str) -> bytes:
    """Offsets stay those of the text, less carriage returns."""
    text = escape(re.sub("\r\n?", "\n", text), quote=False)
    text = _COLOUR_CODE.sub(lambda code: " " * len(code[0]), text)
    is_long = len(text) > limits.MAX_ELEMENTS
    if is_long and next(islice(_BLANK_LINES.finditer(text), limits.MAX_ELEMENTS, None), None):
        raise DocumentError(limits.TOO_MANY_ELEMENTS)
    parts = _BLANK_LINES.split(text)
    styles: dict[str, int] = {}  # underlines rank in the order of their first use
    parts[::2] = [_paragraph(part, styles) for part in parts[::2]]
    return f"<text>{''.join(parts)}</text>".encode().translate(CONTROLS_TO_SPACES)


def _paragraph(text: str, styles: dict[str, int]) -> str:
    found = _HEADING.match(text)
    if not found:
        return f"<p>{text}</p>"
    before, words, after = found.group("before", "words", "after")
    if found["hashes"]:
        level = len(found["hashes"])
    else:
        level = styles.setdefault(before.strip()[:1] + found["rule"][0], min(len(styles) + 1, 6))
    before, after = (f"<heading-mark>{mark}</heading-mark>" if mark else "" for mark in (before, after))
    rest = text[found.end() :]
    return f"<h{level}>{before}{words}{after}</h{level}>" + (f"<p>{rest}</p>" if rest.strip() else rest)
