"""The settings that an index is built with, and keeps."""

import re
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Self

from xmlsift.documents.settings import ReadSettings, Selection
from xmlsift.errors import UsageError
from xmlsift.languages import require_language
from xmlsift.options import Checked, Choice, require_range

LONGEST_PHRASE, WIDEST_GAP = 12, 10


class Duplication(Choice):
    """The paper's three runs."""

    NONE = "none"
    BOTH = "both"  # in the word index and the phrase index
    HYBRID = "hybrid"  # in the phrase index only


@dataclass(frozen=True)
class Mining(Checked):
    phrases: bool = True
    duplicate: Duplication = Duplication.HYBRID
    min_support: int | None = None  # in sentences; None scales it with the collection
    max_gap: int = 1
    max_length: int = 5

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("min-support", self.min_support, 1, 2**31 - 1)
        require_range("max-gap", self.max_gap, 0, WIDEST_GAP)
        require_range("max-length", self.max_length, 2, LONGEST_PHRASE)


@dataclass(frozen=True)
class Layout:
    """xmlsift's reading of constants that the paper leaves to other works. All count characters."""

    min_inline: int = 3  # in an inline phrase
    min_sibling: int = 5  # in a text node beside it
    min_fragment: int = 150
    max_fragment: int = 8000

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            require_range(name, value, 1, 2**31 - 1)


@dataclass(frozen=True)
class IndexSettings:
    reading: ReadSettings
    selection: Selection = field(default_factory=Selection)
    layout: Layout = Layout()
    mining: Mining = Mining()

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(**{part.name: part.type(**stored[part.name]) for part in fields(cls)})  # type: ignore[operator]

    def updated(self, options: dict[str, Any]) -> Self:
        """These settings with the given options, by their field names. None leaves one as it is."""
        given = {name: value for name, value in options.items() if value is not None}
        parts = {}
        for part in fields(self):
            own = {entry.name: given.pop(entry.name) for entry in fields(part.type) if entry.name in given}  # type: ignore[arg-type]
            parts[part.name] = replace(getattr(self, part.name), **own)
        if given:
            raise UsageError(f"unknown option: {', '.join(given)}")
        require_language(parts["reading"].language)
        return replace(self, **parts)


def parse_size(size: str | int) -> int:
    """Bytes, from a number or a text such as 512M or 1.5G."""
    found = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([KMGT]?)I?B?\s*", str(size).upper())
    total = int(float(found[1]) * 1024 ** " KMGT".index(found[2] or " ")) if found else 0
    if total < 1024:
        raise UsageError(f"{size!r} is not an amount of memory, such as 512M or 2G")
    return total
