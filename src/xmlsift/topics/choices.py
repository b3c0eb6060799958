"""The named choices of an experiment, shared by the command line and the API."""

from enum import StrEnum
from typing import NoReturn

from xmlsift.errors import UsageError


class Choice(StrEnum):
    """An option's values. Any other value is a usage error that lists them."""

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise UsageError(f"{value!r} is not one of {', '.join(cls)}")


class Field(Choice):
    TITLE = "title"
    PHRASETITLE = "phrasetitle"
    CASTITLE = "castitle"
    DESCRIPTION = "description"


class Task(Choice):
    FOCUSED = "focused"
    THOROUGH = "thorough"
    IN_CONTEXT = "in-context"
    BEST_ENTRY = "best-entry"

    @property
    def ranks_articles(self) -> bool:
        return self in (Task.IN_CONTEXT, Task.BEST_ENTRY)

    @property
    def forbids_overlap(self) -> bool:
        return self in (Task.FOCUSED, Task.IN_CONTEXT)


class RunFormat(Choice):
    FOL = "fol"
    XPATH = "xpath"
    TREC = "trec"
    INEX = "inex"
