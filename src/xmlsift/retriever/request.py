"""A query made ready for any model: parsed, resolved against the index, and given its candidates."""

from functools import partial

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.retriever.match.candidates import Candidates
from xmlsift.retriever.match.conditions import ANYTHING, Condition, is_any_term
from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.match.kernels.matchers import satisfied
from xmlsift.retriever.match.kernels.matches import matches_at
from xmlsift.retriever.match.naming import Naming
from xmlsift.retriever.match.nexi_paths import NexiPaths
from xmlsift.retriever.match.regions import Region
from xmlsift.retriever.match.resolving import Resolver
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.match.terms import TermStyle, unwritten_term
from xmlsift.retriever.options import SearchOptions
from xmlsift.retriever.query.nexi import About, Step, is_nexi_path, parse_nexi, walk
from xmlsift.retriever.query.reading import describe, has_operator
from xmlsift.retriever.query.suggestions import suggestion
from xmlsift.retriever.query.syntax import Syntax, parse, parse_hints, parse_query
from xmlsift.retriever.query.tree import Filtered, Group, Loose, Node, Phrase, is_about_fields, is_loose, wanted_words
from xmlsift.retriever.query.words import affixes, as_typed, typed_words
from xmlsift.store.kernels.cursors import NOWHERE, Postings
from xmlsift.store.kernels.postings import postings_of
from xmlsift.text.kernels.headings import heading_key
from xmlsift.text.kernels.identifiers import keys_to_try

MAX_QUERY_CHARS = 20_000
_QUERY = Syntax.QUERY


def _checked(text: str) -> str:
    """Kernels take no subclass of str, such as numpy's."""
    if len(text) > MAX_QUERY_CHARS:
        raise UsageError(f"the query is longer than the limit of {MAX_QUERY_CHARS:,} characters")
    return text if type(text) is str else "".join(text)


class Request:
    def __init__(
        self, text: str, options: SearchOptions, searchable: Searchable, style: TermStyle, default_unit: Unit
    ) -> None:
        text = _checked(text)
        self.text, self.options, self.searchable, self._style = text, options, searchable, style
        self._naming = Naming(searchable, options.synonyms)
        self._resolvers: list[Resolver] = []
        where, region = self._where(options.filters.where) if options.filters.where else (None, None)
        syntax = options.syntax or _QUERY
        self._tree: Node | None = None
        if is_nexi_path(text, syntax):
            resolver, paths = self._resolve_nexi(syntax, region)
        else:
            self._tree = parse(text, syntax, self._naming)
            resolver, paths = Resolver(self._tree, searchable, self._naming, style, region), None
        self.query = resolver.result
        self._resolvers.insert(0, resolver)
        self.named_id: str | None = None  # that the query is, letter for letter
        self.ids = self._add_ids() if style.takes_ids and self._tree is not None else NOWHERE
        if not text.strip() and (options.filters.where or style.is_for_counting):
            self.query.condition = ANYTHING
        if style.takes_ids and self.query.condition is not None and searchable.snapshot.vectors and self.is_loose():
            self.query.condition = None  # it only said that a hit has one of the terms
        self.candidates = Candidates(searchable, options.filters, default_unit, self.query, paths, where)

    def _resolve_nexi(self, syntax: Syntax, region: Region | None) -> tuple[Resolver, NexiPaths | None]:
        """The terms of every wanted `about` score; the paths and filters only choose the candidates."""
        is_strict = syntax is Syntax.QUERY and not self.options.vague
        steps = parse_nexi(self.text, partial(parse_query, names=self._naming) if is_strict else parse_hints)
        parts = list(walk(steps))
        abouts = [(part, is_wanted) for part, is_wanted in parts if isinstance(part, About)]
        wanted, unwanted = (
            [about.terms for about, sign in abouts if sign is side and not is_about_fields(about.terms)]
            for side in (True, False)
        )
        resolver = Resolver(Group(wanted, [], unwanted), self.searchable, self._naming, self._style, region)
        resolver.result.condition = None
        if self.options.vague:
            return resolver, None
        for step in (part for part, _ in parts if isinstance(part, Step)):
            for name in step.names if step.names[0][0] not in "*@" else ():
                self._naming.has_element(name)
        conditions = {id(about): resolver.condition(about.terms) for about, _ in abouts}
        return resolver, NexiPaths(steps, conditions, self.searchable)

    def _add_ids(self) -> Postings:
        """The elements whose id is the query match it, whatever words they have."""
        name, condition = self.text.strip(), self.query.condition
        if " " in name or not name.isprintable() or not self.query.terms or not is_any_term(condition or NOWHERE):
            return NOWHERE
        for key, written in keys_to_try(name):
            found: Postings = postings_of(self.searchable.snapshot.collection, key)
            if found.count:
                self.query.terms.append(unwritten_term("id", name, found))
                self.query.condition, self.named_id = None, written
                return found
        return NOWHERE

    def _where(self, text: str) -> tuple[Condition | None, Region | None]:
        """What it asks of a hit's words, and where its fields allow hits to be."""
        text = _checked(text)
        if (region := self.searchable.regions.get(text)) is not None:
            return None, region
        tree = parse_query(text, self._naming, is_condition=True)
        if is_about_fields(tree):
            return None, self._naming.region(tree, text)
        self._resolvers.append(resolver := Resolver(tree, self.searchable, self._naming, TermStyle()))
        return resolver.condition(tree.node if isinstance(tree, Filtered) else tree), resolver.result.region

    def reading(self) -> str | None:
        if self._tree is None or (self.options.syntax or Syntax.QUERY) is not Syntax.QUERY:
            return None
        return describe(self._tree) if has_operator(self._tree) or " OR " in self.text else None

    def heading(self) -> tuple[Postings, int]:
        """The titles and headings that are the query, word for word, and the number of those words."""
        tree = self._tree.node if isinstance(self._tree, Filtered) else self._tree
        parts = tree.should if isinstance(tree, Group) and not any(tree[1:]) else [tree]
        for part in parts:
            if not isinstance(part, (Loose, Phrase)):
                return NOWHERE, 0
        forms = [word.form for word in self._resolvers[0].words]
        found = postings_of(self.searchable.snapshot.collection, heading_key(forms))
        for term in self.query.terms if found.count else ():
            if term.symbols and (term.symbols.lead or term.symbols.trail):  # `C` is not the heading `C#`
                places = found.places()
                places = places[satisfied(term.postings, np.column_stack([places, places + len(forms)]))]
                found = matches_at(self.searchable.snapshot.collection, places, places)
        return found, len(forms)

    def prose(self) -> str:
        """For a neural model: the query as it was typed or, if it has operators, the words that it asks for."""
        if isinstance(self._tree, Loose):
            return self.text.strip()
        words = wanted_words(self._resolvers[0].root)
        return " ".join([as_typed(pieces, *affixes(pieces)) for pieces in typed_words(words)])

    def is_loose(self) -> bool:
        """Whether a hit may lack all of its words. Operators ask for exactness, and so does one compound by itself."""
        if self._tree is None or not is_loose(self._tree):
            return False
        groups = typed_words(wanted_words(self._tree))
        return len(groups) != 1 or not (groups[0][1:] or any(affixes(groups[0])))

    def as_phrase(self) -> Postings:
        """Where any forms of its words stand in a row, if it asks for no more than any of them."""
        resolver = self._resolvers[0]
        is_plain = self._tree is not None and resolver.words and self.query.condition is None
        return resolver.in_a_row() if is_plain else NOWHERE

    def notes(self) -> list[str]:
        if self.ids.count:
            return []
        in_text = {name for resolver in self._resolvers for name in resolver.names_in_text}
        return [*self._naming.notes(in_text), *(note for each in self._resolvers for note in each.notes())]

    def unknown_words(self) -> list[str]:
        return [] if self.ids.count else self._resolvers[0].unknown_words()

    def suggestion(self) -> str | None:
        words = [word for word in self._resolvers[0].words if word.written not in self._naming.missing]
        return suggestion(self.text, words, self.searchable.dictionary)
