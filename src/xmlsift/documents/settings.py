"""How files are read: the user's settings, and the profiles of known vocabularies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from xmlsift.documents import roles
from xmlsift.documents.field_rules import read_rules
from xmlsift.documents.rules import Layer, read_attribute_selectors, read_selectors
from xmlsift.documents.sources.filenames import Kind, matches, parse_name
from xmlsift.errors import UsageError

Table = Mapping[str, Any]
DEFAULT_PROFILE, HTML_PROFILE = "default", "html"


def _read_toml(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"{path} is not valid TOML in UTF-8: {error}") from None


@cache
def builtin_profiles() -> dict[str, Table]:
    return {path.stem: _read_toml(path) for path in sorted(Path(__file__).with_name("profiles").glob("*.toml"))}


@dataclass(frozen=True)
class ReadSettings:
    """All that decides what a file's documents are. An index keeps a copy, profiles included."""

    language: str = "en"  # of documents that name none
    record: str | None = None
    id: str | None = None
    roles: Mapping[str, str | list[str]] = field(default_factory=dict)  # role -> selectors
    fields: Table = field(default_factory=dict)  # see field_rules.py
    profiles: Mapping[str, Table] = field(default_factory=builtin_profiles, repr=False)

    def __post_init__(self) -> None:
        read_rules(self.fields)
        for role, selectors in self.roles.items():
            if role not in roles.ROLES:
                raise UsageError(f"{role!r} is not a role. Roles are: {', '.join(roles.ROLES)}")
            if not isinstance(selectors, str | list) or not all(isinstance(part, str) for part in selectors):
                raise UsageError(f"the role {role!r} needs a list of tags")
            (read_attribute_selectors if role == "text" else read_selectors)(selectors)

    @property
    def splits_records(self) -> bool:
        return self.record != "none"

    def layers(self, profile: str) -> list[Layer]:
        """The user's roles, then those of the profile, of the one that it extends, and of the default."""
        names = dict.fromkeys([profile, self.profiles[profile].get("extends", DEFAULT_PROFILE), DEFAULT_PROFILE])
        return [self.roles, *(self.profiles[name].get("roles", {}) for name in names)]


@dataclass(frozen=True)
class Selection:
    """Which files to read. The patterns apply inside archives too."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("include", "exclude"):
            given = getattr(self, name)
            object.__setattr__(self, name, (given,) if isinstance(given, str) else tuple(map(str, given)))

    def excludes(self, path: str) -> bool:
        return matches(path, (pattern.rstrip("/") + end for pattern in self.exclude for end in ("", "/*")))

    def wants(self, kind: Kind) -> bool:
        """reStructuredText beside documents is mostly their source, so it is read only when a pattern asks for it."""
        return bool(self.include) if kind is Kind.NOTES else kind is not Kind.OTHER

    def admits(self, path: str) -> bool:
        if self.exclude and self.excludes(path):
            return False
        return not self.include or matches(path, self.include) or parse_name(path).kind in (Kind.TAR, Kind.ZIP)


EVERYTHING = Selection()

_FILE_KEYS = {
    "language": str,
    "record": str,
    "id": str,
    "include": list,
    "exclude": list,
    "roles": dict,
    "fields": dict,
}
_TOML_TYPES = {str: "string", list: "list", dict: "table"}


def read_settings_file(path: Path) -> dict[str, Any]:
    """A settings file's entries, as options of `xmlsift.build`."""
    entries = _read_toml(path)
    for key, value in entries.items():
        if key not in _FILE_KEYS:
            raise UsageError(f"{path}: {key!r} is not a setting. Settings are: {', '.join(_FILE_KEYS)}")
        if not isinstance(value, _FILE_KEYS[key]):
            raise UsageError(f"{path}: {key!r} must be a {_TOML_TYPES[_FILE_KEYS[key]]}")
    return entries
