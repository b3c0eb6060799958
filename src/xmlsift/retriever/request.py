"""A query made ready for any model: parsed, resolved against the index, and given its candidates."""

import re

from xmlsift.errors import UsageError
from xmlsift.retriever.match.candidates import Candidates, missing_tag
from xmlsift.retriever.match.nexi_paths import NexiPaths
from xmlsift.retriever.match.resolving import Resolver
from xmlsift.retriever.match.structure import Structure
from xmlsift.retriever.options import SearchOptions
from xmlsift.retriever.query.dictionary import Dictionary
from xmlsift.retriever.query.nexi import About, atoms, parse_nexi
from xmlsift.retriever.query.syntax import parse_hints, parse_query
from xmlsift.retriever.query.tree import Group, Loose, Node, words_of

MAX_QUERY_CHARS = 20_000
_LOOKS_LIKE_NEXI = re.compile(r"\s*(?://(?:\*|@?[^\W\d][\w.-]*+|\([\w|. -]*\)))+\s*(?:\[|\Z)")
_WORDS_CORRECTED = 10


class Request:
    __slots__ = ("_dictionary", "_missing_tags", "candidates", "options", "query", "structure", "text")

    def __init__(self, text: str, options: SearchOptions, dictionary: Dictionary, structure: Structure) -> None:
        if len(text) > MAX_QUERY_CHARS:
            raise UsageError(f"the query is longer than the limit of {MAX_QUERY_CHARS:,} characters")
        self.text, self.options, self.structure, self._dictionary = text, options, structure, dictionary
        self._missing_tags: list[str] = []
        syntax = options.syntax or "query"
        # NEXI without a path is a list of terms.
        if text.lstrip().startswith("/") and (syntax == "nexi" or (syntax == "query" and _LOOKS_LIKE_NEXI.match(text))):
            resolver, paths = self._resolve_nexi()
        else:
            resolver, paths = self._resolve(self._parse(syntax)), None
        self.query = resolver.result
        self.candidates = Candidates(structure, options, self.query.condition, paths)

    def _resolve(self, root: Node) -> Resolver:
        return Resolver(root, self._dictionary, self.structure, paper=self.options.model == "cosine")

    def _parse(self, syntax: str) -> Node:
        if syntax == "query":
            return parse_query(self.text, self._has_tag)
        return Loose(words_of(self.text)) if syntax == "plain" else parse_hints(self.text)

    def _resolve_nexi(self) -> tuple[Resolver, NexiPaths | None]:
        """The terms of every `about` score; the paths and filters only choose the candidates."""
        steps = parse_nexi(self.text)
        tests = [atom for step in steps for atom in atoms(step.filter)]
        abouts = [atom for atom in tests if isinstance(atom, About)]
        resolver = self._resolve(Group([about.terms for about in abouts], [], []))
        if self.options.vague:
            return resolver, None
        for names in [step.names for step in steps] + [names for atom in tests for names in atom.path]:
            if names[0][0] not in "*@":
                for name in names:
                    self._has_tag(name)
        conditions = {id(about): resolver.condition(about.terms) for about in abouts}
        return resolver, NexiPaths(steps, conditions, self.structure)

    def _has_tag(self, name: str) -> bool:
        found = self.structure.has_tag(name)
        if not found:
            self._missing_tags.append(name)
        return found

    def notes(self) -> list[str]:
        return [missing_tag(name, self.structure) for name in dict.fromkeys(self._missing_tags)]

    def suggestion(self) -> str | None:
        suggested = self.text
        for word in self.query.unknown[:_WORDS_CORRECTED]:
            is_spelt = len(word.form) > 2 and word.form.isalpha() and word.written not in self._missing_tags
            if is_spelt and (correction := self._dictionary.correction(word.form)):
                suggested = re.sub(rf"(?<!\w){re.escape(word.written)}(?!\w)", correction, suggested)
        return suggested if suggested != self.text else None
