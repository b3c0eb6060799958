"""An excerpt as Markdown: its plain text, line by line, with marks for what the elements are."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from xmlsift.documents import roles
from xmlsift.text.analysis import Text
from xmlsift.text.excerpts import Stretch
from xmlsift.text.markdown_inlines import INLINE_KINDS, Part, escape_opening, fence_for, inline_markdown
from xmlsift.text.outline import headings

_BLOCK_KINDS = (roles.CODE, roles.ROW, roles.ITEM, roles.QUOTATION, roles.CALLOUT, roles.TERM, roles.SPEAKER)
_KINDS = (*_BLOCK_KINDS, roles.VERSE, roles.TABLE_HEAD, roles.HEAD_CELL, *INLINE_KINDS)
_NUMBER = re.compile(r"\d{1,9}\. ")
_CODE_LANGUAGE = re.compile(r"(?:^|\blang(?:uage)?-|highlight-)([\w+#]+)(?: |$)")
_DEEPEST_HEADING = 6


class Line(NamedTuple):
    start: int
    end: int
    parts: list[Part]  # the elements that it overlaps, outermost first

    def part(self, kind: int) -> Part | None:
        return next((part for part in self.parts if part.kind == kind), None)

    @property
    def is_row(self) -> bool:
        """A row's notes are within it, on lines of their own."""
        return any(part.kind == roles.ROW and part.start == self.start for part in self.parts)

    @property
    def verbatim(self) -> Part | None:
        """The outermost block of code or the like that it is a line of."""
        blocks = (part for part in self.parts if part.traits & roles.PRESERVE and not part.traits & roles.IN_ROW)
        return next((part for part in blocks if part.start <= self.start and self.end <= part.end), None)


def as_markdown(text: Text, stretches: list[Stretch]) -> str:
    """`stretches` are those of an excerpt."""
    return _Writer(text, stretches).written()


def _lines(whole: Text, stretches: list[Stretch]) -> Iterator[Line]:
    elements = whole.document.elements
    is_marked = np.isin(elements["kind"], _KINDS) | (elements["traits"] & (roles.LINK | roles.PRESERVE) != 0)
    starts, ends = elements["shown_start"], elements["shown_end"]
    lows, highs = np.array([*stretches, (1 << 31, 0)]).T
    is_shown = lows[highs[:-1].searchsorted(starts, "right")] < ends
    numbers = np.flatnonzero(is_marked & (starts < ends) & is_shown)
    columns = (numbers, *(elements[name][numbers] for name in ("shown_start", "shown_end", "kind", "traits")))
    waiting = sorted(map(Part, *(column.tolist() for column in columns)), key=lambda part: (part.start, -part.end))
    waiting.reverse()
    active: list[Part] = []
    for start, stop in stretches:
        for text in whole.between(start, stop).split("\n"):
            end = start + len(text)
            while waiting and waiting[-1].start < max(end, start + 1):
                active.append(waiting.pop())
            active = [part for part in active if part.end > start]
            yield Line(start, end, active[:])
            start = end + 1


class _Writer:
    def __init__(self, text: Text, stretches: list[Stretch]) -> None:
        self._text, self._stretches = text, stretches
        self._begun: dict[int, str] = {}  # the indentation of each item that has had its marker
        rows, title = headings(self._text), self._text.document.title
        self._levels = dict(zip(rows["end"].tolist(), (rows["depth"] + 1).tolist(), strict=True))
        if title >= 0:
            self._levels[self._text.stretch_of(title)[1]] = 1

    def written(self) -> str:
        output: list[str] = []
        last: Line | None = None
        for _, grouped in groupby(_lines(self._text, self._stretches), self._group_of):
            lines = list(grouped)
            first_prefix, prefix, marker = self._prefixes(lines[0])
            texts = self._block([lines[0]._replace(start=lines[0].start + marker), *lines[1:]])
            if last and not (first_prefix != prefix and self._may_touch(last, first_prefix)):
                output.append(_shared_quotes(last, lines[0]) if prefix else "")
            output += [first_prefix + texts[0], *(prefix + text if text else prefix.rstrip() for text in texts[1:])]
            last = lines[-1]
        return "\n".join(output)

    def _may_touch(self, last: Line, opening: str) -> bool:
        """Whether an item needs no blank line before it. A number cannot begin a list straight after text."""
        indents = [self._begun[part.element] for part in last.parts if part.element in self._begun]
        if opening.endswith("- "):
            return bool(indents)
        outer = " " * (len(opening) - len(opening.lstrip()))
        return any(len(indent) > len("- ") and "".join(indents[:at]) == outer for at, indent in enumerate(indents))

    def _group_of(self, line: Line) -> object:
        """Lines with one key make one block."""
        containers = [part.element for part in line.parts if part.kind in (roles.ITEM, roles.QUOTATION, roles.CALLOUT)]
        parents = self._text.document.elements["parent"]
        if line.is_row:
            row = next(part.element for part in line.parts if part.kind == roles.ROW)
            group = int(parents[row])
            return "table", group if self._text.document.elements["kind"][group] == roles.TABLE else int(parents[group])
        if verbatim := line.verbatim:
            return verbatim.element
        if verse := line.part(roles.VERSE):
            return "verse", int(parents[verse.element]), containers
        return "line", line.start

    def _prefixes(self, line: Line) -> tuple[str, str, int]:
        """What goes before a block's first line and before its others, and how much of its text that replaces."""
        first = others = ""
        replaced = 0
        for part in line.parts:
            # Of an item that the excerpt only lies in, the text stands by itself.
            if part.start < self._stretches[0][0] or part.traits & roles.IN_ROW:
                continue
            if part.kind in (roles.QUOTATION, roles.CALLOUT):
                first, others = first + "> ", others + "> "
            elif part.kind == roles.ITEM and part.element in self._begun:
                first, others = first + self._begun[part.element], others + self._begun[part.element]
            elif part.kind == roles.ITEM:
                number = _NUMBER.match(self._text.between(part.start, min(line.end, part.start + 12)))
                is_numbered = number and part.start == line.start + replaced
                marker = number[0] if number and is_numbered else "- "
                replaced += len(marker) if is_numbered else 0
                self._begun[part.element] = " " * len(marker)
                first, others = first + marker, others + " " * len(marker)
        return first, others, replaced

    def _block(self, lines: list[Line]) -> list[str]:
        line = lines[0]
        if line.is_row:
            return self._table(lines)
        if verbatim := line.verbatim:
            texts = [self._text.between(each.start, each.end) for each in lines]
            fence = fence_for("\n".join(texts), 3)
            return [fence + self._language_of(verbatim.element), *texts, fence]
        if line.part(roles.TERM) or ((speaker := line.part(roles.SPEAKER)) and speaker.end == line.end):
            return [f"**{self._inline(line, is_strong=True)}**"]
        if level := self._levels.get(line.end):
            return ["#" * min(level, _DEEPEST_HEADING) + " " + re.sub("#$", r"\\#", self._inline(line))]
        texts = [escape_opening(self._inline(each)) for each in lines]
        return [text + "  " for text in texts[:-1]] + texts[-1:]

    def _inline(self, line: Line, is_strong: bool = False, in_table: bool = False) -> str:
        return inline_markdown(self._text, line.start, line.end, line.parts, is_strong, in_table)

    def _table(self, lines: list[Line]) -> list[str]:
        rows = [self._inline(line, in_table=True).split("\t") for line in lines]
        width = max(map(len, rows))
        cells = [part for part in lines[0].parts if part.kind == roles.HEAD_CELL]
        if not (lines[0].part(roles.TABLE_HEAD) or len(cells) == len(list(filter(None, rows[0])))):
            rows.insert(0, [])  # Markdown's tables must have a head
        rows.insert(1, ["---"] * width)
        return ["| " + " | ".join(row + [""] * (width - len(row))) + " |" for row in rows]

    def _language_of(self, element: int) -> str:
        document = self._text.document
        attributes = document.attributes(element)
        if element + 1 < document.elements["after"][element]:
            attributes = document.attributes(element + 1) | attributes
        classes = " " + attributes.get("class", attributes.get("outputclass", ""))
        found = _CODE_LANGUAGE.search(attributes.get("language") or attributes.get("code-language") or classes)
        return found[1] if found else ""


def _shared_quotes(last: Line, line: Line) -> str:
    """The blank line between two blocks stays within the quotations that hold both, unless a list is around them."""
    shared = [part for part in line.parts if part in last.parts]
    if any(part.kind == roles.ITEM for part in shared):
        return ""
    return " ".join(">" for part in shared if part.kind in (roles.QUOTATION, roles.CALLOUT))
