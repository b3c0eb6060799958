"""Resolves a parsed query against an index: the terms that score, and the condition that a hit must meet."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple
from unicodedata import category

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.retriever.match.conditions import Clause, Condition, possible_docs, satisfied
from xmlsift.retriever.match.kernels.phrases import Matches, exact_phrase
from xmlsift.retriever.match.proximity import runs_near, words_near
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.spans import SortedSpans, docs_of, is_covered, occurrences
from xmlsift.retriever.query.reading import describe
from xmlsift.retriever.query.tree import (
    Boost,
    Fuzzy,
    Group,
    Loose,
    Near,
    Node,
    Phrase,
    Prefix,
    Within,
    Word,
    all_words,
    spaced,
)
from xmlsift.store.kernels.collection import Collection, Postings

MAX_WORDS = 1024


@dataclass(slots=True)
class Term:
    text: str
    postings: Postings
    key: int = 0  # of a single word's term
    weight: float = 0.0  # the sum of its boosts
    count: int = 0  # how often the query has it
    parts: tuple[Postings, ...] = ()  # the words of a quoted phrase, whose idfs add up to its own
    kind: str = "word"  # or expansion


@dataclass(slots=True)
class Resolved:
    terms: list[Term] = field(default_factory=list)
    sequence: list[int] = field(default_factory=list)  # the single words, in the query's order, as rows of `terms`
    quoted: list[list[int]] = field(default_factory=list)  # likewise, for each quoted part
    condition: Condition | None = None  # None: any term will do
    unknown: list[Word] = field(default_factory=list)  # words that the collection lacks


class TermStyle(NamedTuple):
    """What a model takes as the terms of a query."""

    quotes_filter: bool = True  # or else quotes without a sign only say that their words belong together
    keeps_meant_stop_words: bool = True
    pairs_characters: bool = True  # of scripts without spaces


class _Scope(NamedTuple):
    boost: float = 1.0
    within: tuple[tuple[str, SortedSpans | None], ...] = ()  # tags, each with those of its elements that will do
    scores: bool = True
    is_optional: bool = True


_NO_SCORE = _Scope(scores=False, is_optional=False)


def _joins(node: Node) -> bool:
    """Whether some of its parts must hold together."""
    if isinstance(node, Group):
        return bool(node.must or node.must_not) or any(map(_joins, node.should))
    return isinstance(node, Boost) and _joins(node.node)


class Resolver:
    """Resolves one query."""

    def __init__(self, root: Node, searchable: Searchable, style: TermStyle) -> None:
        self.result = Resolved()
        self._dictionary, self._searchable, self._style = searchable.dictionary, searchable, style
        self._collection: Collection = searchable.snapshot.collection
        self._rows: dict[object, int] = {}
        self._meeting: dict[int, SortedSpans] = {}  # by the id of a Within
        self._is_plain = True
        words = all_words(root)
        if len(words) > MAX_WORDS:
            raise UsageError(f"the query has more than the limit of {MAX_WORDS} words")
        self._entries = self._dictionary.look_up([word.form for word in words])
        self._words = words
        self._keeps_stops = False
        condition = self.resolve(root)
        if words and not self.result.terms:
            self._keeps_stops = True
            condition = self.resolve(root)
            if isinstance(root, Loose) and len(words) > 1 and style.quotes_filter:
                self._phrase(Phrase(words), _Scope())
        self.result.condition = None if self._is_plain else condition

    def condition(self, part: Node) -> Condition:
        """What a span needs to be about a part of the query: one of its words."""
        self._keeps_stops = all(self._entries[word.form].is_stop for word in all_words(part))
        return self.resolve(part, _Scope(scores=self._keeps_stops))

    def resolve(self, node: Node, scope: _Scope = _Scope()) -> Condition:
        if isinstance(node, Loose):
            return self._loose(node, scope)
        if isinstance(node, Boost):
            return self.resolve(node.node, scope._replace(boost=scope.boost * node.factor))
        if isinstance(node, Within):
            return self.resolve(node.node, scope._replace(within=(*scope.within, (node.tag, self._elements(node)))))
        if isinstance(node, Near):
            self._is_plain = False
            sides = self._alternatives(node.first), self._alternatives(node.second)
            return self._add(describe(node), runs_near(self._collection, *sides, node.slop), scope)
        if isinstance(node, Group):
            self._is_plain &= not (node.must or node.must_not)
            required = scope._replace(is_optional=False)
            must = [child for child in node.must if not self._is_passed_over(child)] or node.must
            return Clause(
                [self.resolve(child, scope) for child in node.should],
                [self.resolve(Phrase(child.words) if isinstance(child, Loose) else child, required) for child in must],
                [self.resolve(child, required._replace(scores=False)) for child in node.must_not],
            )
        if isinstance(node, Prefix):
            return self._add(f"{node.word.form}*", self._dictionary.prefix(node.word.form), scope)
        if isinstance(node, Fuzzy):
            return self._add(
                f"{node.word.form}~{node.edits}", self._dictionary.fuzzy(node.word.form, node.edits), scope
            )
        if len(node.words) == 1:
            return self._word(node.words[0], scope)
        if not self._style.quotes_filter and node.slop is None:
            words = self._loose(Loose(node.words, quoted=True), scope)
            return words if scope.is_optional else self._phrase(node, scope._replace(scores=False))
        return self._phrase(node, scope)

    def _alternatives(self, node: Node) -> list[Postings]:
        if isinstance(node, Group):
            return [postings for child in node.should for postings in self._alternatives(child)]
        found = self.resolve(Phrase(node.words) if isinstance(node, Loose) else node, _NO_SCORE)
        return [] if isinstance(found, Clause) else [found]

    def _elements(self, node: Within) -> SortedSpans | None:
        """Those that meet a condition of several parts by themselves. None: any with the tag will do."""
        if id(node) not in self._meeting:
            if not _joins(node.node):
                return None
            condition = self.resolve(node.node, _NO_SCORE)
            if (docs := possible_docs(condition, self._collection.count)) is None:
                return None
            spans = self._searchable.tags.scopes(node.tag, np.flatnonzero(docs))
            self._meeting[id(node)] = SortedSpans(spans[satisfied(condition, spans, docs_of(spans))])
        return self._meeting[id(node)]

    def _is_passed_over(self, node: Node) -> bool:
        """A stop word that is required only because it stands near an AND or a NOT."""
        if not isinstance(node, Loose):
            return False
        return all(self._entries[word.form].is_stop and not self._is_meant(word) for word in node.words)

    def _is_meant(self, word: Word) -> bool:
        """Whether a stop word counts, as in `WHO report`, `vitamin a`, or a query with nothing else."""
        if self._keeps_stops:
            return True
        if not self._style.keeps_meant_stop_words:
            return False
        if (len(word.form) == 1 and word is self._words[0]) or word.written == "I":
            return False
        if word.written.isupper() and not all(other.written.isupper() for other in self._words):
            return True
        return word is self._words[-1] and word.form == "a"

    def _loose(self, node: Loose, scope: _Scope) -> Condition:
        found: list[Condition] = []
        unspaced, start = [], len(self.result.sequence)
        for word in node.words:
            if word.is_unspaced and self._style.pairs_characters:
                unspaced.append(word)
            elif not self._entries[word.form].is_stop or self._is_meant(word):
                found.append(self._word(word, scope))
        if unspaced:
            found += self._unspaced(unspaced, scope)
        if node.quoted:
            self.result.quoted.append(self.result.sequence[start:])
        return Clause(found, [], [])

    def _unspaced(self, run: list[Word], scope: _Scope) -> list[Condition]:
        """Where words are not parted, overlapping pairs of characters stand in for them."""
        stretches: list[list[list[Word]]] = []  # of letters, each with its marks
        for word in run:
            if not (word.joined and stretches):
                stretches.append([])
            if not (stretches[-1] and category(word.written[0]) == "Mn"):
                stretches[-1].append([])
            stretches[-1][-1].append(word)
        grams = []
        for letters in stretches:
            grams += [first + second for first, second in pairwise(letters)]
            # An ideograph has a meaning by itself.
            grams += [letter for letter in letters if len(letters) == 1 or "\u3400" <= letter[0].form <= "\u9fff"]
        found: list[Condition] = []
        for gram in grams:
            parts = [self._entries[word.form].postings for word in gram]
            postings = exact_phrase(self._collection, parts) if parts[1:] else parts[0]
            found.append(self._add("".join(word.form for word in gram), postings, scope))
        return found

    def _word(self, word: Word, scope: _Scope) -> Postings:
        entry = self._entries[word.form]
        if not entry.postings.count:
            self.result.unknown.append(word)
        return self._add(word.form, entry.postings, scope, entry.key or hash(word.form) % 2**63)

    def _phrase(self, phrase: Phrase, scope: _Scope) -> Condition:
        if not phrase.words:
            return Clause([], [], [])
        self._is_plain = False
        entries = [self._entries[word.form] for word in phrase.words]
        self.result.unknown += [word for word in phrase.words if not self._entries[word.form].postings.count]
        if phrase.slop is None:
            postings = exact_phrase(self._collection, [entry.postings for entry in entries])
        else:
            postings = words_near(self._collection, entries, phrase.slop)
        text = f'"{spaced(phrase.words)}"' + ("" if phrase.slop is None else f"~{phrase.slop}")
        parts = tuple(entry.postings for entry in entries if not entry.is_stop)
        return self._add(text, postings, scope, parts=parts)

    def _add(
        self, text: str, postings: Postings, scope: _Scope, key: int = 0, parts: tuple[Postings, ...] = ()
    ) -> Postings:
        for tag, meeting in scope.within:
            firsts, lasts = occurrences(postings)
            outer = meeting.spans if meeting else self._searchable.tags.scopes(tag, postings.docs())
            inside = is_covered(firsts, lasts, outer)
            text, postings = f"{tag}:{text}", Matches(self._collection, firsts[inside], lasts[inside])
        if scope.scores:
            terms = self.result.terms
            row = self._rows.setdefault((key or text, scope.within), len(terms))
            if row == len(terms):
                terms.append(Term(text, postings, key, parts=parts))
            terms[row].weight += scope.boost
            terms[row].count += 1
            if key:
                self.result.sequence.append(row)
        return postings
