"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_INDEX = Path(".search-index")

IndexFolder = Annotated[Path, typer.Option("--index", envvar="SEARCH_INDEX", metavar="DIR", help="The index folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Worker processes. Default: one a core.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, which must share the file system.")
]
Language = Annotated[
    str | None, typer.Option(metavar="CODE", help="The language of documents that name none. Default: en.")
]
MinSupport = Annotated[
    int | None, typer.Option(metavar="N", help="Sentences that must hold a phrase. Default: grows with the collection.")
]
MaxGap = Annotated[int | None, typer.Option(metavar="N", help="Words that a phrase may skip at a time. Default: 1.")]
MaxLength = Annotated[int | None, typer.Option(metavar="N", help="The most words in a phrase. Default: 5.")]
