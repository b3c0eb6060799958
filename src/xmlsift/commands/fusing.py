"""`search fuse`."""

from pathlib import Path
from typing import Annotated

import typer

from xmlsift import fusion
from xmlsift.commands.options import DEFAULT_INDEX, IndexFolder
from xmlsift.commands.running import Depth, RunName, RunOutput, write_and_tell
from xmlsift.output import check_output
from xmlsift.topics.batch import DEFAULT_DEPTH
from xmlsift.topics.choices import FusionMethod, RunFormat, Task


def fuse(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Run files: fol, XPath, TREC or INEX XML.")],
    output: RunOutput,
    method: Annotated[
        FusionMethod, typer.Option(help="rrf adds reciprocal ranks, the others scores.")
    ] = FusionMethod.RRF,
    task: Annotated[Task | None, typer.Option(help="By default the one that the runs declare, else focused.")] = None,
    weight: Annotated[list[float] | None, typer.Option(metavar="W", help="Repeat it, once for each run.")] = None,
    k: Depth = DEFAULT_DEPTH,
    format: Annotated[RunFormat | None, typer.Option(help="By default the one that holds what the runs have.")] = None,
    name: RunName = None,
    index: IndexFolder = DEFAULT_INDEX,
) -> None:
    """Fuse runs into one that is valid for a task. Only a mix of XPaths and offsets needs an index.

    Example: search fuse words.run phrases.run -o both.run
    """
    check_output(output, runs)
    fused = fusion.fuse(
        runs, method=method, task=task, weights=weight or None, k=k, name=name or output.stem, index=index
    )
    natural = RunFormat.FOL if fused.has_offsets else RunFormat.XPATH if fused.has_paths else RunFormat.TREC
    write_and_tell(fused, output, format or natural)
