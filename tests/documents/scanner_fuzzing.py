"""Fuzzes the scanner, and the kernels behind it, against lxml. `make fuzz` runs this under AddressSanitizer."""

import re
import sys
from contextlib import suppress
from functools import cache

from lxml import etree

from xmlsift.documents.kernels.markup import NotPlainError
from xmlsift.documents.parser import Parser
from xmlsift.documents.settings import ReadSettings, builtin_profiles
from xmlsift.errors import DocumentError
from xmlsift.text.analysis import Vocabulary

PROFILES = ("default", "html", "jats", "tei")
PIECES = [
    *"< > </ /> = \" ' & ; &# &#x &amp; &lt; &#10; &#xAD; <![CDATA[ ]]> <!-- --> <? ?> - ¬ ^ 1 , é 東 😀".split(),
    *(" ", "\n", "\r\n", "\t", " xmlns:n='u'", " colspan='2'", " rowspan='3'", " break='no'", " xml:space='preserve'"),
    *(" namest='a'", " start='3'", " xml:lang='de'", " hidden=''", "\\begin{document}"),
]


def tags():
    """Those that have a role."""
    listed = (selectors for name in PROFILES for selectors in builtin_profiles()[name]["roles"].values())
    return sorted({tag for selectors in listed for tag in selectors.split() if re.fullmatch(r"[\w-]+", tag)})


@cache
def tools(generation):
    return Parser(ReadSettings()), Vocabulary()


def check(xml, generation=0):
    """Whatever lxml accepts, the scanner reads alike. Nothing else may do worse than be refused (False)."""
    parser, vocabulary = tools(generation)
    profile = PROFILES[len(xml) % len(PROFILES)]
    try:
        root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError:
        root = None
    # The reader has taken off any prolog, and checked the encoding.
    is_plain = root is not None and re.match(rb"<[^?!\0]", xml)
    try:
        document = parser.parse(xml, profile)
    except (NotPlainError, DocumentError):
        assert not is_plain or b"<:" in xml
        with suppress(NotPlainError, DocumentError):
            vocabulary.analyze(parser.parse_start(xml, profile))
        return False
    text = vocabulary.analyze(document)
    rows = document.elements
    assert (rows["shown_end"] <= len(text.readable)).all() and (rows["stop"] <= len(text.tokens)).all()
    assert len(text.sources) == len(text.readable)
    if is_plain:
        expected = list(root.iter(etree.Element))
        assert document.text == root.xpath("string()") and len(rows) == len(expected)
        for number, element in enumerate(expected):
            assert document.name(number) == re.split("[}:]", element.tag)[-1]
            assert document.text_of(number) == element.xpath("string()")
    return True


def main():
    import atheris

    runs = iter(range(10**12))

    def one(data):
        generation = next(runs) // 20_000  # new tools now and then, or they would hold every name ever made up
        if tools.cache_info().currsize > 1:
            tools.cache_clear()
        check(data, generation)

    if "--dictionary" in sys.argv:
        entries = [*PIECES, *(form.format(tag) for tag in tags() for form in ("<{0}>a</{0}>", "<{0}>", "</{0}>"))]
        return print("\n".join('"' + "".join(f"\\x{byte:02x}" for byte in entry.encode()) + '"' for entry in entries))
    atheris.Setup(sys.argv, one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
