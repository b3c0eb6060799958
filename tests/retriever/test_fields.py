"""Fields in queries, and sorting by them."""

import json

import pytest
from toy_collections import docs

import xmlsift

PAPERS = {
    "a": {"author": ["Wang, Li", "Müller, Jo"], "date": "2011-12-31", "size": 9, "keyword": ["C++"]},
    "b": {"author": ["Hwang, Al"], "date": "2012", "size": 10, "keyword": ["C#"]},
    "c": {"author": ["Wang, Al"], "date": "2020-05-03", "size": 100, "kind": "Long Report"},
    "d": {"kind": "report", "note": "wading " * 50},
    "e": {"note": "wades", "text": "stork"},
}
PLAY = """<TEI><text><body><div><pb n="1"/>
<sp><speaker>King.</speaker><p>The king has blood on his hands, they say.</p></sp>
<sp><speaker>Old Queen.</speaker><p>No king has any <pb n="2"/> blood to spare in all this land.</p></sp>
<stage>Some blood is spilt on the floor of the hall.</stage></div></body></text></TEI>"""


@pytest.fixture(scope="module")
def papers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    (folder / "docs" / "birds").mkdir(parents=True)
    rows = (json.dumps({"id": doc, "text": f"the heron {doc}x", **own}) for doc, own in PAPERS.items())
    (folder / "docs" / "birds" / "rows.jsonl").write_text("\n".join(rows))
    xmlsift.build([folder / "docs"], folder / "index", workers=1)
    return xmlsift.Index.open(folder / "index")


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("author:wang", "ac"),
        ("AUTHOR:muller", "a"),
        ('author:"li wang"', "a"),
        ('author:"wang li"', "a"),
        ('author:"li müller"', ""),
        ('author:="Wang, Al"', "c"),
        ("author:=Wang", ""),
        ("author:*wang", "abc"),
        ("author:/h?w.ng/", "abc"),
        ("author:(wang AND müller)", "a"),
        ("author:(hwang OR müller)", "ab"),
        ("author:wang author:al", "c"),
        ("author:hwang OR year:2020", "bc"),
        ("-author:wang", "bd"),
        ("author:*", "abc"),
        ('keyword:"C++"', "a"),
        ("year:2012", "b"),
        ("year:>=2012", "bc"),
        ("year>2012", "c"),
        ("year:<2012", "a"),
        ("year:2012..2020", "bc"),
        ("year:..2012", "ab"),
        ("year:[2012 TO 2020]", "bc"),
        ("year:{2011 TO *]", "bc"),
        ("year:201*", "ab"),
        ("date:2020-05", "c"),
        ("date:<=2020-05", "abc"),
        ("date:>2011-12-30", "abc"),
        ("size:>=10", "bc"),
        ("kind:report", "cd"),
        ("kind=report", "d"),
        ("kind!=report", "abc"),
        ("folder:birds", "abcd"),
    ],
)
def test_a_condition_on_fields_filters_and_leaves_scores_alone(papers, condition, expected):
    scores = {hit.doc: hit.score for hit in papers.search("heron", unit="article") if hit.doc in expected}
    assert set(scores) == set(expected)
    for query, where in (("heron", condition), (f"heron {condition}", None), (f"({condition}) AND heron", None)):
        assert {hit.doc: hit.score for hit in papers.search(query, unit="article", where=where)} == scores
        assert papers.count(query, where=where).documents == len(expected)
    assert docs(papers, "//row[about(., heron)]", where=condition) == set(expected)
    assert set(papers.search(condition).docs()) - {"e"} == set(expected)


def test_where_forgives_spaces_and_a_first_not(papers):
    assert docs(papers, "heron", where="year >= 2012 AND author: wang") == {"c"}
    assert docs(papers, "heron", where="NOT year:2012") == docs(papers, "NOT year:2012 heron") == set("acd")
    assert docs(papers, "", where="year:2012") == {"b"}


def test_a_field_can_be_an_alternative_to_a_word(papers):
    assert docs(papers, "stork OR year:2012") == {"b", "e"}
    assert docs(papers, "(ax AND year:2011) OR (bx AND year:2011)") == {"a"}


def test_words_are_looked_for_in_the_text_where_some_values_were_too_long(papers):
    assert docs(papers, "note:wade") == {"d", "e"} and docs(papers, "note:=wades") == {"e"}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("yeer:>=2012", "column 1: a range needs a field, .* Did you mean year"),
        ("year:soon", "'soon' is not a year"),
        ("year:2012-2020", "is not a year. Write one as 2012, and a range as 2012..2020"),
        ("date:5/3/2012", "is not a date"),
        ("year:2020..2012", "is empty"),
        ("author:wnag~", "author is a field, which takes"),
        ("author:wang^2", "takes no \\^"),
        ("heron NEAR/3 year:2012", "each side of NEAR"),
    ],
)
def test_what_cannot_be_honoured_is_refused(papers, query, message):
    with pytest.raises(xmlsift.UsageError, match=message):
        papers.search(query)


def test_unknown_names_and_values_get_the_nearest(papers):
    assert papers.search("autor:wang").notes == ["the index has no field or tag 'autor'. Did you mean author?"]
    for _ in range(2):
        assert papers.search("heron", where='kind:="long report"').notes[0].endswith('"Long Report", "report"')
    for use in (lambda: papers.count("heron", by="yeer"), lambda: papers.search("heron", sort="-yeer")):
        with pytest.raises(xmlsift.UsageError, match="Did you mean year"):
            use()


def test_hits_are_sorted_paged_and_totalled(papers):
    def page(*k, **options):
        return "".join(papers.search("heron", *k, unit="article", **options).docs())

    assert (page(sort="year"), page(sort="-year"), page(sort="size"), page(sort="author")) == (
        "abcd",
        "cbad",
        "abcd",
        "bcad",
    )
    assert (page(2, sort="-year", skip=1), page(1, all=True), page(skip=9)) == ("ba", page(), "")
    hits = papers.search("heron", 1, skip=2)
    assert ([hit.rank for hit in hits], hits[0].rank, hits.total) == ([3], 3, 4)


def test_a_speaker_has_the_speech_but_not_the_name_before_it(index_of):
    index = index_of({"play": PLAY})
    assert [(line.meta["speaker"], line.meta["page"]) for line in index.kwic("king speaker:*")] == [
        ("King", "1"),
        ("Old Queen", "1"),
    ]
    [hit] = index.search('blood speaker:="Old Queen"')
    assert hit.path.startswith("/TEI[1]/text[1]/body[1]/div[1]/sp[2]") and len(hit.highlights) == 1
    assert [line.meta.get("speaker") for line in index.kwic("blood NOT speaker:king")] == ["Old Queen", None]
    assert [line.left[-4:] for line in index.kwic("blood", where="page:2 AND speaker:queen")] == ["any "]
    assert {hit.meta["page"] for hit in index.search("spare", where="page:2")} == {"1"}  # where the paragraph starts


def test_any_attribute_is_a_field_of_its_element(index_of):
    index = index_of({"doc": '<doc><p n="7" k="R&amp;D">one heron</p><p N="12">two herons</p><p>a heron</p></doc>'})
    for condition, expected in (("@n:>=10", ["two "]), ('@k:="R&D"', ["one "]), ("NOT @n:*", ["a "])):
        assert [line.left[-len(expected[0]) :] for line in index.kwic("heron", where=condition)] == expected
    assert index.search("heron @colour:red").notes == ["no element with words has the attribute @colour"]


def test_a_deleted_document_leaves_no_field(tmp_path):
    kept = {f"d{number}": f"<p>{'heron ' * 50}</p>" for number in range(9)}
    xmlsift.build([], tmp_path, documents={**kept, "gone": "<doc><author>Wang</author></doc>"})
    assert not xmlsift.remove("gone", tmp_path).remined
    assert [summary.field for summary in xmlsift.Index.open(tmp_path).fields()] == ["language"]
