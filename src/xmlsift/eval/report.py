"""The HTML report: one file that needs no network and runs no script."""

import re
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import NamedTuple

from xmlsift.eval import plots
from xmlsift.eval.results import Evaluation
from xmlsift.eval.tables import TEST_NAMES, table
from xmlsift.output import write_output
from xmlsift.paths import StrPath
from xmlsift.topics.choices import Task

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Figure(NamedTuple):
    svg: str
    caption: str


def write_report(
    evaluation: Evaluation,
    path: StrPath,
    *,
    title: str = "Evaluation",
    settings: Mapping[str, object] | None = None,
    lists: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Write the table, plots and settings. `settings` adds to those listed; `lists` adds headed lists."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("xmlsift.eval"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    def figure(template: str, geometry: Mapping[str, object], caption: str) -> Figure:
        svg = templates.get_template(template).render(geometry, caption=caption)
        return Figure(_NOT_IN_XML.sub("\ufffd", svg), caption)

    measure = evaluation.main_measure.name
    curves = figure("curves.svg", plots.precision_recall(evaluation), "Mean over topics, at 101 recall levels.")
    bars = []
    for run in evaluation.contenders or evaluation.runs:
        caption = run.name
        if compared := evaluation.comparisons.get(run.name):
            outcome = "{0.won} won, {0.lost} lost, {0.tied} tied".format(compared[measure])
            caption = f"{run.name} against {evaluation.baseline.name}: {outcome}."
        bars.append(figure("bars.svg", plots.topic_bars(evaluation, run), caption))
    page = templates.get_template("report.html").render(
        title=title,
        evaluation=evaluation,
        table=table(evaluation),
        curves=curves,
        bars=bars,
        lists=lists or {},
        settings={**_settings(evaluation), **(settings or {})},
    )
    write_output(path, [page])


def _settings(evaluation: Evaluation) -> dict[str, object]:
    settings, qrels = evaluation.settings, evaluation.qrels
    listed: dict[str, object] = {"Judgments": f"{qrels.file} ({'passages' if qrels.has_passages else 'documents'})"}
    listed |= {f"Run {run.name}": run.file for run in evaluation.runs if run.file}
    if evaluation.uses_task:
        listed["Task"] = evaluation.task
        if evaluation.task is Task.IN_CONTEXT:
            listed["F-score beta"] = settings.beta
        elif evaluation.task is Task.BEST_ENTRY:
            listed["Entry reach"] = f"{settings.entry_reach} characters"
    listed["Missing topics"] = settings.fate_of_missing
    if evaluation.contenders:
        listed["Baseline"] = evaluation.baseline.name
        listed["Significance"] = f"{TEST_NAMES[settings.test]}, Holm's correction, alpha {settings.alpha:g}"
    listed["Evaluated by"] = f"xmlsift {version('xmlsift')}"
    return listed
