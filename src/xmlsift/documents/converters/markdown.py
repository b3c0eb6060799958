"""Markdown as HTML, with a section for each heading."""

import re
from collections import Counter
from functools import cache
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, reference
from markdown_it.token import Token

_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n((?:[\w\"'#\[].*\n)(?:.*\n)*?)\1[ \t]*(?:\n|\Z)")
_FIELD_KEYS = {"author": "authors?", "date": "date", "keywords": "(?:keywords|tags)"}
_LIST_MARKS = re.compile(r'[\[\]"]')
_ENTRY = r"""^{}\s*[:=][ \t]*["']?(.+?)["']?[ \t]*$"""
_OPENING_TAG = re.compile(r"<([A-Za-z][\w:.-]*)[^<>]*>")
# In prose, <T> or <file> is a placeholder far more often than an element.
_HTML_TAGS = frozenset(
    """a abbr b big blockquote br caption center cite code dd del details div dl dt em figcaption figure font h1 h2 h3
    h4 h5 h6 hr i img ins kbd li mark ol p picture pre q s samp small span strike strong sub summary sup table tbody td
    tfoot th thead tr tt u ul var""".split()
)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.block.ruler.at("reference", _link_definition)
    return parser


def _link_definition(state: StateBlock, start: int, end: int, is_silent: bool) -> bool:
    """A footnote of one word looks like one, and would vanish."""
    is_footnote = state.src.startswith("[^", state.bMarks[start] + state.tShift[start])
    return not is_footnote and reference(state, start, end, is_silent)


def markdown_to_html(text: str) -> bytes:
    text = re.sub("\r\n?", "\n", text).lstrip("\n")
    root, head, credits = "<html>", "", ""
    if (front := _FRONT_MATTER.match(text)) and re.match(r"[\w-]+\s*[:=]|#|\[", front[2]):
        text = text[front.end() :]
        title, language = (re.search(_ENTRY.format(key), front[2], re.MULTILINE) for key in ("title", "lang(?:uage)?"))
        head = f"<title>{escape(title[1])}</title>" if title else ""
        for name, key in _FIELD_KEYS.items():
            if entry := re.search(_ENTRY.format(key), front[2], re.MULTILINE):
                head += f'<meta name="{name}" content="{escape(_LIST_MARKS.sub("", entry[1]))}">'
        credits = f'<pre class="footer">{escape(front[2])}</pre>'
        root = f'<html lang="{escape(language[1])}">' if language else root
    tokens = _parser().parse(text)
    for token in tokens:
        _keep_placeholders(token, text)
    body = _parser().renderer.render(_sectioned(tokens), _parser().options, {})
    return f"{root}<head>{head}</head><body>{credits}{body}</body></html>".encode(errors="replace")


def _keep_placeholders(token: Token, text: str) -> None:
    for child in token.children or ():
        tag = _OPENING_TAG.fullmatch(child.content) if child.type == "html_inline" else None
        if tag and tag[1] not in _HTML_TAGS and not child.content.endswith("/>") and f"</{tag[1]}>" not in text:
            child.type = "text"


def _sectioned(tokens: list[Token]) -> list[Token]:
    """Headings get the ids that GitHub gives them."""
    result: list[Token] = []
    levels: list[str] = []
    seen = Counter[str]()
    for at, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0:
            closed = sum(level >= token.tag for level in levels)
            levels[len(levels) - closed :] = [token.tag]
            words = "".join(child.content for child in tokens[at + 1].children or () if child.type != "html_inline")
            slug = re.sub(r"[^\w -]", "", words.lower()).replace(" ", "-")
            anchor = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            result.append(Token("html_block", "", 0, content="</section>" * closed + f'<section id="{anchor}">'))
        result.append(token)
    return [*result, Token("html_block", "", 0, content="</section>" * len(levels))]
