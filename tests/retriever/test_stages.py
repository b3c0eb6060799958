"""The pipeline: a first stage, any rescoring, then the removal of overlap."""

import random

import numpy as np
import pytest

from xmlsift.kernels.overlap import staying
from xmlsift.retriever.engine import best_hits
from xmlsift.retriever.match.nexi_paths import _has_ancestor, _has_descendant
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.models.scoring import Contribution
from xmlsift.retriever.rescoring.stages import Rescored
from xmlsift.store.places import place_of


def slow_staying(results, per_doc):
    kept = []
    for doc, start, end in results:
        others = [other for other in kept if other and other[0] == doc]
        is_free = all(max(start, low) >= min(end, high) for _, low, high in others)
        kept.append((doc, start, end) if is_free and len(others) < (per_doc or len(results)) else None)
    return [bool(result) for result in kept]


@pytest.mark.parametrize("seed", range(20))
def test_results_stay_unless_they_overlap_a_better_one_that_stayed(seed):
    rng = random.Random(seed)
    results = [(rng.randrange(3), start, start + rng.randrange(9)) for start in rng.choices(range(50), k=60)]
    per_doc = rng.choice([0, 0, 3])
    assert staying(*np.array(results).T, per_doc).tolist() == slow_staying(results, per_doc)


def test_the_collector_keeps_the_order_of_scores_of_any_sign(sample_index):
    scores = np.array([-3.0, 2.0, -0.5, 0.0, -7.0])
    collector = Collector(sample_index.snapshot.collection, 4)
    collector.offer_spans(np.array([[place_of(doc), place_of(doc, 1), 0] for doc in range(5)]), scores)
    assert collector.ranked()[1].tolist() == [2, 0, -0.5, -3]


class Shortest:
    depth = 8

    def __call__(self, best):
        lengths = (best.spans[:, 0] - best.spans[:, 1]).astype(float)
        return Rescored(lengths, lambda row: [Contribution("length", "words", lengths[row])])


@pytest.mark.parametrize("options", [{}, {"unit": "passage"}, {"per_doc": 1}, {"tag": "p", "max_chars": 300}])
def test_a_rescorer_reorders_the_best_hits_and_the_rest_follow(sample_index, options):
    def search(k):
        first = sample_index.search("oil star", **options)
        return best_hits(first.request, first.model, k, [Shortest()])

    hits, plain = search(999), sample_index.search("oil star", 999, **options)
    assert sorted(hits.docs()) == sorted(plain.docs()) and hits.spans.tolist() != plain.spans.tolist()
    assert hits.spans[8:].tolist() == plain.spans[8:].tolist() or options.keys() & {"per_doc", "max_chars"}
    assert hits[0].score == -len(hits[0].words) and (np.diff(hits.scores) <= 0).all()
    assert all(search(k) == hits[:k] for k in (1, 5, 9))
    assert [sum(part.score for part in hit.explain()) for hit in hits] == pytest.approx(hits.scores, abs=1e-4)


def test_ancestry_holds_in_a_collection_of_any_size():
    outer = np.array([[place_of(2**30, 0), place_of(2**30, 9), 0]])
    inner = np.array([[place_of(doc, 0), place_of(doc, 3), 1] for doc in (0, 2**30)])
    assert _has_ancestor(inner, outer).tolist() == [False, True]
    assert _has_descendant(outer, inner[:1]).tolist() == [False]
