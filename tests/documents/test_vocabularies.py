"""Titles, records, ids, languages and text are found in vocabularies that have no profile."""

import pytest
from documents.reading import FILLER, NO_PROFILES, found, index_files, index_of, page, search_program, write
from lxml import etree

from xmlsift.text.outline import title_of


def titles(index):
    return {doc: title_of(index.text(doc)) for doc in index}


@pytest.fixture(params=["inferred", "with profiles"])
def indexed(request, tmp_path):
    def make(files):
        index, report = index_files(tmp_path, files, profiles=NO_PROFILES if request.param == "inferred" else None)
        assert not report.failures
        return index

    return make


@pytest.mark.parametrize(
    ("xml", "title"),
    [
        (
            "<us-patent-grant><bib><references-cited><title>Other</title></references-cited><invention-title>Net"
            "</invention-title></bib><description><heading>FIELD</heading><p>a</p></description></us-patent-grant>",
            "Net",
        ),
        (
            "<akomaNtoso><act><preface><p><docTitle>Pond Act</docTitle></p></preface><body><section><heading>Terms"
            "</heading><p>a</p></section></body></act></akomaNtoso>",
            "Pond Act",
        ),
        ("<bericht><kopf><titel>Teiche</titel></kopf><p>a</p></bericht>", "Teiche"),
        ("<d><section><title>One</title><p>a</p></section><section><title>Two</title><p>b</p></section></d>", ""),
        ("<d><p>a</p><references><ref><title>Cited</title></ref></references></d>", ""),
        (
            "<book-part-wrapper><book-meta><book-title-group><book-title>Pond Life</book-title></book-title-group>"
            "</book-meta><book-part><book-part-meta><title-group><title>Newts</title></title-group></book-part-meta>"
            "<body><p>a</p></body></book-part></book-part-wrapper>",
            "Newts",
        ),
    ],
)
def test_the_title_is_the_documents_own_or_else_its_name(indexed, xml, title):
    index = indexed({"file.xml": xml})
    assert titles(index) == {"file": title}
    assert index.search("a", unit="article")[0].title == (title or "file")


def books(form):
    return "".join(form.format(*pair) for pair in [("b1", "Newts"), ("b2", "Toads"), ("b3", "Frogs")])


@pytest.mark.parametrize(
    "xml",
    [
        f"<catalog>{books('<book id={!r}><title>{}</title><year>1999</year></book>')}</catalog>",
        f"<export><when>today</when><items>{books('<item><id>{}</id><title>{}</title></item>')}</items></export>",
        f"<bestand>{books('<werk werkId={!r}><titel>{}</titel><jahr>1999</jahr></werk>')}</bestand>",
        books("<?xml version='1.0'?>\n<case id={!r}><title>{}</title><p>Text</p></case>\n"),
        books("<story id={!r}><title>{}</title></story>"),
        f"<posts>{books('<row Id={!r} Title={!r} Body={{}} />').replace('{}', repr('&lt;p>Why so?&lt;/p>'))}</posts>",
        f"<catalog>{books('<record a={{}} id={!r}><title>{}</title></record>').replace('{}', repr('>'))}</catalog>",
        "<rdf:RDF xmlns:rdf='r' xmlns='http://purl.org/rss/1.0/'><channel><title>Feed</title><link>x</link></channel>"
        f"{books('<item rdf:about={!r}><title>{}</title></item>')}</rdf:RDF>",
        "<OAI-PMH><responseDate>1</responseDate><ListRecords>"
        + books(
            "<record><header><identifier>{}</identifier></header><metadata><dc><title>{}</title></dc></metadata></record>"
        )
        + "</ListRecords></OAI-PMH>",
    ],
)
def test_like_records_are_a_document_each(indexed, xml):
    assert titles(indexed({"all.xml": xml})) == {"b1": "Newts", "b2": "Toads", "b3": "Frogs"}


@pytest.mark.parametrize(
    "xml",
    [
        f"<novel><title>Ponds</title>{books('<chapter id={!r}><title>{}</title><p>Text</p></chapter>')}</novel>",
        f"<recipe><title>Soup</title><items>{books('<item id={!r}>{}</item>')}</items></recipe>",
        f"<d>{books('<p id={!r}>{}</p>')}</d>",
        f"<versions>{books('<function name={!r} from={!r}/>')}</versions>",
    ],
)
def test_the_parts_of_one_work_are_not_records(indexed, xml):
    assert list(indexed({"one.xml": xml})) == ["one"]


def test_records_can_be_left_together(tmp_path):
    xml = f"<catalog>{books('<book id={!r}><title>{}</title></book>')}</catalog>"
    assert list(index_files(tmp_path, {"all.xml": xml}, record="none")[0]) == ["all"]


def test_an_inferred_record_with_no_end_tag_costs_no_other(tmp_path):
    records = [f"<book id='b{number}'><title>Newts</title><year>1999</year></book>\n" for number in range(6)]
    records[3] = records[3].replace("</book>", "")
    index, report = index_files(tmp_path, {"all.xml": f"<catalog>{''.join(records)}</catalog>"})
    assert list(index) == ["b0", "b1", "b2", "b4", "b5"] and "line 4" in report.failures[0]


@pytest.mark.parametrize(
    ("xml", "tag", "text"),
    [
        (
            "<d><p>Before.</p><step say='Feed the heron twice a day.' class='a b c d'/></d>",
            "step",
            "Feed the heron twice a day.",
        ),
        ("<html><p>Before.</p><img alt='A heron &amp; a carp' src='x'></html>", "img", "A heron & a carp"),
        (
            "<alto><p>Before.</p><TextBlock><TextLine><String CONTENT='The'/><SP/><String CONTENT='heron'/></TextLine>"
            "</TextBlock></alto>",
            "TextBlock",
            "The heron",
        ),
    ],
)
def test_prose_in_attributes_is_found_and_takes_no_offset(indexed, xml, tag, text):
    [hit] = indexed({"d.xml": xml}).search("heron", tag=tag)
    assert (hit.text, hit.offset, hit.length) == (text, len("Before."), 0)


@pytest.mark.parametrize("tag", ["description", "content:encoded"])
@pytest.mark.parametrize(
    "content", ["<![CDATA[<p>A caf&eacute; <b>pond</b></p>]]>", "&lt;p>A caf&amp;eacute; pond&lt;/p>"]
)
def test_escaped_html_is_read_as_html(indexed, tag, content):
    item = f"<item><guid>g</guid><{tag}>{content}</{tag}></item>"
    index = indexed({"f.rss": f"<rss xmlns:content='c'><channel>{item}</channel></rss>"})
    [doc] = index
    assert index.show(doc) == "g\nA café pond" and content in index.show(doc, xml=True)


@pytest.mark.parametrize(
    "xml",
    [
        "<d><language>de</language><p>Häuser</p></d>",
        "<d xml:lang='ger'><p>Häuser</p></d>",
        "<d language='deu'><p>Häuser</p></d>",
        "<!DOCTYPE d [<!ATTLIST d xml:lang CDATA 'de'>]><d><p>Häuser</p></d>",
        "<rss><channel><language>de-de</language><item><title>Häuser</title></item></channel></rss>",
    ],
)
def test_a_language_is_used_however_it_is_given(indexed, xml):
    assert found(indexed({"d.xml": xml}), "haus")


@pytest.mark.parametrize(
    ("files", "text"),
    [
        ({"d.xhtml": "<html><head><title/><script src='a'/></head><body><p>Newts</p></body></html>"}, "Newts"),
        ({"d.xml": "<!DOCTYPE d [<!ENTITY e SYSTEM 'e.ent'>]><d>win&e;dow</d>", "e.ent": ""}, "window"),
        ({"d.txt": "The naïve reader paid £5.".encode("cp1252")}, "The naïve reader paid £5."),
        ({"d.txt": 'Write <meta charset="koi8-r"> in the café.'}, 'Write <meta charset="koi8-r"> in the café.'),
        ({"d.html": "<p>Björk met Søren".encode("cp1252")}, "Björk met Søren"),
        ({"d.sgm": "<DOC><DOCNO>d</DOCNO><TEXT>Zürich</TEXT></DOC>".encode("cp1252")}, "Zürich"),
        ({"d.html": page("<font size=2>" * 3000 + "Newts")}, "Newts"),
        ({"d.html": page("".join(f"<p><font id={number}>x</p>" for number in range(9000)) + "Newts")}, "Newts"),
    ],
)
def test_the_whole_text_is_read(tmp_path, files, text):
    index, report = index_files(tmp_path, files)
    assert index.show("d").endswith(text) and not report.failures


def test_only_function_words_are_dropped(tmp_path):
    index = index_of(tmp_path, {"us": "<p>Los Estados Unidos</p>", "all": "<p>Los unidos</p>"}, language="es")
    assert found(index, "los estados") == {"us"}


def test_an_xpath_resolves_in_lxml_whatever_the_namespaces(tmp_path):
    xml = f"<d xmlns='urn:a' xmlns:b='urn:b'><b:p>{FILLER}</b:p><p>walrus</p><s xmlns=''><p>walrus too</p></s></d>"
    hits = index_of(tmp_path, xml).search("walrus", tag="p")
    assert [hit.path for hit in hits] == ["/d[1]/p[2]", "/d[1]/s[1]/p[1]"]
    assert [etree.fromstring(xml).xpath(hit.xpath)[0].text for hit in hits] == ["walrus", "walrus too"]


def test_what_gives_no_words_is_named_and_fails_if_the_user_named_it(tmp_path):
    folder = write(tmp_path / "files", {"blank.xml": "<d><e/></d>", "good.xml": "<p>Newts</p>", "photo.png": "x"})
    done = search_program("index", folder, "--index", tmp_path / "all")
    assert done.returncode == 0 and "blank.xml: it has no words" in done.stderr
    for name in ("blank.xml", "blank.xml", "photo.png"):
        done = search_program("index", folder / name, "--index", tmp_path / "named")
        assert done.returncode == 1 and f"{name}: it gives no words" in done.stderr


def test_the_tags_are_listed_with_their_counts_and_roles(tmp_path):
    index = index_of(tmp_path, "<d><titel>Teiche</titel><t>One <em>big</em> pond</t><t>Two</t><pre>a\nb</pre></d>")
    lines = search_program("info", "--tags", "--index", index.folder).stdout.splitlines()
    listed = {line.split()[0]: line.replace(",", " ").split()[1:] for line in lines}
    assert listed["t"] == ["2", "block"] and listed["em"][:2] == ["1", "inline"]
    assert "title" in listed["titel"] and "code" in listed["pre"]
