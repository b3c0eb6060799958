"""The few fields that say where a result is from."""

from collections.abc import Mapping
from typing import Any


def _listed(value: Any) -> list[str]:
    return value if isinstance(value, list) else [] if value is None else [str(value)]


def of_work(meta: Mapping[str, Any]) -> str:
    """As `Wang et al. 2012`."""
    names = [name.partition(", ")[0] for name in _listed(meta.get("author"))]
    authors = f"{names[0]} et al." if names[2:] else " and ".join(names)
    return " ".join(filter(None, [authors, *_listed(meta.get("year"))]))


def of_part(meta: Mapping[str, Any]) -> str:
    """As `HAMLET, p. 12`."""
    return ", ".join([*_listed(meta.get("speaker")), *(f"p. {page}" for page in _listed(meta.get("page")))])
