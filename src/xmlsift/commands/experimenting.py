"""`search experiment`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from xmlsift import sample
from xmlsift.commands.console import printable, warn
from xmlsift.commands.evaluating import Format, PerTopic, Report, print_evaluation
from xmlsift.commands.options import Json, Language, MaxGap, MaxLength, MinSupport
from xmlsift.commands.running import TopicField
from xmlsift.errors import UsageError
from xmlsift.eval.settings import TableFormat
from xmlsift.experiment import run_experiment
from xmlsift.output import check_output
from xmlsift.topics.choices import Field


def experiment(
    path: Annotated[Path | None, typer.Argument(metavar="[PATH]", help="The collection. Default: the sample.")] = None,
    topics: Annotated[Path | None, typer.Option(metavar="FILE", help="Its topics.")] = None,
    qrels: Annotated[Path | None, typer.Option(metavar="FILE", help="Its judgments.")] = None,
    field: TopicField = Field.TITLE,
    language: Language = None,
    min_support: MinSupport = None,
    max_gap: MaxGap = None,
    max_length: MaxLength = None,
    per_topic: PerTopic = False,
    format: Format = TableFormat.TEXT,
    json: Json = False,
    report: Report = None,
) -> None:
    """Repeat the paper's experiment: the cosine model with and without inline duplication.

    Example: search experiment articles/ --topics topics.xml --qrels qrels.txt --report report.html
    """
    if path is None and topics is None and qrels is None:
        warn("This is the sample, whose judgments are model-labelled: it shows the method and proves nothing.")
        path, topics, qrels = sample.DOCUMENTS, sample.TOPICS, sample.JUDGMENTS
    if path is None or topics is None or qrels is None:
        raise UsageError("give PATH, --topics and --qrels together, or none of them for the sample")
    if report:
        check_output(report, [path, topics, qrels])
    mining: dict[str, Any] = {
        "min_support": min_support,
        "max_gap": max_gap,
        "max_length": max_length,
        "language": language,
    }
    result = run_experiment(path, topics, qrels, field, announce=lambda name: warn(f"running: {name}"), **mining)
    lists = {
        f"Phrases that duplication {verb} ({count:,}), most frequent first": [
            f"{phrase.text} ({phrase.support:,})" for phrase in phrases
        ]
        for verb, (count, phrases) in (("gains", result.gained), ("loses", result.lost))
    }
    if report:
        from xmlsift.eval.report import write_report

        check_output(report, result.files)
        write_report(result.evaluation, report, title="Inline duplication", settings=result.settings, lists=lists)
    print_evaluation(result.evaluation, TableFormat.JSON if json else format, per_topic)
    if format is TableFormat.TEXT and not json:
        for heading, lines in lists.items():
            print(printable(f"\n{heading}:" + "".join(f"\n  {line}" for line in lines)))
    for problem in result.problems:
        warn(f"left out: {problem}")
    raise typer.Exit(1 if result.problems else 0)
