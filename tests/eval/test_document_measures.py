import os
from pathlib import Path

import ir_measures
import numpy as np
import pytest

from xmlsift.eval.judgments import read_qrels
from xmlsift.eval.scoring import evaluate
from xmlsift.topics.run_reader import read_run
from xmlsift.topics.run_writer import write_run
from xmlsift.topics.runs import Ranking, Run

NAMES = ["MAP", "MAP@10", "P@1", "P@10", "P@5000", "nDCG", "nDCG@10", "RR", "RR@3", "RR@10", "R@20", "Rprec"]


def their_measure(name):
    """ir_measures' own parser fails on Python 3.14."""
    family, _, cutoff = name.partition("@")
    return getattr(ir_measures, family) @ int(cutoff) if cutoff else getattr(ir_measures, family)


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


@pytest.mark.parametrize("spacing", [1, 1e-9, 0], ids=["some ties", "ties in 32 bits", "all tied"])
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
        run = [ir_measures.ScoredDoc(f[0], f[2], float(f[4])) for f in map(str.split, file.read_text().splitlines())]
        assert_agreement(evaluate(read_run(file), qrels, measures=NAMES)[0], qrels.to_dict(), run)
