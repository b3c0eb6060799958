"""What attributes say about places: the numbers of a list's items, and the columns of a CALS table's cells."""

from functools import cache

from xmlsift.documents import roles
from xmlsift.documents.document import Document
from xmlsift.documents.numerals import numeral, whole_number

_STYLE_ATTRIBUTES = ("type", "list-type", "numeration", "ol-style")
_MOST_COLUMNS = 100


def item_numbers(document: Document, element: int) -> dict[int, bytes]:
    """The marker of each item of a numbered list that does not spell out its own."""
    kinds, attributes = document.elements["kind"], document.attributes(element)
    style = next((attributes[name] for name in _STYLE_ATTRIBUTES if name in attributes), "1")
    items = [child for child in document.children(element) if kinds[child] == roles.ITEM]
    step = -1 if "reversed" in attributes else 1
    number = whole_number(attributes.get("start") or attributes.get("startingnumber"), len(items) if step < 0 else 1)
    markers = {}
    for item in items:
        own = document.attributes(item)
        number = whole_number(own.get("value") or own.get("override") or own.get("n"), number)
        if roles.LABEL not in kinds[item + 1 : item + 2]:
            markers[item] = f"{numeral(number, style)}. ".encode()
        number += step
    return markers


class ColumnNames:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._columns = cache(self._columns_of)

    def place_of(self, cell: int, free: int) -> tuple[int, int]:
        """A cell's first column, from 0 and not before the first `free` one, and how many it spans."""
        parents, attributes = self._document.elements["parent"], self._document.attributes(cell)
        columns = self._columns(int(parents[parents[cell]]))
        first = max(free, columns.get(attributes.get("namest") or attributes.get("colname", ""), free))
        return first, max(1, 1 + columns.get(attributes.get("nameend", ""), first) - first)

    def _columns_of(self, element: int) -> dict[str, int]:
        """From the nearest `colspec` elements."""
        document, columns, number = self._document, {}, 0
        for child in document.children(element):
            if document.name(child) == "colspec":
                attributes = document.attributes(child)
                number = whole_number(attributes.get("colnum"), number + 1)
                columns[attributes.get("colname", "?")] = min(max(number - 1, 0), _MOST_COLUMNS)
        return columns if columns or not element else self._columns(int(document.elements["parent"][element]))
