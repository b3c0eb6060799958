"""Runs as users give them: files, Run objects or scores by topic and document; alone, in a list or by name."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from xmlsift.errors import UsageError
from xmlsift.paths import StrPath
from xmlsift.topics.choices import Task
from xmlsift.topics.run_reader import read_run
from xmlsift.topics.runs import Run

RunSource = Run | StrPath | Mapping[Any, Mapping[Any, float]]
Runs = RunSource | Iterable[RunSource] | Mapping[str, RunSource]


def load_runs(sources: Runs) -> list[Run]:
    """Each under a name of its own: its run id, else its file's name, else its path."""
    given: Any = [sources] if isinstance(sources, Run | str | os.PathLike) or _holds_scores(sources) else sources
    if isinstance(given, Mapping):
        return [replace(_loaded(source), name=name) for name, source in given.items()]
    runs = list(map(_loaded, given))
    if not runs:
        raise UsageError("no run was given")
    namings = (
        [run.name for run in runs],
        [Path(run.file).name if run.file else run.name for run in runs],
        [run.file or run.name for run in runs],
        [f"{run.name} ({number})" for number, run in enumerate(runs, 1)],
    )
    names = next(names for names in namings if len(set(names)) == len(runs))
    return [replace(run, name=name) for run, name in zip(runs, names, strict=True)]


def _holds_scores(source: object) -> bool:
    """Whether it is one run by topic, and not several by name."""
    if not isinstance(source, Mapping) or not all(isinstance(docs, Mapping) for docs in source.values()):
        return False
    return not any(isinstance(next(iter(docs.values()), None), Mapping) for docs in source.values())


def _loaded(source: RunSource) -> Run:
    if isinstance(source, Mapping):
        return Run.from_dict(source)
    return source if isinstance(source, Run) else read_run(source)


def declared_task(runs: Sequence[Run]) -> Task:
    declared = {Task(run.task) for run in runs if run.task}
    if len(declared) > 1:
        raise UsageError(f"the runs are for different tasks ({', '.join(sorted(declared))}): choose one with --task")
    return declared.pop() if declared else Task.FOCUSED
