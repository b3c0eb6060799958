"""The JSON API gives what the Python API and the terminal give."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from lxml import etree
from web.sites import build, client_of

import xmlsift
from xmlsift import live
from xmlsift.retriever.options import OPTIONS
from xmlsift.retriever.results.hit import FIELDS
from xmlsift.web import schemas


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return build(tmp_path_factory.mktemp("api") / "index")


@pytest.fixture(scope="module")
def client(folder):
    return client_of(folder)


def test_hits_are_those_of_the_terminal(client, folder):
    command = [
        sys.executable,
        "-m",
        "xmlsift",
        "query",
        "olive oil",
        "--json",
        "--explain",
        "--index",
        folder,
    ]
    printed = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
    answer = client.get("/api/search?q=olive+oil&explain=true").json()
    assert printed
    assert answer["hits"] == printed
    assert schemas.Hits.model_validate(answer).model_dump(mode="json", exclude_unset=True) == answer


@pytest.mark.parametrize(
    "options",
    [{"model": "cosine"}, {"unit": "passage", "max_chars": 300}, {"expand": True}, {"k1": 0.3}, {"tag": "p"}],
    ids=str,
)
def test_ranking_options_mean_what_they_mean_in_python(client, folder, options):
    hits = xmlsift.Index.open(folder).search("black hole", 4, **options)
    answer = client.get("/api/search", params={"q": "black hole", "k": 4, "fields": "score,path", **options})
    assert answer.json()["hits"] == [{"score": hit.score, "path": hit.path} for hit in hits] != []
    assert [tuple(added) for added in answer.json()["expansion"]] == hits.expansion


def test_a_misspelt_query_gets_no_hits_and_a_suggestion(client):
    answer = client.get("/api/search?q=zepelin&suggest=true").json()
    assert (answer["hits"], answer["suggestion"]) == ([], "zeppelin")


@pytest.mark.parametrize(
    ("url", "status", "message"),
    [
        ("search", 400, "the query is empty"),
        ("search?q=oil&k=0", 400, "k: "),
        ("search?q=oil&k=1501", 400, "1500"),
        ("search?q=oil&model=best", 400, "cosine"),
        ("search?q=oil&modle=bm25", 400, "modle: no such parameter"),
        ("search?q=oil&phrase_weight=nan", 400, "phrase-weight"),
        ("search?q=oil&fields=doc,__class__", 400, "has no field"),
        ("search?q=oil&doc=nothing", 404, "no document"),
        ("similar?doc=tea&k=51", 400, "50"),
        ("document?doc=tea&path=/nothing", 400, "no element"),
        ("keywords", 400, "doc: "),
    ],
)
def test_bad_requests_are_told_why(client, url, status, message):
    response = client.get(f"/api/{url}")
    assert response.status_code == status
    assert message in response.json()["detail"]


def test_what_is_known_of_a_document(client):
    assert "olive oil" in client.get("/api/complete?q=olive+o").json()["completions"]
    assert client.get("/api/document?doc=novel&path=/article/title").json()["text"] == "A novel"
    keywords = schemas.Keywords(**client.get("/api/keywords?doc=olive-oil").json()).keywords
    assert "olive oil" in [keyword.text.lower() for keyword in keywords]
    assert len(schemas.Similar(**client.get("/api/similar?doc=tea&k=3").json()).similar) == 3
    assert "olive" in etree.fromstring(client.get("/api/graph?doc=olive-oil").content).itertext()


def test_the_description_names_every_option_and_field(client):
    description = client.get("/api/openapi.json").json()
    parameters = {each["name"]: each for each in description["paths"]["/api/search"]["get"]["parameters"]}
    assert parameters.keys() == {
        "q",
        "k",
        "fields",
        *("format", "columns", "total", "all", "skip", "sort"),
        "explain",
        "suggest",
        *set(OPTIONS) - {"rerank_model"},  # a client must not make the server fetch a model
    }
    assert parameters["model"]["schema"]["default"] == "context"
    assert list(description["components"]["schemas"]["Hit"]["properties"]) == [*FIELDS, "markdown", "explain"]


def test_updates_are_picked_up_and_a_deleted_index_serves_on(tmp_path, monkeypatch):
    monkeypatch.setattr(live, "CHECK_SECONDS", 0)
    folder = tmp_path / "index"

    def add(name):
        xmlsift.build([], folder, documents={name: "<p>quince</p>"}, workers=1)

    def found():
        return {hit["doc"] for hit in client.get("/api/search?q=quince").json()["hits"]}

    add("one")
    client = client_of(folder)
    add("two")
    assert found() == {"one", "two"}
    shutil.rmtree(folder)
    assert found() == {"one", "two"}
    add("three")
    assert found() == {"three"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_file_name_that_is_not_utf8_is_served(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / os.fsdecode(b"caf\xe9.xml")).write_text("<p>quince</p>")
    xmlsift.build(tmp_path / "docs", tmp_path / "index", workers=1)
    client = client_of(tmp_path / "index")
    assert os.fsencode(client.get("/api/search?q=quince").json()["hits"][0]["file"]).endswith(b"caf\xe9.xml")
    link = etree.HTML(client.get("/?q=quince").text).xpath("//a[@class='step']/@href")[0]
    assert client.get(link).status_code == client.get(link.replace("/read", "/about")).status_code == 200
