"""A query made ready for any model: parsed, resolved against the index, and given its candidates."""

import re

from xmlsift.errors import UsageError
from xmlsift.retriever.match.candidates import Candidates
from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.match.nexi_paths import NexiPaths
from xmlsift.retriever.match.resolving import Resolver, TermStyle
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.options import SearchOptions
from xmlsift.retriever.query.nexi import About, atoms, is_nexi_path, parse_nexi
from xmlsift.retriever.query.syntax import Syntax, parse
from xmlsift.retriever.query.tree import Group

MAX_QUERY_CHARS = 20_000
_WORDS_CORRECTED = 10


class Request:
    __slots__ = ("_missing_tags", "_style", "candidates", "options", "query", "searchable", "text")

    def __init__(
        self, text: str, options: SearchOptions, searchable: Searchable, style: TermStyle, default_unit: Unit
    ) -> None:
        if len(text) > MAX_QUERY_CHARS:
            raise UsageError(f"the query is longer than the limit of {MAX_QUERY_CHARS:,} characters")
        self.text, self.options, self.searchable, self._style = text, options, searchable, style
        self._missing_tags: list[str] = []
        syntax = options.syntax or Syntax.QUERY
        if is_nexi_path(text, syntax):
            resolver, paths = self._resolve_nexi()
        else:
            resolver, paths = Resolver(parse(text, syntax, self._has_tag), searchable, style), None
        self.query = resolver.result
        self.candidates = Candidates(searchable, options.filters, default_unit, self.query.condition, paths)

    def _resolve_nexi(self) -> tuple[Resolver, NexiPaths | None]:
        """The terms of every `about` score; the paths and filters only choose the candidates."""
        steps = parse_nexi(self.text)
        tests = [atom for step in steps for atom in atoms(step.filter)]
        abouts = [atom for atom in tests if isinstance(atom, About)]
        resolver = Resolver(Group([about.terms for about in abouts], [], []), self.searchable, self._style)
        if self.options.vague:
            return resolver, None
        for names in [step.names for step in steps] + [names for atom in tests for names in atom.path]:
            if names[0][0] not in "*@":
                for name in names:
                    self._has_tag(name)
        conditions = {id(about): resolver.condition(about.terms) for about in abouts}
        return resolver, NexiPaths(steps, conditions, self.searchable)

    def _has_tag(self, name: str) -> bool:
        found = name in self.searchable.tags
        if not found:
            self._missing_tags.append(name)
        return found

    def notes(self) -> list[str]:
        return [self.searchable.tags.missing(name) for name in dict.fromkeys(self._missing_tags)]

    def suggestion(self) -> str | None:
        suggested = self.text
        for word in self.query.unknown[:_WORDS_CORRECTED]:
            is_spelt = len(word.form) > 2 and word.form.isalpha() and word.written not in self._missing_tags
            if is_spelt and (correction := self.searchable.dictionary.correction(word.form)):
                suggested = re.sub(rf"(?<!\w){re.escape(word.written)}(?!\w)", correction, suggested)
        return suggested if suggested != self.text else None
