"""HTML as plain XML."""

import re
from html import escape

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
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
_NOT_NAME = re.compile(r"[^\w:.-]")

# The HTML parser takes time quadratic in depth and in a tag's attributes, so odd pages are checked first.
_SAFE_TAGS, _SAFE_UNCLOSED_TAGS = 30_000, 2_000
_SLICE = re.compile(rb"(?:<[^<]*+){1,3000}+")
_USUAL_DEPTH = 50
_CROWDED_TAG = re.compile(
    rb"""<[^\s<>]++(?:\s++[^\s<>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+){%d}"""
    % (limits.MAX_HTML_ATTRIBUTES + 1)
)
# Text may hold a stray NUL, but compressed data and images have one in every few hundred bytes.
_BINARY_SAMPLE, _BINARY_NULS = 4096, 4


def _as_xml(found: re.Match[bytes]) -> bytes:
    if found["void"]:
        return b"<%b/>" % found["void"]
    if found["raw"]:
        text = found["text"].replace(b"&", b"&amp;").replace(b"<", b"&lt;")
        return b"<%b%b>%b</%b>" % (found["raw"], found["attributes"], text, found["raw"])
    return b""


def decode(data: bytes) -> bytes:
    """HTML or plain text in UTF-8."""
    text = html_to_unicode(None, data)[1]
    if text.count("\0", 0, _BINARY_SAMPLE) >= _BINARY_NULS:
        raise DocumentError("it is binary data, not text")
    return text.encode()


def html_to_xml(page: bytes, slowly: bool = False) -> bytes:
    """The tree that a browser builds from a page in UTF-8.

    The fast way patches the parser's own output, which is not XML if a name holds something like `<!--`.
    """
    page = _with_comments_ended(page)
    _check_attributes(page)
    tags, end_tags = page.count(b"<"), page.count(b"</")
    if tags - end_tags > limits.MAX_ELEMENTS:
        raise DocumentError(limits.TOO_MANY_ELEMENTS)
    try:
        if tags > _SAFE_TAGS or tags - 2 * end_tags > _SAFE_UNCLOSED_TAGS:
            _check_depth(page)
        root = LexborHTMLParser(page).root
    except SelectolaxError:  # any bytes are valid HTML, so it fails for no other reason
        raise MemoryError from None
    assert root is not None
    xml = _write_tree(root).encode() if slowly else _NOT_XML.sub(_as_xml, (root.html or "").encode())
    return xml.translate(CONTROLS_TO_SPACES)


def _write_tree(root: LexborNode) -> str:
    parts: list[str] = []
    waiting: list[LexborNode | str] = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            parts.append(node)
        elif node.is_text_node:
            parts.append(escape(node.text_content or ""))
        elif node.is_element_node:
            tag = _NOT_NAME.sub("_", node.tag or "_")
            pairs = (
                (name, value or "") for name, value in node.attributes.items() if not _NOT_NAME.search(name)
            )
            parts += [f"<{tag}", *(f' {name}="{escape(value)}"' for name, value in pairs), ">"]
            waiting += [f"</{tag}>", *reversed(list(node.iter(include_text=True)))]
    return "".join(parts)


def _with_comments_ended(page: bytes) -> bytes:
    """A comment that never ends would hide the rest of the page. It ends at the next `>`, as it once did."""
    last = page.rfind(b"<!--")
    if last < 0 or page.find(b"-->", last) >= 0 or page.find(b"--!>", last) >= 0:
        return page
    ended = max(page.rfind(b"-->"), page.rfind(b"--!>"), 0)
    return page[:ended] + page[ended:].replace(b"<!--", b"<!- ")


def _check_attributes(page: bytes) -> None:
    """Looks only at long stretches with no `>`."""
    at, stretch = 0, limits.MAX_HTML_ATTRIBUTES
    while at < len(page):
        end = page.find(b">", at)
        end = len(page) if end < 0 else end
        if end - at >= stretch and _CROWDED_TAG.search(page, page.rfind(b">", 0, at) + 1, end):
            raise DocumentError(limits.TOO_MANY_ATTRIBUTES)
        at = max(at + stretch, end)


def _check_depth(page: bytes) -> None:
    """Parses the page in short slices, and adds up the elements that each leaves open."""
    left_open = 0
    for found in _SLICE.finditer(page):
        # In a cell, the tags of a table that began in an earlier slice mean what they should.
        node, depth = LexborHTMLParser(b"<table><td>" + found[0]).root, 0
        while node is not None:
            node, depth = node.last_child, depth + 1
        left_open += max(0, depth - _USUAL_DEPTH)
        if left_open > 2 * limits.MAX_DEPTH:
            raise DocumentError(limits.TOO_DEEP)
