"""Six outside runs against the output of inex_eval 3.1, and XPath runs against offset runs."""

import os
import re
from collections import Counter
from html.entities import html5
from pathlib import Path

import pytest
from lxml import etree

from xmlsift.errors import XmlsiftError
from xmlsift.eval.scoring import evaluate

DATA = Path(os.environ.get("XMLSIFT_DATA", ""))
RUNS = [
    "bm25-article-sec-p",
    "bm25-articles",
    "bm25-bdy-sec-p-list",
    "bm25-many-tags",
    "ltc-articles",
    "ltn-articles",
]
needs_data = pytest.mark.skipif("XMLSIFT_DATA" not in os.environ, reason="needs $XMLSIFT_DATA")


class LxmlLocator:
    """Resolves paths in a folder's files, the slow and obvious way."""

    def __init__(self, folder):
        self.folder = folder
        self.calls = Counter()

    def __contains__(self, doc):
        return (self.folder / f"{doc}.xml").exists()

    def locate(self, doc, paths):
        self.calls[doc] += 1
        source = (self.folder / f"{doc}.xml").read_text("utf-8")
        source = re.sub(r"&(\w+;)", lambda name: "".join(f"&#{ord(c)};" for c in html5.get(name[1], "?")), source)
        root = etree.fromstring(source.encode())
        return [self.span(*found) if (found := root.xpath(path)) else None for path in paths]

    @staticmethod
    def span(element):
        return sum(map(len, element.xpath("preceding::text()", smart_strings=False))), len(element.xpath("string()"))


@needs_data
@pytest.mark.parametrize("task", ["focused", "in-context"])
@pytest.mark.parametrize("name", RUNS)
def test_offset_runs_agree_with_inex_eval(name, task):
    folder = DATA / "inex-runs"
    expected = {}
    for line in (folder / f"{name}.{task}.expected").read_text().splitlines()[1:-1]:
        measure, topic, value = line.split()
        if re.fullmatch(r"[ig]P\[.*|M?A[ig]P", measure):
            expected[topic, measure if measure[0] != "A" else f"M{measure}"] = float(value)
    measures = sorted({measure for _, measure in expected})
    scores = evaluate(folder / f"{name}.fol.run", folder / "qrels.txt", task=task, measures=measures)[0]
    rows = {**scores.topics, "all": scores.means}
    ours = {(topic, measure): value for topic, row in rows.items() for measure, value in row.items()}
    assert ours == pytest.approx(expected, abs=1e-9)


@needs_data
def test_xpath_runs_score_as_their_offset_forms():
    folder, locator = DATA / "inex-runs", LxmlLocator(DATA / "inex" / "docs")
    options = {"qrels": folder / "qrels.txt", "task": "in-context", "measures": ["MAiP", "iP[0.01]", "MAgP"]}
    by_path = evaluate([folder / f"{name}.xpath.run" for name in RUNS], index=locator, **options)
    by_offset = evaluate([folder / f"{name}.fol.run" for name in RUNS], **options)
    assert [run.topics for run in by_path] == [run.topics for run in by_offset]


@pytest.fixture
def score_paths(tmp_path):
    (tmp_path / "d.xml").write_text("<a>12<p>3456</p><p>78</p></a>")
    (tmp_path / "qrels").write_text("1 Q0 d 2 8 2 2:2")
    locator = LxmlLocator(tmp_path)

    def score_paths(*results, index=locator):
        lines = [f"1 Q0 {doc} {rank} 1 r {path}" for rank, (doc, path) in enumerate(results)]
        (tmp_path / "run").write_text("\n".join(lines))
        return evaluate([tmp_path / "run"] * 2, tmp_path / "qrels", index=index), locator.calls

    return score_paths


def test_paths_resolve_in_one_call_a_document_and_a_lost_one_is_reported(score_paths):
    evaluation, calls = score_paths(("d", "/a[1]/p[2]"), ("d", "/a[1]/q[1]"), ("d", "/a[1]/p[1]"))
    assert evaluation[0].means["MAiP"] == pytest.approx(2 / 6)
    assert "line 2: not found in the document" in evaluation.warnings[0]
    assert calls == {"d": 1}


@pytest.mark.parametrize(
    ("results", "options", "message"),
    [
        ([("d", "/a[1]"), ("e", "/a[1]")], {}, "line 2: document e is not in the index"),
        ([("d", "/a[1]"), ("d", "/a[1]/p[1]")], {}, "line 2: this result overlaps that of line 1"),
        ([("d", "/b[1]")], {}, "none of its paths"),
        ([("d", "/a[1]")], {"index": None}, "need an index"),
    ],
)
def test_paths_that_cannot_be_scored_are_refused(score_paths, results, options, message):
    with pytest.raises(XmlsiftError, match=message):
        score_paths(*results, **options)
