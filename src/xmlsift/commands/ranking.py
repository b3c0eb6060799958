"""Gives a command the ranking options, or just those of matching, straight from retriever.options.OPTIONS."""

from dataclasses import Field
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import typer

from xmlsift.commands.options import with_options
from xmlsift.errors import UsageError
from xmlsift.options import given_as
from xmlsift.retriever.options import FILE_OPTIONS, MATCHING_OPTIONS, OPTIONS, PARAMETERS

_METAVARS = {
    "tag": "NAME",
    "max_chars": "N",
    "per_doc": "N",
    "file": "GLOB",
    "doc": "ID",
    "where": "CONDITION",
    "phrase_weight": "W",
    "rerank_model": "NAME",
    "ranker": "FILE",
    "synonyms": "FILE",
}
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
        number: Any = PARAMETERS[name].type
        try:
            values[name] = number(value)
        except ValueError:
            kind = "whole number" if number is int else "number"
            raise UsageError(f"--set {name} needs a {kind}, not {value!r}") from None
    return values


def _gather(assignments: list[str] | None, **options: Any) -> dict[str, Any]:
    return options | _parameters(assignments or [])


def _flag(option: Field[Any]) -> Parameter:
    name = f"--{option.name.replace('_', '-')}"
    flag = typer.Option(name, metavar=_METAVARS.get(option.name), help=option.metadata["help"])
    annotation = Annotated[given_as(option), flag]  # type: ignore[valid-type]
    return Parameter(option.name, Parameter.KEYWORD_ONLY, default=option.default, annotation=annotation)


_FLAGS = [_flag(option) for name, option in OPTIONS.items() if name not in PARAMETERS]
_ASSIGNMENTS = Parameter("assignments", Parameter.KEYWORD_ONLY, default=None, annotation=_Set)
_gather.__signature__ = Signature([*_FLAGS, _ASSIGNMENTS])  # type: ignore[attr-defined]


def _gather_matching(**options: Any) -> dict[str, Any]:
    return options


_gather_matching.__signature__ = Signature(list(map(_flag, MATCHING_OPTIONS.values())))  # type: ignore[attr-defined]

# The command gets them as a dict, in its parameter `options`.
with_ranking_options = with_options("options", _gather)
with_matching_options = with_options("options", _gather_matching)


def files_among(options: dict[str, Any]) -> list[Path]:
    return [options[name] for name in FILE_OPTIONS if options.get(name)]
