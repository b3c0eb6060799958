"""A query made ready for any model: parsed, resolved against the index, and given its candidates."""

import re
from functools import partial

from xmlsift.errors import UsageError
from xmlsift.retriever.match.candidates import Candidates
from xmlsift.retriever.match.conditions import Condition
from xmlsift.retriever.match.elements import ROLE_ZONES
from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.match.nexi_paths import NexiPaths
from xmlsift.retriever.match.resolving import Resolver, TermStyle
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.options import SearchOptions
from xmlsift.retriever.query.nexi import About, Step, is_nexi_path, parse_nexi, walk
from xmlsift.retriever.query.reading import describe, has_operator
from xmlsift.retriever.query.syntax import Syntax, parse, parse_hints, parse_query
from xmlsift.retriever.query.tree import Group, Node

MAX_QUERY_CHARS = 20_000
_WORDS_CORRECTED = 10


def _require_short(text: str) -> None:
    if len(text) > MAX_QUERY_CHARS:
        raise UsageError(f"the query is longer than the limit of {MAX_QUERY_CHARS:,} characters")


class Request:
    __slots__ = ("_missing_tags", "_style", "_tree", "candidates", "options", "query", "searchable", "text")

    def __init__(
        self, text: str, options: SearchOptions, searchable: Searchable, style: TermStyle, default_unit: Unit
    ) -> None:
        _require_short(text)
        self.text, self.options, self.searchable, self._style = text, options, searchable, style
        self._missing_tags: list[str] = []
        syntax = options.syntax or Syntax.QUERY
        self._tree: Node | None = None
        if is_nexi_path(text, syntax):
            resolver, paths = self._resolve_nexi(syntax)
        else:
            self._tree = parse(text, syntax, self._has_scope)
            resolver, paths = Resolver(self._tree, searchable, style), None
        self.query = resolver.result
        where = self._where(options.filters.where) if options.filters.where else None
        self.candidates = Candidates(searchable, options.filters, default_unit, self.query.condition, paths, where)

    def _resolve_nexi(self, syntax: Syntax) -> tuple[Resolver, NexiPaths | None]:
        """The terms of every wanted `about` score; the paths and filters only choose the candidates."""
        is_strict = syntax is Syntax.QUERY and not self.options.vague
        steps = parse_nexi(self.text, partial(parse_query, has_tag=self._has_scope) if is_strict else parse_hints)
        parts = list(walk(steps))
        abouts = [(part, is_wanted) for part, is_wanted in parts if isinstance(part, About)]
        wanted, unwanted = ([about.terms for about, sign in abouts if sign is side] for side in (True, False))
        resolver = Resolver(Group(wanted, [], unwanted), self.searchable, self._style)
        resolver.result.condition = None
        if self.options.vague:
            return resolver, None
        for step in (part for part, _ in parts if isinstance(part, Step)):
            for name in step.names if step.names[0][0] not in "*@" else ():
                self._has_tag(name)
        conditions = {id(about): resolver.condition(about.terms) for about, _ in abouts}
        return resolver, NexiPaths(steps, conditions, self.searchable)

    def _where(self, text: str) -> Condition:
        _require_short(text)
        tree = parse_query(text, self._has_scope)
        return Resolver(tree, self.searchable, TermStyle()).condition(tree)

    def _has_scope(self, name: str) -> bool:
        return name.lower() in ROLE_ZONES or self._has_tag(name)

    def reading(self) -> str | None:
        if self._tree is None or (self.options.syntax or Syntax.QUERY) is not Syntax.QUERY:
            return None
        return describe(self._tree) if has_operator(self._tree) or " OR " in self.text else None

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
