"""Real collections lose no document, and their offsets are those of lxml and of INEX."""

import re
from functools import cache
from html.entities import html5
from pathlib import Path

import pytest
from documents.reading import NO_PROFILES, data_set, extent, resolve
from lxml import etree

import xmlsift
from xmlsift.text.outline import title_of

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
    ("name", "count", "doc", "title"),
    [
        ("formats/dblp", 131, "reference/vision/Koch14", "Depth Estimation."),
        ("formats/dita-ot-docs", 325, "dita2markdown", "Generating Markdown output"),
        ("formats/docbook-php", 508, "strrev", "strrev: Reverse a string"),
        ("formats/jats-plos", 122, "journal.pcbi.1002484", "Theoretical Analysis of Competing Conformational"),
        ("formats/kanjidic2", 13108, "娓", "娓"),
        ("formats/mediawiki", 214, "664", "Astronaut"),
        ("formats/pubmed", 9, "12091962", "The treatment of AIDS behind the walls"),
        ("formats/shakespeare-bosak", 37, "winters_tale_moby", "The Winter's Tale"),
        ("formats/tei-aozora-ja", 45, "1567_tei", "走れメロス"),
        ("formats/tei-cbeta-zh", 30, "T2005", "CBETA電子佛典(量化分析版): 無門關"),
        ("formats/tei-eltec-fra", 10, "FRA02303_Greville", "Ariadne"),
        ("formats/tei-rusdracor", 31, "chekhov-noch-pered-sudom", "Ночь перед судом"),
        ("formats/uslm", 76, "BILLS-116hres755rds", "116 HRES 755 RDS: Impeaching"),
        ("vocabularies/akoma-ntoso", 9, "uk_pga-2014-27-enacted-data", "Data Retention and Investigatory Powers"),
        ("vocabularies/alto", 6, "logan", ""),
        ("vocabularies/marcxml", 3, "5637241", "The Great Ray Charles"),
        ("vocabularies/oai-pmh", 2, "oai:test.example.com:1585322", "Sample Title"),
        ("vocabularies/office", 3, "tables", ""),
        ("vocabularies/page-ocr", 2, "PAGE_0017_PAGE", ""),
        ("vocabularies/uspto", 6, "US20050004974A1", "Device model agent"),
        ("beir/nfcorpus", 3633, "MED-1665", "Symptomatic disc herniation and serum lipid levels"),
        ("beir/scifact", 5183, "2374637", "Gene set enrichment analysis"),
    ],
)
def test_every_format_is_indexed_whole_with_no_options(index_of_set, name, count, doc, title):
    index = index_of_set(name)
    found = title_of(index.text(doc))
    assert len(index) == count
    assert found.startswith(title) and bool(found) == bool(title)


@pytest.mark.parametrize(
    ("name", "count"),
    [("classic/cacm/docs", 3204), ("classic/cranfield/docs", 1400), ("classic/vaswani/docs", 11429), ("webkb", 4162)],
)
def test_test_collections_are_indexed_whole(index_of_set, name, count):
    assert len(index_of_set(name)) == count


@pytest.mark.parametrize("name", ["akoma-ntoso", "alto", "marcxml", "oai-pmh", "page-ocr", "uspto"])
def test_inference_alone_finds_the_documents_and_no_wrong_title(index_of_set, tmp_path, name):
    report = xmlsift.build([data_set(f"vocabularies/{name}")], tmp_path, profiles=NO_PROFILES)
    inferred, known = xmlsift.Index.open(tmp_path), index_of_set(f"vocabularies/{name}")
    assert not report.failures and len(inferred) == len(known)
    assert all(len(inferred.text(doc).tokens) for doc in inferred)
    titles = [{title_of(index.text(doc)) for doc in index} - {""} for index in (inferred, known)]
    assert titles[0] <= titles[1] and (name == "marcxml" or titles[0] == titles[1])
