"""Counts, concordances and hits as tables: the terminal, Python and HTTP give the same."""

import csv
import io
import json

import pytest
from documents.reading import search_program
from web.sites import client_of

import xmlsift
from xmlsift.retriever.results.export import LONGEST_CELL
from xmlsift.web import schemas

TITLES = ["=HYPERLINK(1)", "+1 tea", "@tea", "-2+3", "-2.5", 'Thé, "vert"']


def paper(title, year, text="Green tea is dried, and black tea is rolled."):
    front = f"<title-group><article-title>{title}</article-title></title-group><pub-date><year>{year}</year></pub-date>"
    return f"<article><front><article-meta>{front}</article-meta></front><body><p>{text}</p></body></article>"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    documents = {f"p{n}": paper(title, 2010 + n // 2) for n, title in enumerate(TITLES)}
    documents["long"] = paper("Milk", 2000, "Milk 😀 again. " * 9000)
    xmlsift.build([], folder := tmp_path_factory.mktemp("tables"), documents=documents, workers=1)
    return xmlsift.Index.open(folder)


def printed(index, *arguments):
    return search_program(*arguments, "--index", index.folder)


def cells(text):
    assert text[0] == "\ufeff"
    return list(csv.reader(io.StringIO(text[1:], newline="")))


def test_csv_is_the_same_everywhere_and_holds_no_formula(index, tmp_path):
    index.search("rolled", all=True, sort="doc").to_csv(tmp_path / "hits.csv", ["title", "year"])
    written = (tmp_path / "hits.csv").read_bytes().decode()
    guarded = ["'=HYPERLINK(1)", "'+1 tea", "'@tea", "'-2+3", "-2.5", 'Thé, "vert"']
    assert cells(written) == [["title", "year"], *([title, str(2010 + n // 2)] for n, title in enumerate(guarded))]
    assert written.count("\r\n") == 7
    done = printed(index, "query", "rolled", "--all", "--sort", "doc", "--format", "csv", "--columns", "title,year")
    assert cells(done.stdout) == cells(written) and done.stderr == "6 documents match\n"
    reply = client_of(index.folder).get("/api/search?q=rolled&all=true&sort=doc&format=csv&columns=title,year")
    assert reply.content.decode() == written and reply.headers["content-type"].startswith("text/csv")


def test_a_cell_is_no_longer_than_excel_holds(index):
    done = printed(index, "query", "milk", "--unit", "article", "--format", "csv", "--columns", "text")
    assert LONGEST_CELL - 2 < len(cells(done.stdout)[1][0].encode("utf-16-le")) // 2 <= LONGEST_CELL
    assert "cells cut" in done.stderr


def test_counts(index):
    expected = index.count("tea", "year").to_dicts()
    assert [(row["value"], row["documents"], row["matches"]) for row in expected] == [
        (2010, 2, 5),
        (2011, 2, 5),
        (2012, 2, 4),
    ]
    assert (
        list(map(json.loads, printed(index, "count", "tea", "--by", "year", "--json").stdout.splitlines())) == expected
    )
    reply = client_of(index.folder).get("/api/count?q=tea&by=year").json()
    assert reply["values"] == expected and schemas.Counts(**reply).matches == 14
    lines = printed(index, "count", "tea", "--by", "year").stdout.splitlines()
    assert lines[0].split() == ["year", "documents", "matches", "per", "million"]
    assert [line.count("█") for line in lines[1:]] == [24, 24, 19, 0] and lines[-1].split()[:3] == ["all", "6", "14"]


def test_a_long_concordance_is_whole_and_aligned(index):
    expected = [line._asdict() for line in index.kwic("again", width=9)]
    reply = client_of(index.folder).get("/api/kwic?q=again&width=9&all=true")
    assert "content-length" not in reply.headers and reply.json()["lines"] == expected
    assert len(expected) == schemas.Concordance(**reply.json()).total == 9000
    assert (
        list(map(json.loads, printed(index, "kwic", "again", "--width", "9", "--json").stdout.splitlines())) == expected
    )
    lines = printed(
        index, "kwic", "tea", "--where", "year:2012", "--width", "12", "--sort", "right"
    ).stdout.splitlines()
    assert [line[12:21] for line in lines] == ["tea is dr"] * 2 + ["tea is ro"] * 2


def test_pages_add_up_to_all(index):
    everything = index.search("tea", all=True).docs()
    assert [doc for skip in range(0, 12, 4) for doc in index.search("tea", 4, skip=skip).docs()] == everything


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["query", "tea", "--columns", "doc"], "--columns needs"),
        (["query", "tea", "--json", "--format", "csv"], "not both"),
        (["kwic", "tea", "--format", "csv", "--columns", "yeer"], "Did you mean year"),
    ],
)
def test_wrong_usage_prints_no_table(index, arguments, message):
    done = printed(index, *arguments)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr
