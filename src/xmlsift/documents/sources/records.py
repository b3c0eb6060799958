"""Cuts a stream of many records into documents, holding one at a time."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from xmlsift.documents import limits
from xmlsift.documents.prolog import Prolog
from xmlsift.errors import DocumentError

_ENDINGS = {b"<!--": b"-->", b"<![CDATA[": b"]]>"}
_TAG = rb"""(?P<slash>/?)(?:[\w.-]++:)?+(?P<name>(?i:%b))(?=[\s/>])(?:[^<>"']++|"[^"<]*+"|'[^'<]*+'|["'])*+>"""
_MARKUP = re.compile(rb"<!--.*?(?:-->|\Z)|<!DOCTYPE[^\[>]*\[.*?\]|<[^>]*>?", re.DOTALL)


class Record(NamedTuple):
    xml: bytes
    line: int
    is_whole_file: bool = False


class RecordSplitter:
    """The outermost elements with some local names, in any case; the whole stream if there are fewer than `least`.

    In `lenient` SGML, records hold web pages, whose comments may never end.
    `complain` is told of damage that costs no other record.
    """

    def __init__(
        self,
        chunks: Iterator[bytes],
        prolog: Prolog,
        names: Sequence[str],
        lenient: bool,
        complain: Callable[[str], None],
        least: int = 1,
    ) -> None:
        self.words_outside = 0  # between the records
        self._chunks, self._complain, self._least = chunks, complain, least
        self._names = {name.rpartition(":")[2].encode().lower() for name in names}
        self._root = prolog.root.encode()
        tag = _TAG % b"|".join(map(re.escape, {*self._names, self._root}))
        self._markup = re.compile(b"<%b" % tag if lenient else rb"<(?:!--|!\[CDATA\[|%b)" % tag)
        self._held = bytearray(next(chunks))
        self._whole_until = self._held.rfind(b"<")  # the last tag may be cut by the chunk's end
        self._at = self._closed = prolog.end  # where the search goes on, and where the last record ended
        self._opened: int | None = None  # where the record at hand starts
        self._next_record: int | None = None  # and how far on another seems to, in case it has no end tag
        self._counted, self._line = 0, 1  # an offset, and the line there
        self._count = 0  # of records that have begun
        self._are_flat = False  # once one has proved to have no end, no record is taken to be inside another
        self._is_root_open = self._is_at_end = False

    def __iter__(self) -> Iterator[Record]:
        waiting: list[Record] = []
        for record in self._records():
            waiting.append(record)
            if self._count >= self._least:
                yield from waiting
                waiting.clear()
        if self._count < self._least:
            yield Record(bytes(self._held), 1, is_whole_file=True)

    def _records(self) -> Iterator[Record]:
        while tag := self._next_tag():
            name, closes = bytes(tag["name"]).lower(), bool(tag["slash"])
            if name not in self._names:
                self._is_root_open = not closes and not tag[0].endswith(b"/>")
            elif closes:
                if self._count >= self._least or self._least == 1:
                    self._complain(f"line {self._line_at(tag.start())}: a record ends here whose start tag is missing")
            elif self._read_record(tag, name):
                yield Record(bytes(self._held[self._opened : self._at]), self._line)
                self._opened, self._closed = None, self._at
        rest = self._held[self._at :].strip()
        if self._count >= self._least and (self._is_root_open or (rest and b">" not in rest) or rest.startswith(b"<!")):
            raise DocumentError(f"line {self._line_at(self._at)}: the file is cut short")
        self._count_outside(len(self._held))

    def _read_record(self, start: re.Match[bytes], name: bytes) -> bool:
        """Goes to its end tag. If it has none, goes to where the next record starts."""
        self._count_outside(start.start())
        self._line_at(start.start())
        self._opened, self._next_record = start.start(), None
        self._count += 1
        depth, content = int(not start[0].endswith(b"/>")), start.end() - start.start()
        while depth and (tag := self._next_tag()):
            inner, at = bytes(tag["name"]).lower(), tag.start() - self._opened
            if not tag["slash"] and inner in self._names and self._next_record is None:
                is_first_child = inner != name and not self._held[self._opened + content : tag.start()].strip()
                self._next_record = None if is_first_child else at
                if self._are_flat and not is_first_child:
                    break
            if inner == name:
                depth += -1 if tag["slash"] else not tag[0].endswith(b"/>")
        if depth:
            self._pass_endless_record()
        return not depth

    def _pass_endless_record(self) -> None:
        assert self._opened is not None
        problem = f"line {self._line}: a record that starts here never ends"
        if self._count < self._least and not self._follows_declaration():
            self._at = len(self._held)  # it may well be one document, cut short
        elif self._next_record is not None:
            self._complain(problem)
            self._at, self._are_flat = self._opened + self._next_record, True
        elif self._is_root_open and re.search(rb"%b\s*>\s*\Z" % re.escape(self._root), self._held[-500:], re.I):
            self._complain(problem)
            self._at, self._is_root_open = len(self._held), False
        else:
            raise DocumentError(problem)
        self._opened, self._closed = None, self._at

    def _follows_declaration(self) -> bool:
        """Whether what seems to be the next record surely starts a document."""
        if self._opened is None or self._next_record is None:
            return False
        at = self._opened + self._next_record
        return self._held.find(b"\n<?xml ", max(self._opened, at - 1000), at) >= 0

    def _next_tag(self) -> re.Match[bytes] | None:
        while True:
            end = len(self._held) if self._is_at_end else self._whole_until
            found = self._markup.search(self._held, self._at, end)
            if found is None:
                self._at = max(self._at, self._whole_until)
                if self._is_at_end or not (self._read_on() or self._is_at_end):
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
        self._at = end + len(ending)
        return True

    def _read_on(self) -> bool:
        """Drops what is done with, and adds a chunk if there is one and there is room."""
        if self._count >= self._least:
            done = self._at if self._opened is None else self._opened
            self._count_outside(done)
            self._line_at(done)
            del self._held[:done]
            self._at, self._whole_until, self._counted, self._closed = self._at - done, self._whole_until - done, 0, 0
            self._opened = None if self._opened is None else 0
        if len(self._held) > limits.MAX_BYTES:
            if self._opened is not None and self._next_record is not None and self._count >= self._least:
                return False
            raise DocumentError(f"line {self._line}: {limits.TOO_LARGE}")
        chunk = next(self._chunks, b"")
        if (last := chunk.rfind(b"<")) >= 0:
            self._whole_until = len(self._held) + last
        self._held += chunk
        self._is_at_end = not chunk
        return bool(chunk)

    def _count_outside(self, until: int) -> None:
        between = self._held[self._closed : until]
        if between and not between.isspace():
            self.words_outside += len(_MARKUP.sub(b" ", between).split())
        self._closed = until

    def _line_at(self, offset: int) -> int:
        self._line += self._held.count(b"\n", self._counted, offset)
        self._counted = offset
        return self._line
