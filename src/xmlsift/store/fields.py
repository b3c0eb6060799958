"""Writes a segment's fields, which kernels/fields.py reads. Each is a column: its distinct values, and rows."""

from array import array
from typing import Any

import numpy as np

from xmlsift.store.columns import compressed_strings, offsets_of, string_arrays
from xmlsift.store.kernels.fields import Scope
from xmlsift.store.kernels.tables import pack_table
from xmlsift.text.fields import Fields

_ROW = 4  # numbers
_BYTES_A_VALUE = 200


class FieldWriter:
    def __init__(self) -> None:
        self._columns: dict[tuple[str, int], tuple[dict[str, int], array[int]]] = {}
        self.memory = 0

    def add(self, fields: Fields, doc: int, position: int) -> None:
        """The document starts at this position."""
        for name, values in fields.of_document.items():
            self._add(name, Scope.DOCUMENT, values, doc, 0, 0)
        for scope, own in ((Scope.PART, fields.of_parts), (Scope.MILESTONE, fields.of_milestones)):
            for name, parts in own.items():
                for first, stop, lead, values in parts:
                    self._add(name, scope, values, position + first, stop - first, lead)

    def _add(self, name: str, scope: int, values: list[str], start: int, words: int, lead: int) -> None:
        numbers, rows = self._columns.get((name, scope)) or self._columns.setdefault((name, scope), ({}, array("I")))
        for value in values:
            if value not in numbers:
                numbers[value] = len(numbers)
                self.memory += _BYTES_A_VALUE + 4 * len(value)
            rows.extend((start, numbers[value], words, lead))
        self.memory += 16 * _ROW * len(values)

    def arrays(self) -> dict[str, Any]:
        columns = self._columns.values()
        rows = np.frombuffer(b"".join(rows for _, rows in columns), np.uintc).reshape(-1, _ROW)
        starts = [offsets_of([len(rows) // _ROW for _, rows in columns]), offsets_of([len(own) for own, _ in columns])]
        return {
            "field_names": compressed_strings(name for name, _ in self._columns),
            "field_columns": np.column_stack([*starts, [*(scope for _, scope in self._columns), 0]]).astype(np.int64),
            "field_rows": pack_table(rows),
            **string_arrays("field_values", (value for values, _ in columns for value in values)),
        }
