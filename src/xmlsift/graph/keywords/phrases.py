"""Joins words into keyphrases without a tagger.

Every run of content words is a candidate. It ranks high if its words are central in the graph, and if the
text itself sets it apart: by punctuation, function words, capitals or inline markup.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents import roles
from xmlsift.graph.arrays import Flags, Floats, Integers, Scalar, combine, largest, sums
from xmlsift.graph.batch import Batch, number_distinct
from xmlsift.languages import LANGUAGES
from xmlsift.text import marks
from xmlsift.text.kernels.characters import is_unspaced

MAX_WORDS = 6
# Up to this many words, a text is an abstract, whose keyphrases are seldom single words.
# Beyond it, repetition tells more and the handicap of a single word fades.
ABSTRACT_WORDS = 150

# Log-odds of being a keyphrase; docs/graphs.md explains each. benchmarks/graphs.py fits all but those of
# markup, "marked_up" and "minor".
WEIGHTS = {
    "centrality": 0.61,
    "marked_up": 1.0,
    "minor": -3.0,
    "whole": 1.29,
    "delimited": 0.6,
    "starts_run": 0.33,
    "ends_clause": 0.73,
    "before_opener": -0.62,
    "common": -2.16,
    "starts_common": -0.6,
    "position": -0.29,
    "in_heading": 0.07,
    "single": -2.36,
    "extra_words": -0.12,
    "last_length": 0.71,
    "tiny": -0.72,
    "acronym": 0.52,
    "number": -0.91,
    "name": 1.04,
    "cuts_name": -2.05,
}
_UNSPACED_LANGUAGES = ("zh", "ja", "ko", "th")


class Candidates(NamedTuple):
    """A row for each distinct phrase of each document, with the words where it first stands."""

    document: Integers
    first: Integers
    last: Integers
    features: dict[str, Floats]

    def scores(self) -> Floats:
        log_odds = sum(weight * self.features[name] for name, weight in WEIGHTS.items())
        return np.asarray(np.exp(log_odds / 2))


@cache
def common_words(language: int) -> frozenset[str]:
    """A long stop list. It holds content words too, so it only counts against a phrase."""
    import stopwordsiso

    return frozenset(stopwordsiso.stopwords([LANGUAGES[language], *_UNSPACED_LANGUAGES]))


class Surface:
    """How each word of a batch is written, and what stands between it and the word before."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        characters = np.frombuffer(b"".join(text.characters for text in batch.texts), np.uint32)
        starts = np.cumsum([0, *(text.characters.size // 4 for text in batch.texts)])[batch.document] + batch.start
        self.breaks = batch.has(marks.CLAUSE | marks.SENTENCE)
        gap = batch.start - _previous(batch.end)
        # In a compound, such as "state-of-the-art", even a stop word is part of the phrase.
        self.hyphened = ~self.breaks & (gap == 1) & np.isin(characters[starts - 1], list(map(ord, "-‐‑")))
        self.in_compound = self.hyphened | _next(self.hyphened)

        outer = characters[np.concatenate([starts, starts + batch.end - batch.start - 1])]
        codes, places = np.unique(outer, return_inverse=True)
        letters, (initial, final) = list(map(chr, codes.tolist())), np.split(places, 2)
        self.ends_upper = _test(str.isupper, letters)[final]
        self.capital = _test(str.isupper, letters)[initial] & ~batch.has(marks.SENTENCE)
        self.unspaced = _test(is_unspaced, letters)[initial]

        numbers, word = np.unique(batch.word, return_inverse=True)
        forms = [batch.words.forms[number] for number in numbers.tolist()]
        lists = map(common_words, batch.words.languages[numbers].tolist())
        self.common = _test(frozenset.__contains__, lists, forms)[word] & ~self.in_compound
        self.digits = _test(str.isdigit, forms)[word]


def candidates(surface: Surface, centrality: Floats, usable: Flags, can_end: Flags) -> Candidates:
    """`centrality` is each word's, from 0 to 1. Phrases hold `usable` words, and compounds."""
    batch = surface.batch
    usable = usable | surface.in_compound
    inline, opens_inline = batch.has(marks.INLINE), batch.has(marks.INLINE_START)
    closes_inline = inline & (_next(opens_inline) | ~_next(inline))
    first, last, keys, marked_up = _occurrences(surface, usable, can_end, opens_inline, closes_inline)
    phrase, earliest = number_distinct(keys)
    count = np.bincount(phrase)

    def uses(chosen: Flags) -> Floats:
        return sums(phrase, chosen)

    def words_with(values: Flags | Floats, start: Integers, end: Integers) -> Floats:
        before = np.concatenate([[0], np.cumsum(values)])
        return np.asarray(before[end + 1] - before[start], float)

    # Whether a boundary stands before each word: a firm one, or one that only a common word makes.
    firm = surface.breaks | ~usable | ~_previous(usable) | opens_inline | _previous(closes_inline)
    loose = firm | surface.unspaced | _previous(surface.unspaced)
    opens, closes = loose | _previous(surface.common), _next(loose | surface.common, True)
    within_name = surface.capital & _previous(surface.capital) & ~firm | inline & ~opens_inline & ~surface.breaks
    in_heading = np.isin(batch.zone, (roles.TITLE_ZONE, roles.HEADING_ZONE))

    start, end = first[earliest], last[earliest]
    document, length = batch.document[start], end - start + 1
    units = words_with(~surface.hyphened, start, end)
    features = {
        "centrality": words_with(np.rint(centrality * 2**20), start, end) / 2**20 / length,
        "marked_up": np.log1p(uses(marked_up)),
        "minor": uses(batch.zone[first] == roles.MINOR_ZONE) / count,
        "whole": np.log1p(uses(opens[first] & closes[last])),
        "delimited": np.log1p(uses(firm[first] & _next(firm, True)[last])),
        "starts_run": uses(firm[first]) / count,
        "ends_clause": uses(_next(surface.breaks, True)[last]) / count,
        "before_opener": uses(_next(_openers(batch) & ~surface.breaks)[last]) / count,
        "common": words_with(surface.common & batch.is_content, start, end) / length,
        "starts_common": surface.common[start].astype(float),
        "position": np.log1p((start - batch.firsts[document]) / 10),
        "in_heading": np.minimum(uses(in_heading[first]), 1),
        "single": (units == 1) * np.minimum(1, ABSTRACT_WORDS / batch.lengths[document]) ** 2,
        "extra_words": np.maximum(units - 2, 0),
        "last_length": np.log(np.minimum(batch.end - batch.start, 15)[end]),
        "tiny": ((batch.end[end] - batch.start[start] < 3) & ~surface.unspaced[start]).astype(float),
        "acronym": ((length == 1) & surface.ends_upper[end] & surface.capital[start]).astype(float),
        "number": np.minimum(words_with(surface.digits, start, end), 1),
        "name": uses(words_with(surface.capital, first, last) == last - first + 1) / count,
        "cuts_name": uses(within_name[first] | _next(within_name)[last]) / count,
    }
    kept = ~(surface.unspaced[start] & _is_fragment(phrase, first, last, count))
    return Candidates(document[kept], start[kept], end[kept], {name: features[name][kept] for name in WEIGHTS})


def _occurrences(
    surface: Surface, usable: Flags, can_end: Flags, opens_inline: Flags, closes_inline: Flags
) -> tuple[Integers, Integers, Integers, Flags]:
    """Each use of a candidate: its first and last word, its key, and whether it is a whole inline phrase."""
    batch = surface.batch
    inside_inline = batch.has(marks.INLINE) & ~opens_inline
    goes_on = _next(~surface.breaks & (usable | inside_inline))
    can_end = can_end & ~_next(surface.hyphened) | closes_inline & batch.is_content
    first = np.flatnonzero(usable & ~surface.hyphened | opens_inline)
    keys = combine(batch.key[first], batch.document[first])
    is_plain, is_inline = usable[first], opens_inline[first]
    found = []
    for extra in range(MAX_WORDS):
        last = first + extra
        marked_up = is_inline & closes_inline[last]
        ends = can_end[last] & (is_plain | marked_up) & (bool(extra) | ~surface.unspaced[last])
        found.append((first[ends], last[ends], keys[ends], marked_up[ends]))
        longer = goes_on[last]
        first, last = first[longer], last[longer] + 1
        keys = combine(keys[longer], batch.key[last])
        is_plain, is_inline = is_plain[longer] & usable[last], is_inline[longer] & inside_inline[last]
    firsts, lasts, all_keys, marked = map(np.concatenate, zip(*found, strict=True))
    return firsts, lasts, all_keys, marked


def _openers(batch: Batch) -> Flags:
    """The stop words that open some sentence of their document. Most are articles, which follow verbs."""
    keys = combine(batch.key, batch.document)
    return np.isin(keys, keys[batch.has(marks.SENTENCE) & ~batch.is_content])


def _is_fragment(phrase: Integers, first: Integers, last: Integers, count: Integers) -> Flags:
    """Which phrases stand mostly within a longer, repeated one. Without spaces, that shows a word's ends."""
    longest = np.zeros(len(count))
    for fixed in (first, last):
        order = np.argsort(fixed, kind="stable")  # uses are in order of length
        grows = fixed[order[:-1]] == fixed[order[1:]]
        shorter, longer = phrase[order[:-1][grows]], phrase[order[1:][grows]]
        longest = np.maximum(longest, largest(shorter, count[longer], len(count)))
    return (longest > 1) & (longest > 0.6 * count)


def _test(test: Callable[..., bool], *arguments: Iterable[object]) -> Flags:
    return np.fromiter(map(test, *arguments), bool)


def _previous(column: NDArray[Scalar]) -> NDArray[Scalar]:
    return np.roll(column, 1)


def _next(column: Flags, at_end: bool = False) -> Flags:
    return np.append(column, at_end)[1:]
