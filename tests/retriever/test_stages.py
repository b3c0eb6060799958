"""The pipeline: a first stage, any rescoring, then the removal of overlap."""

import random

import numpy as np
import pytest

from xmlsift.kernels.overlap import staying
from xmlsift.retriever.engine import Engine
from xmlsift.retriever.match.nexi_paths import _has_ancestor, _has_descendant
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.models.kernels.collector import Collector
from xmlsift.retriever.options import search_options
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


def test_a_rescorer_sees_overlapping_hits_and_decides_which_stay(sample_index):
    class Shortest:
        depth = 1000

        def __call__(self, hits):
            return -hits.extents()[1].astype(float)

    options = search_options(doc="olive-oil")
    hits = Engine(Searchable(sample_index.snapshot)).search("oil", 3, options, [Shortest()])
    lengths = sorted(hit.length for hit in sample_index.search("oil", 1000, doc="olive-oil", overlap=True))
    assert hits[0].length == lengths[0]
    assert [hit.score for hit in hits] == sorted((-hit.length for hit in hits), reverse=True)
    assert staying(np.zeros(3, np.int64), *np.array([(hit.offset, hit.offset + hit.length) for hit in hits]).T).all()


def test_ancestry_holds_in_a_collection_of_any_size():
    outer = np.array([[place_of(2**30, 0), place_of(2**30, 9), 0]])
    inner = np.array([[place_of(doc, 0), place_of(doc, 3), 1] for doc in (0, 2**30)])
    assert _has_ancestor(inner, outer).tolist() == [False, True]
    assert _has_descendant(outer, inner[:1]).tolist() == [False]
