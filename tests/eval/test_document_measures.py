import os
import re
from pathlib import Path

import ir_measures
import numpy as np
import pytest

from xmlsift.errors import UsageError
from xmlsift.eval.judgments import read_qrels
from xmlsift.eval.scoring import evaluate
from xmlsift.topics.run_reader import read_run
from xmlsift.topics.run_writer import write_run
from xmlsift.topics.runs import Ranking, Run
from xmlsift.topics.topic_files import read_topics

NAMES = ["MAP", "MAP@10", "P@1", "P@10", "P@5000", "nDCG", "nDCG@10", "RR", "RR@3", "RR@10", "R@20", "Rprec"]
NAMES += ["MAP(rel=2)", "P(rel=3)@10", "RR(rel=2)", "R(rel=2)@20", "Bpref", "Bpref(rel=2)", "Judged@10", "Success@3"]


def their_measure(name):
    """ir_measures' own parser fails on Python 3.14."""
    family, least, cutoff = re.fullmatch(r"(\w+)(?:\(rel=(\d)\))?(?:@(\d+))?", name).groups()
    measure = getattr(ir_measures, family)(rel=int(least)) if least else getattr(ir_measures, family)
    return measure @ int(cutoff) if cutoff else measure


def assert_agreement(scores, qrels, run):
    measures = {their_measure(name): name for name in NAMES}
    expected = ir_measures.calc(list(measures), qrels, run)
    assert scores.means == pytest.approx({measures[m]: v for m, v in expected.aggregated.items()}, abs=1e-12)
    for metric in expected.per_query:
        assert scores.topics[metric.query_id][measures[metric.measure]] == pytest.approx(metric.value, abs=1e-12)


@pytest.fixture
def qrels(tmp_path):
    """Graded judgments of topics 0 to 7, and a topic with nothing relevant."""
    random = np.random.default_rng(0)
    lines = [f"{t} 0 d{d} {random.integers(0, 4)}" for t in range(8) for d in random.choice(60, 15, replace=False)]
    (tmp_path / "qrels").write_text("\n".join([*lines, "8 0 d1 0"]))
    return tmp_path / "qrels"


@pytest.mark.parametrize("spacing", [1, 0], ids=["some ties", "all tied"])
@pytest.mark.parametrize("seed", range(4))
def test_run_files_score_as_in_ir_measures(tmp_path, qrels, seed, spacing):
    random = np.random.default_rng(seed)
    lines = [
        f"{topic} Q0 d{doc} {rank} {1 + spacing * random.integers(12)} r"
        for topic in range(1, 10)
        for rank, doc in enumerate(random.choice(60, 40, replace=False))
    ]
    (tmp_path / "run").write_text("\n".join(lines))
    assert_agreement(
        evaluate(tmp_path / "run", qrels, measures=NAMES)[0],
        list(ir_measures.read_trec_qrels(str(qrels))),
        list(ir_measures.read_trec_run(str(tmp_path / "run"))),
    )


def test_a_run_in_memory_keeps_its_order_here_in_ir_measures_and_in_a_file(tmp_path, qrels):
    random = np.random.default_rng(0)
    run = Run("r", {t: Ranking([f"d{d}" for d in random.integers(60, size=50)], [1.0] * 50) for t in "0123"})
    scores = evaluate(run, qrels, measures=NAMES)[0]
    assert list(run.to_dict()["0"]) == list(dict.fromkeys(run.rankings["0"].docs))
    assert_agreement(scores, read_qrels(qrels).to_dict(), run)
    write_run(run, tmp_path / "run", "trec")
    assert evaluate(tmp_path / "run", qrels, measures=NAMES)[0].topics == scores.topics


@pytest.mark.skipif("XMLSIFT_DATA" not in os.environ, reason="needs $XMLSIFT_DATA")
def test_real_element_runs_score_as_in_ir_measures():
    folder = Path(os.environ["XMLSIFT_DATA"], "inex-runs")
    qrels, files = read_qrels(folder / "qrels.txt"), sorted(folder.glob("*.fol.run"))
    assert len(files) == 6
    for file in files:
        rows = [line.split() for line in file.read_text().splitlines()]
        # ir_measures rounds scores to 32 bits, so it gets whole numbers that are in the same order.
        _, places = np.unique([float(row[4]) for row in rows], return_inverse=True)
        run = [ir_measures.ScoredDoc(row[0], row[2], float(place)) for row, place in zip(rows, places, strict=True)]
        assert_agreement(evaluate(read_run(file), qrels, measures=NAMES)[0], qrels.to_dict(), run)


@pytest.mark.parametrize(
    "run",
    [
        "#made by me\n1 Q0 a 1 2.0 r\n#1 Q0 c 1 3.0 r\n1 Q0 b 2 1.0 r",
        "1 Q0 a 1 2.0 r extra\n1 Q0 b 2 1.0 r extra words",
        "1 Q0 a 1.0 2.0 r\n1 Q0 b 2.0 1.0 r",
        "1 Q0 a 1 20.0000001 r\n1 Q0 b 2 20.0 r",  # trec_eval 10 has doubles
    ],
)
def test_what_trec_eval_10_accepts_gets_its_figure(tmp_path, run):
    (tmp_path / "run").write_text(run)
    assert evaluate(tmp_path / "run", {"1": {"a": 1, "b": 0}}, measures="MAP")[0].means == {"MAP": 1}


def test_beir_files_and_mappings_are_read_as_they_are(tmp_path):
    (tmp_path / "test.tsv").write_text("query-id\tcorpus-id\tscore\n1\t0\t1\n1\tb\t2.0\n")
    (tmp_path / "queries.jsonl").write_text('{"_id": "1", "text": "olive\\noil", "metadata": {}}\n{"_id": 2}\n{"_id"')
    topics, problems = read_topics(tmp_path / "queries.jsonl")
    assert [(topic.id, topic.title) for topic in topics] == [("1", "olive oil")] and len(problems) == 2
    assert read_qrels(tmp_path / "test.tsv").to_dict() == {"1": {"0": 1, "b": 2}}
    scores = {1: {"c": 0.5, "b": 0.25, "0": 1}}
    for runs in (scores, [scores], {"mine": scores}):
        evaluation = evaluate(runs, tmp_path / "test.tsv", measures=["AP(rel=2)", "AP"])
        assert evaluation[0].means == pytest.approx({"MAP(rel=2)": 1 / 3, "MAP": 5 / 6})
    with pytest.raises(UsageError, match="topic 1 of the judgments"):
        evaluate(scores, {"1": {"a": "yes"}})
