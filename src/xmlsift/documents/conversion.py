"""HTML and plain text as plain XML."""

import re
from html import escape

import numpy as np
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from xmlsift.documents import limits
from xmlsift.documents.repair import CONTROLS_TO_SPACES
from xmlsift.errors import DocumentError

_VOID = rb"area|base|basefont|bgsound|br|col|embed|frame|hr|img|input|keygen|link|meta|param|source|track|wbr"
_RAW = rb"script|style|xmp|plaintext|iframe|noembed|noframes"
_ATTRIBUTES = rb'(?: [^ ][^ =]*+="[^"]*+")*+'
# Where HTML as the parser writes it differs from XML.
_NOT_XML = re.compile(
    rb"<(?:(?P<raw>%b)(?P<attributes>%b)>(?P<text>.*?)</(?P=raw)>|(?P<void>(?:%b)%b)>|/(?:%b)>|!--.*?-->)"
    % (_RAW, _ATTRIBUTES, _VOID, _ATTRIBUTES, _VOID),
    re.DOTALL,
)
_NESTING_TAG = re.compile(
    rb"<(?:(/)|)(?!(?:%b|p|li|d[dt]|t[dhr]|option|a|font)\b)[a-z]" % _VOID, re.IGNORECASE
)
# The HTML parser takes time quadratic in depth, so pages with more tags than this are checked first.
_SAFE_TAGS = 30_000


def _as_xml(found: re.Match[bytes]) -> bytes:
    if found["void"]:
        return b"<%b/>" % found["void"]
    if found["raw"]:
        text = found["text"].replace(b"&", b"&amp;").replace(b"<", b"&lt;")
        return b"<%b%b>%b</%b>" % (found["raw"], found["attributes"], text, found["raw"])
    return b""


def decode(data: bytes) -> bytes:
    """HTML or plain text in UTF-8."""
    return html_to_unicode(None, data)[1].encode()


def html_to_xml(page: bytes) -> bytes:
    """The tree that a browser builds from a page in UTF-8."""
    if page.count(b"<") > _SAFE_TAGS:
        if page.count(b"<") > 2 * limits.MAX_ELEMENTS:
            raise DocumentError(limits.TOO_MANY_ELEMENTS)
        closes = np.array(_NESTING_TAG.findall(page), "S1") == b"/"
        if np.cumsum(np.where(closes, -1, 1)).max(initial=0) > _SAFE_TAGS:
            raise DocumentError(limits.TOO_DEEP)
    root = LexborHTMLParser(page).root
    written = (root.html if root else None) or "<html></html>"
    return _NOT_XML.sub(_as_xml, written.encode()).translate(CONTROLS_TO_SPACES)


def text_to_xml(data: bytes) -> bytes:
    """Paragraphs between blank lines become `p` elements. Offsets stay those of the text, less carriage returns."""
    text = escape(re.sub("\r\n?", "\n", data.decode()), quote=False)
    paragraphs = re.sub(r"\n\s*\n", lambda blank: f"</p>{blank[0]}<p>", text)
    return f"<text><p>{paragraphs}</p></text>".encode().translate(CONTROLS_TO_SPACES)
