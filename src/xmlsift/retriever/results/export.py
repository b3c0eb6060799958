"""Results as tables."""

import csv
import io
import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from xmlsift.errors import UsageError
from xmlsift.output import write_output
from xmlsift.paths import StrPath
from xmlsift.retriever.request import Request

LONGEST_CELL = 32_767  # in Excel, which spills what is longer into the next rows
_CITING = ("author", "year", "source", "doi", "speaker", "page")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_ROWS_A_CHUNK = 256


class Exportable:
    """Results whose columns are their own attributes, or fields of the index."""

    request: Request
    own_columns: tuple[str, ...]
    usual_columns: tuple[str, ...]  # `*` stands for the fields that cite a result

    def rows(self, columns: Sequence[str]) -> Iterator[Sequence[Any]]:
        raise NotImplementedError

    def checked(self, columns: str | Sequence[str] | None) -> list[str]:
        """Names, or a text of them with commas between; each field by the name that `meta` has for it."""
        fields = self.request.searchable.fields
        if columns is None:
            citing = [name for name in _CITING if name in fields]
            return [each for name in self.usual_columns for each in (citing if name == "*" else [name])]
        names = [name.strip() for name in (columns.split(",") if isinstance(columns, str) else columns)]
        for name in names:
            if name not in self.own_columns and name not in fields:
                raise UsageError(f"{name!r} is not one of {', '.join(self.own_columns)}, and {fields.missing(name)}")
        return list(dict.fromkeys(name if name in self.own_columns else fields.own_name(name) for name in names))

    def csv_chunks(self, columns: str | Sequence[str] | None = None) -> Iterator[str]:
        names = self.checked(columns)
        return csv_chunks(names, self.rows(names))

    def to_csv(self, path: StrPath, columns: str | Sequence[str] | None = None) -> None:
        write_output(path, self.csv_chunks(columns))


def csv_chunks(columns: list[str], rows: Iterator[Sequence[Any]]) -> Iterator[str]:
    """Excel needs the byte order mark to take it for UTF-8."""
    yield "\ufeff" + _lines([list(map(_cell, columns))])
    cut = 0
    while chunk := [list(map(_cell, row)) for row in islice(rows, _ROWS_A_CHUNK)]:
        for row in chunk:
            for at, cell in enumerate(row):
                if type(cell) is str and len(cell) > LONGEST_CELL // 2 and (shorter := _fitted(cell)) != cell:
                    row[at], cut = shorter, cut + 1
        yield _lines(chunk)
    if cut:
        logging.getLogger("xmlsift").warning("cells cut to the most that Excel holds: %s. JSON has them whole", cut)


def _lines(rows: Iterable[Sequence[Any]]) -> str:
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


def _fitted(text: str) -> str:
    """Excel counts UTF-16 units."""
    units = text.encode("utf-16-le")
    return text if len(units) <= 2 * LONGEST_CELL else units[: 2 * LONGEST_CELL - 2].decode("utf-16-le", "ignore") + "…"


def _cell(value: Any) -> Any:
    """Text that a spreadsheet would take for a formula gets an apostrophe."""
    if type(value) is not str:
        if not isinstance(value, list | dict):
            return value
        is_texts = isinstance(value, list) and all(isinstance(each, str) for each in value)
        value = "; ".join(value) if is_texts else json.dumps(value, ensure_ascii=False)
    if not value.isprintable():
        value = _CONTROLS.sub("\ufffd", value)
    return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
