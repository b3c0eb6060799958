"""Expands the entities that a document or its DTD declares. Nothing outside the indexed folders is read."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from html import escape
from html.entities import html5
from pathlib import Path
from typing import Any, cast

from lxml import etree

from xmlsift.documents import limits
from xmlsift.documents.document import inherit, start_tag_attributes
from xmlsift.documents.sources.dependencies import local_path, readable_file, state_of
from xmlsift.errors import DocumentError

# Sections in which an ampersand is only text.
LITERAL = rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)"
ENTITY_NAME = rb"[A-Za-z_\x80-\xff][\w.:\x80-\xff-]*+"
_REFERENCE = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)(%b);" % ENTITY_NAME)
_REFERENCE_IN_MARKUP = re.compile(rb"%b|%b" % (LITERAL, _REFERENCE.pattern), re.DOTALL)
_SYSTEM_ID = re.compile(rb"""[^\[]*["']([^"'\[]+)["']\s*[\[>]""")
_NOTHING = b'<?xml version="1.0" encoding="UTF-8"?>'
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_UNDECLARED = re.compile("Entity '(.+)' not defined")
# Each look-up parses the DTD again, so after this many, one fetches all the entities that are mere text.
_SINGLE_LOOK_UPS = 32


class _FolderResolver(etree.Resolver):
    """Answers every request itself, so that libxml2 opens nothing."""

    def __init__(self, find: Callable[[str], Path | None], refuse: Callable[[str], None]) -> None:
        super().__init__()
        self._find, self._refuse = find, refuse

    def resolve(self, url: str, public_id: str, context: Any) -> Any:  # type: ignore[override]
        path = self._find(url or "")
        if path is None:
            self._refuse(url)
        elif path.stat().st_size > limits.MAX_ENTITY_BYTES:
            raise DocumentError(limits.TOO_MUCH_EXPANSION)
        content, base_url = (path.read_bytes(), path.as_uri()) if path else (b"", None)
        # lxml takes no content for no answer. A file that is empty adds nothing; one that is refused parts two words.
        return self.resolve_string(content or (_NOTHING if path else b" "), context, base_url=base_url)


class Entities:
    """The entities of one DOCTYPE in one folder. libxml2 expands each name once, when it is first met."""

    def __init__(self, doctype: bytes, base: Path, folders: Sequence[Path], unknown: set[str]) -> None:
        self._doctype, self._base, self._folders, self._unknown = doctype, base.absolute(), folders, unknown
        self._replacements: dict[bytes, bytes] = {}
        self._look_ups = 0
        self._refused: set[str] = set()
        self.asked_for: dict[str, int] = {}  # the state of each file, found or not
        system = _SYSTEM_ID.match(doctype)
        has_dtd = system and self._find(system[1].decode(errors="replace"))
        self._declares_any = bool(has_dtd) or b"<!ENTITY" in doctype
        self._declares_attributes = bool(has_dtd) or b"<!ATTLIST" in doctype
        self._languages: dict[bytes, str | None] = {}

    def _find(self, url: str) -> Path | None:
        if (written := local_path(url, self._base)) is None:
            return None
        self.asked_for.setdefault(os.path.normpath(written), state_of(written, self._folders))
        return readable_file(written, self._folders)

    def expand(self, xml: bytes, allowance: int) -> bytes:
        """Adds at most `allowance` bytes. References to names that are not declared stay as they are."""
        if not self._declares_any or not _REFERENCE.search(xml):
            return xml
        names = set(_REFERENCE_IN_MARKUP.findall(xml))
        if missing := {name for name in names if name in self._declared and name not in self._replacements}:
            self._look_up(missing)

        def replace(found: re.Match[bytes]) -> bytes:
            nonlocal allowance
            replacement = self._replacements.get(found[1], found[0])
            allowance -= len(replacement) - len(found[0])
            if allowance < 0:
                raise DocumentError(limits.TOO_MUCH_EXPANSION)
            return replacement

        return _REFERENCE_IN_MARKUP.sub(replace, xml)

    def with_default_language(self, xml: bytes) -> bytes:
        """The XML with the `xml:lang` that the DTD gives its root, unless it has its own."""
        if not self._declares_attributes:
            return xml
        tag = xml[1 : start_tag_attributes(xml)[1]]
        if tag not in self._languages:
            self._languages[tag] = None
            with suppress(DocumentError, etree.XMLSyntaxError):  # a broken DTD only matters if entities need it
                probe = self._read(self._doctype + b"<%b/>" % tag, attribute_defaults=True)[0]
                self._languages[tag] = None if probe is None else probe.get(_XML_LANG)
        language = self._languages[tag]
        return inherit(xml, {"xml:lang": escape(language)}) if language else xml

    def _read(self, source: bytes, attribute_defaults: bool = False) -> tuple[Any, list[Any]]:
        parser = etree.XMLParser(
            load_dtd=True, resolve_entities=True, no_network=True, recover=True, attribute_defaults=attribute_defaults
        )
        parser.resolvers.add(_FolderResolver(self._find, self._refused.add))
        root = etree.fromstring(source, parser, base_url=(self._base / "document").as_uri())
        return root, list(cast(Any, parser.error_log))

    @cached_property
    def _declared(self) -> dict[bytes, bool]:
        """Each name, and whether its value is mere text. lxml lists parameter entities among them."""
        info: Any = self._parse([])[0].getroottree().docinfo
        declared: dict[bytes, bool] = {}
        for dtd in filter(None, (info.internalDTD, info.externalDTD)):
            for entity in dtd.iterentities():
                is_text = not entity.system_url and not re.search("[<&]|]]>", entity.content or "")
                declared[entity.name.encode()] = is_text and declared.get(entity.name.encode(), True)
        return declared

    def _look_up(self, wanted: set[bytes]) -> None:
        self._look_ups += 1
        is_time = self._look_ups == _SINGLE_LOOK_UPS
        spare = {name for name, is_text in self._declared.items() if is_text} - wanted if is_time else set()
        names = sorted(wanted | spare)
        root, undeclared = self._parse(names)
        for name, element in zip(names, root, strict=True):
            if name.decode() not in undeclared:
                self._replacements[name] = _content(element)
            else:  # a parameter entity
                self._replacements[name] = b"&%b;" % name
                del undeclared[name.decode()]
        self._unknown.update(name for name, text in undeclared.items() if text == " ")
        if self._refused:
            self._unknown.update(name.decode() for name in wanted if self._replacements[name] == b" ")

    def _parse(self, names: list[bytes]) -> tuple[etree._Element, dict[str, str]]:
        """An element for each entity, and what stands in for the undeclared ones that they refer to."""
        body = b"<x>%b</x>" % b"".join(b"<e>&%b;</e>" % name for name in names)
        undeclared: dict[str, str] = {}
        while True:
            root, errors = self._read(self._with_declarations(undeclared) + body)
            met = {found[1] for error in errors if (found := _UNDECLARED.match(error.message))}
            if met <= undeclared.keys():
                break
            undeclared |= {name: html5.get(f"{name};", " ") for name in met}
        for error in errors:
            if error.type_name in ("ERR_RESOURCE_LIMIT", "ERR_ENTITY_LOOP"):
                raise DocumentError(limits.TOO_MUCH_EXPANSION)
            if error.level_name == "FATAL":
                raise DocumentError(f"its DTD or an entity is malformed: {error.message.strip()}")
        return root, undeclared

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
