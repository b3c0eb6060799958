"""The paper's two RSVs, against a direct reading of their definitions."""

from collections import Counter
from itertools import combinations, pairwise
from math import log, sqrt
from types import SimpleNamespace

import numpy as np
import pytest
import toy_collections as toy

from xmlsift.retriever.models.phrase_rsv import PhraseRsv, query_pairs
from xmlsift.retriever.options import search_options

# Makes a fragment of each paragraph, and one of each title, which is too short and so is left between them.
ONE_A_BLOCK = {"min_fragment": 20, "max_fragment": 140}


def word_rsvs(query, fragments):
    holders = Counter(word for counts in fragments for word in counts)

    def vector(counts):
        return {w: (1 + log(tf)) * log(len(fragments) / holders[w]) for w, tf in counts.items() if holders[w]}

    def cosine(one, other):
        norms = sqrt(sum(x * x for x in one.values()) * sum(x * x for x in other.values()))
        return sum(x * other.get(word, 0) for word, x in one.items()) / (norms or 1)

    return [cosine(vector(Counter(query)), vector(counts)) for counts in fragments]


def occurs(phrase, words, reach=None):
    starts = [at for at, word in enumerate(words[:reach]) if word == phrase[0]]
    return any(len(phrase) == 1 or occurs(phrase[1:], words[at + 1 :], 2) for at in starts)


def phrase_rsvs(query, held):
    scores = [0.0] * len(held)
    for (i, first), (j, second) in combinations(enumerate(query), 2):
        for pair, share in (((first, second), 1), ((second, first), 0.5)):
            holders = [number for number, pairs in enumerate(held) if pair in pairs]
            for number in holders:
                scores[number] += share * 0.8 ** (j - i - 1) * log(len(held) / len(holders))
    return scores


def scaled(scores):
    return np.array(scores) / (max(scores) or 1)


def paragraphed(seed):
    """Articles too long to be one fragment."""
    return {name: each for name, each in toy.collection(seed, 40).items() if len(" ".join(each.words)) > 150}


def found(index, query, **options):
    hits = index.search(query, 1000, model="cosine", **options)
    return {(hit.doc, hit.path): hit.score for hit in hits}


@pytest.mark.parametrize("duplicate", ["none", "both", "hybrid"])
def test_word_rsv_is_the_cosine_and_counts_copies_only_under_both(index_of, duplicate):
    articles = paragraphed(1)
    index = index_of(toy.sources(articles), duplicate=duplicate, memory="16K", **ONE_A_BLOCK)
    blocks = {(name, block.path): block for name, each in articles.items() for block in each.blocks}
    counts = [Counter(block.words + block.linked * (duplicate == "both")) for block in blocks.values()]
    for query in [*toy.queries(1), ["box", "box", "kirk"]]:
        expected = {key: score for key, score in zip(blocks, scaled(word_rsvs(query, counts)), strict=True) if score}
        assert found(index, " ".join(query), phrase_weight=0) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_score_is_half_word_rsv_and_half_phrase_rsv(index_of, seed):
    articles = paragraphed(seed)
    index = index_of(toy.sources(articles), duplicate="none", min_support=6, memory="16K", **ONE_A_BLOCK)
    phrases = [phrase.terms for phrase in index.phrases(n=0)]
    blocks = {(name, block.path): block for name, each in articles.items() for block in each.blocks}
    held = [
        {
            pair
            for phrase in phrases
            if any(occurs(phrase, s) for s in block.sentences)
            for pair in combinations(phrase, 2)
        }
        for block in blocks.values()
    ]
    assert any(held)
    for query in (query for query in toy.queries(seed) if len(query) > 1):
        words = scaled(word_rsvs(query, [Counter(block.words) for block in blocks.values()]))
        scores = words / 2 + scaled(phrase_rsvs(query, held)) / 2
        expected = {key: score for key, score in zip(blocks, scores, strict=True) if score}
        assert found(index, " ".join(query)) == pytest.approx(expected, rel=1e-5)


def test_worked_example_of_the_phrase_rsv():
    sequences = ["AB", "ACD", "AFB", "ABC", "ACB"]  # fragment i starts at place i and holds only the i-th
    rows = np.array([[ord(word) - 65 for word in sequence.ljust(3, "@")] for sequence in sequences], np.int32)
    phrases = SimpleNamespace(
        keys=range(6), count=5, sequences=SimpleNamespace(rows=rows), pairs=SimpleNamespace(word=int)
    )
    snapshot = SimpleNamespace(phrases=phrases, sentences_with=lambda numbers: numbers)
    statistics = SimpleNamespace(fragments=SimpleNamespace(starts=np.arange(5), spans=None))
    terms = [SimpleNamespace(key=word) for word in range(4)]
    rsv = PhraseRsv(terms, query_pairs(((0, 1, 2, 3),), search_options(model="cosine").pairs), snapshot, statistics)
    scores = rsv.scores(np.array([[at, at + 1, 0] for at in range(5)]))
    assert scores == pytest.approx([0.223144, 3.048139, 0.223144, 2.241242, 1.436523], abs=1e-6)


def test_quotes_mark_the_phrase_and_filter_nothing(sample_index):
    quoted, loose = '"olive oil" health', "olive oil health"
    assert found(sample_index, quoted).keys() == found(sample_index, loose).keys()
    words, pairs = (found(sample_index, quoted, phrase_weight=weight) for weight in (0, 1))
    mixed = {key: 0.6 * words[key] + 0.4 * pairs[key] for key in words}  # w = 2 / (3 + 2)
    assert found(sample_index, quoted) == pytest.approx(mixed, rel=1e-5)


def test_fragments_are_disjoint_and_cover_every_word(index_of):
    filler = "word " * 40
    notes = f"<p>word<note>{filler}</note> {filler}<i>{filler}</i> {filler * 50}</p>"
    xml = f"<doc>word <b>word</b><sec>{f'<p>{filler}</p>word <x>word</x>' * 50}</sec>{notes}word</doc>"
    index = index_of({"long": xml, "short": "<doc><b>word</b></doc>"})
    hits = index.search("word", 1000, model="cosine")
    assert sum(len(hit.highlights) for hit in hits) == xml.count("word") + 1
    extents = sorted((hit.offset, hit.offset + hit.length) for hit in hits if hit.doc == "long")
    assert all(end <= start for (_, end), (start, _) in pairwise(extents))
    assert [hit.path for hit in hits if hit.doc == "short"] == ["/doc[1]/b[1]"]
