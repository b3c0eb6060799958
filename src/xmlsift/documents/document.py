"""A document: its XML, its text and its element table."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents import roles
from xmlsift.documents.kernels.markup import element_fields

# The fields are described in xmlsift/kernels/structs.pxd.
ELEMENT = np.dtype([(field, np.int32) for field in element_fields()])

_ATTRIBUTE = re.compile(rb"""\s+([^\s=/>]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_TAG_NAME = re.compile(rb"<[^\s/>]+")
_STEP = re.compile(r"(?:[^/\[]*:)?([^/\[:]+)(?:\[(\d+)\])?")


def start_tag_attributes(xml: bytes, start: int = 0) -> tuple[dict[str, str], int]:
    """The attributes, as written, of the tag at `start`, and where its name ends."""
    name = _TAG_NAME.match(xml, start)
    at = name_end = name.end() if name else start
    attributes = {}
    while found := _ATTRIBUTE.match(xml, at):
        attributes[found[1].decode(errors="replace")] = (found[2] or found[3] or b"").decode(errors="replace")
        at = found.end()
    return attributes, name_end


def unescaped_attributes(written: dict[str, str]) -> dict[str, str]:
    """By local name, in lower case."""
    import html

    return {name.rpartition(":")[2].lower(): html.unescape(value) for name, value in reversed(written.items())}


def inherit(xml: bytes, attributes: dict[str, str]) -> bytes:
    """The XML with those of the attributes added to its root that the root lacks."""
    if not attributes:
        return xml
    own, name_end = start_tag_attributes(xml)
    quoted = {key: value.replace('"', "&quot;") for key, value in attributes.items() if key not in own}
    added = "".join(f' {key}="{value}"' for key, value in quoted.items())
    return xml[:name_end] + added.encode() + xml[name_end:]


class Document:
    """Elements are numbered in order. Their `start` and `end` count `characters`: all text nodes, joined.

    Those are the offsets that users see, unless some text was supplied (see supplying.py); `extent` allows for that.
    """

    def __init__(self, xml: bytes, profile: str, characters: Any, element_rows: Any, names: Sequence[str]) -> None:
        self.xml = xml
        self.profile = profile
        self.characters = characters
        self.element_rows = element_rows
        self.names = names  # local names, by the number in an element's `name`
        self.title = -1  # an element's number, if there is one
        self.has_supplied_text = False

    @property
    def length(self) -> int:
        return int(self.characters.size) // 4

    @cached_property
    def text(self) -> str:
        return str(self.characters, "utf-32-le", "replace")

    @cached_property
    def elements(self) -> NDArray[np.void]:
        return np.frombuffer(self.element_rows, ELEMENT)

    def name(self, element: int) -> str:
        return self.names[int(self.elements["name"][element])]

    def text_of(self, element: int) -> str:
        row = self.elements[element]
        return str(memoryview(self.characters)[4 * int(row["start"]) : 4 * int(row["end"])], "utf-32-le", "replace")

    def attributes(self, element: int) -> dict[str, str]:
        return unescaped_attributes(start_tag_attributes(self.xml, int(self.elements["source_start"][element]))[0])

    def attribute(self, element: int, name: str) -> str | None:
        return self.attributes(element).get(name.lower())

    def children(self, element: int) -> Iterator[int]:
        after, child = self.elements["after"], element + 1
        while child < after[element]:
            yield child
            child = int(after[child])

    def lineage(self, element: int) -> list[int]:
        """The element's ancestors from the root down, and then itself."""
        parents, line = self.elements["parent"], []
        while element >= 0:
            line.append(element)
            element = int(parents[element])
        return line[::-1]

    def path(self, element: int) -> str:
        ordinals = self.elements["ordinal"]
        return "".join(f"/{self.name(step)}[{ordinals[step]}]" for step in self.lineage(element))

    def find(self, path: str) -> int | None:
        """The element at a path such as /article[1]/sec[2]; a step without a number means the first."""
        elements, element = self.elements, -1
        for step in path.removeprefix("/").split("/"):
            found = _STEP.fullmatch(step)
            if not found:
                return None
            peers = (elements["parent"] == element) & (elements["ordinal"] == min(int(found[2] or 1), 2**30))
            element = next((peer for peer in np.flatnonzero(peers).tolist() if self.name(peer) == found[1]), -1)
            if element < 0:
                return None
        return element

    def around(self, start: int, end: int) -> int:
        """The smallest element of the source that holds these characters."""
        elements = self.elements
        holds = (elements["start"] <= start) & (elements["end"] >= end) & (elements["traits"] & roles.SUPPLIED == 0)
        return int(np.flatnonzero(holds)[-1])

    @cached_property
    def supplied(self) -> NDArray[np.void]:
        """The rows of the outermost supplied elements."""
        elements = self.elements
        is_supplied = elements["traits"] & roles.SUPPLIED != 0
        rows = elements[is_supplied]
        outermost: NDArray[np.void] = rows[~is_supplied[rows["parent"]]]
        return outermost

    def offsets(self, places: NDArray[Any]) -> NDArray[np.int64]:
        """Places in `characters` as offsets in the source's own text nodes."""
        if not self.has_supplied_text:
            return places
        starts, lengths = self.supplied["start"], self.supplied["end"] - self.supplied["start"]
        passed = starts.searchsorted(places)
        totals, ends = np.append(0, np.cumsum(lengths)), np.append(0, self.supplied["end"])
        result: NDArray[np.int64] = np.maximum(places, ends[passed]) - totals[passed]
        return result

    def extent(self, element: int) -> tuple[int, int]:
        """An element's offset and length."""
        row = self.elements[element]
        start, end = self.offsets(np.array([row["start"], row["end"]])).tolist()
        return start, end - start
