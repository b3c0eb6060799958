"""Cuts a stream of many records into documents, holding one at a time."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xmlsift.documents import limits
from xmlsift.errors import DocumentError

_ENDINGS = {b"<!--": b"-->", b"<![CDATA[": b"]]>"}
# A tag may straddle two chunks, so this much of a chunk's end is searched again.
_OVERLAP = 4096


class Record(NamedTuple):
    xml: bytes
    line: int
    is_whole_file: bool = False


def split_records(chunks: Iterator[bytes], names: Sequence[str], start: int) -> Iterator[Record]:
    """The outermost elements with these local names, in any case; the whole stream if there is none."""
    choices = b"|".join(re.escape(name.rpartition(":")[2].encode()) for name in names)
    markup = re.compile(rb"<(?:!--|!\[CDATA\[|(/?)(?:[\w.-]++:)?+((?i:%b))(?=[\s/>])[^<>]*+>)" % choices)
    held = bytearray(next(chunks))
    at, counted, line = start, 0, 1  # `line` is the line at offset `counted`
    opened, open_name, depth, has_records = 0, b"", 0, False

    while True:
        found = markup.search(held, at)
        ending = _ENDINGS.get(bytes(found[0])) if found else None
        if found and not ending:
            at, name = found.end(), bytes(found[2]).lower()
            if not depth and not found[1]:
                line += held.count(b"\n", counted, found.start())
                counted = opened = found.start()
                open_name, has_records = name, True
            if name == open_name and (depth or not found[1]):
                depth += -1 if found[1] else not found[0].endswith(b"/>")
                if not depth:
                    yield Record(bytes(held[opened:at]), line)
            continue
        if found and ending and (end := held.find(ending, found.end())) >= 0:
            at = end
            continue

        at = found.start() if found else max(at, len(held) - _OVERLAP)
        if has_records:
            done = opened if depth else at
            line += held.count(b"\n", counted, done)
            del held[:done]
            at, opened, counted = at - done, 0, 0
        if len(held) > limits.MAX_BYTES:
            raise DocumentError(f"line {line}: {limits.TOO_LARGE}")
        chunk = next(chunks, b"")
        if not chunk:
            break
        held += chunk
        found = None

    if depth or (has_records and ending):
        raise DocumentError(f"line {line}: a record or comment that starts here never ends")
    if not has_records:
        yield Record(bytes(held), 1, is_whole_file=True)
