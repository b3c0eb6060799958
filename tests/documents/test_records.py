"""Files of many records are streamed, a document a record."""

import random

import pytest
from documents.reading import found, index_files, search_program, write

import xmlsift
from xmlsift.documents.prolog import read_prolog
from xmlsift.documents.sources.records import RecordSplitter

KINDS = {
    "trec": ("{}", "<DOC>\n<DOCNO> {id} </DOCNO>\n<TEXT>{text}</TEXT>\n</DOC>\n"),
    "trec with a root": ("<all>{}</all>", "<doc><docno>{id}</docno>{text}</doc>"),
    "pubmed": (
        "<PubmedArticleSet>{}</PubmedArticleSet>",
        "<PubmedArticle><MedlineCitation><PMID>{id}</PMID><Abstract>{text}</Abstract></MedlineCitation>"
        "</PubmedArticle>",
    ),
    "dblp": ("<dblp>{}</dblp>", '<article key="{id}"><title>{text}</title></article>'),
    "mediawiki": (
        "<mediawiki><siteinfo>Wiki</siteinfo>{}</mediawiki>",
        "<page><title>T</title><id>{id}</id><revision><id>7</id><text>'''[[a|{text}]]'''</text></revision></page>",
    ),
    "rss": (
        "<rss><channel><title>News</title>{}</channel></rss>",
        "<item><guid>{id}</guid><description>&lt;p&gt;{text}&lt;/p&gt;</description></item>",
    ),
    "atom": ("<feed>{}</feed>", "<entry><id>{id}</id><content><![CDATA[<p>{text}</p>]]></content></entry>"),
}


def records(template):
    return "".join(template.format(id=f"r{number}", text=f"word{number}") for number in range(3))


@pytest.mark.parametrize("kind", KINDS)
def test_well_known_kinds_need_no_option(tmp_path, kind):
    outer, record = KINDS[kind]
    index, report = index_files(tmp_path, {"all.xml": outer.format(records(record))})
    assert [found(index, f"word{number}") for number in range(3)] == [{"r0"}, {"r1"}, {"r2"}]
    assert len(index) == 3 and not (report.failures or report.warnings)


@pytest.mark.parametrize("outer", ["{}", "<shelf>{}</shelf>", "<?xml version='1.0'?><a><b>{}</b></a>"])
@pytest.mark.parametrize(
    "record", ['<book isbn="{id}">{text}</book>', "<x:Book>{text} <x:isbn>{id}</x:isbn><x:Book/></x:Book>"]
)
def test_other_kinds_are_named_by_options(tmp_path, outer, record):
    index, report = index_files(tmp_path, {"all.xml": outer.format(records(record))}, record="book", id="isbn")
    assert list(index) == ["r0", "r1", "r2"] and not report.failures


def test_records_with_no_id_are_numbered_and_equal_ids_are_told_apart(tmp_path):
    folder = write(tmp_path / "files", {"all.xml": '<d><r>a</r><r id="x">b</r><r id="x">c</r></d>'})
    assert search_program("index", folder, "--record", "r", "--index", tmp_path / "index").returncode == 0
    assert list(xmlsift.Index.open(tmp_path / "index")) == ["all-1", "x", "x~2"]


def test_records_inherit_the_language_of_the_root(tmp_path):
    index, _ = index_files(tmp_path, {"a.xml": '<d xml:lang="de"><r id="1">Häuser</r></d>'}, record="r")
    assert found(index, "Haus") == {"1"}


def test_trec_records_may_hold_any_web_page(tmp_path):
    pages = [b"<p>one<br>R&D", b"<!-- never ended > two", b"three --> caf\xe9", b"<frameset>four"]
    trec = b"".join(b"<DOC><DOCNO>%d</DOCNO>%b</DOC>\n" % entry for entry in enumerate(pages))
    index, report = index_files(tmp_path, {"web": trec})
    assert [found(index, word) for word in ("one", "two", "café", "four")] == [{"0"}, {"1"}, {"2"}, {"3"}]
    assert not report.failures


@pytest.mark.parametrize(
    ("middle", "indexed", "cause"),
    [
        ('<r id="b"><b>two</r>', "ac", "line 3: Opening and ending tag mismatch"),
        ('r id="b">two</r>', "ac", "line 3: a record ends here whose start tag is missing"),
        ('<r id="b">two', "ac", "line 3: a record that starts here never ends"),
        ("<!-- two", "a", "line 3: the file is cut short"),
    ],
)
def test_a_broken_record_is_reported_by_line(tmp_path, middle, indexed, cause):
    xml = f'<d>\n<r id="a">one</r>\n{middle}\n<r id="c">three</r></d>'
    index, report = index_files(tmp_path, {"all.xml": xml}, record="r")
    assert list(index) == list(indexed)
    assert len(report.failures) == 1 and cause in report.failures[0]


def test_a_file_cut_anywhere_is_reported(tmp_path):
    xml = f"<dblp>{records(KINDS['dblp'][1])}</dblp>"
    _, report = index_files(tmp_path, {f"{size}.xml": xml[:size] for size in range(len(xml))})
    assert len(report.failures) == len(xml)


@pytest.mark.parametrize("seed", range(30))
def test_where_chunks_end_makes_no_difference(seed):
    rng = random.Random(seed)
    asides = ["", "\n", "<!-- <r> -->", "<![CDATA[</r>]]>", "<row/>", "a > b"]
    wanted, xml = [], "<d>"
    for _ in range(20):
        xml += rng.choice(asides)
        inner = "".join(rng.choices([*asides, "<r>in</r>", "<r/>"], k=3))
        record = rng.choice(["<r/>", f"<r>{inner}</r>", f'<r\n a="{"v" * 5000}">{inner}</r >'])
        wanted.append((record.encode(), 1 + xml.count("\n"), False))
        xml += record
    data, size = f"{xml}</d>".encode(), rng.randint(3, 40)
    chunks = (data[start : start + size] for start in range(0, len(data), size))
    assert list(RecordSplitter(chunks, read_prolog(data), ["r"], False, pytest.fail)) == wanted
