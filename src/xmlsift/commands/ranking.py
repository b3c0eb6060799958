"""Gives a command the ranking options, straight from the fields of retriever.options.SearchOptions."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Annotated, Any

import typer

from xmlsift.errors import UsageError
from xmlsift.retriever.options import PARAMETERS, SearchOptions

_METAVARS = {"tag": "NAME", "max_chars": "N", "per_doc": "N", "file": "GLOB", "doc": "ID", "phrase_weight": "W"}
_Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help=f"Set a model's parameter: {', '.join(PARAMETERS)}."),
]


def _parameters(assignments: list[str]) -> dict[str, float]:
    values = {}
    for assignment in assignments:
        name, _, value = assignment.partition("=")
        name = name.replace("-", "_")
        if name not in PARAMETERS:
            raise UsageError(f"{name!r} is not a parameter. They are: {', '.join(PARAMETERS)}")
        try:
            values[name] = PARAMETERS[name](value)
        except ValueError:
            kind = "whole number" if PARAMETERS[name] is int else "number"
            raise UsageError(f"--set {name} needs a {kind}, not {value!r}") from None
    return values


def with_ranking_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command takes them as keyword arguments: `**options`."""
    own = [each for each in inspect.signature(command).parameters.values() if each.kind is not each.VAR_KEYWORD]
    added = [inspect.Parameter("assignments", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=_Set)]
    for option in fields(SearchOptions):
        if option.name not in PARAMETERS:
            flag = typer.Option(
                f"--{option.name.replace('_', '-')}", metavar=_METAVARS.get(option.name), help=option.metadata["help"]
            )
            annotation = Annotated[option.type, flag]  # type: ignore[name-defined]
            added.insert(-1, added[-1].replace(name=option.name, default=option.default, annotation=annotation))

    @wraps(command)
    def run(assignments: list[str] | None, **arguments: Any) -> None:
        command(**arguments, **_parameters(assignments or []))

    run.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in own + added}
    return run
