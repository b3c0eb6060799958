"""Supplies the text that is in no text node: prose in attributes, and HTML that was escaped.

It goes into the XML in elements whose names start with `~`, as no others can. They are read like any text, but are
in no path and count in no offset, and `without_supplied` takes them out again.

    <img alt="A heron"/>   becomes   <img alt="A heron"><~text-only>A heron</~text-only></img>
"""

import html
import re

from xmlsift.documents.converters.html import html_fragment
from xmlsift.documents.entities import LITERAL
from xmlsift.documents.repair import CONTROLS_TO_SPACES
from xmlsift.documents.rules import read_attribute_selectors
from xmlsift.documents.settings import DEFAULT_PROFILE, ReadSettings

_ATTRIBUTES = rb"""(?:\s++[^\s=/<>]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'))"""
_ATTRIBUTE = re.compile(rb"""\s(?:[\w.-]+:)?([^\s=/<>]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
# Four plain words in a row. Lists of classes or keywords look so too, and are told by their names.
_PROSE = re.compile(r"(?<!\S)(?:[^\W\d_]+[,;:]? ){3}[^\W\d_]+|[\u3040-\u30ff\u4e00-\u9fff]{8}")
_MAY_HOLD_PROSE = rb"""(?=\s*=\s*["'][^"<]*?(?:[a-z\x80-\xff] [^"< ]+ [^"< ]+ |[\xe3-\xe9]|&lt;))"""
_NEVER_PROSE = re.compile(r"class|style|rend|font|custom|ref|path|file|src|xpath|test|select|content-type|^on|version")
_TAGS = "p|div|span|a|b|i|em|strong|ul|ol|li|h[1-6]|table|tr|td|blockquote|pre|code|sup|sub|figure|font"
_SURE_HTML = re.compile(
    rf"\A\s*<({_TAGS})[\s>].*</\1>|(?:</(?:{_TAGS})>|<br ?/?>).*(?:</(?:{_TAGS})>|<br ?/?>)|<a href=.*</a>", re.S | re.I
)
_ANY_HTML = re.compile(rf"</(?:{_TAGS})>|<(?:p|br|img|hr)\b[^<>]*>|&(?:#\d+|#x[\da-f]+|[a-z]{{2,8}});", re.I)
_ESCAPING_LEAF = re.compile(
    rb"%b|<~text.*?</~text|(?P<opening><(?P<name>[\w:.-]++)%b*+\s*+>)(?=[^<]*?&(?:lt|#60|#x3[cC]|amp);|\s*+<!\[CDATA\[)"
    rb"(?P<content>(?:[^<]++|<!\[CDATA\[.*?\]\]>)++)(?=</)" % (LITERAL, _ATTRIBUTES),
    re.DOTALL,
)
_CDATA = re.compile(r"<!\[CDATA\[(.*?)\]\]>", re.DOTALL)
_SHOWS_MARKUP = re.compile(
    rb"(?<!en)code|pre$|listing|screen|sample|example|source|markup|snippet|literal|eg$|xml|link|url"
)
_SUPPLIED = re.compile(rb"><~text-only>.*?</~text-only></[^>]+>|<~text>.*?</~text>|</?~source>", re.DOTALL)
_LONGEST_SAMPLE = 5000


def is_surely_html(text: str) -> bool:
    """And not prose that mentions a tag."""
    return _SURE_HTML.search(text[:_LONGEST_SAMPLE]) is not None or text.lstrip()[:3].lower() == "<p>"


def without_supplied(xml: bytes) -> bytes:
    return _SUPPLIED.sub(lambda found: b"/>" if found[0].startswith(b">") else b"", xml) if b"<~" in xml else xml


class Supplier:
    """For one vocabulary. Only an unknown one is searched for prose in any attribute."""

    def __init__(self, settings: ReadSettings, profile: str) -> None:
        own, *layers = settings.layers(profile)
        listed = next((layer["text"] for layer in layers if "text" in layer), "")
        self._is_inferred = profile == DEFAULT_PROFILE
        pairs = read_attribute_selectors(own.get("text", "")) + read_attribute_selectors(listed)
        self._wanted = {(tag.lower().encode(), name.lower().encode()) for tag, name in pairs}
        self._likely = {name for tag, name in self._wanted if self._is_inferred and f"@{name.decode()}" in listed}
        self._escapes_html = settings.profiles[profile].get("escaped-html") is True
        names = b"(?i:%b)(?=\\s*=)" % b"|".join(re.escape(name) for _, name in self._wanted)
        names = rb"(?:%b|[\w.-]++%b)" % (names, _MAY_HOLD_PROSE) if self._is_inferred else names
        tags = {re.escape(tag) for tag, _ in self._wanted}
        tag = rb"[^\s/<>!?]++" if b"" in tags else rb"(?:[\w.-]++:)?+(?i:%b)" % b"|".join(tags)
        start_tag = rb"<(?P<name>%b)(?=%b*?\s++(?:[\w.-]++:)?+%b)%b++\s*+(?P<slash>/?)>" % (
            tag,
            _ATTRIBUTES,
            names,
            _ATTRIBUTES,
        )
        # Passing over comments and CDATA is much slower, and only CDATA makes it matter.
        self._start_tag, self._outside_cdata = re.compile(start_tag), re.compile(b"%b|%b" % (LITERAL, start_tag), re.S)

    def supply(self, xml: bytes) -> bytes:
        if not (self._wanted or self._escapes_html or self._is_inferred):
            return xml
        has_cdata = b"<![CDATA[" in xml
        if self._wanted:
            xml = (self._outside_cdata if has_cdata else self._start_tag).sub(self._with_attributes, xml)
        if self._escapes_html or (self._is_inferred and (has_cdata or b"&lt;" in xml)):
            xml = _ESCAPING_LEAF.sub(self._unescaped, xml)
        return xml

    def _unescaped(self, found: re.Match[bytes]) -> bytes:
        if not found["opening"] or _SHOWS_MARKUP.search(found["name"].lower()) or b'type="text"' in found["opening"]:
            return found[0]
        parts = _CDATA.split(found["content"].decode(errors="replace"))
        parts[::2] = map(html.unescape, parts[::2])
        text = "".join(parts)
        if not (_ANY_HTML.search(text) if self._escapes_html else is_surely_html(text) and text.lstrip()[0] == "<"):
            return found[0]
        return b"%b<~source>%b</~source><~text>%b</~text>" % (found["opening"], found["content"], html_fragment(text))

    def _with_attributes(self, found: re.Match[bytes]) -> bytes:
        if not found["name"]:
            return found[0]
        tag, supplied = found["name"].rpartition(b":")[2].lower(), []
        is_empty = bool(found["slash"]) or found.string.startswith(b"</", found.end())
        for written, double, single in _ATTRIBUTE.findall(found[0]):
            name, text = written.lower(), html.unescape((double or single).decode(errors="replace"))
            is_wanted = (tag, name) in self._wanted or (
                (b"", name) in self._wanted and (is_empty or name not in self._likely)
            )
            is_prose = (
                self._is_inferred and _PROSE.search(text) and not _NEVER_PROSE.search(name.decode(errors="replace"))
            )
            if (is_wanted or is_prose) and text.strip() and written[:1].isalpha():
                content = html_fragment(text) if "<" in text and is_surely_html(text) else _escaped(text)
                supplied.append((b"<%b>%b</%b>" % (written, content, written), content))
        if not supplied:
            return found[0]
        # Several are each a block. One alone reads as its element's own text would, unless it is a title.
        is_plain = len(supplied) == 1 and not supplied[0][0].lower().startswith(b"<title>")
        inner = supplied[0][1] if is_plain else b"".join(element for element, _ in supplied)
        if found["slash"]:
            return b"%b><~text-only>%b</~text-only></%b>" % (found[0][:-2], inner, found["name"])
        return b"%b<~text>%b</~text>" % (found[0], inner)


def _escaped(text: str) -> bytes:
    return html.escape(text, quote=False).encode(errors="replace").translate(CONTROLS_TO_SPACES)
