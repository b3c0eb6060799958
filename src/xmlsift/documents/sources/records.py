"""Cuts a stream of many records into documents, holding one at a time."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from xmlsift.documents import limits
from xmlsift.documents.document import Document
from xmlsift.documents.prolog import Prolog
from xmlsift.errors import DocumentError

_ENDINGS = {b"<!--": b"-->", b"<![CDATA[": b"]]>"}
_TAG = rb"(?P<slash>/?)(?:[\w.-]++:)?+(?P<name>(?i:%b))(?=[\s/>])[^<>]*+>"


class Record(NamedTuple):
    xml: bytes
    line: int
    is_whole_file: bool = False


class RecordSplitter:
    """The outermost elements with some local names, in any case; the whole stream if there is none.

    In `lenient` SGML, records hold web pages, whose comments may never end.
    `complain` is told of damage that costs no later record.
    """

    def __init__(
        self,
        chunks: Iterator[bytes],
        prolog: Prolog,
        names: Sequence[str],
        lenient: bool,
        complain: Callable[[str], None],
    ) -> None:
        self._chunks, self._complain = chunks, complain
        self._names = {name.rpartition(":")[2].encode().lower() for name in names}
        watched = {*self._names, prolog.root.encode()}
        tag = _TAG % b"|".join(map(re.escape, watched))
        self._markup = re.compile(b"<%b" % tag if lenient else rb"<(?:!--|!\[CDATA\[|%b)" % tag)
        self._held = bytearray(next(chunks))
        self._at = prolog.end  # where the search goes on
        self._opened: int | None = None  # where the record at hand starts
        self._counted, self._line = 0, 1  # an offset, and the line there
        self._has_records = False

    def __iter__(self) -> Iterator[Record]:
        open_name, depth, is_root_open = b"", 0, False
        while tag := self._next_tag():
            name, closes = bytes(tag["name"]).lower(), bool(tag["slash"])
            step = -1 if closes else not tag[0].endswith(b"/>")
            if not depth:
                if name not in self._names:
                    is_root_open = step > 0
                    continue
                line = self._line_at(tag.start())
                if closes:
                    self._complain(f"line {line}: a record ends here whose start tag is missing")
                    continue
                open_name, self._opened, self._has_records = name, tag.start(), True
            depth += step * (name == open_name)
            if not depth:
                yield Record(bytes(self._held[self._opened : self._at]), self._line)
                self._opened = None
        if depth:
            raise DocumentError(f"line {self._line}: a record that starts here never ends")
        if not self._has_records:
            yield Record(bytes(self._held), 1, is_whole_file=True)
        elif is_root_open or self._held[self._at :].strip():
            raise DocumentError(f"line {self._line_at(self._at)}: the file is cut short")

    def _next_tag(self) -> re.Match[bytes] | None:
        held = self._held
        while True:
            found = self._markup.search(held, self._at)
            if found is None:
                # An unfinished tag is searched again once its end has come.
                last = held.rfind(b"<", self._at)
                self._at = last if last >= 0 and held.find(b">", last) < 0 else len(held)
                if not self._read_on():
                    return None
            elif found.lastgroup:
                self._at = found.end()
                return found
            elif not self._pass_aside(found.start(), bytes(found[0])):
                return None

    def _pass_aside(self, start: int, opening: bytes) -> bool:
        self._at, ending, searched = start, _ENDINGS[opening], len(opening)
        while (end := self._held.find(ending, self._at + searched)) < 0:
            searched = max(searched, len(self._held) - self._at - len(ending))
            if not self._read_on():
                return False
        self._at = end
        return True

    def _read_on(self) -> bool:
        """Drops what is done with, and adds a chunk if there is one."""
        if self._has_records:
            done = self._at if self._opened is None else self._opened
            self._line_at(done)
            del self._held[:done]
            self._at, self._counted = self._at - done, 0
            self._opened = None if self._opened is None else 0
        if len(self._held) > limits.MAX_BYTES:
            raise DocumentError(f"line {self._line}: {limits.TOO_LARGE}")
        chunk = next(self._chunks, b"")
        self._held += chunk
        return bool(chunk)

    def _line_at(self, offset: int) -> int:
        self._line += self._held.count(b"\n", self._counted, offset)
        self._counted = offset
        return self._line


def record_id(document: Document, tags: Sequence[str]) -> str:
    """The text of the first of these elements or `@attributes` that has any. Tags are in lower case."""
    for tag in tags:
        name = tag.removeprefix("@").rpartition(":")[2]
        if tag.startswith("@"):
            value = document.attribute(0, name)
        else:
            numbers: list[int] = document.elements["name"].tolist()
            named = (at for at, number in enumerate(numbers) if document.names[number].lower() == name)
            value = next(map(document.text_of, named), None)
        if value and value.strip():
            return value.strip()
    return ""
