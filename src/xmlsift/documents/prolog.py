"""What comes before the root element, and which vocabulary it announces."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from xmlsift.documents.parser import DEFAULT_PROFILE
from xmlsift.documents.settings import Table

_ASIDE = rb"<!--.*?-->|<\?.*?\?>"
_QUOTED = rb""""[^"]*+"|'[^']*+'"""
_DOCTYPE = rb"<!(?i:DOCTYPE)(?:[^\[>\"']++|%b)*+(?:\[(?:%b|%b|[^\]\"'<]++|<)*+\]\s*)?>" % (
    _QUOTED,
    _ASIDE,
    _QUOTED,
)
_PROLOG = re.compile(
    rb"(?:\s++|\xef\xbb\xbf|%b)*+(%b)?(?:\s++|%b)*+(?=<(?:[^\s/>:!?]+:)?([^\s/>!?]+))"
    % (_ASIDE, _DOCTYPE, _ASIDE),
    re.DOTALL,
)
# Markers are looked for up to this far into the root element.
_MARKER_REACH = 2048


class Prolog(NamedTuple):
    end: int
    doctype: bytes
    root: str  # its local name in lower case


def read_prolog(data: bytes) -> Prolog | None:
    """None if the data does not begin as XML does."""
    found = _PROLOG.match(data)
    if not found:
        return None
    return Prolog(found.end(), found[1] or b"", found[2].decode(errors="replace").lower())


class Recognizer:
    """Picks the profile whose `roots` hold the root's name, and one of whose `markers` is near the start."""

    def __init__(self, profiles: Mapping[str, Table]) -> None:
        self._tests = [
            (
                name,
                set(profile.get("roots", ())),
                [marker.lower().encode() for marker in profile.get("markers", ())],
            )
            for name, profile in sorted(profiles.items(), key=lambda entry: "roots" not in entry[1])
            if name != DEFAULT_PROFILE
        ]

    def profile_of(self, data: bytes, prolog: Prolog) -> str:
        head = data[: prolog.end + _MARKER_REACH].lower()
        for name, roots, markers in self._tests:
            if (not roots or prolog.root in roots) and (not markers or any(map(head.__contains__, markers))):
                return name
        return DEFAULT_PROFILE
