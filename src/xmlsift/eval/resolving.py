"""Turning the XPaths of a run into offsets."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from typing import Protocol, runtime_checkable

import numpy as np

from xmlsift.errors import XmlsiftError
from xmlsift.paths import StrPath
from xmlsift.topics.runs import NOWHERE, Ranking, Run

Element = tuple[str, str]  # document and path


@runtime_checkable
class Locator(Protocol):
    """What evaluation needs from an index."""

    def __contains__(self, doc: str, /) -> bool: ...

    def locate(self, doc: str, paths: Sequence[str], /) -> Sequence[tuple[int, int] | None]:
        """The offset and length of each path's element, or None where the document has none."""


def with_offsets(runs: Sequence[Run], topics: Container[str], index: Locator | StrPath | None) -> list[Run]:
    """The runs, with those that have only paths cut down to `topics` and resolved."""
    pending = {
        number: replace(run, rankings={topic: run.rankings[topic] for topic in run.rankings if topic in topics})
        for number, run in enumerate(runs)
        if not run.has_offsets
    }
    if pending:
        spans = _locate(pending.values(), _opened(index, runs[min(pending)]))
        pending = {number: _resolved(run, spans) for number, run in pending.items()}
    return [pending.get(number, run) for number, run in enumerate(runs)]


def _locate(runs: Iterable[Run], locator: Locator) -> dict[Element, tuple[int, int]]:
    """Locating is costly for each document, so all runs share one call for it."""
    wanted: defaultdict[str, set[str]] = defaultdict(set)
    for run in runs:
        for topic, ranking in run.rankings.items():
            for position, (doc, path) in enumerate(_elements(ranking)):
                if doc not in wanted and doc not in locator:
                    place = f"{run.origin}, {run.place(topic, position)}"
                    raise XmlsiftError(f"{place}: document {doc} is not in the index")
                wanted[doc].add(path)
    return {
        (doc, path): span or (NOWHERE, 0)
        for doc, paths in wanted.items()
        for path, span in zip(paths, locator.locate(doc, list(paths)), strict=True)
    }


def _resolved(run: Run, spans: Mapping[Element, tuple[int, int]]) -> Run:
    rankings, any_found = {}, False
    for topic, ranking in run.rankings.items():
        offsets, lengths = np.reshape([spans[element] for element in _elements(ranking)], (-1, 2)).T
        rankings[topic] = Ranking(ranking.docs, ranking.scores, offsets, lengths, ranking.paths, ranking.lines)
        any_found |= bool((offsets != NOWHERE).any())
    if not any_found:
        raise XmlsiftError(f"{run.origin}: none of its paths is in its document. Is this the right index?")
    return replace(run, rankings=rankings)


def _elements(ranking: Ranking) -> Iterable[Element]:
    return () if ranking.paths is None else zip(ranking.docs.tolist(), ranking.paths.tolist(), strict=True)


def _opened(index: Locator | StrPath | None, run: Run) -> Locator:
    if isinstance(index, Locator):
        return index
    need = f"{run.origin}: its XPaths need an index of the collection (--index)"
    if index is None:
        raise XmlsiftError(need)
    try:
        opened: Locator = import_module("xmlsift").Index.open(index)
    except XmlsiftError as error:
        raise XmlsiftError(f"{need}: {error}") from error
    return opened
