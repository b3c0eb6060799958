"""What every model promises of its results."""

import gc
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pytest
import toy_collections as toy

import xmlsift

SETTINGS = [
    {"model": model, **more}
    for model in ("context", "cosine", "bm25")
    for more in (
        *({"unit": unit} for unit in ("element", "article", "passage", "fragment")),
        {"tag": "p"},
        {"tag": "p,article,i", "max_chars": 70},
        {"unit": "passage", "per_doc": 1, "max_chars": 30},
        {"unit": "element", "max_chars": 90, "per_doc": 2},
        {"expand": True},
    )
]


@pytest.fixture(scope="module")
def indexes(tmp_path_factory):
    """The same articles, with twins to tie with them, in one segment and in many."""
    documents = toy.sources(toy.collection(5, 60))
    documents |= {f"twin-{name}": documents[name] for name in list(documents)[:20]}
    folders = [tmp_path_factory.mktemp("choice") for _ in range(2)]
    xmlsift.build([], folders[0], documents=documents)
    xmlsift.build([], folders[1], documents=dict(reversed(documents.items())), memory="16K", workers=1)
    return [xmlsift.Index.open(folder) for folder in folders]


def rows(hits):
    return [(hit.doc, hit.offset, hit.length, hit.score) for hit in hits]


@pytest.mark.parametrize("options", SETTINGS, ids=str)
def test_hits_are_ordered_disjoint_explained_and_the_same_at_any_k(indexes, options):
    options = {**options, "depth": 7 if options["model"] == "context" else None}
    for query in [*map(" ".join, toy.queries(5, 4)), '+box -dalt "gox bump"', "kirk OR NOT box"]:
        everything = indexes[0].search(query, 10**6, **options)
        assert rows(everything) == sorted(rows(everything), key=lambda row: (-row[3], row[0], row[1]))
        for k in (1, 3, 10, 25):
            assert rows(indexes[0].search(query, k, **options)) == rows(everything)[:k]
        assert rows(indexes[1].search(query, 10**6, **options)) == rows(everything)
        for one, other in combinations(rows(everything), 2):
            assert one[0] != other[0] or one[1] + one[2] <= other[1] or other[1] + other[2] <= one[1]
        docs = [hit.doc for hit in everything]
        assert max(map(docs.count, docs), default=0) <= options.get("per_doc", len(docs))
        for hit in everything[::7]:
            assert hit.length <= options.get("max_chars", hit.length)
            assert sum(part.score for part in hit.explain()) == pytest.approx(hit.score, rel=1e-5, abs=1e-9)


def test_removing_overlap_keeps_the_best_of_all_candidates(indexes):
    for query in map(" ".join, toy.queries(6)):
        kept = []
        for doc, offset, length, score in rows(indexes[0].search(query, 10**6, overlap=True, depth=999)):
            if all(doc != d or offset + length <= o or o + n <= offset for d, o, n, _ in kept):
                kept.append((doc, offset, length, score))
        assert rows(indexes[0].search(query, 10**6, depth=999)) == kept


def test_no_hit_is_a_lone_link_a_heading_or_a_wrapper(index_of):
    prose = "<p>" + "filler words about nothing much at all here " * 40 + "</p>"
    wrapped = "<box><inner><p>the quince is a hard and yellow fruit of the autumn</p></inner></box>"
    links = "<list>" + "<item><link>medlar and its many relatives in the old orchard</link></item>" * 2 + "</list>"
    index = index_of({"a": f"<doc>{prose}{wrapped}<sec><title>Loquat</title>{links}{prose}</sec></doc>"})
    paths = {word: [hit.path for hit in index.search(word, overlap=True)] for word in ("quince", "medlar", "loquat")}
    assert set(paths["quince"]) == {"/doc[1]", "/doc[1]/box[1]/inner[1]/p[1]"}
    assert set(paths["medlar"]) == set(paths["loquat"]) == {"/doc[1]", "/doc[1]/sec[1]"}


def test_a_passage_is_a_sentence_with_its_punctuation(index_of):
    text = (
        'Dr. Ray gave 2.5 mg, e.g. at noon, vs. none at all. "The quince was ripe by then (mostly)." So it ended there.'
    )
    index = index_of({"a": f"<doc><h>Notes</h><p>{text}</p><p>(Next block of words begins here.)</p></doc>"})
    whole = index.text("a").document.text
    for query, sentence in (("noon", text[:51]), ("quince", '"The quince was ripe by then (mostly)."')):
        (hit,) = index.search(query, unit="passage")
        assert (hit.text, whole[hit.offset : hit.offset + hit.length], hit.path) == (sentence, sentence, "/doc[1]/p[1]")


@pytest.mark.parametrize(
    "sentence",
    [
        "The quince is moved by a call of d.append(d.popleft()).",
        "−5 degrees is too cold for the quince at an angle of 30°.",
        "--force makes the quince ripen, as does __init__()",
        "$5 buys a quince, and is >= the price in C++.",
    ],
)
@pytest.mark.parametrize("around", ["", "<p>Other words stand in this block here.</p>"])
def test_a_passage_keeps_signs_and_code_at_its_ends(index_of, sentence, around):
    index = index_of({"a": f"<doc>{around}<p>{sentence}</p>{around}</doc>"})
    (hit,) = index.search("quince", unit="passage")
    assert hit.text == index.text("a").document.text[hit.offset : hit.offset + hit.length] == sentence


def test_a_note_and_the_passage_around_it_are_not_both_returned(index_of):
    index = index_of({"a": "<doc><p>The quince<note>A quince is a kind of fruit.</note> was ripe by then.</p></doc>"})
    assert len(index.search("quince", unit="passage")) == 1
    assert len(index.search("quince", unit="passage", overlap=True)) == 2


def test_file_and_doc_narrow_the_search(sample_index):
    everywhere = sample_index.search("energy method oil", 999)
    in_food = sample_index.search("energy method oil", 999, file="food/*")
    assert {hit.doc for hit in in_food} == {hit.doc for hit in everywhere if "/food/" in hit.file.replace("\\", "/")}
    assert {hit.doc for hit in sample_index.search("oil", doc="bread")} == {"bread"}


def test_expansion_finds_what_the_query_alone_does_not(index_of):
    documents = {f"seed{n}": f"<p>A telescope has a mirror and an eyepiece, number {n}.</p>" for n in range(3)}
    documents |= {"target": "<p>Polish the mirror and clean the eyepiece.</p>", "other": "<p>Bread needs yeast.</p>"}
    index = index_of(documents)
    for model in ("context", "cosine", "bm25"):
        hits = index.search("telescope", expand=True, model=model)
        assert [hit.doc for hit in hits][3:] == ["target"]
        assert {"mirror", "eyepiece"} <= {term for term, _ in hits.expansion}
    assert not index.search("nowhere", expand=True)


def test_threads_share_an_index(sample_index):
    def search(query):
        return [hit.to_dict() for hit in sample_index.search(query, unit="passage", expand=True)]

    queries = ["olive oil", "kernel trick", "black hole", "tea"] * 8
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(search, queries)) == list(map(search, queries))


def test_phrases_read_as_written_and_complete_a_query(index_of):
    sentence = "<p>{} met the <link>Kings of the Hills</link> near {}.</p>"
    index = index_of({name: sentence.format(name, name[::-1]) for name in ("Alder", "Birch", "Cedar")}, max_gap=0)
    (phrase,) = (phrase for phrase in index.phrases("hill") if "met" in phrase.terms)
    assert (phrase.text, phrase.support) == ("met the kings of the hills", 3)
    assert phrase.terms == ["met", "king", "hill", "king", "hill"]
    assert set(index.complete("old Kin")) == {"old kings of the hills", "old kings of the hills near"}
    assert index.phrases("absent") == index.complete("absent") == []


def test_a_snippet_does_not_repeat_the_heading(sample_index):
    (hit,) = sample_index.search("caffeine", 1, tag="sec")
    snippet, highlights = hit.snippet()
    assert hit.text.startswith("Caffeine and health\nA cup") and snippet.startswith("A cup")
    assert {snippet[low:high].lower() for low, high in highlights} == {"caffeine"}


def test_an_index_and_its_hits_are_freed_without_the_cycle_collector(sample_index):
    def use():
        return xmlsift.Index.open(sample_index.folder).search("olive oil", expand=True)[0].to_dict()

    use()
    gc.collect()
    gc.disable()
    try:
        assert use()["doc"] == "olive-oil" and gc.collect() == 0
    finally:
        gc.enable()


def test_a_query_may_be_one_of_numpys_strings(sample_index):
    assert (
        sample_index.search(np.str_("oil"), where=np.str_("olive")) == sample_index.search("oil", where="olive") != []
    )
