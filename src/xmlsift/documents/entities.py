"""Expands the entities that a document or its DTD declares. Nothing outside the indexed folders is read."""

import re
from collections.abc import Callable, Sequence
from html.entities import html5
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from lxml import etree

from xmlsift.documents import limits
from xmlsift.errors import DocumentError

# Sections in which an ampersand is only text.
LITERAL = rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)"
ENTITY_NAME = rb"[A-Za-z_\x80-\xff][\w.:\x80-\xff-]*+"
_REFERENCE = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(%b);" % ENTITY_NAME)
_REFERENCE_IN_MARKUP = re.compile(rb"%b|%b" % (LITERAL, _REFERENCE.pattern), re.DOTALL)
_SYSTEM_ID = re.compile(rb"""[^\[]*["']([^"'\[]+)["']\s*[\[>]""")
_UNDECLARED = re.compile("Entity '(.+)' not defined")


def _readable_file(url: str, folders: Sequence[Path], base: Path = Path()) -> Path | None:
    if "://" in url and not url.startswith("file:///"):
        return None
    from urllib.request import url2pathname

    local = url2pathname(urlsplit(url).path) if url.startswith("file:") else unquote(url)
    path = (base / local.replace("\0", "")).resolve()
    return path if any(path.is_relative_to(folder) for folder in folders) and path.is_file() else None


class _FolderResolver(etree.Resolver):
    def __init__(self, folders: Sequence[Path], refuse: Callable[[str], None]) -> None:
        super().__init__()
        self._folders, self._refuse = folders, refuse

    def resolve(self, url: str, public_id: str, context: Any) -> Any:  # type: ignore[override]
        path = _readable_file(url or "", self._folders)
        if path is None:
            self._refuse(url)
            return self.resolve_string(" ", context)  # type: ignore[attr-defined]
        return self.resolve_filename(str(path), context)  # type: ignore[attr-defined]


class Entities:
    """The entities of one DOCTYPE in one folder. libxml2 expands each name once, when it is first met."""

    def __init__(self, doctype: bytes, base: Path, folders: Sequence[Path], unknown: set[str]) -> None:
        self._doctype, self._base, self._folders, self._unknown = doctype, base, folders, unknown
        self._replacements: dict[bytes, bytes] = {}
        system = _SYSTEM_ID.match(doctype)
        has_dtd = system and _readable_file(system[1].decode(errors="replace"), folders, base)
        self._declares_any = bool(has_dtd) or b"<!ENTITY" in doctype

    def expand(self, xml: bytes) -> bytes:
        if not self._declares_any or not (names := set(_REFERENCE.findall(xml))):
            return xml
        if missing := sorted(names - self._replacements.keys()):
            self._replacements.update(zip(missing, self._look_up(missing), strict=True))
        added = 0

        def replace(found: re.Match[bytes]) -> bytes:
            nonlocal added
            if found[1] is None:
                return found[0]
            added += len(self._replacements[found[1]])
            if added > limits.MAX_ENTITY_BYTES:
                raise DocumentError(limits.TOO_MUCH_EXPANSION)
            return self._replacements[found[1]]

        return _REFERENCE_IN_MARKUP.sub(replace, xml)

    def _look_up(self, names: list[bytes]) -> list[bytes]:
        body = b"<x>%b</x>" % b"".join(b"<e>&%b;</e>" % name for name in names)
        refused: set[str] = set()
        undeclared: dict[str, str] = {}
        while True:
            parser = etree.XMLParser(load_dtd=True, resolve_entities=True, no_network=True, recover=True)
            parser.resolvers.add(_FolderResolver(self._folders, refused.add))
            source = self._with_declarations(undeclared) + body
            root = etree.fromstring(source, parser, base_url=(self._base / "document").as_uri())
            errors: list[Any] = list(parser.error_log)  # type: ignore[call-overload]
            new = {found[1] for error in errors if (found := _UNDECLARED.match(error.message))} - set(
                undeclared
            )
            if not new:
                break
            undeclared |= {name: html5.get(f"{name};", " ") for name in new}
        for error in errors:
            if error.type_name in ("ERR_RESOURCE_LIMIT", "ERR_ENTITY_LOOP"):
                raise DocumentError(limits.TOO_MUCH_EXPANSION)
            if error.level_name == "FATAL":
                raise DocumentError(f"its DTD or an entity is malformed: {error.message.strip()}")
        replacements = [_content(element) for element in root]
        self._unknown.update(name for name, text in undeclared.items() if text == " ")
        if refused:
            self._unknown.update(
                name.decode() for name, text in zip(names, replacements, strict=True) if text == b" "
            )
        return replacements

    def _with_declarations(self, entities: dict[str, str]) -> bytes:
        declarations = "".join(
            f'<!ENTITY {name} "{"".join(f"&#38;#{ord(character)};" for character in text)}">'
            for name, text in entities.items()
        ).encode()
        opening = b"<!DOCTYPE" + self._doctype[9:-1].rstrip()
        return (opening[:-1] if opening.endswith(b"]") else opening + b" [") + declarations + b"]>"


def _content(element: etree._Element) -> bytes:
    content = etree.tostring(element, encoding="utf-8")[len("<e>") : -len("</e>")]
    # Text may be headed for an attribute value.
    return content if len(element) else content.replace(b'"', b"&quot;").replace(b"'", b"&apos;")
