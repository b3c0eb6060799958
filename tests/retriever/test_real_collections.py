"""Ranking quality on judged collections. These tests need $XMLSIFT_DATA."""

import pytest

import xmlsift
from xmlsift.topics.topic_files import read_topics


def measure(real_set, name, measures, k=1500, **options):
    folder, index = real_set(name)
    run = xmlsift.run_topics(index, next(folder.glob("topics.*")), k, **options)
    assert run.problems == []
    return xmlsift.evaluate(run, folder / "qrels.txt", measures=measures)[0].means


def test_phrases_lift_the_papers_model(real_set):
    both, words = (measure(real_set, "inex", ["MAiP"], model="cosine", phrase_weight=w)["MAiP"] for w in (None, 0))
    assert both >= max(0.21, 1.15 * words)


def test_the_default_has_early_precision_and_recall_and_expansion_keeps_them(real_set):
    plain, expanded = (measure(real_set, "inex", ["iP[0.01]", "MAiP"], expand=expand) for expand in (False, True))
    assert plain["iP[0.01]"] >= 0.58
    assert expanded["MAiP"] >= plain["MAiP"] >= 0.37


def test_passages_find_the_evidence(real_set):
    assert measure(real_set, "evidence", ["MAiP"], 100, unit="passage")["MAiP"] >= 0.26


def test_articles_beat_bm25_and_expansion_lifts_them(real_set):
    floors = {"cacm": 0.35, "vaswani": 0.305, "cranfield": 0.35}
    plain, expanded = (
        {name: measure(real_set, f"classic/{name}", ["MAP"], unit="article", expand=expand)["MAP"] for name in floors}
        for expand in (False, True)
    )
    assert all(plain[name] >= floor for name, floor in floors.items())
    assert all(expanded[name] >= 1.02 * plain[name] for name in floors)
    assert expanded["cacm"] >= 0.375


def test_every_castitle_runs(real_set):
    folder, index = real_set("inex")
    for vague in (False, True):
        run = xmlsift.run_topics(index, folder / "topics.xml", 20, field="castitle", vague=vague)
        assert (len(run.rankings), run.problems) == (115, [])


def test_the_top_10_is_the_start_of_the_top_1500(real_set):
    folder, index = real_set("inex")
    for topic in read_topics(folder / "topics.xml").topics:
        few, many = (index.search(topic.title, k) for k in (10, 1500))
        assert (few.spans == many.spans[:10]).all() and (few.scores == many.scores[:10]).all()


@pytest.mark.parametrize(
    "name",
    ["bm25-articles", "bm25-many-tags", "bm25-article-sec-p", "bm25-bdy-sec-p-list", "ltc-articles", "ltn-articles"],
)
def test_xpath_runs_score_as_their_offsets_through_an_index(real_set, name):
    folder, index = real_set("inex")
    runs = folder.parent / "inex-runs"
    by_path, by_offset = (
        xmlsift.evaluate(runs / f"{name}.{form}.run", runs / "qrels.txt", index=index)[0] for form in ("xpath", "fol")
    )
    assert by_path.topics == by_offset.topics
