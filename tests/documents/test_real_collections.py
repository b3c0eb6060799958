"""Real collections lose no document, and their offsets are those of lxml and of INEX."""

import re
from functools import cache
from html.entities import html5
from pathlib import Path

import pytest
from documents.reading import data_set, extent, resolve
from lxml import etree

import xmlsift

QUERIES = {
    "inex": ["olive oil health benefit", "machine learning", "french revolution", "café", "world war"],
    "evidence": ["blood pressure placebo", "insulin", "postoperative pain", "randomised trial", "μg"],
}


@pytest.fixture(scope="module")
def index_of_set(tmp_path_factory):
    @cache
    def build(name):
        folder = tmp_path_factory.mktemp("index")
        assert not xmlsift.build([data_set(name)], folder).failures
        return xmlsift.Index.open(folder)

    return build


def parse(file):
    """With HTML's entities as their characters, and a space for any other."""

    def characters(found):
        return b"".join(b"&#%d;" % ord(character) for character in html5.get(found[1].decode(), " "))

    return etree.fromstring(re.sub(rb"&([A-Za-z][\w.-]*;)", characters, Path(file).read_bytes()))


@pytest.mark.parametrize(("name", "count"), [("inex", 9804), ("evidence", 2523)])
def test_all_articles_are_indexed_and_hits_are_where_lxml_finds_them(index_of_set, name, count):
    index = index_of_set(f"{name}/docs")
    assert len(index) == count
    for query in QUERIES[name]:
        hits = [*index.search(query, 40, unit="element"), *index.search(query, 20, tag="p,title,link,italic")]
        assert hits
        for hit in hits:
            assert extent(resolve(parse(hit.file), hit.path)) == (hit.offset, hit.length)


def test_lengths_agree_with_the_official_ones(index_of_set):
    index = index_of_set("inex/docs")
    rows = re.findall(r"(\d+)\t(\d+)", (data_set("inex") / "lengths.tsv").read_text())
    assert sum(index.text(doc).document.length == int(length) for doc, length in rows) >= 669


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("formats/dblp", 131),
        ("formats/dita-ot-docs", 324),
        ("formats/docbook-php", 508),
        ("formats/jats-plos", 122),
        ("formats/kanjidic2", 13108),
        ("formats/mediawiki", 214),
        ("formats/pubmed", 9),
        ("formats/shakespeare-bosak", 37),
        ("formats/tei-aozora-ja", 45),
        ("formats/tei-cbeta-zh", 29),
        ("formats/tei-eltec-fra", 10),
        ("formats/tei-rusdracor", 31),
        ("formats/uslm", 75),
        ("classic/cacm/docs", 3204),
        ("classic/cranfield/docs", 1400),
        ("classic/vaswani/docs", 11429),
        ("webkb", 4162),
    ],
)
def test_every_format_is_indexed_whole_with_no_options(index_of_set, name, count):
    assert len(index_of_set(name)) == count
