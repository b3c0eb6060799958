"""Resolves a parsed query against an index: the terms that score, and the condition that a hit must meet."""

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.languages import ENGLISH
from xmlsift.retriever.match.conditions import ANYTHING, Clause, Condition, needs_a_term
from xmlsift.retriever.match.finding import Finder
from xmlsift.retriever.match.kernels.matchers import possible_docs, satisfied
from xmlsift.retriever.match.kernels.matches import Matches, matches_at
from xmlsift.retriever.match.naming import Naming
from xmlsift.retriever.match.proximity import runs_near
from xmlsift.retriever.match.regions import Region, both
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.spans import SortedSpans, Spans, is_covered
from xmlsift.retriever.match.substituting import Substituter
from xmlsift.retriever.match.terms import Resolved, Term, TermStyle, TermSymbols
from xmlsift.retriever.query import gaps
from xmlsift.retriever.query.reading import describe
from xmlsift.retriever.query.synonyms import Substitution
from xmlsift.retriever.query.tree import (
    Boost,
    Filtered,
    Fuzzy,
    Group,
    InField,
    Loose,
    Match,
    Node,
    Phrase,
    Range,
    Symbols,
    Within,
    all_words,
    is_about_fields,
)
from xmlsift.retriever.query.words import (
    APOSTROPHES,
    Word,
    affixes,
    as_typed,
    character_grams,
    typed_words,
    unbroken_runs,
)
from xmlsift.store.kernels.cursors import Postings

MAX_WORDS = 1024
_WITHOUT_SYMBOLS = 0.05  # the weight of `C` in the query `C#`, where the collection has that


class _Scope:
    """Where in the query a part stands. It never changes, so each method gives another."""

    def __init__(self, scores: bool = True, is_optional: bool = True) -> None:
        self.boost, self.scores, self.is_optional, self.is_excluded = 1.0, scores, is_optional, False
        self.within: tuple[tuple[str, SortedSpans | None], ...] = ()  # tags, each with its elements that will do
        self.region: Region | None = None  # of parts, outside which no word counts

    def boosted(self, factor: float) -> "_Scope":
        scope = _Scope(self.scores, self.is_optional)
        scope.boost, scope.is_excluded = self.boost * factor, self.is_excluded
        scope.within, scope.region = self.within, self.region
        return scope

    def required(self, scores: bool = True, is_excluded: bool = False) -> "_Scope":
        scope = self.boosted(1)
        scope.is_optional, scope.scores, scope.is_excluded = (
            False,
            self.scores and scores,
            self.is_excluded or is_excluded,
        )
        return scope

    def inside(self, tag: str, elements: SortedSpans | None) -> "_Scope":
        scope = self.boosted(1)
        scope.within += ((tag, elements),)
        return scope

    def confined(self, region: Region | None) -> "_Scope":
        if region is None or region.inner is None:
            return self
        scope = self.boosted(1)
        scope.region = both(self.region, region)
        return scope


_WHOLE_QUERY, _NO_SCORE = _Scope(), _Scope(scores=False, is_optional=False)


def _joins(node: Node) -> bool:
    """Whether some of its parts must hold together."""
    if isinstance(node, Group):
        return bool(node.must or node.must_not) or any(map(_joins, node.should))
    return isinstance(node, Boost | Filtered) and _joins(node.node)


class Resolver:
    """Resolves one query. `region` is what other conditions confine it to."""

    def __init__(
        self, root: Node, searchable: Searchable, naming: Naming, style: TermStyle, region: Region | None = None
    ) -> None:
        self.result, self.root, self.words = Resolved(), root, all_words(root)
        if len(self.words) > MAX_WORDS:
            raise UsageError(f"the query has more than the limit of {MAX_WORDS} words")
        self.names_in_text: set[str] = set()  # that were no tags, but the start of a compound
        self._searchable, self._style, self._collection = searchable, style, searchable.snapshot.collection
        self._finder = Finder(searchable, self.words)
        self._substituter = Substituter(naming.synonyms, self._finder) if naming.synonyms else None
        self._rows: dict[object, int] = {}
        self._meeting: dict[int, SortedSpans] = {}  # by the id of a Within
        self._notes: list[str] = []
        self._missed: list[Phrase] = []
        self._is_plain, self._keeps_stops = True, False
        self._naming, self.result.region = naming, region
        if is_about_fields(root):
            self.result.region, self.result.condition = both(region, naming.region(root)), ANYTHING
            return
        if isinstance(root, Filtered):
            self.result.region = both(region, naming.region(root.fields))
            root = root.node
        self._scope = _WHOLE_QUERY.confined(self.result.region)
        condition = self.resolve(root, self._scope)
        if self.words and not self.result.terms:
            self._keeps_stops = True
            condition = self.resolve(root, self._scope)
            if isinstance(root, Loose) and len(self.words) > 1 and style.quotes_filter and not style.is_for_counting:
                self._phrase(Phrase(self.words, Match.STEMS), self._scope)
        self.result.condition = None if self._is_plain else condition

    def notes(self) -> list[str]:
        others = [phrase for phrase in self._missed if self._finder.stems(phrase.words).count]
        hints = (
            f"nothing has {describe(each)} as written; {describe(Phrase(each.words, Match.STEMS))} finds other forms"
            for each in others
        )
        return list(dict.fromkeys([*self._notes, *hints, *(self._substituter.notes if self._substituter else ())]))

    def unknown_words(self) -> list[str]:
        """As they were typed."""
        words = (word for word in self.words if not (word.column or self._finder.is_stop(word)))
        return list(dict.fromkeys([word.written for word in words if not self._finder.entry(word.form).key]))

    def in_a_row(self) -> Postings:
        return self._finder.stems(self.words)

    def condition(self, part: Node) -> Condition:
        """What a span needs to be about a part of the query: one of its words."""
        self._keeps_stops = all(self._finder.is_stop(word) for word in all_words(part))
        return self.resolve(part, _Scope(scores=self._keeps_stops).confined(self.result.region))

    def resolve(self, node: Node, scope: _Scope) -> Condition:
        if isinstance(node, Loose):
            return self._loose(node, scope)
        if isinstance(node, Phrase):
            return self._phrase(node, scope)
        if isinstance(node, (InField, Range, Filtered)) or is_about_fields(node):
            return self._with_fields(node, scope)
        if isinstance(node, Group):
            return self._group(node, scope)
        if isinstance(node, Boost):
            return self.resolve(node.node, scope.boosted(node.factor))
        if isinstance(node, Within):
            return self._within(node, scope)
        if isinstance(node, Fuzzy):
            return self._add(Term(f"{node.word.form}~{node.edits}", self._finder.fuzzy(node.word, node.edits)), scope)
        if isinstance(node, Symbols):
            pattern = gaps.literal(node.text)
            return self._add(
                Term(describe(node), self._finder.symbols(pattern), symbols=TermSymbols(alone=pattern)), scope
            )
        self._is_plain = False
        sides = self._alternatives(node.first), self._alternatives(node.second)
        return self._add(Term(describe(node), runs_near(self._collection, *sides, node.slop)), scope)

    def _with_fields(self, node: Node, scope: _Scope) -> Condition:
        self._is_plain = False
        if not isinstance(node, Filtered):
            return self._naming.region(node)
        region = self._naming.region(node.fields)
        return Clause([], [self.resolve(node.node, scope.confined(region)), region], [])

    def _group(self, group: Group, scope: _Scope) -> Clause:
        self._is_plain &= not (group.must or group.must_not)
        required, excluded = scope.required(), scope.required(False, True)
        must = [child for child in group.must if not self._is_passed_over(child)] or group.must
        return Clause(
            [self.resolve(child, scope) for child in group.should],
            [self.resolve(_whole(child), required) for child in must],
            [self.resolve(child, excluded) for child in group.must_not],
        )

    def _within(self, node: Within, scope: _Scope) -> Condition:
        inside = self.resolve(node.node, scope.inside(node.tag, self._elements(node)))
        if not node.as_text or not (whole := self._finder.compound(node.as_text)).count:
            return inside
        text = as_typed(node.as_text)
        self._notes.append(
            f'{node.tag} is a tag, but {text} also stands in the text, so both are searched. "{text}" is only the text'
        )
        return Clause([inside, self._add(Term(text, whole), scope)], [], [])

    def _alternatives(self, node: Node) -> list[Postings]:
        if isinstance(node, Group):
            return [postings for child in node.should for postings in self._alternatives(child)]
        found = self.resolve(_whole(node), _NO_SCORE)
        return [found] if isinstance(found, Postings) else []

    def _elements(self, node: Within) -> SortedSpans | None:
        """Those that meet a condition of several parts by themselves. None: any with the tag will do."""
        if id(node) not in self._meeting:
            if not _joins(node.node):
                return None
            condition = self.resolve(node.node, _NO_SCORE)
            if not needs_a_term(condition):
                return None
            docs = np.flatnonzero(possible_docs(condition, self._collection.count))
            spans = self._searchable.tags.scopes(node.tag, docs)
            self._meeting[id(node)] = SortedSpans(spans[satisfied(condition, spans)])
        return self._meeting[id(node)]

    def _is_passed_over(self, node: Node) -> bool:
        """A stop word that is required only because it stands near an AND or a NOT."""
        return (
            isinstance(node, Loose)
            and all(self._is_dropped(word) for word in node.words)
            and not any(affixes(node.words))
        )

    def _is_dropped(self, word: Word) -> bool:
        return self._finder.is_stop(word) and not self._is_meant(word)

    def _is_meant(self, word: Word) -> bool:
        """Whether a stop word counts, as in `WHO report`, `vitamin a`, or a query with nothing else."""
        if self._keeps_stops:
            return True
        if not self._style.keeps_meant_stop_words:
            return False
        if (len(word.form) == 1 and word is self.words[0]) or word.written == "I":
            return False
        if word.written.isupper() and not all(other.written.isupper() for other in self.words):
            return True
        return word is self.words[-1] and word.form == "a"

    def _typed_words(self, words: list[Word]) -> list[list[Word]]:
        """Outside English, a stop word before an apostrophe is a word of its own, as in `l'eau`."""
        groups = typed_words(words)
        if self._finder.language == ENGLISH:
            return groups
        parted = []
        for group in groups:
            is_elided = group[1:] and group[1].before in APOSTROPHES and self._finder.is_stop(group[0])
            parted += [group[:1], group[1:]] if is_elided else [group]
        return parted

    def _loose(self, node: Loose, scope: _Scope) -> Condition:
        found, start = [], len(self.result.sequence)
        for words, synonyms in self._substituter.split(node.words) if self._substituter else ((node.words, None),):
            found += (
                self._with_synonyms(words, synonyms, scope) if synonyms else self._any_of(words, node.is_prose, scope)
            )
        if node.quoted:
            self.result.quoted.append(self.result.sequence[start:])
        return Clause(found, [], [])

    def _any_of(self, words: list[Word], is_prose: bool, scope: _Scope) -> list[Condition]:
        found: list[Condition] = []
        unspaced = []
        for pieces in self._typed_words(words):
            first = pieces[0]
            if first.is_unspaced and self._style.pairs_characters:
                unspaced += pieces
            elif is_prose:
                found += self._in_prose(pieces, scope)
            else:
                found += self._typed_word(pieces, scope)
        if unspaced:
            found += self._unspaced(unspaced, scope)
        return found

    def _with_synonyms(self, words: list[Word], synonyms: Substitution, scope: _Scope) -> list[Condition]:
        """Each typed word is a term, and a synonym of them all is an occurrence of each."""
        substituter, found = self._substituter, list[Condition]()
        assert substituter is not None
        others = list(map(substituter.postings, synonyms.others))
        groups = typed_words(words) if synonyms.is_kept and not words[0].is_unspaced else [words]
        for pieces in [each for each in groups if each[1:] or not self._is_dropped(each[0])] or [words]:
            own = [substituter.postings(pieces)] if synonyms.is_kept else []
            found.append(
                self._add(Term(f"{as_typed(pieces).lower()} or a synonym", substituter.any_of(own + others)), scope)
            )
        return found

    def _in_prose(self, pieces: list[Word], scope: _Scope) -> list[Condition]:
        found: list[Condition] = [self._word(word, scope) for word in pieces if not self._is_dropped(word)]
        lead, trail = affixes(pieces)
        if self._style.compounds_in_prose and (pieces[1:] or lead or trail):
            whole = self._finder.compound(pieces) if pieces[1:] else self._finder.any_form(pieces[0])
            if (whole := self._finder.with_symbols(whole, lead, trail, pieces)).count:
                term = Term(as_typed(pieces, lead, trail), whole, symbols=TermSymbols(lead, trail))
                found.append(self._add(term, scope.boosted(self._style.compounds_in_prose)))
        return found

    def _typed_word(self, pieces: list[Word], scope: _Scope) -> list[Condition]:
        """Any one of these will do."""
        (lead, trail), word = affixes(pieces), pieces[0]
        if not (len(pieces) > 1 or lead or trail):
            return [] if scope.is_optional and self._is_dropped(word) else [self._word(word, scope)]
        whole = self._finder.compound(pieces) if pieces[1:] else self._finder.any_form(word)
        if pieces[1:] and not whole.count and not scope.is_excluded:
            return self._pieces(pieces, scope)
        found: list[Condition] = []
        self._is_plain &= not pieces[1:]
        if (lead or trail) and (marked := self._finder.with_symbols(whole, lead, trail, pieces)).count:
            found.append(
                self._add(Term(as_typed(pieces, lead, trail), marked, symbols=TermSymbols(lead, trail)), scope)
            )
            if not scope.is_optional or self._style.is_for_counting or (not pieces[1:] and self._finder.is_stop(word)):
                return found
            scope = scope.boosted(_WITHOUT_SYMBOLS)
        elif lead or trail:
            self._notes.append(f"nothing has {as_typed(pieces, lead, trail)} with its symbols")
            if scope.is_excluded or self._style.is_for_counting:
                return found
        return [*found, self._add(Term(as_typed(pieces).lower(), whole), scope)]

    def _pieces(self, pieces: list[Word], scope: _Scope) -> list[Condition]:
        self._notes.append(f"nothing has {as_typed(pieces)} as one word, so its pieces are searched")
        kept = [word for word in pieces if not self._is_dropped(word)] or pieces
        found: list[Condition] = [self._word(word, scope) for word in kept]
        return found if scope.is_optional else [Clause([], found, [])]

    def _unspaced(self, run: list[Word], scope: _Scope) -> list[Condition]:
        found: list[Condition] = []
        for gram in unbroken_runs(run) if self._style.is_for_counting else character_grams(run):
            postings = self._finder.stems(gram) if gram[1:] else self._finder.any_form(gram[0])
            found.append(self._add(Term("".join(word.form for word in gram), postings), scope))
        return found

    def _word(self, word: Word, scope: _Scope) -> Postings:
        key = 0 if word.column else self._finder.entry(word.form).key or hash(word.form) % 2**63
        return self._add(Term(word.form, self._finder.any_form(word), key), scope)

    def _phrase(self, phrase: Phrase, scope: _Scope) -> Condition:
        words, match, finder = phrase.words, phrase.match, self._finder
        if not words:
            return Clause([], [], [])
        if match is Match.WRITTEN and not self._style.quotes_filter:
            return self._hinted(words, scope)
        if self._substituter and match is not Match.LITERAL and (wordings := self._substituter.wordings(words)):
            self._is_plain = False
            parts = [self._occurrences(phrase._replace(words=each), each is words) for each in wordings]
            return self._add(Term(f"{describe(phrase)} or a synonym", self._substituter.any_of(parts)), scope)
        if match is Match.BARE:
            groups = self._typed_words(words)
            groups = [each for each in groups if each[1:] or not finder.is_stop(each[0])] or groups
            if len(groups) == 1:
                found = self._typed_word(groups[0], scope.required())
                return found[0] if found else Clause([], [], [])
        if match is Match.STEMS and not words[1:]:
            return self._word(words[0], scope)
        self._is_plain = False
        term = Term(describe(phrase), self._occurrences(phrase, True))
        if match is Match.WRITTEN or match is Match.LITERAL:
            term.symbols = TermSymbols(words[0].before.lstrip(), words[-1].after.rstrip())
        if words[1:]:
            term.parts = tuple([finder.any_form(word) for word in words if not finder.is_stop(word)])
        return self._add(term, scope)

    def _occurrences(self, phrase: Phrase, is_as_typed: bool) -> Postings:
        words, finder = phrase.words, self._finder
        if phrase.slop is not None:
            return finder.near(words, phrase.slop)
        if phrase.match is Match.LITERAL:
            return finder.literal(words)
        if phrase.match is Match.WHOLE:
            found = finder.compound(words)
            if found.count:
                self.names_in_text.add(as_typed(words).partition(":")[0])
            return found
        if phrase.match is Match.BARE and self._substituter:
            return self._substituter.postings(words)
        if phrase.match is not Match.WRITTEN:
            return finder.stems(words)
        found = finder.written(words)
        if is_as_typed and not found.count:
            self._missed.append(phrase)
        return found

    def _hinted(self, words: list[Word], scope: _Scope) -> Condition:
        """Quotes as the paper takes them."""
        if not words[1:]:
            return self._word(words[0], scope)
        found = self._loose(Loose(words, quoted=True, is_prose=True), scope)
        return found if scope.is_optional else self._phrase(Phrase(words, Match.STEMS), scope.required(False))

    def _add(self, term: Term, scope: _Scope) -> Postings:
        for tag, meeting in scope.within:
            outer = meeting.spans if meeting else self._searchable.tags.scopes(tag, term.postings.docs())
            term.text, term.postings = f"{tag}:{term.text}", self._inside(term.postings, outer)
        if scope.region:
            term.postings = self._inside(term.postings, scope.region.spans)
        if scope.scores:
            terms = self.result.terms
            row = self._rows.setdefault((term.key if term.key else term.text, scope.within, scope.region), len(terms))
            if row == len(terms):
                terms.append(term)
            known = terms[row]
            known.weight, known.count = known.weight + scope.boost, known.count + 1
            if term.key:
                self.result.sequence.append(row)
        return term.postings

    def _inside(self, postings: Postings, outer: Spans) -> Matches:
        firsts, lasts, typed = postings.runs()
        inside = is_covered(firsts, lasts, outer)
        return matches_at(self._collection, firsts[inside], lasts[inside], typed[inside])


def _whole(node: Node) -> Node:
    return Phrase(node.words, Match.BARE) if isinstance(node, Loose) else node
