import numpy as np
import pytest

from xmlsift.errors import UsageError
from xmlsift.topics.runs import Ranking
from xmlsift.topics.tasks import shape

HITS = Ranking(["a", "b", "a", "a", "c"], [5, 4, 3, 2, 1], [50, 0, 55, 0, 0], [10, 10, 10, 50, 10])


def results(ranking):
    return list(zip(ranking.docs, ranking.offsets.tolist(), strict=True))


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("thorough", [("a", 50), ("b", 0), ("a", 55)]),
        ("focused", [("a", 50), ("b", 0), ("a", 0)]),
        ("in-context", [("a", 0), ("a", 50), ("b", 0)]),
        ("best-entry", [("a", 50), ("b", 0), ("c", 0)]),
    ],
)
def test_each_task_keeps_the_best_results_that_it_allows(task, expected):
    shaped = shape(HITS, task, k=3)
    assert results(shaped) == expected
    assert (np.diff(shaped.scores) <= 0).all()
    assert len(shape(Ranking([], [], [], []), task)) == 0


@pytest.mark.parametrize("seed", range(20))
def test_focused_equals_taking_hits_one_by_one(seed):
    random = np.random.default_rng(seed)
    offsets, lengths = random.integers(0, 60, 40), random.integers(0, 15, 40)
    hits = Ranking(random.choice(list("abcdefgh"), 40).tolist(), -np.arange(40), offsets, lengths)
    seen, expected = set(), []
    for doc, offset, length in zip(hits.docs, offsets, lengths, strict=True):
        characters = {(doc, at) for at in range(offset, offset + length)}
        if not characters & seen:
            seen |= characters
            expected.append((doc, offset))
    assert results(shape(hits, "focused")) == expected


def test_an_unknown_task_lists_the_known_ones():
    with pytest.raises(UsageError, match="focused, thorough, in-context, best-entry"):
        shape(HITS, "adhoc")
