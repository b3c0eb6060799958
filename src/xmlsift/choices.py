"""Options that take one of a few named values."""

from enum import StrEnum
from typing import NoReturn

from xmlsift.errors import UsageError


class Choice(StrEnum):
    """Any other value is a usage error that lists the right ones."""

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise UsageError(f"{value!r} is not one of {', '.join(cls)}")
