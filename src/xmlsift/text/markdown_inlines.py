"""One line of text as Markdown, in which the text itself can never be taken for markup."""

import re
from typing import NamedTuple
from urllib.parse import quote

from xmlsift.documents import roles
from xmlsift.text.analysis import Text

INLINE_KINDS = (roles.EMPHASIS, roles.STRONG, roles.LITERAL)

_SPECIAL = r"[\\`*\[\]~]|(?<![^\W_])_|_(?![^\W_])|<(?=[^\s\d=]|$)|&(?=#?\w*(?:;|$))|!$"
_ESCAPED, _ESCAPED_IN_TABLE = re.compile(_SPECIAL), re.compile(_SPECIAL + r"|\|")
_BLOCK_OPENING = re.compile(r"^(\s*)(?=[#>+=|:-])|^\s*\d{1,9}(?=[.)](?:\s|$))")
_TARGET_ATTRIBUTES = ("href", "url", "target")
_SAFE_TARGET = re.compile(r"(?:https?|ftp|mailto):|[^:]*(?:[/#?]|$)", re.IGNORECASE)


class Part(NamedTuple):
    """An element, and its stretch of the readable text."""

    element: int
    start: int
    end: int
    kind: int
    traits: int


def escape_opening(line: str) -> str:
    """Where it would open a heading, a list, a quotation or a table."""
    return _BLOCK_OPENING.sub(r"\g<0>\\", line.lstrip(), 1)


def as_text(line: str) -> str:
    """For after a mark of ours that opens the line."""
    return _ESCAPED.sub(r"\\\g<0>", " ".join(line.split()))


def fence_for(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", code))])


def inline_markdown(text: Text, start: int, end: int, parts: list[Part], is_strong: bool, in_table: bool) -> str:
    """`parts` are in order, outer before inner. Marks are left out wherever Markdown would misread them."""
    line, escaped = text.between(start, end), _ESCAPED_IN_TABLE if in_table else _ESCAPED
    output: list[str] = []
    opened: list[tuple[int, str, int]] = []  # where each mark closes, with what, and its kind
    at = 0

    def write_to(stop: int) -> None:
        nonlocal at
        while opened and opened[-1][0] <= stop:
            closing_at, mark, _ = opened.pop()
            output.extend([escaped.sub(r"\\\g<0>", line[at:closing_at]), mark])
            at = closing_at
        output.append(escaped.sub(r"\\\g<0>", line[at:stop]))
        at = stop

    for part in parts:
        low, high = part.start - start, part.end - start
        if low < at or high > len(line) or "\t" in line[low:high]:
            continue
        write_to(low)
        kinds = [kind for _, _, kind in opened]
        if part.kind in (roles.LITERAL, roles.CODE):
            if code := _code_span(line[low:high], next(filter(None, reversed(output)), ""), in_table):
                output.append(code)
                at = high
        elif part.kind in (roles.EMPHASIS, roles.STRONG):
            if not is_strong and not {roles.EMPHASIS, roles.STRONG}.intersection(kinds) and _is_apart(line, low, high):
                output.append("*" if part.kind == roles.EMPHASIS else "**")
                opened.append((high, output[-1], part.kind))
        elif part.traits & roles.LINK and roles.LINK not in kinds and (target := _target_of(text, part.element)):
            output.append("[")
            opened.append((high, f"]({target})", roles.LINK))
    write_to(len(line))
    return "".join(output)


def _is_apart(line: str, low: int, high: int) -> bool:
    """Markdown sees emphasis for sure only around words, with white space before and none but punctuation after."""
    before, after = line[max(low - 1, 0) : low], line[high : high + 1]
    return not before.strip() and after in " \t.,;:" and line[low].isalnum() and line[high - 1].isalnum()


def _code_span(code: str, before: str, in_table: bool) -> str:
    if before.endswith("`") or code != code.strip() or (in_table and "|" in code):
        return ""
    fence, padding = fence_for(code, 1), " " * ("`" in code)
    return f"{fence}{padding}{code}{padding}{fence}" if len(fence) < 3 else ""


def _target_of(text: Text, element: int) -> str:
    attributes = text.document.attributes(element)
    target = next((attributes[name].strip() for name in _TARGET_ATTRIBUTES if attributes.get(name)), "")
    return quote(target, "/:?#@!$&'*+,;=%~") if _SAFE_TARGET.match(target) else ""
