"""HTML as plain XML."""

import re
from html import escape

import numpy as np
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from xmlsift.documents import limits
from xmlsift.documents.kernels.html_output import as_xml
from xmlsift.documents.repair import CONTROLS_TO_SPACES
from xmlsift.errors import DocumentError

_NOT_NAME = re.compile(r"[^\w:.-]")
_FRAMES = re.compile(rb"(</?)(?:frameset|noframes)\b", re.IGNORECASE)
# An href or src that lacks its closing quote would swallow the text up to the next quote.
_UNCLOSED_ADDRESS = re.compile(rb'="(?<=[fFcC]=")[^"<>\s]*+(?=>)')

# The HTML parser takes time quadratic in depth and in a tag's attributes, so odd pages are checked first.
_SAFE_TAGS, _SAFE_UNCLOSED_TAGS = 30_000, 2_000
_HARMLESS_BYTES = 12_000
_SLICE = re.compile(rb"(?:<[^<]*+){1,3000}+")
_USUAL_DEPTH = 50
_CROWDED_TAG = re.compile(
    rb"""<[^\s<>]++(?:\s++[^\s<>=]++(?:=(?:"[^"]*+"|'[^']*+'|[^\s>]*+))?+){%d}""" % (limits.MAX_HTML_ATTRIBUTES + 1)
)
# A browser takes these for open tags, and the rest of the page for their content.
_SELF_CLOSED = re.compile(rb"<(script|style|title|textarea|iframe)((?:\s[^<>]*)?)/>")
_FORMATTING = re.compile(rb"</?(?:font|b|i|u|em|strong|small|big|span|center)(?:\s[^<>]*)?>", re.IGNORECASE)
_BROWSER_DEPTH = 512  # deeper elements become siblings


def html_to_xml(page: bytes, slowly: bool = False) -> bytes:
    """The tree that a browser builds from a page in UTF-8.

    The fast way patches the parser's own output, and may give no XML if a name holds something like `<!--`.
    """
    page = _UNCLOSED_ADDRESS.sub(rb'\g<0>"', _with_comments_ended(page))
    page = _SELF_CLOSED.sub(rb"<\1\2></\1>", page) if b"/>" in page else page
    try:
        page = _within_limits(page)
        tree = LexborHTMLParser(page)
        if tree.body is None:  # a page of frames, whose text for browsers without them would be dropped
            tree = LexborHTMLParser(_FRAMES.sub(rb"\1div", page))
    except SelectolaxError:  # any bytes are valid HTML, so it fails for no other reason
        raise MemoryError from None
    root = tree.root
    assert root is not None
    written = (_write_tree(root) if slowly else root.html or "").encode().translate(CONTROLS_TO_SPACES)
    return written if slowly else as_xml(written)


def html_fragment(markup: str) -> bytes:
    """What the markup would make in a page's body, less scripts and styles."""
    tree = LexborHTMLParser(_within_limits(b"<body>" + _with_comments_ended(markup.encode(errors="replace"))))
    tree.strip_tags(["script", "style", "template"])
    assert tree.body is not None
    return _write_tree(tree.body).encode().translate(CONTROLS_TO_SPACES).partition(b">")[2].removesuffix(b"</body>")


def _write_tree(root: LexborNode) -> str:
    parts: list[str] = []
    waiting: list[LexborNode | str] = [root]
    depth = 0
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            parts.append(node)
            depth -= 1
        elif node.is_text_node:
            parts.append(escape(node.text_content or ""))
        elif node.is_element_node:
            tag = _NOT_NAME.sub("_", node.tag or "_")
            pairs = ((name, value or "") for name, value in node.attributes.items() if not _NOT_NAME.search(name))
            parts += [f"<{tag}", *(f' {name}="{escape(value)}"' for name, value in pairs), ">"]
            children = list(node.iter(include_text=True))
            if depth >= _BROWSER_DEPTH and any(child.is_element_node for child in children):
                parts.append(f"</{tag}>")
            else:
                waiting.append(f"</{tag}>")
                depth += 1
            waiting += reversed(children)
    return "".join(parts)


def _with_comments_ended(page: bytes) -> bytes:
    """A comment that never ends would hide the rest of the page. It ends at the next `>`, as it once did."""
    last = page.rfind(b"<!--", 0, page.rfind(b"!") + 3)  # one byte is found far faster than four
    if last < 0 or page.find(b"-->", last) >= 0 or page.find(b"--!>", last) >= 0:
        return page
    ended = max(page.rfind(b"-->"), page.rfind(b"--!>"), 0)
    return page[:ended] + page[ended:].replace(b"<!--", b"<!- ")


def _within_limits(page: bytes) -> bytes:
    """The page, less its formatting tags if too many of them are left open."""
    if len(page) <= _HARMLESS_BYTES:
        return page
    _check_attributes(page)
    codes = np.frombuffer(page, np.uint8)
    after_brackets = codes[1:][codes[:-1] == ord("<")]
    tags, end_tags = len(after_brackets), np.count_nonzero(after_brackets == ord("/"))
    if tags - end_tags > limits.MAX_ELEMENTS:
        raise DocumentError(limits.TOO_MANY_ELEMENTS)
    if (tags > _SAFE_TAGS or tags - 2 * end_tags > _SAFE_UNCLOSED_TAGS) and _is_too_deep(page):
        page = _FORMATTING.sub(b"", page)
        if _is_too_deep(page):
            raise DocumentError(limits.TOO_DEEP)
    return page


def _check_attributes(page: bytes) -> None:
    """Looks only at long stretches with no `>`."""
    at, stretch = 0, limits.MAX_HTML_ATTRIBUTES
    while at < len(page):
        end = page.find(b">", at)
        end = len(page) if end < 0 else end
        if end - at >= stretch and _CROWDED_TAG.search(page, page.rfind(b">", 0, at) + 1, end):
            raise DocumentError(limits.TOO_MANY_ATTRIBUTES)
        at = max(at + stretch, end)


def _is_too_deep(page: bytes) -> bool:
    """Parses the page in short slices, and adds up the elements that each leaves open."""
    left_open = 0
    for found in _SLICE.finditer(page):
        # In a cell, the tags of a table that began in an earlier slice mean what they should.
        node, depth = LexborHTMLParser(b"<table><td>" + found[0]).root, 0
        while node is not None:
            node, depth = node.last_child, depth + 1
        left_open += max(0, depth - _USUAL_DEPTH)
        if left_open > 2 * limits.MAX_DEPTH:
            return True
    return False
