"""What comes before the root element, and which vocabulary it announces."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from xmlsift.documents import limits
from xmlsift.documents.settings import DEFAULT_PROFILE, Table
from xmlsift.documents.sources.streams import CHUNK

_ASIDE = rb"<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)"
_QUOTED = rb""""[^"]*+"|'[^']*+'"""
_SUBSET = rb"""\[(?:%b|%b|[^\]"'<]++|<)*+\]""" % (_ASIDE, _QUOTED)
_DOCTYPE = rb"""<!(?i:DOCTYPE)(?:[^\[>"']++|%b)*+(?:%b\s*+)?>""" % (_QUOTED, _SUBSET)
_FILLER = rb"(?:\s++|\xef\xbb\xbf|%b)*+" % _ASIDE
_ROOT = rb"<(?=[A-Za-z_\x80-\xff])(?:[^\s/>:!?]++:)?([^\s/>!?]++)"
_PROLOG = re.compile(rb"%b(%b)?%b(?=%b)" % (_FILLER, _DOCTYPE, _FILLER, _ROOT), re.DOTALL)
_OPENING = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<[?!]")
# Markers are looked for up to this far into the root element.
_MARKER_REACH = 2048


class Prolog(NamedTuple):
    end: int
    doctype: bytes
    root: str  # its local name in lower case
    is_declared: bool  # as XML, or by a DOCTYPE


def read_prolog(data: bytes) -> Prolog | None:
    """None if the data does not begin as XML does."""
    found = _PROLOG.match(data)
    if not found:
        return None
    is_declared = bool(found[1]) or b"<?xml" in data[: found.end()]
    return Prolog(found.end(), found[1] or b"", found[2].decode(errors="replace").lower(), is_declared)


def read_head(chunks: Iterator[bytes]) -> tuple[bytes, Prolog | None]:
    """The first chunk, or as many as a long prolog needs."""
    head = next(chunks, b"")
    while not (prolog := read_prolog(head)) and _OPENING.match(head) and len(head) < limits.MAX_BYTES:
        more = b"".join(islice(chunks, 1 + len(head) // CHUNK))
        if not more:
            break
        head += more
    return head, prolog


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
