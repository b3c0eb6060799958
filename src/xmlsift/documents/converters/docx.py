"""Word's DOCX as plain XML."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby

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
from xmlsift.documents.numerals import numeral, whole_number

_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-", "softHyphen": "\xad"}
# Field codes, formatting, moved text at its old place, and the copy of a drawing for older programs.
_UNREAD = ("instrText", "delInstrText", "pPr", "rPr", "sdtPr", "moveFrom", "Fallback")
_NOTES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
_MATH_TAGS = {"sup": "sup", "sub": "sub", "f": "mfrac", "num": "mrow", "den": "mrow", "oMath": "math"}
_BODY_LEVEL = 9

Run = tuple[tuple[str, ...], str]  # the tags around some XML


def docx_to_xml(data: bytes) -> bytes:
    return _Converter(Package(data)).document()


class _Numbering:
    """Counts through the numbered paragraphs, as Word does."""

    def __init__(self, definitions: Element) -> None:
        self._abstract = {attribute(each, "abstractNumId"): each for each in definitions.iterfind("{*}abstractNum")}
        self._lists = {attribute(each, "numId"): each for each in definitions.iterfind("{*}num")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[str] = set()

    def next_label(self, list_id: str, level: int) -> str:
        """Empty for a bullet."""
        own = self._lists.get(list_id)
        abstract_id = attribute(find(own, "abstractNumId"), "val")
        if own is None or abstract_id not in self._abstract:
            return ""
        levels = {
            whole_number(attribute(each, "ilvl"), 0): each for each in self._abstract[abstract_id].iterfind("{*}lvl")
        }

        def setting(of: int, name: str) -> str:
            return attribute(find(levels.get(of), name), "val")

        counts = {of: count for of, count in self._counts.get(abstract_id, {}).items() if of <= level}
        counts[level] = counts[level] + 1 if level in counts else whole_number(setting(level, "start"), 1)
        if list_id not in self._begun:
            counts[level] = whole_number(attribute(find(own, "lvlOverride/startOverride"), "val"), counts[level])
            self._begun.add(list_id)
        self._counts[abstract_id] = counts

        def written(found: re.Match[str]) -> str:
            of = int(found[1]) - 1
            return numeral(counts.get(of, 1), setting(of, "numFmt"))

        is_bullet = setting(level, "numFmt") in ("bullet", "none")
        return "" if is_bullet else re.sub(r"%(\d)", written, setting(level, "lvlText"))


class _Converter:
    def __init__(self, package: Package) -> None:
        self._package, self._style_sheet = package, package.part("word/styles.xml")
        self._styles = {attribute(style, "styleId"): style for style in self._style_sheet.iterfind("{*}style")}
        self._numbering = _Numbering(package.part("word/numbering.xml"))
        self._links = {link.get("Id"): link.get("Target", "") for link in package.part("word/_rels/document.xml.rels")}
        self._notes = {
            (kind, attribute(note, "id")): note
            for kind in _NOTES.values()
            for note in package.part(f"word/{kind}s.xml")
        }

    def document(self) -> bytes:
        package = self._package
        main = next(
            (name for name in package.names if re.fullmatch(r"word/document\d*\.xml", name)), "word/document.xml"
        )
        blocks = list(self._blocks(package.part(main, is_needed=True)))
        margins = (name for name in package.names if re.fullmatch(r"word/(header|footer)\d*\.xml", name))
        blocks += [Block("margin", text) for text in dict.fromkeys(self._body(package.part(name)) for name in margins)]
        title = package.part("docProps/core.xml").findtext("{*}title") or ""
        return as_document(blocks, title, attribute(find(self._style_sheet, "docDefaults//lang"), "val"))

    def _body(self, container: Element) -> str:
        return joined(list(self._blocks(container)))

    def _blocks(self, container: Element) -> Iterator[Block]:
        for child in container:
            if name_of(child) == "p":
                yield self._paragraph(child)
            elif name_of(child) == "tbl":
                yield Block("table", self._rows(child))
            elif name_of(child) not in _UNREAD:
                yield from self._blocks(child)

    def _lineage(self, style_id: str) -> list[Element]:
        """A style, and those that it is based on."""
        styles: list[Element] = []
        while (style := self._styles.get(style_id)) is not None and style not in styles:
            styles.append(style)
            style_id = attribute(find(style, "basedOn"), "val")
        return styles

    def _paragraph(self, paragraph: Element) -> Block:
        style_id = attribute(find(paragraph, "pPr/pStyle"), "val")
        styles = self._lineage(style_id)
        names = [attribute(find(style, "name"), "val") for style in styles] or [style_id]

        def setting(path: str) -> str:
            return next(
                filter(None, (attribute(find(each, f"pPr/{path}"), "val") for each in (paragraph, *styles))), ""
            )

        tag, content = tag_of_style(names), self._inline(paragraph)
        list_id, depth = setting("numPr/numId"), whole_number(setting("numPr/ilvl"), 0)
        if list_id not in ("", "0"):
            label = self._numbering.next_label(list_id, depth)
            content = f"{escape(label)} {content}" if label and content.strip() else content
        named = re.fullmatch(r"heading ?([1-9])", names[0], re.IGNORECASE)
        level = int(named[1]) - 1 if named else whole_number(setting("outlineLvl"), _BODY_LEVEL)
        if tag == "p" and level < _BODY_LEVEL:
            return Block("heading", content, level + 1)
        return Block("li", content, depth + 1) if tag == "p" and list_id not in ("", "0") else Block(tag, content)

    def _rows(self, table: Element) -> str:
        rows = [row for row in table.iter("{*}tr") if next(row.iterancestors("{*}tbl")) is table]
        has_head = attribute(find(table, "tblPr/tblLook"), "firstRow") in ("1", "true") and len(rows) > 1
        written = []
        for row in rows:
            tag = "th" if find(row, "trPr/tblHeader") is not None or (has_head and row is rows[0]) else "td"
            skipped = min(whole_number(attribute(find(row, "trPr/gridBefore"), "val"), 0), 100)
            cells = (cell for cell in row.iter("{*}tc") if next(cell.iterancestors("{*}tr")) is row)
            spans = ((cell, whole_number(attribute(find(cell, "tcPr/gridSpan"), "val"), 1)) for cell in cells)
            content = "".join(f'<{tag} colspan="{span}">{self._body(cell)}</{tag}>' for cell, span in spans)
            written.append(f"<tr>{'<td/>' * skipped}{content}</tr>")
        return "".join(written)

    def _inline(self, container: Element) -> str:
        """Word cuts runs anywhere, so those that look alike are joined."""
        groups = groupby(self._runs(container, ()), lambda run: run[0])
        return "".join(wrapped("".join(text for _, text in group), *tags) for tags, group in groups)

    def _runs(self, container: Element, tags: tuple[str, ...]) -> Iterator[Run]:
        for child in container:
            name = name_of(child)
            if name in ("t", "delText") or name in _CHARACTERS:
                yield tags, _CHARACTERS.get(name) or escape(child.text or "")
            elif name in ("br", "cr"):
                yield (), "<br/>"
            elif name in _NOTES:
                note = self._notes.pop((_NOTES[name], attribute(child, "id")), None)
                yield (), "" if note is None else wrapped(self._body(note), _NOTES[name].replace("end", "foot"))
            elif name == "hyperlink":
                target = self._links.get(attribute(child, "id")) or f"#{attribute(child, 'anchor')}"
                yield (), wrapped(self._inline(child), f'a href="{escape(target)}"')
            elif name == "docPr":
                yield (), f'<img alt="{escape(child.get("descr", ""))}"/>'
            elif name == "txbxContent":
                yield (), wrapped(self._body(child), "frame")
            elif name == "del" or name in _MATH_TAGS:
                yield (), wrapped(self._inline(child), _MATH_TAGS.get(name, name))
            elif name not in _UNREAD:
                yield from self._runs(child, self._formatting(child) if name == "r" else tags)

    def _formatting(self, run: Element) -> tuple[str, ...]:
        own = find(run, "rPr")
        if own is None:
            return ()
        styles = self._lineage(attribute(find(own, "rStyle"), "val"))
        settings = {
            name_of(each): attribute(each, "val") for style in styles[::-1] for each in style.iterfind("{*}rPr/*")
        }
        settings |= {name_of(each): attribute(each, "val") for each in own}
        tags = [tag for tag in ("b", "i") if settings.get(tag, "0") not in ("0", "false")]
        if settings.get("vertAlign") in ("superscript", "subscript"):
            return (settings["vertAlign"][:3],)
        is_code = any(tag_of_style([attribute(find(style, "name"), "val")]) == "pre" for style in styles)
        return ("tt",) if is_code else tuple(tags)
