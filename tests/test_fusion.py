"""Fused runs follow the formulas, and are valid for their task."""

import random

import pytest
from documents.reading import search_program

import xmlsift
from xmlsift import sample
from xmlsift.topics.run_reader import read_run
from xmlsift.topics.runs import Ranking, Run


@pytest.mark.parametrize("method", ["rrf", "combsum", "combmnz"])
def test_documents_get_the_sum_that_the_method_defines(method):
    rng, weights = random.Random(0), [1, 0.5, 2]
    runs = [{"t": {f"d{doc}": rng.random() * 9 for doc in rng.sample(range(30), 15)}} for _ in weights]
    expected = {}
    for run, weight in zip(runs, weights, strict=True):
        scores = run["t"]
        low, high = min(scores.values()), max(scores.values())
        for rank, doc in enumerate(sorted(scores, key=scores.get, reverse=True), 1):
            share = 1 / (60 + rank) if method == "rrf" else (scores[doc] - low) / (high - low)
            votes = sum(doc in each["t"] for each in runs) if method == "combmnz" else 1
            expected[doc] = expected.get(doc, 0) + weight * share * votes
    fused = xmlsift.fuse(runs, method=method, weights=weights).rankings["t"]
    assert dict(zip(fused.docs, fused.scores, strict=True)) == pytest.approx(expected)
    assert list(fused.scores) == sorted(fused.scores, reverse=True)


def test_paths_within_a_better_one_go_without_an_index():
    one = Run("one", {"t": Ranking(list("aab"), [3, 2, 1], paths=["/d[1]/s[1]", "/d[1]/s[10]", "/d[1]"])})
    other = Run("other", {"t": Ranking(list("aaa"), [3, 2, 1], paths=["/d/s", "/d[1]/s[1]/p[2]", "/d[1]"])})
    fused = xmlsift.fuse([one, other]).rankings["t"]
    assert list(zip(fused.docs, fused.paths, strict=True)) == [
        ("a", "/d[1]/s[1]"),
        ("a", "/d[1]/s[10]"),
        ("b", "/d[1]"),
    ]
    assert len(xmlsift.fuse([one, other], task="thorough").rankings["t"]) == 5


@pytest.mark.parametrize("task", ["focused", "thorough", "in-context", "best-entry"])
@pytest.mark.parametrize("formats", [("fol", "fol"), ("xpath", "inex"), ("fol", "xpath"), ("trec", "fol")])
def test_any_runs_fuse_into_a_valid_one(sample_index, tmp_path, task, formats):
    files = [tmp_path / "one.run", tmp_path / "other.run"]
    for file, format, options in zip(files, formats, ({"tag": "p"}, {"model": "bm25"}), strict=True):
        topics = sample.TOPICS if "tag" in options else {"only-here": "oil"} | {"1": "olive"}
        xmlsift.write_run(xmlsift.run_topics(sample_index, topics, 20, paths=format != "fol", **options), file, format)
    fused = xmlsift.fuse(files, task=task, k=15, index=sample_index)
    assert "only-here" in fused.rankings and max(map(len, fused.rankings.values())) <= 15
    evaluation = xmlsift.evaluate(fused, sample.JUDGMENTS, index=sample_index)
    assert not evaluation.warnings and evaluation[0].means[evaluation.main_measure.name] > 0.1


def test_the_command_writes_what_the_runs_have(tmp_path):
    (tmp_path / "a").write_text("1 Q0 x 1 2 a 0 10\n1 Q0 y 2 1 a 0 10\n")
    (tmp_path / "b").write_text("1 Q0 y 1 9 b 0 10\n1 Q0 x 2 8 b 5 10\n")
    assert search_program("fuse", tmp_path / "a", tmp_path / "b", "-o", tmp_path / "c").returncode == 0
    fused = read_run(tmp_path / "c").rankings["1"]
    assert list(zip(fused.docs, fused.offsets, strict=True)) == [("y", 0), ("x", 0)]
    assert "overwrite" in search_program("fuse", tmp_path / "a", "-o", tmp_path / "a").stderr
    assert (
        "2 weights"
        in search_program("fuse", tmp_path / "a", tmp_path / "b", "--weight", "1", "-o", tmp_path / "c").stderr
    )
