"""What DOCX and ODT share: XML in a zip, and paragraphs that only their styles make into a structure."""

import io
import re
import zipfile
from collections.abc import Iterable
from html import escape
from itertools import groupby
from typing import NamedTuple

from lxml import etree

from xmlsift.documents.repair import CONTROLS_TO_SPACES
from xmlsift.documents.sources.streams import read_chunks, read_whole
from xmlsift.errors import DocumentError

Element = etree._Element
_DEEPEST_HEADING = 6
_STYLES = {
    "title": re.compile("title$"),
    "subtitle": re.compile("subtitle$"),
    "pre": re.compile(r"\bcode\b|source ?code|preformatted|verbatim|macro text"),
    "caption": re.compile("caption$"),
    "blockquote": re.compile(r"quot(e|ations)$|block text"),
    "nav": re.compile(r"(toc|contents) \d"),
}


class Block(NamedTuple):
    tag: str
    content: str  # XML
    level: int = 0  # of a heading or of a list's item, from 1


class Package:
    def __init__(self, data: bytes) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except zipfile.BadZipFile:
            raise DocumentError("it is damaged, cut short or locked with a password") from None
        self.names = self._archive.namelist()

    def part(self, name: str, is_needed: bool = False) -> Element:
        """A part that is absent is empty."""
        if name not in self.names:
            if is_needed:
                raise DocumentError(f"it has no {name}")
            return etree.Element("absent")
        parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
        try:
            with self._archive.open(name) as stream:
                return etree.fromstring(read_whole(read_chunks(stream)), parser)
        except etree.XMLSyntaxError as error:
            raise DocumentError(f"its {name} is malformed or locked with a password: {error.msg}") from None


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str) -> str:
    """By its local name; empty if the element or the attribute is absent."""
    values = () if element is None else element.attrib.items()
    return next((str(value) for key, value in values if str(key).rpartition("}")[2] == name), "")


def find(element: Element | None, path: str) -> Element | None:
    """By a path of local names, which may start with `.//`."""
    return None if element is None else element.find(re.sub(r"(?<![\w-])(?=\w)", "{*}", path))


def tag_of_style(names: Iterable[str]) -> str:
    """From the names of a paragraph's style and of those that it is based on."""
    return next((tag for name in names for tag, pattern in _STYLES.items() if pattern.match(name.lower())), "p")


def wrapped(content: str, *tags: str) -> str:
    for tag in tags if content.strip() else ():
        content = f"<{tag}>{content}</{tag.partition(' ')[0]}>"
    return content


def as_document(blocks: list[Block], title: str, language: str) -> bytes:
    """`title` is the one in the file's properties, which serves if the text has none."""
    blocks = [block for block in blocks if block.content.strip() or block.tag == "pre"]
    tops = [at for at, block in enumerate(blocks) if block.tag == "heading" and block.level == 1]
    if not any(block.tag == "title" for block in blocks):
        if tops == [0]:
            blocks[0] = Block("title", blocks[0].content)
        elif title:
            blocks.insert(0, Block("title", escape(title)))
    root = f'<document xml:lang="{escape(language)}">' if language else "<document>"
    return f"{root}{joined(blocks)}</document>".encode(errors="replace").translate(CONTROLS_TO_SPACES)


def joined(blocks: list[Block]) -> str:
    """Headings open sections, and neighbouring items, lines of code, or a caption and its table become one."""
    parts: list[str] = []
    levels: list[int] = []
    for tag, group in groupby(_captioned(blocks), lambda block: block.tag):
        if tag == "li":
            parts.append(_nested(list(group)))
        elif tag == "pre":
            parts.append(wrapped("\n".join(block.content for block in group), "pre"))
        for block in () if tag in ("li", "pre") else group:
            if tag == "heading":
                closed = sum(level >= block.level for level in levels)
                levels[len(levels) - closed :] = [block.level]
                opening = f'heading level="{min(block.level, _DEEPEST_HEADING)}"'
                parts.append("</section>" * closed + "<section>" + wrapped(block.content, opening))
            else:
                parts.append(wrapped(block.content, tag))
    return "\n".join(parts) + "</section>" * len(levels)


def _captioned(blocks: list[Block]) -> list[Block]:
    result: list[Block] = []
    for block in blocks:
        if block.tag == "table" and result and result[-1].tag == "caption":
            block = Block("table", wrapped(result.pop().content, "caption") + block.content)
        result.append(block)
    return result


def _nested(items: list[Block]) -> str:
    parts: list[str] = []
    levels: list[int] = []
    for item in items:
        while levels and levels[-1] > item.level:
            parts.append("</li></ul>")
            levels.pop()
        if levels and levels[-1] == item.level:
            parts.append(f"</li><li>{item.content}")
        else:
            parts.append(f"<ul><li>{item.content}")
            levels.append(item.level)
    return "".join(parts) + "</li></ul>" * len(levels)
