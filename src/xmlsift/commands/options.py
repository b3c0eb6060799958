"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_INDEX = Path(".search-index")

IndexFolder = Annotated[
    Path, typer.Option("--index", envvar="SEARCH_INDEX", metavar="DIR", help="The index folder.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
