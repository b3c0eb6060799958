"""The outcome of an evaluation: scores by run and topic, and comparisons with a baseline."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from xmlsift.eval.judgments import Qrels
from xmlsift.eval.measures import Measure, Unit
from xmlsift.eval.settings import Settings
from xmlsift.eval.significance import holm, p_value
from xmlsift.topics.choices import Task
from xmlsift.topics.runs import Floats

_ROUNDING_NOISE = 1e-12


@dataclass(frozen=True)
class RunScores:
    name: str
    file: str | None
    topics: dict[str, dict[str, float]] = field(repr=False)  # by topic, then by measure
    missing: list[str]  # judged topics that the run lacks
    curve: Floats = field(repr=False)  # mean interpolated precision at the 101 recall levels

    @cached_property
    def means(self) -> dict[str, float]:
        rows = list(self.topics.values())
        return {measure: fmean(row[measure] for row in rows) for measure in rows[0]}

    def differences(self, baseline: "RunScores", measure: str) -> dict[str, float]:
        """By how much this run beats the baseline, on the topics that both were scored on."""
        shared = [topic for topic in self.topics if topic in baseline.topics]
        exact = {topic: self.topics[topic][measure] - baseline.topics[topic][measure] for topic in shared}
        return {topic: value if abs(value) > _ROUNDING_NOISE else 0.0 for topic, value in exact.items()}


class Comparison(NamedTuple):
    """One run against the baseline, on one measure."""

    gain: float | None  # relative: 0.1 is 10% better. None if the baseline scores 0
    won: int
    lost: int
    tied: int
    p: float
    p_adjusted: float  # by Holm's method, over the runs compared on this measure


@dataclass(frozen=True)
class Evaluation:
    """`evaluation["name"].means["MAiP"]` is a run's score; `evaluation[0]` is the first run."""

    runs: list[RunScores]
    baseline: RunScores = field(repr=False)
    measures: list[Measure]
    task: Task
    qrels: Qrels
    settings: Settings
    warnings: list[str]

    def __getitem__(self, run: str | int) -> RunScores:
        return self.runs[run] if isinstance(run, int) else {each.name: each for each in self.runs}[run]

    def __iter__(self) -> Iterator[RunScores]:
        return iter(self.runs)

    @property
    def contenders(self) -> list[RunScores]:
        return [run for run in self.runs if run is not self.baseline]

    @property
    def main_measure(self) -> Measure:
        return main_measure(self.measures)

    @property
    def uses_task(self) -> bool:
        return any(measure.unit is not Unit.DOCUMENTS for measure in self.measures)

    @cached_property
    def comparisons(self) -> dict[str, dict[str, Comparison]]:
        """By run, then by measure, for every run but the baseline."""
        table: dict[str, dict[str, Comparison]] = {run.name: {} for run in self.contenders}
        for measure in self.baseline.means if table else ():
            base = self.baseline.means[measure]
            samples = [np.array([*run.differences(self.baseline, measure).values()]) for run in self.contenders]
            ps = [p_value(sample, self.settings.test) for sample in samples]
            for run, sample, p, adjusted in zip(self.contenders, samples, ps, holm(ps), strict=True):
                gain = run.means[measure] / base - 1 if base else None
                won, lost = int((sample > 0).sum()), int((sample < 0).sum())
                table[run.name][measure] = Comparison(gain, won, lost, len(sample) - won - lost, p, adjusted)
        return table

    def records(self, per_topic: bool = False) -> list[dict[str, Any]]:
        """What `--json` prints: a record for each run's means, after those of its topics."""
        records: list[dict[str, Any]] = []
        for run in self.runs:
            if per_topic:
                records += [{"run": run.name, "topic": topic, **row} for topic, row in run.topics.items()]
            counts = {"topics": len(run.topics), "missing": len(run.missing)}
            records.append({"run": run.name, "topic": "all", **run.means, **counts})
            if comparisons := self.comparisons.get(run.name):
                records[-1]["baseline"] = self.baseline.name
                records[-1]["comparison"] = {name: each._asdict() for name, each in comparisons.items()}
        return records


def main_measure(measures: list[Measure]) -> Measure:
    """The measure that plots show: an average precision if there is one, else the first."""
    return next((each for each in measures if each.name in ("MAiP", "MAgP", "MAP")), measures[0])
