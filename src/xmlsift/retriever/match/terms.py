"""What a query comes to, once it is resolved against an index."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from xmlsift.retriever.match.conditions import Condition
from xmlsift.retriever.match.regions import Region
from xmlsift.store.kernels.cursors import Postings


class TermSymbols(NamedTuple):
    """What is highlighted beside a term's words, or in their place."""

    lead: str = ""
    trail: str = ""
    alone: re.Pattern[str] | None = None


@dataclass(slots=True)
class Term:
    text: str
    postings: Postings
    key: int = 0  # of a single word's term
    weight: float = 0.0  # the sum of its boosts
    count: int = 0  # how often the query has it
    parts: tuple[Postings, ...] = ()  # the words of a quoted phrase, whose idfs add up to its own
    kind: str = "word"  # or expansion
    symbols: TermSymbols | None = None


@dataclass(slots=True)
class Resolved:
    terms: list[Term] = field(default_factory=list)
    sequence: list[int] = field(default_factory=list)  # the single words, in the query's order, as rows of `terms`
    quoted: list[list[int]] = field(default_factory=list)  # likewise, for each quoted part
    condition: Condition | None = None  # None: any term will do
    region: Region | None = None  # that its fields confine all of it to


class TermStyle(NamedTuple):
    """What a model takes as the terms of a query."""

    quotes_filter: bool = True  # or else quotes without a sign only say that their words belong together
    keeps_meant_stop_words: bool = True
    pairs_characters: bool = True  # of scripts without spaces
    compounds_in_prose: float = 0.0  # their weight, beside their pieces
    # Then nothing is added that only helps to rank: C# is not C, and a run of Chinese is not its characters.
    is_for_counting: bool = False
