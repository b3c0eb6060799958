"""Cuts CSV, TSV and JSON Lines into rows, however a spreadsheet or an editor saved them."""

import csv
import io
import json
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import chain, islice

from xmlsift.decoding import decode
from xmlsift.documents import limits
from xmlsift.errors import DocumentError

Row = tuple[int, list[str]]  # with its line

_SEPARATORS = ",;\t|"
_NOTHING = re.compile(r"[\s\ufeff\x1a]*(?:```\w*\s*)?")  # a blank row, or the fence around pasted data
_SAMPLED_LINES = 200
_LONGEST_NAME, _MOST_NAME_WORDS = 80, 8
_BINARY_SAMPLE, _BINARY_NULS = 4096, 4


def require_text(text: str) -> str:
    """Text may hold a stray NUL, but compressed data and images have one in every few hundred bytes."""
    if text.count("\0", 0, _BINARY_SAMPLE) >= _BINARY_NULS:
        raise DocumentError("it is binary data, not text")
    return text


def read_lines(chunks: Iterator[bytes]) -> Iterator[str]:
    """With their ends."""
    waiting: list[bytes] = []
    for chunk in chunks:
        # A carriage return at the very end may be half of a line end.
        end = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1)) + 1
        if end:
            yield from io.StringIO(require_text(decode(b"".join([*waiting, chunk[:end]]))), newline="")
            waiting.clear()
        waiting.append(chunk[end:])
        if sum(map(len, waiting)) > limits.MAX_BYTES:
            raise DocumentError(f"a line is {limits.TOO_LONG}")
    yield from io.StringIO(require_text(decode(b"".join(waiting))), newline="")


def json_records(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Each line, with its number. If the first is no whole object, the file is read as an array or as a series."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if not _NOTHING.fullmatch(line))
    opening = list(islice(filled, 2))
    if not opening:
        raise DocumentError("the file is empty")
    if not any(line.startswith("{") and line.rstrip().endswith("}") for _, line in opening) or opening[0][1][0] == "[":
        yield from _json_values(chain(opening, filled))
        return
    for number, line in chain(opening, filled):
        if not line.endswith(("\n", "\r")) and not _is_json(line):
            raise DocumentError(f"line {number}: the file is cut short")
        yield number, line.lstrip("\ufeff")


def _is_json(text: str) -> bool:
    try:
        json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def _json_values(lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    parts, size = [], 0
    for _, line in lines:
        parts.append(line)
        if (size := size + len(line)) > limits.MAX_BYTES:
            raise DocumentError(f"it is {limits.TOO_LONG}. Write it as JSON Lines, an object a line")
    text, decoder = "".join(parts).strip(), json.JSONDecoder(strict=False)
    is_array, between = text.startswith("["), re.compile(r"[\s,]*")
    at, line_number, stop = int(is_array), 1, len(text) - is_array
    while (start := between.match(text, at).end()) < stop or (is_array and text[start:] != "]"):  # type: ignore[union-attr]
        try:
            end = decoder.raw_decode(text, start)[1]
        except json.JSONDecodeError as error:
            raise DocumentError(f"line {error.lineno}: not JSON: {error.msg}") from None
        yield (line_number := line_number + text.count("\n", at, start)), text[start:end]
        line_number, at = line_number + text.count("\n", start, end), end


class Table:
    """`columns` are the header's names, or made-up ones if there is no header."""

    def __init__(self, lines: Iterator[str], usual_separator: str, warn: Callable[[str], None]) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_BYTES))
        sample = list(islice(lines, _SAMPLED_LINES))
        stated = re.fullmatch(r'"?sep=(.)"?\s*', sample[0]) if sample else None
        sample[:1] = ["\n"] if stated else sample[:1]
        self._separator = stated[1] if stated else _separator_of(sample, usual_separator)
        self._lines, self._warn = chain(sample, lines), warn
        self._is_ended = True  # whether the last line had a line end
        self._fault = ""  # told after the rows that came before it
        rows = (row for row in self._read() if not _NOTHING.fullmatch("".join(row[1])))
        first_rows = list(islice(rows, _SAMPLED_LINES // 4))
        if not first_rows:
            raise DocumentError(self._fault or "the file is empty")
        top = _header_row([cells for _, cells in first_rows])
        if top:
            warn(f"what stands above the header in line {first_rows[top][0]} was not indexed")
        header, following = first_rows[top][1], [cells for _, cells in first_rows[top + 1 :]]
        has_header = _are_names(header, following)
        self.columns = [name.strip() for name in header] if has_header else _made_up_names(header)
        self._rows = chain(first_rows[top + has_header :], rows)

    def __iter__(self) -> Iterator[Row]:
        """A last row that is short and has no line end was cut."""
        held: Row | None = None
        is_ragged = False
        for row in self._rows:
            if held:
                is_ragged |= len(held[1]) < len(self.columns)
                yield held
            held = row
        if held and not self._is_ended and not is_ragged and len(held[1]) < len(self.columns):
            raise DocumentError(f"line {held[0]}: the file is cut short")
        if held:
            yield held
        if self._fault:
            raise DocumentError(self._fault)

    def _read(self) -> Iterator[Row]:
        """A stray quote would swallow the lines after it, so its own line is then read as having no quoting."""
        returned: deque[str] = deque()
        taken: list[str] = []

        def feed() -> Iterator[str]:
            while line := returned.popleft() if returned else next(self._lines, ""):
                taken.append(line)
                self._is_ended = line.endswith(("\n", "\r"))
                yield line

        number = 1
        while True:
            try:
                for cells in csv.reader(
                    feed(), delimiter=self._separator, strict=True, skipinitialspace=self._separator != "\t"
                ):
                    yield number, cells
                    number += len(taken)
                    taken.clear()
                return
            except csv.Error as error:
                if "end of data" in str(error) and not self._is_ended:
                    self._fault = f"line {number}: the file is cut short, or a quote is never closed"
                    return
                if self._separator != "\t":  # where tabs part the cells, quotes are seldom special
                    self._warn(f"line {number}: a quote is out of place, so quotes were read as text there")
                yield number, taken[0].rstrip("\r\n").split(self._separator)
                returned.extendleft(reversed(taken[1:]))
                number += 1
                taken.clear()


def _separator_of(lines: list[str], usual: str) -> str:
    """The one that gives most rows the same number of cells, two at least."""

    def merit(separator: str) -> tuple[float, bool]:
        rows = [cells for cells in csv.reader(lines, delimiter=separator) if any(cells)]
        width, count = max(Counter(map(len, rows)).items(), key=lambda entry: entry[::-1], default=(0, 0))
        quotes = sum(cell.count('"') for cells in rows for cell in cells)  # the right one leaves fewest
        has_header = any(len(cells) == width and all(map(_is_name, cells)) for cells in rows[:10])
        return (count / len(rows) + has_header / 2 - min(quotes, 10) / 100 if width > 1 else 0), separator == usual

    return max(_SEPARATORS, key=merit)


def _header_row(rows: list[list[str]]) -> int:
    """Titles and notes above it fill fewer cells."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    usual = max(Counter(filled).items(), key=lambda entry: entry[::-1])[0]
    top = next(at for at, count in enumerate(filled) if count >= max(min(usual, 2), 0.7 * usual))
    return top if all(map(_is_name, rows[top])) else 0


def _is_name(cell: str) -> bool:
    return len(cell) <= _LONGEST_NAME and len(cell.split()) <= _MOST_NAME_WORDS


def _are_names(header: list[str], rows: list[list[str]]) -> bool:
    """Not if its first cell has digits just where those below it do, as ids have."""
    shapes = [re.sub(r"\d+", "0", cells[0].strip()) for cells in (header, *rows[:3])]
    return all(map(_is_name, header)) and not ("0" in shapes[0] and len(set(shapes)) == 1)


def _made_up_names(cells: list[str]) -> list[str]:
    has_id = len(cells) > 1 and len(cells[0].split()) == 1
    return ["id"] * has_id + (["text"] if len(cells) == 1 + has_id else [""] * (len(cells) - has_id))
