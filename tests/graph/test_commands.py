import json
import shutil
import sys

import pytest
from lxml import etree

from xmlsift import cli, sample

DOCUMENTS = sample.DOCUMENTS
ARTICLE = min(DOCUMENTS.glob("food/*"))


@pytest.fixture
def search(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["search", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            cli.main()
        out, errors = capsys.readouterr()
        assert end.value.code == status, errors
        return errors if status else [*map(json.loads, out.splitlines())] if "--json" in arguments else out

    return run


def test_keywords(search):
    (line,) = search("keywords", ARTICLE, "-n", 3, "--json")
    assert line["doc"] == ARTICLE.stem
    assert [set(keyword) for keyword in line["keywords"]] == [{"text", "score"}] * 3
    assert len(search("keywords", ARTICLE, "--words", "--method", "hub", "--summary", 2).splitlines()) == 3


def test_keyword_models(search, tmp_path):
    summaries = {path.stem: [path.stem.replace("-", " ")] for path in DOCUMENTS.glob("*/*")}
    (tmp_path / "s.json").write_text(json.dumps(summaries))
    search("extractor", "train", DOCUMENTS, "--summaries", "s.json", "-o", "model")
    evaluate = ("extractor", "evaluate", DOCUMENTS, "--json")
    assert search(*evaluate, "--summaries", "s.json", "--model", "model")[0]["recall"] > 0.8
    assert search(*evaluate, "--keyphrases", "s.json")[0]["recall"] > 0.3
    assert search("keywords", ARTICLE, "--model", "model", "--json")[0]["keywords"]


def test_graph(search, tmp_path):
    assert etree.fromstring(search("graph", ARTICLE)).tag.endswith("svg")
    search("graph", ARTICLE, "--representation", "n-distance", "--nodes", 7, "-o", "out.graphml")
    assert len(etree.parse(tmp_path / "out.graphml").findall(".//{*}node")) == 7


def test_graph_of_one_record(search, tmp_path):
    (tmp_path / "r.xml").write_text("<all><r id='a'>olive</r><r id='b'>comet</r></all>")
    assert "--doc a" in search("graph", "r.xml", "--record", "r", status=2)
    assert "comet" in search("graph", "r.xml", "--record", "r", "--doc", "b")


def test_similar(search):
    search("index", DOCUMENTS, "--index", "index")
    lines = search("similar", ARTICLE.stem, "--index", "index", "-k", 2, "--json")
    assert [list(line) for line in lines] == [["rank", "doc", "file", "title", "distance"]] * 2
    assert lines[0]["distance"] <= lines[1]["distance"] < 1


def test_classify(search):
    search("classify", "train", DOCUMENTS, "-o", "model")
    assert search("classify", "predict", "model", ARTICLE, "--json") == [
        {"doc": ARTICLE.stem, "file": str(ARTICLE), "label": "food"}
    ]
    assert "true \\ predicted  astronomy  computing  food" in search(
        "classify", "evaluate", DOCUMENTS, "--method", "knn"
    )


def test_cluster(search):
    lines = search("cluster", DOCUMENTS, "--clusters", 3, "--seed", 1, "--json")
    assert list(lines[0]) == ["doc", "file", "cluster"]
    assert {line["cluster"] for line in lines} == {1, 2, 3}
    assert "Dunn index: 0." in search("cluster", DOCUMENTS, "--clusters", 3)


@pytest.mark.parametrize(
    "command",
    [
        "keywords docs",
        "graph docs/food/broken.xml",
        "cluster docs --clusters 2",
        "classify train docs -o other",
        "classify evaluate docs",
        "classify predict model docs",
    ],
)
def test_a_document_left_out_is_named(search, tmp_path, command):
    search("classify", "train", DOCUMENTS, "-o", "model")
    shutil.copytree(DOCUMENTS, tmp_path / "docs")
    (tmp_path / "docs/food/broken.xml").write_text("<a><b></a>")
    assert "broken.xml" in search(*command.split(), status=1)


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("keywords missing", 1, "does not exist"),
        ("keywords a.txt -n -1", 2, "at least 0"),
        ("keywords a.txt --language klingon", 2, "not a language code"),
        ("keywords a.txt --model a.txt", 1, "not a keyword model"),
        ("extractor evaluate a.txt", 2, "either"),
        ("graph a.txt -o a.txt", 2, "would overwrite"),
        ("graph a.txt -o missing/a.svg", 1, "cannot write"),
        ("cluster a.txt --clusters 2", 2, "too many"),
        ("classify train . -o model", 1, "two classes"),
        ("classify evaluate . --folds 1", 2, "at least 2"),
    ],
)
def test_mistakes_get_a_message(search, tmp_path, command, status, message):
    (tmp_path / "a.txt").write_text("olive oil")
    assert message in search(*command.split(), status=status)
