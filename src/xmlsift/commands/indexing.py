"""`search index` and `search remove`."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from xmlsift.commands.console import counted, report_reading, warn
from xmlsift.commands.options import (
    DEFAULT_INDEX,
    IndexFolder,
    Language,
    MaxGap,
    MaxLength,
    MinSupport,
    Scheduler,
    Workers,
)
from xmlsift.errors import UsageError
from xmlsift.indexer import update
from xmlsift.indexer.progress import Listener, Progress
from xmlsift.indexer.resources import DEFAULT_MEMORY
from xmlsift.paths import MANIFEST
from xmlsift.settings import Duplication

_QUIET_SECONDS = 0.3


@contextmanager
def progress_bar() -> Iterator[Listener | None]:
    """On a terminal only, and only once the work has taken long enough to want one."""
    started, bar = time.monotonic(), None

    def show(progress: Progress) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - started > _QUIET_SECONDS:
            from rich import progress as rich
            from rich.console import Console

            columns = (
                rich.TextColumn("{task.description}"),
                rich.BarColumn(),
                rich.TimeElapsedColumn(),
                rich.TimeRemainingColumn(),
            )
            # No refreshing thread: with one, workers could not be forked.
            drawn = rich.Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True)
            bar = exits.enter_context(drawn), drawn.add_task("")
        if bar:
            label = f"{progress.stage}: {progress.documents:,} documents" if progress.total else progress.stage
            bar[0].update(
                bar[1], description=label, completed=progress.done, total=progress.total or None, refresh=True
            )

    with ExitStack() as exits:
        yield show if sys.stderr.isatty() else None


def build_with_progress(paths: list[Path], folder: Path, **options: Any) -> update.BuildReport:
    with progress_bar() as listener:
        report = update.build(paths, folder, progress=listener, **options)
    report_reading(report)
    return report


def index(
    paths: Annotated[list[Path] | None, typer.Argument(metavar="PATH...", help="Folders, files or archives.")] = None,
    index: IndexFolder = DEFAULT_INDEX,
    language: Language = None,
    record: Annotated[str | None, typer.Option(metavar="TAG", help="Each such element is a document; or none.")] = None,
    id: Annotated[str | None, typer.Option(metavar="TAG", help="The element or attribute with a record's id.")] = None,
    include: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Read only such files.")] = None,
    exclude: Annotated[list[str] | None, typer.Option(metavar="GLOB", help="Read no such file or folder.")] = None,
    settings: Annotated[Path | None, typer.Option(metavar="FILE", help="A TOML file, for roles and fields.")] = None,
    duplicate: Annotated[
        Duplication | None,
        typer.Option(help="Duplicate inline elements for no index, both, or the phrase index only. Default: hybrid."),
    ] = None,
    min_support: MinSupport = None,
    max_gap: MaxGap = None,
    max_length: MaxLength = None,
    phrases: Annotated[bool | None, typer.Option(help="Mine phrases, as is the default.")] = None,
    remine: Annotated[bool, typer.Option("--remine", help="Mine the phrases again now.")] = False,
    embed: Annotated[bool | None, typer.Option(help="Add vectors, to search by meaning too; or drop them.")] = None,
    embed_model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The model for --embed: a name on the Hugging Face hub, or a folder."),
    ] = None,
    workers: Workers = None,
    memory: Annotated[str, typer.Option(metavar="SIZE", help="For all workers together.")] = DEFAULT_MEMORY,
    scheduler: Scheduler = None,
) -> None:
    """Build an index, or update one with what has changed. Options that are not given stay as they were.

    Example: search index articles/ --index my.index
    """
    options = {name: value for name, value in locals().items() if name not in ("paths", "index")}
    if not paths and not (index / MANIFEST).exists():
        raise UsageError("name the files to index, as in: search index articles/")
    started = time.monotonic()
    report = build_with_progress(paths or [], index, **options)
    counts = {
        "moved": report.moved,
        "dropped": report.dropped,
        "copies or old versions": report.superseded,
        "left out": len(report.failures),
        "other files skipped": report.skipped,
    }
    changes = f"{report.added:,} read" + "".join(f", {count:,} {what}" for what, count in counts.items() if count)
    warn(f"{index}: {counted(report.documents, 'document')} ({changes}) in {time.monotonic() - started:.1f} s")
    raise typer.Exit(1 if report.failures else 0)


def remove(
    docs: Annotated[list[str] | None, typer.Argument(metavar="[DOC...]", help="Document ids.")] = None,
    path: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Remove all that came from this folder or file.")
    ] = None,
    index: IndexFolder = DEFAULT_INDEX,
) -> None:
    """Remove documents from the index. Their files are not touched, and indexing them again brings them back.

    Example: search remove olive-oil
    """
    if not docs and not path:
        raise UsageError("name documents by id, or a folder with --path")
    report = update.remove(docs or [], index, paths=path or [])
    report_reading(report)
    warn(f"{index}: {counted(report.documents, 'document')} ({report.dropped:,} removed)")
