"""Options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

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

Command = Callable[..., None]


def with_options(name: str, gather: Callable[..., Any]) -> Callable[[Command], Command]:
    """Gives a command the options of `gather` in place of its parameter `name`, which gets what that returns."""
    shared = inspect.signature(gather).parameters

    def decorate(command: Command) -> Command:
        own = [each for each in inspect.signature(command).parameters.values() if each.name != name]
        parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (*own, *shared.values())]

        @wraps(command)
        def run(**arguments: Any) -> None:
            gathered = gather(**{option: arguments.pop(option) for option in shared})
            command(**arguments, **{name: gathered})

        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate
