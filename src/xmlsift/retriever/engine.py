"""One pipeline for every model: parse, resolve, choose the candidates, score, keep the best."""

import re
from collections import defaultdict
from collections.abc import Callable

from xmlsift.errors import UsageError
from xmlsift.retriever.bm25 import Bm25
from xmlsift.retriever.candidates import Candidates, Kind, missing_tag
from xmlsift.retriever.context import Context
from xmlsift.retriever.cosine import Cosine
from xmlsift.retriever.dictionary import Dictionary
from xmlsift.retriever.hits import Hits
from xmlsift.retriever.kernels.collector import Collector
from xmlsift.retriever.matching import Resolver
from xmlsift.retriever.nexi import About, atoms, parse_nexi
from xmlsift.retriever.nexi_paths import NexiPaths
from xmlsift.retriever.options import Ranking
from xmlsift.retriever.query import Group, Loose, Node, words_of
from xmlsift.retriever.scoring import Model, Search
from xmlsift.retriever.structure import Structure
from xmlsift.retriever.syntax import parse_hints, parse_query

MODELS: dict[str, Callable[[Search], Model]] = {"context": Context, "cosine": Cosine, "bm25": Bm25}
MAX_QUERY_CHARS = 20_000
_LOOKS_LIKE_NEXI = re.compile(r"\s*//[\w*(@]")


class Request:
    """A query, parsed and resolved against an index."""

    def __init__(self, text: str, options: Ranking, dictionary: Dictionary, structure: Structure) -> None:
        if len(text) > MAX_QUERY_CHARS:
            raise UsageError(f"the query is longer than the limit of {MAX_QUERY_CHARS:,} characters")
        self.text, self.dictionary, self._structure = text, dictionary, structure
        self._missing_tags: list[str] = []
        syntax, paper, paths = options.syntax or "query", options.model == "cosine", None
        if (syntax == "query" and _LOOKS_LIKE_NEXI.match(text)) or (
            syntax == "nexi" and text.lstrip()[:1] == "/"
        ):
            steps = parse_nexi(text)
            tests = [atom for step in steps for atom in atoms(step.filter)]
            abouts = [atom for atom in tests if isinstance(atom, About)]
            resolver = Resolver(
                Group([about.terms for about in abouts], [], []), dictionary, structure, paper
            )
            if not options.vague:
                paths = NexiPaths(
                    steps, {id(about): resolver.condition(about.terms) for about in abouts}, structure
                )
                for names in [step.names for step in steps] + [
                    names for atom in tests for names in atom.path
                ]:
                    self._missing_tags += [
                        name for name in names if name[0] not in "*@" and not structure.has_tag(name)
                    ]
        else:
            resolver = Resolver(self._parse(syntax), dictionary, structure, paper)
        query = resolver.result
        self.search = Search(
            structure, query, Candidates(structure, options, query.condition, paths), options
        )

    def _parse(self, syntax: str) -> Node:
        if syntax == "query":
            return parse_query(self.text, self._has_tag)
        return Loose(words_of(self.text)) if syntax == "plain" else parse_hints(self.text)

    def _has_tag(self, name: str) -> bool:
        found = self._structure.has_tag(name)
        self._missing_tags += [name] * (not found)
        return found

    def notes(self) -> list[str]:
        return [missing_tag(name, self._structure) for name in dict.fromkeys(self._missing_tags)]

    def suggestion(self) -> str | None:
        suggested = self.text
        for word in self.search.query.unknown[:10]:
            is_spelt = len(word.form) > 2 and word.form.isalpha() and word.written not in self._missing_tags
            if is_spelt and (correction := self.dictionary.correction(word.form)):
                suggested = re.sub(rf"(?<!\w){re.escape(word.written)}(?!\w)", correction, suggested)
        return suggested if suggested != self.text else None

    def run(self, k: int) -> Hits:
        search = self.search
        if search.options.expand:
            from xmlsift.retriever.expansion import expansion_terms

            feedback = self._collect(
                search, MODELS[search.options.model](search), search.options.feedback_docs, 1, False
            )
            search.query.terms += expansion_terms(search, feedback.spans)
        options, kind = search.options, search.candidates.kind
        model = MODELS[options.model](search)
        if not (kind is Kind.PASSAGE or (kind is Kind.TAGGED and options.max_chars)):
            return self._collect(search, model, k, options.per_doc or 0, options.overlap)
        # Only the text tells these hits' offsets, so more are ranked until enough have passed.
        asked = k
        while True:
            hits = self._collect(search, model, asked, (options.per_doc or 0) * (not options.max_chars), True)
            if len(kept := _passing(hits, options, k)) == k or len(hits) < asked:
                return hits.keep(kept)
            asked *= 4

    def _collect(self, search: Search, model: Model, k: int, per_doc: int, overlap: bool) -> Hits:
        collector = Collector(search.structure.snapshot.catalog.ranks, min(k, 1 << 40), per_doc, overlap)
        model.collect(collector)
        return Hits(self, search, model, *collector.ranked())


def _passing(hits: Hits, options: Ranking, k: int) -> list[int]:
    """The rows of the first k hits that are short enough and overlap no better one."""
    kept: list[int] = []
    taken: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for start in range(0, len(hits), k):
        block = hits[start : start + k]
        # In order of document, so that each is read once.
        extents = {
            hit.rank: (hit.offset, hit.offset + hit.length)
            for hit in sorted(block, key=lambda hit: hit.number)
        }
        for hit in block:
            (low, high), others = extents[hit.rank], taken[hit.number]
            fits = high - low <= (options.max_chars or high) and len(others) < (options.per_doc or k)
            if fits and (options.overlap or all(high <= first or last <= low for first, last in others)):
                others.append((low, high))
                kept.append(hit.rank - 1)
                if len(kept) == k:
                    return kept
    return kept
