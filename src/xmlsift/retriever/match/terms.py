"""What a query comes to, once it is resolved against an index."""

import re
from typing import NamedTuple

from xmlsift.retriever.match.conditions import Clause, Condition
from xmlsift.retriever.match.regions import Region
from xmlsift.store.kernels.cursors import NOWHERE, Postings


class TermSymbols(NamedTuple):
    """What is highlighted beside a term's words, or in their place."""

    lead: str = ""
    trail: str = ""
    alone: re.Pattern[str] | None = None


class Term:
    def __init__(self, text: str, postings: Postings, key: int = 0, symbols: TermSymbols | None = None) -> None:
        """Only a single word's term has a key."""
        self.text, self.postings, self.key, self.symbols = text, postings, key, symbols
        self.weight = 0.0  # the sum of its boosts
        self.count = 0  # how often the query has it
        self.parts: tuple[Postings, ...] = ()  # the words of a quoted phrase, whose idfs add up to its own
        self.kind = "word"  # or expansion; or id or link, which stand for no words of the text


def unwritten_term(kind: str, text: str, postings: Postings, weight: float = 0.0) -> Term:
    term = Term(text, postings)
    term.kind, term.weight = kind, weight
    return term


class Resolved:
    def __init__(self) -> None:
        self.terms: list[Term] = []
        self.sequence: list[int] = []  # the single words, in the query's order, as rows of `terms`
        self.quoted: list[list[int]] = []  # likewise, for each quoted part
        self.condition: Condition | None = None  # None: any term will do
        self.region: Region | None = None  # that its fields confine all of it to

    def postings(self) -> list[Postings]:
        return [term.postings for term in self.terms]

    def written_postings(self) -> list[Postings]:
        """Those that are highlighted. The others are NOWHERE."""
        return [NOWHERE if term.kind in ("id", "link") else term.postings for term in self.terms]

    def any_term(self) -> Clause:
        return Clause([*self.postings()], [], [])


class TermStyle(NamedTuple):
    """What a model takes as the terms of a query."""

    quotes_filter: bool = True  # or else quotes without a sign only say that their words belong together
    keeps_meant_stop_words: bool = True
    pairs_characters: bool = True  # of scripts without spaces
    takes_ids: bool = False  # an element matches a query that is its id
    compounds_in_prose: float = 0.0  # their weight, beside their pieces
    # Then nothing is added that only helps to rank: C# is not C, and a run of Chinese is not its characters.
    is_for_counting: bool = False
