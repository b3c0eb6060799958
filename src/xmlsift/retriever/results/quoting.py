"""The best passages for a query as one Markdown text of limited length, for a language model to answer from."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np

from xmlsift.documents import roles
from xmlsift.retriever.match.candidates import Kind
from xmlsift.retriever.results.hit import FIELDS, Hit
from xmlsift.retriever.results.hits import Hits
from xmlsift.store.places import doc_of, place_of
from xmlsift.text import landmarks, marks
from xmlsift.text.analysis import Text
from xmlsift.text.excerpts import Stretch, element_excerpt
from xmlsift.text.kernels.tokens import split_words
from xmlsift.text.markdown import as_markdown
from xmlsift.text.markdown_inlines import as_text, fence_for

DEFAULT_CHARS = 6000
MOST_CHARS = 2_000_000

_BLOCKS_A_TEXT = 8  # a sentence grows to its block, if so many of that would fit
_CHARS_A_HIT = 50  # at least
_MISSES = 40  # hits in a row that do not fit, after which no other is tried
_SAME_SHARE = 0.9  # of a passage's pairs of words that another has, if it is a duplicate
_GAP = "[…]"


@dataclass(frozen=True)
class Quotation:
    """`sources` has a hit for each passage of `text`, in its order."""

    text: str
    sources: list[Hit]
    hits: Hits  # that they were chosen from

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "sources": [hit.to_dict(FIELDS) | {"source": source_of(hit)} for hit in self.sources],
        }


def hits_needed(chars: int) -> int:
    return _MISSES + chars // _CHARS_A_HIT


def source_of(hit: Hit) -> str:
    """Its document's address or else its file, and its anchor. A record among others in a file is named too."""
    url, anchor = hit.meta.get("url"), hit.anchor
    source = (url.partition("#")[0] if url else hit.file) + (
        f"#{quote(anchor, safe='/:(),!$&*+;=@')}" if anchor else ""
    )
    is_alone = url or hit.snapshot.is_whole_file(hit.snapshot.number_of(hit.doc))
    return source if is_alone else f"{source} ({hit.doc})"


class _Passage(NamedTuple):
    hit: Hit
    stretches: list[Stretch]  # a row has its table's heads before it
    trail: tuple[str, ...]
    source: str


def quoted(hits: Hits, chars: int) -> Quotation:
    """Hits are taken best first, each if it still fits whole."""
    chosen: dict[int, list[_Passage]] = {}  # by document
    texts: dict[int, str] = {}
    wordings, size, misses = _Wordings(), 0, 0
    for row in range(len(hits)):
        doc, own = doc_of(int(hits.spans[row, 0])), None
        hit = _grown(hits, row, min(chars // _BLOCKS_A_TEXT, chars - size))
        span = hit.span
        others = chosen.get(doc, [])
        if any(span[0] < other.hit.span[1] and other.hit.span[0] < span[1] for other in others):
            continue
        if len(hit.text) <= chars - size and not wordings.has(hit.text):
            own = sorted([*others, _passage(hits, hit)], key=lambda passage: passage.hit.span)
        text = _written(hits, own) if own else ""
        added = len(text) - len(texts[doc]) if others else len(text) + 2 * bool(texts)
        if own and size + added <= chars:
            chosen[doc], texts[doc], size, misses = own, text, size + added, 0
            wordings.add(hit.text)
        elif (misses := misses + 1) == _MISSES:
            break
    sources = [passage.hit for own in chosen.values() for passage in own]
    return Quotation("\n\n".join(texts.values()), sources, hits)


def _grown(hits: Hits, row: int, longest: int) -> Hit:
    """A part of code or of a row becomes all of it. So does a part of any other block that is short enough."""
    hit = hits[row]
    if hits.request.candidates.kind is not Kind.PASSAGE:
        return hit
    doc, words = doc_of(hit.span[0]), hit.words
    text = hits.snapshot.text_of(doc)
    start, end = text.stretch_of_words(words.start, words.stop)
    lines = text.landmarks(landmarks.LINES, start, end)
    low, high = (lines[0][0], lines[-1][1]) if lines else (start - longest, end + longest)
    around = np.arange(text.position_at(max(low, 0)), min(text.position_at(high) + 1, text.words))
    starts = around[text.at(around)[4] & marks.BLOCK > 0]
    first = int(starts[starts <= words.start].max(initial=around[0] if lines else -1))
    stop = int(starts[starts >= words.stop].min(initial=around[-1] + 1))
    if not lines and (first < 0 or np.diff(text.stretch_of_words(first, stop))[0] > longest):
        return hit
    return hit.with_span(place_of(doc, first), place_of(doc, stop))


def _passage(hits: Hits, hit: Hit) -> _Passage:
    stretches = hit.stretches
    if hits.request.candidates.kind is Kind.PASSAGE:
        text = hits.analysed(doc_of(hit.span[0]))
        if (element := _lines_around(text, int(text.tokens["start"][hit.words.start]))) is not None:
            stored, kind = hit.snapshot.text_of(doc_of(hit.span[0])), text.document.elements["kind"][element]
            stretches = element_excerpt(stored, *text.stretch_of(element), kind).stretches
    return _Passage(hit, stretches, tuple(hit.headings), source_of(hit))


def _lines_around(text: Text, place: int) -> int | None:
    """The row or the code that a place is in. It may start and end with more than words."""
    elements = text.document.elements
    is_lines = (elements["kind"] == roles.ROW) | (elements["kind"] == roles.CODE)
    found = np.flatnonzero(is_lines & (elements["shown_start"] <= place) & (place < elements["shown_end"]))
    return int(found[-1]) if len(found) else None


def _written(hits: Hits, passages: list[_Passage]) -> str:
    """Those of one document, under its title."""
    text, parts = hits.analysed(doc_of(passages[0].hit.span[0])), [f"# {as_text(passages[0].hit.title)}"]
    for trail, under_heading in groupby(passages, lambda passage: passage.trail):
        if trail or len(parts) > 1:
            parts.append(f"## {as_text(' › '.join(trail)) or _GAP}")
        for source, alike in groupby(under_heading, lambda passage: passage.source):
            runs = (as_markdown(text, stretches).strip("\n") for stretches in _runs(list(alike)))
            fence = fence_for(source, 1)
            parts += [f"\n\n{_GAP}\n\n".join(runs), f"Source: {fence}{' '.join(source.split())}{fence}"]
    return "\n\n".join(parts)


def _runs(passages: list[_Passage]) -> list[list[Stretch]]:
    """The stretches of passages that follow each other read on, and rows of one table share its heads."""
    runs = [list(passages[0].stretches)]
    for earlier, passage in pairwise(passages):
        *heads, (start, end) = passage.stretches
        if heads and heads == earlier.stretches[:-1]:
            runs[-1].append((start, end))
        elif not heads and earlier.hit.span[1] == passage.hit.span[0]:
            runs[-1][-1] = (runs[-1][-1][0], end)
        else:
            runs.append(list(passage.stretches))
    return runs


class _Wordings:
    """Of the passages that were taken."""

    def __init__(self) -> None:
        self._holders: dict[tuple[str, str], list[int]] = {}
        self._numbers: list[set[str]] = []

    def add(self, text: str) -> None:
        pairs, numbers = _wording(text)
        for pair in pairs:
            self._holders.setdefault(pair, []).append(len(self._numbers))
        self._numbers.append(numbers)

    def has(self, text: str) -> bool:
        """Whether one says nearly all that this does. Another number makes it another statement."""
        pairs, numbers = _wording(text)
        shared = Counter(holder for pair in pairs for holder in self._holders.get(pair, ()))
        return any(
            count >= _SAME_SHARE * len(pairs) and numbers <= self._numbers[holder] for holder, count in shared.items()
        )


def _wording(text: str) -> tuple[set[tuple[str, str]], set[str]]:
    words = [form for form, _, _ in split_words(text)]
    return set(pairwise(words if words[1:] else words * 2)), {word for word in words if word[:1].isdigit()}
