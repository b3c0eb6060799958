"""Reading and writing the text files of an experiment."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from xmlsift.decoding import decode
from xmlsift.errors import XmlsiftError
from xmlsift.paths import StrPath

_COMMENT_LINE = re.compile(r"^[ \t]*#+(?:[ \t].*)?$", re.MULTILINE)
_HASH_LINE = re.compile(r"^#.*$", re.MULTILINE)
_WHOLE_NUMBER = re.compile(r"[-+]?[0-9]{1,18}")


def read_text(path: StrPath) -> str:
    """The text of a plain or gzipped file, with every line end as a line feed."""
    try:
        data = Path(path).read_bytes()
        if data.startswith(b"\x1f\x8b"):
            data = gzip.decompress(data)
    except (OSError, EOFError, zlib.error) as error:
        raise XmlsiftError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
    text = decode(data, is_markup=True)
    if "\0" in text:
        raise XmlsiftError(f"{path}: not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def is_markup(text: str) -> bool:
    return re.match(r"\s*<", text) is not None


def split_lines(text: str) -> list[str]:
    """All lines. Comments become blank, so that line numbers hold. If every line starts with #, ids do."""
    if "#" in text:
        text = _COMMENT_LINE.sub("", text)
        text = rest if (rest := _HASH_LINE.sub("", text)).strip() else text
    lines = text.split("\n")
    return [_unquoted(line) for line in lines] if re.match(r'\s*"', text) else lines


def _unquoted(line: str) -> str:
    """Spreadsheets and R put fields in quotes."""
    try:
        return " ".join(next(csv.reader([line], delimiter="\t" if "\t" in line else " ")))
    except csv.Error:
        return line


def filled(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, each with its number."""
    return ((number, line) for number, line in enumerate(lines, 1) if line and not line.isspace())


def whole_number(text: str, meaning: str, takes_point: bool = False) -> int:
    """Raises ValueError with a cause for users, to which the caller adds file and line. pandas writes 1 as 1.0."""
    text = re.sub(r"\.0+$", "", text) if takes_point and "." in text else text
    if not _WHOLE_NUMBER.fullmatch(text):
        raise ValueError(f"the {meaning} must be a whole number, not {text[:40]!r}")
    return int(text)
