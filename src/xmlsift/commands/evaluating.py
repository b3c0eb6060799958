"""`search eval`: score runs against judgments, and compare them."""

from pathlib import Path
from typing import Annotated

import typer

from xmlsift.commands.console import print_data, print_json, printable, warn
from xmlsift.commands.options import DEFAULT_INDEX, IndexFolder, Json
from xmlsift.eval import tables
from xmlsift.eval.results import Evaluation
from xmlsift.eval.scoring import evaluate
from xmlsift.eval.settings import PairedTest, Settings, TableFormat
from xmlsift.output import check_output
from xmlsift.topics.choices import Task

Format = Annotated[TableFormat, typer.Option("--format", help="How to print the table.")]
QrelsFile = Annotated[Path, typer.Option(metavar="FILE", help="Judgments, of passages or of documents.")]
PerTopic = Annotated[
    bool, typer.Option("--per-topic", help="Print each topic's scores too, with the runs side by side.")
]
Report = Annotated[
    Path | None, typer.Option("--report", metavar="FILE.html", help="Write a report with plots to this file.")
]


def eval(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Run files: fol, XPath, TREC or INEX XML.")],
    qrels: QrelsFile,
    task: Annotated[Task | None, typer.Option(help="By default the one that the runs declare, else focused.")] = None,
    measure: Annotated[
        list[str] | None,
        typer.Option("--measure", "-m", metavar="NAME", help="Such as MAiP or RR@10. Repeat it, or use commas."),
    ] = None,
    index: IndexFolder = DEFAULT_INDEX,
    baseline: Annotated[str | None, typer.Option(metavar="RUN", help="By default the first run.")] = None,
    test: Annotated[PairedTest, typer.Option(help="The paired significance test.")] = Settings.test,
    alpha: Annotated[float, typer.Option(help="The significance level.")] = Settings.alpha,
    skip_missing: Annotated[
        bool, typer.Option("--skip-missing", help="Leave out judged topics that a run lacks, as inex_eval does.")
    ] = Settings.skip_missing,
    beta: Annotated[float, typer.Option(help="The F-score's beta in the in-context task.")] = Settings.beta,
    entry_reach: Annotated[
        int, typer.Option(metavar="CHARS", help="The distance at which a best-entry result scores 0.")
    ] = Settings.entry_reach,
    per_topic: PerTopic = False,
    format: Format = TableFormat.TEXT,
    json: Json = False,
    report: Report = None,
) -> None:
    """Score runs against judgments, and compare them with a baseline. Only XPath runs need an index.

    Example: search eval words.run phrases.run --qrels qrels.txt --report report.html
    """
    if report:
        check_output(report, [*runs, qrels])
    evaluation = evaluate(
        runs,
        qrels,
        task=task,
        measures=[name for names in measure or [] for name in names.replace(",", " ").split()],
        index=index,
        baseline=baseline,
        settings=Settings(skip_missing, beta, entry_reach, test, alpha),
    )
    if report:
        from xmlsift.eval.report import write_report

        write_report(evaluation, report)
    print_evaluation(evaluation, TableFormat.JSON if json else format, per_topic)


def print_evaluation(evaluation: Evaluation, format: TableFormat = TableFormat.TEXT, per_topic: bool = False) -> None:
    """Print the table to standard output, and the warnings to standard error."""
    for warning in evaluation.warnings:
        warn(f"warning: {warning}")
    if format is TableFormat.JSON:
        for record in evaluation.records(per_topic):
            print_json(record)
    elif format is TableFormat.CSV:
        print_data(printable(tables.as_csv(evaluation.records(per_topic))))
    elif format is TableFormat.TEXT:
        print(printable("\n\n".join(map(tables.as_text, tables.tables_of(evaluation, per_topic)))))
    else:
        render = tables.as_markdown if format is TableFormat.MARKDOWN else tables.as_latex
        print_data(printable("\n\n".join(map(render, tables.tables_of(evaluation, per_topic)))))
