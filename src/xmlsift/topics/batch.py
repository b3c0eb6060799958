"""Searches for many topics at once, on every core or on a cluster."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from xmlsift.errors import DamagedIndexError, MissingExtraError, ModelError, UsageError, XmlsiftError
from xmlsift.index import Index
from xmlsift.paths import StrPath
from xmlsift.retriever.options import search_options
from xmlsift.retriever.results.hits import Hits
from xmlsift.topics.choices import Field, Task
from xmlsift.topics.runs import Ranking, Run
from xmlsift.topics.tasks import shape
from xmlsift.topics.topic_files import Topic, read_topics
from xmlsift.workers import Workers

DEFAULT_DEPTH = 1500
# Fewer topics than this for each worker are done before one has started.
_TOPICS_A_WORKER = 16

Topics = StrPath | Mapping[str, str] | Iterable[Topic]


@dataclass
class BatchRun(Run):
    problems: list[str] = field(default_factory=list)  # a line for each topic left out
    unknown_words: dict[str, list[str]] = field(default_factory=dict)  # by topic: those that the index lacks


def topic_list(topics: Topics) -> tuple[list[Topic], list[str]]:
    """Also gives a line for each topic that cannot be read."""
    if isinstance(topics, str | os.PathLike):
        return read_topics(Path(topics))
    if isinstance(topics, Mapping):
        return [Topic(str(key), text, text, text, text) for key, text in topics.items()], []
    return list(topics), []


def search_topic(index: Index, topic: Topic, field: Field, k: int, options: dict[str, Any]) -> Hits | str:
    """The topic's hits, or why it has none."""
    text = topic.text(field)
    if not text.strip():
        return f"topic {topic.id}: it has no {field}"
    syntax = "nexi" if field is Field.CASTITLE else "inex" if topic.inex else "plain"
    try:
        return index.search(text, k, **{"syntax": syntax, **options})
    except (DamagedIndexError, MissingExtraError, ModelError):  # which no other topic would escape
        raise
    except XmlsiftError as error:
        return f"topic {topic.id}: {error}"


@dataclass(frozen=True)
class _Searcher:
    index: Index
    k: int
    field: Field
    task: Task
    with_paths: bool
    options: dict[str, Any]

    def search_all(self, topics: list[Topic]) -> list[tuple[Ranking, list[str]] | str]:
        """For each: its results and its unknown words, or why it has none."""
        found = (search_topic(self.index, topic, self.field, self.k, self.options) for topic in topics)
        return [hits if isinstance(hits, str) else (self._ranking(hits), hits.unknown_words) for hits in found]

    def _ranking(self, hits: Hits) -> Ranking:
        if not self.with_paths:
            found = Ranking(hits.docs(), hits.scores, *hits.extents())
            return shape(found, self.task) if self.task.ranks_articles else found
        # A path names a whole element, so a passage or loose text grows to the one around it and may overlap.
        return shape(Ranking(hits.docs(), hits.scores, *hits.extents(elements=True), *hits.columns("path")), self.task)


def run_topics(
    index: Index,
    topics: Topics,
    k: int = DEFAULT_DEPTH,
    *,
    field: Field | str = Field.TITLE,
    task: Task | str = Task.FOCUSED,
    name: str = "xmlsift",
    paths: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> BatchRun:
    """`topics` is a topic file or folder, or query texts by id. `options` are those of Index.search.

    `paths` makes every result a whole element with its path, as the xpath and inex formats need.
    A topic that cannot be read or run is named in the result's `problems`, and stops no other.
    """
    run = BatchRun(name, task=Task(task))
    topics, run.problems = topic_list(topics)
    options = {key: value for key, value in options.items() if value is not None}
    checked = search_options(**options)
    if checked.filters.overlap and Task(task).forbids_overlap:
        raise UsageError(f"the {task} task allows no overlap; use --task thorough")
    if Task(task) is Task.THOROUGH:
        options["overlap"] = True
    elif Task(task) is Task.BEST_ENTRY:
        options["per_doc"] = 1
    index.search("", k, **{**options, "syntax": "plain"})  # a wrong option fails once, not for every topic

    searcher = _Searcher(index, k, Field(field), Task(task), paths, options)
    if not scheduler and workers is None and checked.reranker:
        workers = 1  # a reranker runs on every core by itself, and a user's function cannot be sent to a worker
    with Workers(workers, scheduler) as pool:
        count = max(1, min(pool.count, len(topics) // _TOPICS_A_WORKER))
        shares = pool.map(searcher.search_all, [topics[start::count] for start in range(count)])
    for number, topic in enumerate(topics):
        result = shares[number % count][number // count]
        if isinstance(result, str):
            run.problems.append(result)
        else:
            run.rankings[topic.id], unknown = result
            run.unknown_words |= {topic.id: unknown} if unknown else {}
    return run
