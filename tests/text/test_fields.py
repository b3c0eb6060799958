"""Each vocabulary's fields describe the document itself."""

import pytest

import xmlsift
from xmlsift.text.dates import iso_date

TEXT = "<p>A heron stood in the shallow water and waited for fish.</p>"
WANG = {"author": ["Wang, Li"], "year": 2012, "date": "2012-05-03", "language": "en"}
NAME = "<name><surname>Wang</surname><given-names>Li</given-names></name>"
DAY = "<day>3</day><month>5</month><year>2012</year>"


def meta_of(tmp_path, name, content, **options):
    (tmp_path / name).write_text(content, encoding="utf-8")
    report = xmlsift.build([tmp_path / name], tmp_path / "index", workers=1, **options)
    assert report.failures == []
    return xmlsift.Index.open(tmp_path / "index").search("heron", unit="passage")[0].meta


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "jats.xml",
            f"""<article><front><journal-meta><journal-title>Birds</journal-title></journal-meta><article-meta>
            <article-id pub-id-type="doi">10.1000/own</article-id><contrib-group>
            <contrib contrib-type="author">{NAME}<xref>1</xref></contrib>
            <contrib contrib-type="editor"><name><surname>Editor</surname></name></contrib></contrib-group>
            <pub-date pub-type="pmc-release"><year>2015</year></pub-date><pub-date pub-type="epub">{DAY}</pub-date>
            <pub-date pub-type="ppub"><year>2012</year></pub-date><kwd-group><kwd>fish, raw</kwd></kwd-group>
            </article-meta></front><body>{TEXT}</body><back><ref-list><ref><element-citation>
            <name><surname>Cited</surname></name><year>1999</year><pub-id pub-id-type="doi">10.1000/cited</pub-id>
            </element-citation></ref></ref-list></back></article>""",
            WANG | {"source": "Birds", "doi": "10.1000/own", "keyword": ["fish, raw"]},
        ),
        (
            "pubmed.xml",
            f"""<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Journal><JournalIssue><PubDate>
            <Year>2012</Year><Month>May</Month><Day>03</Day></PubDate></JournalIssue><Title>Birds</Title></Journal>
            <Abstract>{TEXT}</Abstract><AuthorList><Author><LastName>Wang</LastName><ForeName>Li</ForeName></Author>
            </AuthorList></Article></MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>
            <ArticleId IdType="doi">10.1000/cited</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData>
            </PubmedArticle></PubmedArticleSet>""",
            WANG | {"source": "Birds"},
        ),
        (
            "tei.xml",
            f"""<TEI xml:lang="en-GB"><teiHeader><fileDesc><titleStmt><author><persName><forename>Li</forename>
            <surname>Wang</surname></persName><idno>Q1</idno></author></titleStmt><publicationStmt><date when="2021"/>
            </publicationStmt><sourceDesc><bibl><date>3 May 2012</date></bibl></sourceDesc></fileDesc></teiHeader>
            <text><body><pb n="xi"/><p>Before.</p><pb n="xii"/><sp who="#ann"><speaker>Ann.</speaker>{TEXT}</sp></body>
            </text></TEI>""",
            WANG | {"speaker": "Ann", "who": "ann", "page": "xii"},
        ),
        (
            "play.xml",
            "<PLAY><SPEECH><SPEAKER>A</SPEAKER><SPEAKER>B</SPEAKER><LINE>A heron!</LINE></SPEECH></PLAY>",
            {"speaker": ["A", "B"], "language": "en"},
        ),
        (
            "docbook.xml",
            f"""<article xmlns="http://docbook.org/ns/docbook"><info><author><personname><firstname>Li</firstname>
            <surname>Wang</surname></personname></author><pubdate>May 3rd, 2012</pubdate></info>{TEXT}</article>""",
            WANG,
        ),
        (
            "topic.dita",
            f"""<topic DITAArchVersion="1.3"><prolog><author>Wang, Li</author><critdates><created date="2012-05-03"/>
            </critdates></prolog><body>{TEXT}</body></topic>""",
            WANG,
        ),
        (
            "page.html",
            f"""<html lang="en"><meta name="Author" content="Wang, Li"><meta name="keywords" content="fish, birds">
            <meta property="article:published_time" content="2012-05-03T10:00:00Z">
            <meta property="og:url" content="https://example.org/?a&amp;b">{TEXT}""",
            WANG | {"keyword": ["fish", "birds"], "url": "https://example.org/?a&b"},
        ),
        ("notes.md", "---\nauthor: Wang, Li\ndate: 2012-05-03\n---\nA heron.", WANG),
        (
            "feed.rss",
            """<rss><channel><item><description>A heron.</description><pubDate>Thu, 03 May 2012 09:00:00 +0200</pubDate>
            <dc:creator xmlns:dc="d">Wang, Li</dc:creator><link>https://example.org/</link></item></channel></rss>""",
            WANG | {"url": "https://example.org/"},
        ),
        (
            "dblp.xml",
            """<dblp><article key="a"><author>Li Wang</author><title>A heron</title><year>2012</year>
            <journal>Birds</journal><ee>https://doi.org/10.1000/own</ee></article></dblp>""",
            WANG
            | {"author": ["Li Wang"], "date": "2012", "source": "Birds", "doi": "10.1000/own"}
            | {"url": "https://doi.org/10.1000/own"},
        ),
        (
            "marc.xml",
            """<record xmlns="http://www.loc.gov/MARC21/slim">
            <datafield tag="100"><subfield code="a">Wang, Li,</subfield>
            </datafield><datafield tag="245"><subfield code="a">A heron</subfield></datafield>
            <datafield tag="260"><subfield code="c">c2012.</subfield></datafield></record>""",
            WANG | {"date": "2012"},
        ),
        (
            "oai.xml",
            """<OAI-PMH><record><header><identifier>a</identifier></header><metadata><dc><title>A heron</title>
            <creator>Wang, Li</creator><date>2012-05-03</date><identifier>isbn:1</identifier>
            <identifier>doi:10.1000/own</identifier></dc></metadata></record></OAI-PMH>""",
            WANG | {"doi": "10.1000/own"},
        ),
        (
            "unknown.xml",
            f"""<report><meta><author>Wang, Li</author><date>03.05.2012</date></meta>{TEXT}
            <references><author>Cited</author></references></report>""",
            WANG,
        ),
        (
            "rows.jsonl",
            f"""{{"id": "a", "text": "A heron.", "Authors": ["Wang, Li"], "Kind": "bird", "long": "{"word " * 50}",
            "metadata": {{"date": "2012/05/03"}}, "size": {{"cm": 90}}}}""".replace("\n", ""),
            WANG | {"Authors": "Wang, Li", "Kind": "bird", "size.cm": "90"},
        ),
        (
            "rows.csv",
            'text,Author,Year\nA heron.,"Wang, Li; Lee, Al",2012\n',
            WANG | {"author": ["Wang, Li", "Lee, Al"], "date": "2012"},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_vocabulary_gives_its_fields(tmp_path, name, content, expected):
    assert meta_of(tmp_path, name, content) == expected


def test_a_settings_file_adds_fields_and_overrides_them(tmp_path):
    (tmp_path / "settings.toml").write_text(
        """[fields]
        genre = "about/x:genre"
        shelf = ["/book/@missing", "/book/@shelf"]
        year = "//event[@type='print']/@when"
        part = { of = "div", path = "@n" }
        folio = { from = "fb", path = "@n" }
        """
    )
    book = f"""<book shelf="B 2"><date>1999</date><about><genre>fable</genre><genre>verse</genre><event when="1500"/>
    <event type="print" when="2012"/></about>
    <div n="1"><fb n="3r"/><div n="1.1"><p>Before.</p></div>{TEXT}</div></book>"""
    meta = meta_of(tmp_path, "book.xml", book, settings=tmp_path / "settings.toml")
    expected = {"genre": ["fable", "verse"], "shelf": "B 2", "year": 2012, "part": "1", "folio": "3r"}
    assert expected.items() <= meta.items()
    xmlsift.build([], tmp_path / "index", fields={"kind": "genre[2]"})
    assert xmlsift.Index.open(tmp_path / "index").search("heron")[0].meta["kind"] == "verse"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"genre": "a[b"}, "is not a path"),
        ({"genre": ""}, "is not a path"),
        ({"genre": "count(a)"}, "is not a path"),
        ({"two words": "a"}, "cannot be a field's name"),
        ({"genre": 3}, "needs a path"),
        ({"act": {"of": "div"}}, "of a part needs"),
    ],
)
def test_a_wrong_field_is_named(tmp_path, fields, message):
    with pytest.raises(xmlsift.UsageError, match=message):
        xmlsift.build([], tmp_path / "index", documents={"a": TEXT}, fields=fields)


@pytest.mark.parametrize(
    ("date", "written"),
    [
        ("2012-05-03", "2012-05-03|2012/5/3|20120503|2012-05-03T23:59:59+02:00|3 May 2012|May 3, 2012|2012 May 3"),
        (
            "2012-05-03",
            "3. Mai 2012|3.5.2012|2012年5月3日|3 мая 2012 г.|Thu, 03 May 2012 09:00:00 GMT|3 de mayo de 2012",
        ),
        ("2012-05-13", "13/5/2012|5/13/2012"),
        ("2012-05", "2012-05|May 2012|2012 May-Jun|05/2012"),
        ("2012", "2012|[2012?]|c2012.|Spring 2012|2012-2013|5/3/2012|2012-00-00"),
        ("1869", "1869-70"),
        (None, "n.d.|last Tuesday|5/3/12|2012-02-30|1336035600|2012-13-45|"),
    ],
)
def test_dates(date, written):
    assert {each: iso_date(each) for each in written.split("|")} == dict.fromkeys(written.split("|"), date)


def test_dates_that_cannot_be_read_are_left_empty_and_counted(tmp_path):
    documents = {name: f"<doc><date>{name}</date>{TEXT}</doc>" for name in ("soon", "n.d.", "2012")}
    report = xmlsift.build([], tmp_path / "index", documents=documents)
    assert report.warnings == ["2 documents have no date or year, because it could not be read, as 'soon' in soon"]
    assert [hit.meta.get("year") for hit in xmlsift.Index.open(tmp_path / "index").search("heron")] == [
        2012,
        None,
        None,
    ]
