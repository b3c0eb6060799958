"""Synonyms in Solr's format, at query time."""

import pickle

import pytest
from toy_collections import docs

import xmlsift
from xmlsift.retriever.options import search_options

TEXTS = {
    "attack": "An acute heart attack was seen.",
    "infarction": "Two acute myocardial infarctions, and an acute myocardial infarction.",
    "mi": "After MI the drug was stopped.",
    "heart": "The heart is a pump, and a virus may attack it.",
    "tv": "A television set.",
    "telly": "The telly is on.",
    "sharp": "Written in C# today.",
    "plain-c": "Written in C today.",
    "mail": "Send an e-mail to them.",
    "who": "The World Health Organization met.",
    "zh": "他买了电脑。",
}
RULES = r"""# a comment
heart attack, myocardial infarction, MI

telly, goggle box => television
C#, csharp
e-mail, electronic letter
WHO, World Health Organization
计算机, 电脑
one\, two, pump
"""


@pytest.fixture
def index(index_of):
    return index_of({doc: f"<p>{text}</p>" for doc, text in TEXTS.items()})


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "synonyms.txt").write_text(RULES, "utf-8-sig", newline="\r\n")
    return tmp_path / "synonyms.txt"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("mi", "attack infarction mi"),
        ("heart attacks", "attack heart infarction mi"),
        ("heart attack -drug", "attack heart infarction"),
        ("heart OR attack", "attack heart"),
        ("heart", "attack heart"),
        ('"heart attack"', "attack infarction mi"),
        ('"acute heart attack"', "attack infarction"),
        ('"MI seen"~2', "attack"),
        ("+mi +acute", "attack infarction"),
        ("acute -mi", ""),
        ("p:mi", "attack infarction mi"),
        ("=MI", "mi"),
        ("telly", "tv"),
        ("goggle boxes", "tv"),
        ("television", "tv"),
        ("csharp", "sharp"),
        ("C", "plain-c sharp"),
        ("electronic letters", "mail"),
        ("WHO", "who"),
        ("who stopped", "mi"),
        ("计算机", "zh"),
        ('"one, two"', "heart"),
        ("//p[about(., mi)]", "attack infarction mi"),
    ],
)
def test_a_query_finds_its_synonyms(index, rules, query, expected):
    assert docs(index, query, synonyms=rules) == set(expected.split())
    assert index.count(query, synonyms=rules).documents == len(expected.split())


@pytest.mark.parametrize("syntax", ["query", "plain", "inex"])
@pytest.mark.parametrize("model", ["context", "bm25", "cosine"])
def test_a_synonym_is_highlighted_whole_under_any_model(index, rules, model, syntax):
    hits = index.search("heart attack -zzz", synonyms=rules, model=model, syntax=syntax)
    [hit] = [hit for hit in hits if hit.doc == "infarction"]
    assert [hit.text[start:end] for start, end in hit.highlights] == ["myocardial infarctions", "myocardial infarction"]
    assert "also searched for heart attack: myocardial infarction, MI" in hits.notes


def test_a_synonym_scores_as_the_word_and_is_counted_once(index_of, rules):
    index = index_of({"one": "<p>MI here</p>", "other": "<p>heart-attack</p>", "third": "<p>here pump</p>"})
    assert len(set(index.search("mi", synonyms=rules, model="bm25").scores)) == 1
    assert index.count("heart attack", synonyms=rules, doc="one").matches == 1
    assert [line.match for line in index.kwic("myocardial infarction", synonyms=rules)] == ["MI", "heart-attack"]


def test_the_file_is_read_again_when_it_changes_and_travels_to_workers(index, rules):
    copy = pickle.loads(pickle.dumps(search_options(synonyms=rules).synonyms))
    rules.write_text("telly, pump")
    assert (docs(index, "telly", synonyms=rules), docs(index, "csharp", synonyms=copy)) == (
        {"telly", "heart"},
        {"sharp"},
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [("a => b => c", "more than one =>"), ("a =>", "each side"), ("a, ++", "no word"), ("tv\ttelly", "commas")],
)
def test_a_malformed_line_is_named(index, rules, line, cause):
    rules.write_text(f"x, y\n{line}")
    with pytest.raises(xmlsift.XmlsiftError, match=f"line 2: .*{cause}"):
        index.search("x", synonyms=rules)
