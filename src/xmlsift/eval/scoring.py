"""Evaluating runs against judgments."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import shorten

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.eval.checks import TaskRules, check_ids
from xmlsift.eval.curves import PERCENTS
from xmlsift.eval.judgments import Qrels, QrelsSource, as_qrels
from xmlsift.eval.measures import Answer, Measure, Unit, parse_measure
from xmlsift.eval.resolving import Locator, with_offsets
from xmlsift.eval.results import Evaluation, RunScores, main_measure
from xmlsift.eval.settings import Settings
from xmlsift.paths import StrPath
from xmlsift.topics.choices import Task
from xmlsift.topics.run_sources import Runs, declared_task, load_runs
from xmlsift.topics.runs import Run


def evaluate(
    runs: Runs,
    qrels: QrelsSource,
    *,
    task: Task | str | None = None,
    measures: str | Iterable[str] = (),
    index: Locator | StrPath | None = None,
    baseline: str | None = None,
    settings: Settings | None = None,
) -> Evaluation:
    """Score runs, given as files or in memory, and compare them with `baseline` (by default the first).

    `task` defaults to the one that the runs declare, else focused; `measures` to those that suit the task,
    the judgments and the runs. `index`, open or a folder, is used only to resolve XPaths.
    """
    settings = settings or Settings()
    chosen = [parse_measure(name) for name in ([measures] if isinstance(measures, str) else measures)]
    qrels = as_qrels(qrels)
    loaded = load_runs(runs)
    task = Task(task) if task else declared_task(loaded)
    chosen = list(dict.fromkeys(chosen)) or _default_measures(loaded, qrels, task)
    baseline_position = _position(baseline, loaded)
    for run in loaded:
        check_ids(run, qrels)
    if passage_measures := [measure for measure in chosen if measure.unit is not Unit.DOCUMENTS]:
        _check_possible(passage_measures, loaded, qrels, task)
        loaded = with_offsets(loaded, qrels.topics, index)
    warnings: list[str] = []
    scores = [_score(run, qrels, chosen, task, settings, warnings) for run in loaded]
    return Evaluation(scores, scores[baseline_position], chosen, task, qrels, settings, warnings)


def _position(baseline: str | None, runs: Sequence[Run]) -> int:
    for position, run in enumerate(runs):
        if baseline is None or baseline == run.name or (run.file and Path(baseline) == Path(run.file)):
            return position
    raise UsageError(f"the baseline {baseline!r} is not among the runs: {', '.join(run.name for run in runs)}")


def _default_measures(runs: Sequence[Run], qrels: Qrels, task: Task) -> list[Measure]:
    unit = Unit.DOCUMENTS
    if qrels.has_passages and all(run.has_offsets or run.has_paths for run in runs):
        unit = Unit.ARTICLES if task.ranks_articles else Unit.CHARACTERS
    return [parse_measure(name) for name in unit.value]


def _check_possible(measures: Sequence[Measure], runs: Sequence[Run], qrels: Qrels, task: Task) -> None:
    name = measures[0].name
    if not qrels.has_passages:
        raise UsageError(f"{name} needs judged passages, and {qrels.file} judges whole documents")
    for run in runs:
        if not (run.has_offsets or run.has_paths):
            raise UsageError(f"{name} needs offsets or paths, and {run.origin} names only documents")
    for measure in measures:
        if measure.unit is Unit.ARTICLES and not task.ranks_articles:
            raise UsageError(f"{measure.name} needs --task in-context or --task best-entry")


def _score(
    run: Run, qrels: Qrels, measures: list[Measure], task: Task, settings: Settings, warnings: list[str]
) -> RunScores:
    """Score one run, and add to `warnings`."""
    reads_passages = any(measure.unit is not Unit.DOCUMENTS for measure in measures)
    curve_unit = main_measure(measures).unit
    rules = TaskRules(run, task)
    rows, curve = {}, np.zeros(len(PERCENTS))
    for topic, ranking in run.rankings.items():
        answer = Answer(ranking, qrels.topics.get(topic, {}), task, settings)
        if ranking and reads_passages:
            rules.check(topic, answer.spans)
        if ranking and answer.judged:
            rows[topic] = {measure.name: measure.score(answer) for measure in measures}
            curve += answer.curve(curve_unit)
    warnings += rules.warnings()
    missing = [topic for topic in qrels.topics if topic not in rows]
    if missing:
        share = f"{len(missing)} of {len(qrels.topics)} judged topics, {settings.fate_of_missing}"
        warnings.append(f"{run.origin}: no results for {share}: {shorten(', '.join(missing), 60)}")
    if not settings.skip_missing:
        rows |= {topic: {measure.name: 0.0 for measure in measures} for topic in missing}
    topics = {topic: rows[topic] for topic in sorted(rows, key=lambda topic: (len(topic), topic))}
    return RunScores(run.name, run.file, topics, missing, curve / len(topics))
