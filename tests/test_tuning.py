"""A ranker learns where answers stand, is measured honestly, and is a file like any other."""

import json
import pickle
import random

import numpy as np
import pytest
from documents.reading import search_program
from starlette.testclient import TestClient

import xmlsift
from xmlsift.eval.judgments import Qrels, read_qrels
from xmlsift.retriever.rescoring.kernels.traits import TraitNames
from xmlsift.tuning.folds import folds_of, groups_of
from xmlsift.web.app import create_app

NOISE = "alpha beta gamma delta kappa lambda sigma omega".split()


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    """Each paper names its drug twice under Methods and once under Findings, which is the answer."""
    folder, rng = tmp_path_factory.mktemp("trials"), random.Random(0)
    documents, topics, answers, by_lot = {}, [], [], []
    for number in range(40):
        drug, noise = f"drug{number}x", lambda: " ".join(rng.choices(NOISE, k=12))
        texts = [f"{drug} {drug} {noise()}", f"{drug} {noise()}", f"{drug} helped {noise()}"]
        sections = zip(("Methods", "Aims", "Findings"), texts, strict=True)
        body = "".join(f"<sec><title>{title}</title><p>{text}</p></sec>" for title, text in sections)
        documents[f"d{number}"] = f"<doc><title>T</title>{body}</doc>"
        topics.append(f"{number} {drug}")
        whole = f"TMethods{texts[0]}Aims{texts[1]}Findings{texts[2]}"
        for lines, text in ((answers, texts[2]), (by_lot, texts[0])):
            lines.append(f"{number} Q0 d{number} {len(text)} {len(whole)} 0 {whole.rindex(text)}:{len(text)}")
    xmlsift.build([], folder / "index", documents=documents, workers=1)
    for name, lines in (("topics", topics), ("answers", answers), ("first-hits", by_lot)):
        (folder / name).write_text("\n".join(lines))
    return folder


@pytest.fixture(scope="module")
def index(trials):
    return xmlsift.Index.open(trials / "index")


@pytest.fixture(scope="module")
def tuned(trials, index):
    tuning = xmlsift.tune(index, trials / "topics", trials / "answers", tag="p")
    tuning.ranker.save(trials / "ranker")
    return tuning


def test_it_learns_where_answers_stand(trials, index, tuned):
    assert tuned.has_learned and tuned.comparison.p < 0.001
    assert tuned.evaluation["default"].means["MAiP"] < 0.6 and tuned.evaluation["tuned"].means["MAiP"] == 1
    hits = index.search("drug7x", ranker=trials / "ranker")
    assert hits[0].headings == ["Findings"] and {hit.path[-4:] for hit in hits} == {"p[1]"}
    assert hits == index.search("drug7x", ranker=pickle.loads(pickle.dumps(tuned.ranker)))
    assert [sum(part.score for part in hit.explain()) for hit in hits] == pytest.approx(hits.scores)
    assert index.search("drug7x", ranker=tuned.ranker, unit="article")[0].path == "/doc[1]"
    assert not index.search("absent", ranker=tuned.ranker)


def test_if_it_learns_nothing_it_says_so_and_changes_nothing(trials, index):
    arguments = ["--qrels", trials / "first-hits", "--index", trials / "index", "--tag", "p", "-o", trials / "same"]
    result = search_program("tune", trials / "topics", *arguments)
    assert result.returncode == 0 and "learned nothing" in result.stderr
    paths = [
        [hit.path for hit in index.search("drug3x alpha", 99, tag="p", ranker=each)] for each in (None, trials / "same")
    ]
    assert paths[0] == paths[1]


def test_the_command_shows_what_it_learned_and_runs_use_it(trials):
    common = ["--index", trials / "index", "-o"]
    result = search_program(
        "tune", trials / "topics", "--qrels", trials / "answers", "--tag", "p", *common, trials / "r"
    )
    assert "default" in result.stdout and "findings +" in result.stdout and "helped +" in result.stdout
    search_program("run", trials / "topics", "--ranker", trials / "r", "--workers", "2", *common, trials / "run")
    assert xmlsift.evaluate(trials / "run", trials / "answers")[0].means["MAiP"] == 1


def test_a_hit_is_described_by_its_words_headings_tags_and_place(index_of):
    index = index_of({"d": "<doc><title>T</title><sec><title>Été 2</title><p>Big big ŒUF 3.5 mg</p></sec></doc>"})
    names = TraitNames()
    rows, numbers, values, shape = names.of_spans(index.snapshot.units, index.search("big", tag="p").spans)
    assert {names.all()[number] for number in numbers} == set("wbig wœuf w0 wmg hété h0 tdoc tsec tp p3".split())
    assert not rows.any() and (values == 1).all() and shape[:, 0] == pytest.approx([6, 1 / 3, 1 / 3])


@pytest.mark.parametrize("seed", range(5))
def test_folds_never_split_the_questions_of_one_document(seed):
    rng = random.Random(seed)
    relevant = [[f"d{doc}" for doc in rng.sample(range(150), rng.randint(1, 2))] for _ in range(60)]
    folds = folds_of(groups_of(relevant), 5)
    assert len({(doc, fold) for docs, fold in zip(relevant, folds, strict=True) for doc in docs}) == len(
        set().union(*relevant)
    )
    assert np.bincount(folds).min() >= 8


def test_held_out_topics_are_unseen(trials, index):
    """Only a topic's own judgments could tell which of its paragraphs was drawn by lot."""
    rng, answers = random.Random(1), [read_qrels(trials / name).topics for name in ("answers", "first-hits")]
    mixed = Qrels({topic: rng.choice(answers)[topic] for topic in answers[0]}, True, "mixed")
    assert xmlsift.tune(index, trials / "topics", mixed, tag="p").evaluation["tuned"].means["MAiP"] < 0.85


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"format": "other"}, "not a ranker"),
        ({"bias": "high"}, "damaged"),
        ({"measures": {"luck": 1}}, "damaged"),
        ({"depth": 0}, "damaged"),
        ({"options": {"unit": "page"}}, "unit"),
    ],
)
def test_a_file_that_is_no_sound_ranker_is_refused(trials, index, tuned, tmp_path, change, message):
    (tmp_path / "ranker").write_text((trials / "ranker").read_text())
    assert index.search("drug1x", ranker=tmp_path / "ranker")
    (tmp_path / "ranker").write_text(json.dumps(json.loads((trials / "ranker").read_text()) | change))
    with pytest.raises(xmlsift.XmlsiftError, match=message):
        index.search("drug1x", ranker=tmp_path / "ranker")


def test_judgments_of_other_topics_or_documents_are_named(trials, index):
    with pytest.raises(xmlsift.XmlsiftError, match="ids like '0'"):
        xmlsift.tune(index, trials / "topics", {"q1": {"d1": 1}})
    with pytest.raises(xmlsift.XmlsiftError, match="ids like 'D1'"):
        xmlsift.tune(index, trials / "topics", {"1": {"D1": 1}, "2": {"D2": 1}})


def test_a_server_uses_its_own_ranker_and_reads_no_file_that_a_client_names(trials, index, tuned):
    client = TestClient(create_app(index, ranker=trials / "ranker"), "http://localhost")

    def first_headings(extra):
        return client.get(f"/api/search?q=drug7x&tag=p{extra}").json()["hits"][0]["headings"]

    assert (first_headings(""), first_headings("&ranker=false")) == (["Findings"], ["Methods"])
    assert client.get(f"/api/search?q=a&ranker={trials / 'ranker'}").status_code == 400
    assert "without --synonyms" in client.get("/api/count?q=a&synonyms=true").json()["detail"]


def test_on_evidence_it_doubles_the_precision(real_set):
    folder, index = real_set("evidence")
    assert (
        xmlsift.tune(index, folder / "topics.xml", folder / "qrels.txt", unit="passage")
        .evaluation["tuned"]
        .means["MAiP"]
        > 0.6
    )


def test_a_rerankers_score_is_one_more_measure(trials, index):
    answers, calls = read_qrels(trials / "answers").topics, []
    mixed = {
        topic: random.Random(topic).choice([answers, read_qrels(trials / "first-hits").topics])[topic]
        for topic in answers
    }

    def oracle(query, texts):
        calls.extend((query, text) for text in texts)
        is_last = mixed[query[4:-1]] == answers[query[4:-1]]
        return [float(("Findings" if is_last else "Methods") in text) for text in texts]

    tuning = xmlsift.tune(
        index, trials / "topics", Qrels(mixed, True, "mixed"), tag="p", rerank=oracle, rerank_weight=0.1
    )
    assert tuning.evaluation["tuned"].means["MAiP"] == 1 and len(calls) == len(set(calls))
    assert tuning.ranker.options["rerank"] is True and tuning.effects["reranker"] > 0
