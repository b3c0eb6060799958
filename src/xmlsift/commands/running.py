"""`search run`."""

from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from xmlsift.commands.console import counted, warn
from xmlsift.commands.options import DEFAULT_INDEX, IndexFolder, Scheduler, Workers
from xmlsift.commands.ranking import files_among, with_ranking_options
from xmlsift.index import Index
from xmlsift.output import check_output
from xmlsift.topics.batch import DEFAULT_DEPTH, run_topics
from xmlsift.topics.choices import Field, RunFormat, Task
from xmlsift.topics.run_writer import write_run
from xmlsift.topics.runs import Run

TopicField = Annotated[Field, typer.Option("--field", help="The part of each topic to search for.")]
TopicFile = Annotated[Path, typer.Argument(metavar="TOPICS", help="INEX, TREC or BEIR topics, or `id text` lines.")]
RunOutput = Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The run file to write.")]
RunName = Annotated[str | None, typer.Option(metavar="ID", help="The run's id. Default: the file's name.")]
Depth = Annotated[int, typer.Option("-k", metavar="N", help="Results for each topic.")]

_TOPICS_NAMED = 20


@with_ranking_options
def run(
    topics: TopicFile,
    output: RunOutput,
    index: IndexFolder = DEFAULT_INDEX,
    k: Depth = DEFAULT_DEPTH,
    format: Annotated[RunFormat, typer.Option(help="The run file's format.")] = RunFormat.FOL,
    task: Annotated[Task, typer.Option(help="The INEX task whose rules the run obeys.")] = Task.FOCUSED,
    field: TopicField = Field.TITLE,
    name: RunName = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    *,
    options: dict[str, Any],
) -> None:
    """Search for every topic of a file, and write a run file.

    Example: search run topics.xml -o context.run
    """
    check_output(output, [topics, *files_among(options)])
    if format is RunFormat.TREC:
        options["per_doc"] = 1  # the format has one line a document, and k should count those
    options |= {"field": field, "task": task, "name": name or output.stem, "workers": workers, "scheduler": scheduler}
    with_paths = format in (RunFormat.XPATH, RunFormat.INEX)
    result = run_topics(Index.open(index), topics, k, paths=with_paths, **options)
    for problem in result.problems:
        warn(f"left out: {problem}")
    _tell_of_unknown_words(result.unknown_words)
    if not result.rankings:
        raise typer.Exit(1)
    write_and_tell(result, output, format)
    raise typer.Exit(1 if result.problems else 0)


def write_and_tell(run: Run, output: Path, format: RunFormat) -> None:
    write_run(run, output, format)
    results = sum(map(len, run.rankings.values()))
    warn(f"{output}: {counted(results, 'result')} for {counted(len(run.rankings), 'topic')}")


def _tell_of_unknown_words(by_topic: dict[str, list[str]]) -> None:
    for topic, words in islice(by_topic.items(), _TOPICS_NAMED):
        warn(f"topic {topic}: the index lacks {', '.join(words)}")
    if len(by_topic) > _TOPICS_NAMED:
        warn(f"and words of {counted(len(by_topic) - _TOPICS_NAMED, 'more topic')}")
