"""What the pages hold, read without a browser."""

from urllib.parse import urlencode

import pytest
from lxml import html
from web.sites import MARKUP, build, client_of

import xmlsift
from xmlsift.web import reading


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("pages") / "index")


@pytest.fixture(scope="module")
def index(folder):
    return xmlsift.Index.open(folder)


@pytest.fixture(scope="module")
def get(folder):
    client = client_of(folder)

    def get(url, status=200, **parameters):
        response = client.get(f"{url}?{urlencode(parameters)}" if parameters else url)
        assert response.status_code == status
        return html.fromstring(response.text)

    return get


def texts(page, path):
    return [element.text_content() for element in page.xpath(path)]


def links(page):
    return page.xpath("//a[@class='step']/@href")


def test_hits_are_grouped_by_document_under_their_headings(get):
    page = get("/", q="olive oil", tag="p")
    titles = texts(page, "//article/h2")
    assert len(set(titles)) == len(titles) < len(links(page))
    assert "Kinds of tea › Fermented teas" in texts(get("/", q="fermented tea", tag="p"), "//*[@class='trail']")


@pytest.mark.parametrize("options", [{"tag": "sec"}, {"tag": "link"}, {"unit": "passage"}], ids=str)
def test_the_reading_view_shades_exactly_the_hit(get, index, options):
    hits = index.search("light of a star", 8, **options)
    assert hits
    for hit in hits:
        page = get("/read", q="light of a star", id=hit.doc, offset=hit.offset, length=hit.length)
        assert "".join(texts(page, "//*[@class='in-hit']")) == hit.text.replace("\n", "")
        assert len(page.xpath("//*[@id='hit']")) == 1


@pytest.mark.parametrize("doc", ["novel", "line"])
def test_a_long_document_comes_in_stretches_that_add_up_to_it(get, index, doc):
    stretches, following = [], [f"/read?id={doc}"]
    while following:
        page = get(following[0])
        stretches.append("".join(texts(page, "//article/*[@dir]")))
        following = page.xpath("//a[@rel='next']/@href")
    assert max(map(len, stretches)) < 1.1 * reading.SHOWN
    assert "".join(stretches) == index.show(doc).removeprefix("A novel").replace("\n", "")


@pytest.mark.parametrize("word", ["zeppelin", "needle"])
@pytest.mark.parametrize("unit", ["element", "article"])
def test_a_long_document_opens_near_the_match(get, word, unit):
    page = get(links(get("/", q=word, unit=unit))[0])
    assert word in "".join(page.xpath("//*[@id='hit']/following::text()"))[:700]


def test_the_outline_shades_the_sections_that_match(get):
    page = get("/read", id="novel", q="zeppelin")
    assert len(page.xpath("//details//a")) == 61
    (shaded,) = page.xpath("//details//a[not(contains(@class, 'shade-0'))]")
    assert shaded.text == "Chapter 40"
    url, _, anchor = shaded.get("href").partition("#")
    assert get(url).get_element_by_id(anchor).text == "Chapter 40"


def test_an_outline_that_is_cut_short_keeps_the_sections_that_match(get, monkeypatch):
    monkeypatch.setattr(reading, "MOST_SECTIONS", 3)
    assert texts(get("/read", id="novel", q="zeppelin"), "//details//a") == [
        "A novel",
        "Chapter 1",
        "Chapter 40",
    ]


def test_added_terms_are_shown_and_the_options_follow_the_reader(get, index):
    page = get("/", q="black hole", expand="true", model="bm25")
    added = index.search("black hole", expand=True, model="bm25").expansion
    assert texts(page, "//p[contains(@class, 'expansion')]//bdi") == [term for term, _ in added] != []
    form = get(links(page)[0]).forms[0]
    assert dict(form.form_values()) == {"q": "black hole", "unit": "", "model": "bm25", "expand": "true"}


def test_the_reasons_add_up_to_the_score(get):
    *parts, score = map(float, get("/", q="olive oil", k=1).xpath("//td[@class='number']/text()"))
    assert sum(parts) == pytest.approx(score, abs=0.01)


@pytest.mark.parametrize(("name", "status"), [("q", 200), ("file", 200), ("model", 400), (MARKUP, 400)])
def test_markup_in_a_url_stays_text(get, name, status):
    page = get("/", status, **{"q": "wombat", "syntax": "plain", name: MARKUP})
    assert not page.xpath("//body//script | //*[@onerror]")


def test_control_characters_are_shown(get):
    assert get("/", q="\x1b[2Jwombat").forms[0].fields["q"] == "␛[2Jwombat"


@pytest.mark.parametrize("position", ["offset=99999999999999999999&length=5", "start=99999999999999999999"])
def test_a_link_from_before_the_document_shrank_still_opens(get, position):
    assert texts(get(f"/read?id=tea&q=tea&{position}"), "//h1") == ["Tea"]


def test_the_page_says_how_a_query_was_read_and_keeps_a_repeated_filter(get):
    page = get("/?q=oil+OR+tea&doc=tea&doc=olive-oil")
    assert texts(page, "//p[contains(@class, 'reading')]") == ["Read as oil OR tea"]
    assert page.xpath("//input[@name='doc']/@value") == ["tea", "olive-oil"]
    assert len(page.xpath("//article")) == 2


def test_the_reading_view_keeps_code_and_cells(index_of):
    index = index_of({"d": "<html><p>Up to 2<sup>32</sup>.<pre>if a:\n    b</pre><table><tr><td>1<td><td>3</table>"})
    page = html.fromstring(client_of(index.folder).get("/read?id=d").text)
    lines = [line.text_content() for line in page.xpath("//*[@id='at-0']/../*")]
    assert lines == ["Up to 2^32.", "if a:", "    b", "1\t\t3"]
