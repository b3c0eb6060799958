"""OpenDocument text as plain XML."""

from collections.abc import Iterator
from html import escape

from xmlsift.documents.converters.office import (
    Block,
    Element,
    Package,
    as_document,
    attribute,
    find,
    joined,
    name_of,
    tag_of_style,
    wrapped,
)
from xmlsift.documents.numerals import whole_number

# Deleted text, declarations, the templates of indexes, embedded data, and a note's mark, author and date.
_UNREAD = ("tracked-changes", "forms", "table-of-content-source", "binary-data", "note-citation", "creator", "date")
_ASIDES = {"note-body": "footnote", "annotation": "comment", "text-box": "frame"}
_MOST_REPEATS = 100


def odt_to_xml(data: bytes) -> bytes:
    return _Converter(Package(data)).document()


class _Converter:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._content, self._style_sheet = package.part("content.xml", is_needed=True), package.part("styles.xml")
        self._styles = {
            (name_of(style), attribute(style, "name")): style
            for part in (self._style_sheet, self._content)
            for style in part.iter("{*}style", "{*}list-style")
        }
        self._counts: dict[str, int] = {}  # the items so far of the last list in each style

    def document(self) -> bytes:
        body, meta = find(self._content, "body"), self._package.part("meta.xml")
        blocks = list(self._blocks(self._content if body is None else body))
        margins = dict.fromkeys(map(self._body, self._style_sheet.iter("{*}header", "{*}footer")))
        blocks += [Block("margin", text) for text in margins]
        language = attribute(find(self._style_sheet, ".//default-style/text-properties"), "language")
        return as_document(blocks, meta.findtext(".//{*}title") or "", meta.findtext(".//{*}language") or language)

    def _body(self, container: Element, list_style: str = "", depth: int = 0) -> str:
        return joined(list(self._blocks(container, list_style, depth)))

    def _lineage(self, element: Element) -> list[Element]:
        """Its style, and those that that is based on."""
        styles: list[Element] = []
        name = attribute(element, "style-name")
        while (style := self._styles.get(("style", name))) is not None and style not in styles:
            styles.append(style)
            name = attribute(style, "parent-style-name")
        return styles

    def _blocks(self, container: Element, list_style: str = "", depth: int = 0) -> Iterator[Block]:
        for child in container:
            name = name_of(child)
            if name == "h":
                yield Block("heading", self._inline(child), whole_number(attribute(child, "outline-level"), 1))
            elif name == "p":
                names = [
                    attribute(child, "style-name"),
                    *(attribute(each, "parent-style-name") for each in self._lineage(child)),
                ]
                yield Block(tag_of_style(each.replace("_20_", " ") for each in names), self._inline(child))
            elif name == "list" and child.find("{*}*/{*}h") is None:  # numbered headings are in lists too
                yield self._list(child, attribute(child, "style-name") or list_style, depth + 1)
            elif name == "table":
                yield Block("table", "".join(self._rows(child)))
            elif name not in _UNREAD:
                yield from self._blocks(child, list_style, depth)

    def _list(self, element: Element, style: str, depth: int) -> Block:
        levels = self._styles.get(("list-style", style), ())
        level = next((each for each in levels if attribute(each, "level") == str(depth)), None)
        items = "".join(f"<li>{self._body(item, style, depth)}</li>" for item in element)
        if not (kind := attribute(level, "num-format")):
            return Block("ul", items)
        key, start = f"{style} {depth}", whole_number(attribute(level, "start-value"), 1)
        if attribute(element, "continue-numbering") == "true" or attribute(element, "continue-list"):
            start = self._counts.get(key, start)
        self._counts[key] = start + len(element)
        return Block(f'ol type="{escape(kind)}" start="{start}"', items)

    def _rows(self, container: Element, tag: str = "td") -> Iterator[str]:
        for child in container:
            if name_of(child) == "table-row":
                yield "<tr>" + "".join(self._cell(cell, tag) for cell in child) + "</tr>"
            else:
                yield from self._rows(child, "th" if name_of(child) == "table-header-rows" else tag)

    def _cell(self, cell: Element, tag: str) -> str:
        """The cells that a span covers are there too, and empty."""
        repeats = min(whole_number(attribute(cell, "number-columns-repeated"), 1), _MOST_REPEATS)
        content = self._body(cell)
        return f"<{tag}>{content}</{tag}>" * (repeats if "<table>" not in content else 1)

    def _inline(self, container: Element) -> str:
        parts = [escape(container.text or "")]
        for child in container:
            parts += [self._inline_element(child), escape(child.tail or "")]
        return "".join(parts)

    def _inline_element(self, element: Element) -> str:
        name = name_of(element)
        if name == "s":
            return " " * min(whole_number(attribute(element, "c"), 1), _MOST_REPEATS)
        if name in ("tab", "line-break"):
            return "\t" if name == "tab" else "<br/>"
        if name in _ASIDES:
            return wrapped(self._body(element), _ASIDES[name])
        if name_of(parent := element.getparent()) == "frame" and name in ("title", "desc"):  # type: ignore[arg-type]
            is_second = name == "title" and find(parent, "desc") is not None
            return "" if is_second else f'<img alt="{escape(element.text or "")}"/>'
        if name in _UNREAD and element.prefix != "text":
            return ""
        content = "" if name == "note-citation" else self._inline(element)
        if name == "a":
            return wrapped(content, f'a href="{escape(attribute(element, "href"))}"')
        if name in ("p", "number"):  # in a drawing; of a heading
            return f" {content} "
        return wrapped(content, *self._formatting(element)) if name == "span" else content

    def _formatting(self, span: Element) -> list[str]:
        properties = [find(style, "text-properties") for style in self._lineage(span)]

        def setting(name: str) -> str:
            return next(filter(None, (attribute(each, name) for each in properties)), "")

        position = setting("text-position").partition(" ")[0]
        if position not in ("", "0%"):
            return ["sub" if position == "sub" or position.startswith("-") else "sup"]
        return ["b"] * (setting("font-weight") == "bold") + ["i"] * (setting("font-style") == "italic")
