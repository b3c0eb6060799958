"""What all settings share: named choices, and the checks on the fields of a frozen dataclass."""

from collections.abc import Collection
from dataclasses import Field, field, fields
from enum import StrEnum
from numbers import Integral, Real
from typing import Any, NoReturn, get_args

from xmlsift.errors import UsageError

Texts = tuple[str, ...]  # one may be given by itself

_HUGE = 10**9
# What a value of each annotation must be, and how to say so.
_KINDS: dict[Any, tuple[type, str]] = {int: (Integral, "a whole number"), float: (Real, "a number"), str: (str, "text")}


class Choice(StrEnum):
    """Any other value is a usage error that lists the right ones."""

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise UsageError(f"{value!r} is not one of {', '.join(cls)}")


def option(default: Any, help: str, low: float | None = None, high: float = _HUGE) -> Any:
    """A field with its help and range, from which the terminal and the server make their own options."""
    return field(default=default, metadata={"help": help, "range": None if low is None else (low, high)})


def given_as(option: Field[Any]) -> Any:
    """The type of an option in the terminal and in a URL."""
    return list[str] | None if option.type == Texts | None else option.type


def require_range(name: str, value: float | None, low: float, high: float = float("inf")) -> None:
    if value is not None and not low <= value <= high:
        bounds = f"at least {low}" if high == float("inf") else f"from {low} to {high}"
        raise UsageError(f"{name} must be {bounds}, not {value}")


def require_kind(name: str, value: object, annotation: Any) -> None:
    kind, wording = _KINDS.get(annotation, (object, ""))
    if not isinstance(value, kind):
        raise UsageError(f"{name} must be {wording}, not {value!r}")


def _texts(name: str, value: object) -> Texts:
    values = tuple(value) if isinstance(value, Collection) and not isinstance(value, str) else (value,)
    for each in values:
        require_kind(name, each, str)
    return values


class Checked:
    """The base of frozen dataclasses that check each field's type and range. Choices may be given by name."""

    def __post_init__(self) -> None:
        for entry in fields(self):  # type: ignore[arg-type]
            name, value = entry.name.replace("_", "-"), getattr(self, entry.name)
            kinds: tuple[Any, ...] = get_args(entry.type) or (entry.type,)
            annotation = kinds[0]
            if value is None and type(None) in kinds:
                continue
            if annotation == Texts:
                object.__setattr__(self, entry.name, _texts(name, value))
                continue
            require_kind(name, value, annotation)
            if issubclass(annotation, Choice):
                try:
                    object.__setattr__(self, entry.name, annotation(value))
                except UsageError as error:
                    raise UsageError(f"{name}: {error}") from None
            if bounds := entry.metadata.get("range"):
                require_range(name, value, *bounds)
