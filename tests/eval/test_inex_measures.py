"""The INEX measures against worked examples, and against their definitions on sets of characters."""

from fractions import Fraction

import numpy as np
import pytest

from xmlsift.eval.judgments import Judgment, Qrels, read_qrels
from xmlsift.eval.scoring import evaluate
from xmlsift.eval.settings import Settings
from xmlsift.topics.runs import Ranking, Run
from xmlsift.topics.tasks import shape


@pytest.fixture
def qrels(tmp_path):
    lines = "1 Q0 d1 100 1000 100 100:100\n1 Q0 d2 300 600 0 0:300\n1 Q0 d4 100 500 50 50:100\n1 Q0 d3 0 400"
    (tmp_path / "qrels").write_text(lines)
    return read_qrels(tmp_path / "qrels")


@pytest.mark.parametrize(
    ("task", "offsets", "settings", "measure", "expected"),
    [
        ("focused", [100, 0, 0], Settings(), "MAiP", 0.301980),
        ("in-context", [100, 0, 0], Settings(), "MAgP", 0.336893),
        ("in-context", [100, 0, 0], Settings(beta=1), "MAgP", 0.385185),
        ("best-entry", [200, 0, 400], Settings(), "MAgP", 0.377778),
    ],
)
def test_worked_examples(qrels, task, offsets, settings, measure, expected):
    run = Run("r", {"1": Ranking(["d1", "d3", "d2"], [9, 8, 7], offsets, [200] * 3)})
    assert evaluate(run, qrels, task=task, settings=settings)["r"].means[measure] == pytest.approx(expected, abs=1e-6)


def test_recall_of_29_in_100_reaches_level_29():
    qrels = Qrels({"1": {"d": Judgment(1, 0, ((0, 100),))}}, True, "qrels")
    run = Run("r", {"1": Ranking(["d"], [1], [0], [29])})
    means = evaluate(run, qrels, measures=["iP[0.29]", "ip[0.3]"])[0].means
    assert means == {"iP[0.29]": 1, "iP[0.30]": 0}


def random_case(seed, task):
    random = np.random.default_rng(seed)
    judged = {"h": Judgment(0)}
    for doc in "abcz":
        cuts = np.sort(random.choice(80, (3 * 2), replace=False)).reshape(3, 2).tolist()
        judged[doc] = Judgment(1, int(random.integers(80)), tuple(map(tuple, cuts)))
    docs = [*random.choice(list("abcdefgh"), 29).tolist(), "a"]
    ranking = Ranking(docs, -np.arange(30), random.integers(0, 70, 30), random.integers(0, 25, 30))
    ranking = shape(ranking, task if task == "thorough" else "focused")
    run, qrels = Run("r", {"1": ranking}), Qrels({"1": judged}, True, "qrels")
    scores = evaluate(run, qrels, task=task, settings=Settings(entry_reach=40))[0]
    results = list(zip(ranking.docs, ranking.offsets.tolist(), ranking.lengths.tolist(), strict=True))
    relevant = {(doc, at) for doc, each in judged.items() for span in each.passages for at in range(*span)}
    return scores, results, judged, relevant


def characters(results):
    return {(doc, at) for doc, offset, length in results for at in range(offset, offset + length)}


@pytest.mark.parametrize("task", ["focused", "thorough"])
@pytest.mark.parametrize("seed", range(15))
def test_interpolated_precision_follows_its_definition(seed, task):
    scores, results, _, relevant = random_case(seed, task)
    reads = [characters(results[:rank]) for rank in range(1, len(results) + 1)]
    points = [
        (len(read & relevant) / len(read), Fraction(len(read & relevant), len(relevant))) for read in reads if read
    ]
    curve = [max((p for p, recall in points if recall >= Fraction(x, 100)), default=0) for x in range(101)]
    assert scores.curve == pytest.approx(curve)
    assert scores.means["MAiP"] == pytest.approx(np.mean(curve))


@pytest.mark.parametrize("task", ["in-context", "best-entry"])
@pytest.mark.parametrize("seed", range(15))
def test_generalised_precision_follows_its_definition(seed, task):
    scores, results, judged, relevant = random_case(seed, task)

    def article_score(doc):
        own = [result for result in results if result[0] == doc]
        if task == "best-entry":
            return max(0, 1 - abs(own[0][1] - judged[doc].best_entry) / 40)
        found = len(characters(own) & relevant)
        if not found:
            return 0
        precision, recall = found / len(characters(own)), found / judged[doc].relevant_chars
        return 1.0625 * precision * recall / (0.0625 * precision + recall)

    articles = list(dict.fromkeys(doc for doc, _, _ in results))
    gains = [article_score(doc) if doc in "abc" else 0 for doc in articles]
    average = sum(np.mean(gains[:rank]) for rank, doc in enumerate(articles, 1) if doc in "abc") / 4
    assert scores.means["MAgP"] == pytest.approx(average)
    assert [scores.means[f"gP[{r}]"] for r in (5, 50)] == pytest.approx([sum(gains[:r]) / r for r in (5, 50)])
