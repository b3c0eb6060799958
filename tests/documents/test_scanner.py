"""The compiled scanner against lxml, on generated documents, whole and damaged."""

import random
import re

import pytest
from documents import scanner_fuzzing
from documents.reading import extent, read, resolve
from lxml import etree

from xmlsift.documents.converters.html import html_to_xml

TEXTS = [
    *(
        "word",
        "two words",
        " ",
        "\n",
        "\r\n",
        "\r",
        "\t",
        "é",
        "東京",
        "😀",
        "a > b",
        "\"'",
        "]] >",
        "\x85\u2028",
    ),
    *(
        "&amp;",
        "&lt;",
        "&gt;",
        "&quot;",
        "&apos;",
        "&#233;",
        "&#x1F600;",
        "&#13;",
        "&#x000A;",
        "&plain;",
        "&rich;",
    ),
    *("<![CDATA[<a>&amp;&plain;\r\n]]]>", "<![CDATA[]]>", "<!-- <a> &x; - -->", "<!---->", "<?pi <a> ? &?>"),
]
NAMES = ["p", "sec", "b", "note", "n:p", "n:other", "é", "a.b-c", "_x", "P"]
ATTRIBUTES = [
    ' a="1"',
    " b='>\"'",
    '\r\n c = "/>&amp;&plain;"',
    ' n:d=""',
    ' xml:lang="fr"',
    ' xmlns="urn:d"',
]
DOCTYPE = '<!DOCTYPE root [<!ENTITY plain "é&#38;#60;\'"><!ENTITY rich "x<b>&plain;</b>y">]>'


def element(rng, depth):
    name = rng.choice(NAMES)
    opening = name + "".join(rng.sample(ATTRIBUTES, rng.randint(0, 2))) + rng.choice(["", "", " ", "\n"])
    if rng.random() < 0.15:
        return f"<{opening}/>"
    return f"<{opening}>{content(rng, depth + 1)}</{name}{rng.choice(['', '', ' '])}>"


def content(rng, depth):
    return "".join(
        element(rng, depth) if depth < 4 and rng.random() < 0.4 else rng.choice(TEXTS)
        for _ in range(rng.randint(0 if depth else 4, 6))
    )


def generate(rng):
    before = rng.choice(["", '<?xml version="1.0"?>\n', "<!-- <x> -->\r\n", "\ufeff<?pi?>"])
    after = rng.choice(["", "\n", "<!-- end --> <?pi?>\n"])
    return f'{before}{DOCTYPE}<root xmlns:n="urn:n">{content(rng, 0)}</root>{after}'.encode()


@pytest.mark.parametrize("seed", range(10))
def test_text_offsets_and_paths_are_those_of_lxml(seed):
    rng = random.Random(seed)
    for _ in range(30):
        xml = generate(rng)
        root, ([document], report) = etree.fromstring(xml), read(xml, record="none")
        assert document.text == root.xpath("string()") and not report.warnings
        elements = list(root.iter(etree.Element))
        assert len(document.elements) == len(elements)
        for number, (row, expected) in enumerate(zip(document.elements, elements, strict=True)):
            assert (row["start"], row["end"] - row["start"]) == extent(expected)
            assert resolve(root, document.path(number)) is expected
            assert document.find(document.path(number)) == number


def mutate(rng, data):
    at = rng.randrange(len(data))
    piece = rng.choice([b"", b"", b"<", b">", b"&", b'"', b"'", b"/", b"\0", b"\xff", b"<!--", b"<?", b"</p>"])
    return data[:at] if rng.random() < 0.1 else data[:at] + piece + data[at + rng.choice([0, 1, 1, 2, 5]) :]


def numbered(xml):
    """With a word of its own for each `word` in the text."""
    numbers = iter(range(10**6))
    return re.sub(rb"word", lambda _: b" w%dw " % next(numbers), xml)


@pytest.mark.parametrize("seed", range(10))
def test_damaged_xml_is_read_as_lxml_would_or_loses_no_word_or_is_refused(seed):
    rng = random.Random(seed)
    for _ in range(400):
        xml = mutate(rng, numbered(generate(rng)))
        documents, report = read(xml, record="none")
        assert len(documents) + len(report.failures) == 1
        if not documents or documents[0].name(0) == "text":
            continue
        try:
            expected = etree.fromstring(xml).xpath("string()")
        except etree.XMLSyntaxError:
            assert all(word.decode() in documents[0].text for word in re.findall(rb" w\d+w ", xml)), xml
        else:
            assert documents[0].text == expected, xml


@pytest.mark.parametrize("seed", range(5))
def test_damaged_xml_that_may_be_records_gives_a_document_or_a_cause(seed):
    rng = random.Random(seed)
    for _ in range(400):
        xml = mutate(rng, generate(rng))
        documents, report = read(xml)
        assert documents or report.failures, xml


@pytest.mark.parametrize("seed", range(4))
def test_the_fuzzers_check_holds_on_seeded_input(seed):
    rng, tags = random.Random(seed), scanner_fuzzing.tags()

    def tree(depth):
        tag = rng.choice(tags)
        parts = (
            tree(depth + 1) if depth < 4 and rng.random() < 0.5 else rng.choice([*TEXTS[:9], "12", "a-\n", "¬"])
            for _ in range(rng.randint(0, 4))
        )
        return f"<{tag}>{''.join(parts)}</{tag}>"

    read_whole = 0
    for _ in range(500):
        xml = tree(0)
        for _ in range(rng.choice([0, 0, 1, 3])):
            at = rng.choice([rng.randrange(len(xml)), xml.find(">", rng.randrange(len(xml)))])
            xml = xml[:at] + rng.choice(scanner_fuzzing.PIECES) + xml[at:]
        read_whole += scanner_fuzzing.check(xml.encode())
    assert read_whole > 250


@pytest.mark.parametrize("seed", range(5))
def test_damaged_html_is_always_read(seed):
    rng = random.Random(seed)
    tags = "p b a table td svg math select script style title textarea xmp plaintext template br frameset"
    pieces = [*TEXTS, "<?", "<!", "<a ", "=", *(f"<{end}{tag}>" for tag in tags.split() for end in ("", "/"))]
    for _ in range(400):
        page = b"<html>" + mutate(rng, "".join(rng.choices(pieces, k=15)).encode())
        documents, report = read(b"<!DOCTYPE html><html>" + page)
        assert len(documents) == 1, (page, report)


@pytest.mark.parametrize("seed", range(3))
def test_the_fast_way_from_html_to_xml_agrees_with_the_slow_one(seed):
    rng = random.Random(seed)
    pieces = [
        *("a &amp; b", "é&nbsp;", "<p>", "</p>", "<b class=x>", "<br>", "</br>", "<table><td>"),
        *("<!-- <br> -->", "<img alt='a > \"b\" <br>'>"),
        *("<script a='>'>a < b && '<br>'</script>", "<xmp><!-- & --></xmp>"),
    ]
    for _ in range(200):
        page = "".join(rng.choices(pieces, k=12)).encode()
        fast, slow = (html_to_xml(page, slowly).replace(b"&nbsp;", b"&#160;") for slowly in (False, True))
        assert etree.canonicalize(fast.decode()) == etree.canonicalize(slow.decode())
