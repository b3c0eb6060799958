"""Mends the slips that lose no text, and names the line and cause of any other."""

import re
from html.entities import html5
from typing import Any, cast

from lxml import etree

from xmlsift.documents.entities import ENTITY_NAME, LITERAL
from xmlsift.errors import DocumentError

CONTROLS = bytes(code for code in range(32) if code not in b"\t\n\r")
CONTROLS_TO_SPACES = bytes.maketrans(CONTROLS, b" " * len(CONTROLS))

_SLIP = re.compile(
    rb"%b|(?P<control>&#0*(?:[0-8]|1[124-9]|2\d|3[01]|x0*(?i:[0-8bcef]|1[\da-f]));)"
    rb"|(?P<ampersand>&(?!#\d+;|#x[\da-fA-F]+;|%b;))|(?P<less><(?![A-Za-z_/!?\x80-\xff]))" % (LITERAL, ENTITY_NAME),
    re.DOTALL,
)
_REPAIRS = {
    "control": (b" ", "a control character"),
    "ampersand": (b"&amp;", "a bare &"),
    "less": (b"&lt;", "a bare <"),
}
_NAMED = re.compile(rb"%b|&(?!(?:amp|lt|gt|quot|apos);)(%b);" % (LITERAL, ENTITY_NAME), re.DOTALL)


def repair(xml: bytes) -> tuple[bytes, list[str]]:
    """The XML with each bare `&` and `<` escaped and control characters blanked, and what was met."""
    blanked = xml.translate(CONTROLS_TO_SPACES)
    met = set() if blanked == xml else {"control"}

    def mend(found: re.Match[bytes]) -> bytes:
        if found.lastgroup is None:
            return found[0]
        met.add(found.lastgroup)
        return _REPAIRS[found.lastgroup][0]

    return _SLIP.sub(mend, blanked), [_REPAIRS[kind][1] for kind in sorted(met)]


def without_named_entities(xml: bytes) -> bytes:
    """The XML with character references for HTML's entities, and spaces for unknown ones."""

    def replace(found: re.Match[bytes]) -> bytes:
        if found[1] is None:
            return found[0]
        return b"".join(b"&#%d;" % ord(character) for character in html5.get(f"{found[1].decode()};", " "))

    return _NAMED.sub(replace, xml)


def explain(xml: bytes, first_line: int) -> DocumentError:
    """libxml2's account of why this is not XML."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True, recover=True)
    try:
        etree.fromstring(without_named_entities(xml), parser)
    except etree.XMLSyntaxError as error:
        return DocumentError(f"line {first_line}: not XML: {error.msg}")
    for error_entry in cast(Any, parser.error_log).filter_from_fatals():
        hint = ". If it holds many records, name them with --record" * (error_entry.type_name == "ERR_DOCUMENT_END")
        return DocumentError(f"line {first_line + error_entry.line - 1}: {error_entry.message.strip()}{hint}")
    return DocumentError(f"line {first_line}: not well-formed XML")
