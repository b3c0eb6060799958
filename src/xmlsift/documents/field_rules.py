"""Where a vocabulary keeps its fields, by paths in a small part of XPath.

    path      = ["/" | "//"] step (("/" | "//") step)* ["/@" NAME]     or "@" NAME, or "."
    step      = ("*" | NAME ("|" NAME)*) predicate*
    predicate = "[" NUMBER "]" | "[@" NAME [("=" | "!=") VALUE ("|" VALUE)*] "]"

Names match by local name, and all in any letter case.
"""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from xmlsift.errors import UsageError

_NAME = r"(?:[\w.-]+:)?[^\W\d][\w.-]*"
_PREDICATE = re.compile(
    rf"""\[\s*(?:(?P<ordinal>[1-9]\d{{0,8}})
    | @(?P<name>{_NAME})\s*(?:(?P<sign>!?=)\s*(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)'|(?P<bare>[^\]\s]+)))?)\s*\]""",
    re.VERBOSE,
)
_STEP = re.compile(rf"(//?)(\*|{_NAME}(?:\|{_NAME})*)")
_END = re.compile(rf"(?:(/?)/@({_NAME})|/text\(\))?")
_FIELD_NAME = re.compile(r"[^\W\d][\w.-]*")
_RESERVED = ("doc", "title", "heading")


class Predicate(NamedTuple):
    attribute: bytes
    values: tuple[bytes, ...]  # none: it need only be there
    is_negated: bool


class Step(NamedTuple):
    is_child: bool
    names: tuple[str, ...]  # none: any
    ordinal: int
    predicates: tuple[Predicate, ...]


class Path(NamedTuple):
    steps: tuple[Step, ...]
    attribute: bytes

    @property
    def is_anchored(self) -> bool:
        return not self.steps or self.steps[0].is_child


class FieldRule(NamedTuple):
    """The first path that gives a value counts. For a part's field, the paths start from each of its `parts`."""

    paths: list[Path]
    parts: Path | None = None
    is_milestone: bool = False  # the part starts at that element, and lasts until the next


def read_rules(table: Mapping[str, Any]) -> dict[str, FieldRule]:
    """From a `[fields]` table."""
    return {name: _rule(name, entry) for name, entry in table.items()}


def _rule(name: str, entry: Any) -> FieldRule:
    if not _FIELD_NAME.fullmatch(name) or name.lower() in _RESERVED:
        raise UsageError(f"{name!r} cannot be a field's name. Use one word, other than {', '.join(_RESERVED)}")
    if not isinstance(entry, Mapping):
        return FieldRule(_paths(name, entry, "//"))
    if set(entry) not in ({"of", "path"}, {"from", "path"}) or not isinstance(
        parts := entry.get("of", entry.get("from")), str
    ):
        raise UsageError(
            f'the field {name!r} of a part needs {{ of = "tag", path = "..." }}, or `from` for a milestone'
        )
    return FieldRule(_paths(name, entry["path"], "/"), _path(name, parts, "//"), "from" in entry)


def _paths(name: str, entry: Any, start: str) -> list[Path]:
    listed = [entry] if isinstance(entry, str) else entry
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
        raise UsageError(f"the field {name!r} needs a path, or a list of paths")
    return [_path(name, each, start) for each in listed]


def _local(name: str) -> str:
    return name.rpartition(":")[2].lower()


def _path(field: str, written: str, start: str) -> Path:
    text = re.sub(r"\A\.(?=/|\Z)", "", written.strip())
    text = text if text[:1] in "/" else start + text
    steps, at = [], 0
    while (step := _STEP.match(text, at)) and not text.startswith("/text()", at):
        at, ordinal, predicates = step.end(), 0, []
        while found := _PREDICATE.match(text, at):
            at, ordinal = found.end(), int(found["ordinal"] or ordinal)
            if found["name"]:
                value = found["double"] or found["single"] or found["bare"] or ""
                values = tuple(value.encode().lower().split(b"|")) if found["sign"] else ()
                predicates.append(Predicate(_local(found["name"]).encode(), values, found["sign"] == "!="))
        names = () if step[2] == "*" else tuple(map(_local, step[2].split("|")))
        steps.append(Step(step[1] == "/", names, ordinal, tuple(predicates)))
    if not (end := _END.fullmatch(text, at)) or not (steps or end[1] or start == "/"):
        raise UsageError(
            f"the field {field!r}: {written!r} is not a path. Use one such as meta/genre, /book/@id or idno[@type=doi]"
        )
    return Path((*steps, *[Step(False, (), 0, ())] * bool(end[1])), _local(end[2] or "").encode())
