"""Vectors and reranking, with a toy model whose meaning the tests know. tests/models has the real ones."""

import threading
import zlib
from itertools import pairwise

import numpy as np
import pytest
from toy_collections import docs
from web.sites import client_of

import xmlsift
from xmlsift import sample
from xmlsift.errors import ModelError
from xmlsift.indexer import embedding
from xmlsift.neural import running
from xmlsift.neural.cache import Card
from xmlsift.retriever.match.kernels.cosines import cosines
from xmlsift.store.passages import MOST_WORDS, Passages
from xmlsift.store.vectors import quantised

SAME = {"myocardial": "heart", "infarction": "attack"}
FILLER = "Some other words fill this paragraph so that it has an ordinary length. "
PAPERS = {
    "words": "<doc><p>A heart attack came on in the night.</p></doc>",
    "meaning": f"<doc><sec><title>Aims</title><p>{FILLER * 5}</p></sec><sec><title>Case</title>"
    "<p>Myocardial infarction: myocardial scar, infarction pain and more infarction.</p></sec></doc>",
    "neither": "<doc><p>Bread needs flour, water, salt and time.</p></doc>",
}


@pytest.fixture(autouse=True)
def embedded(monkeypatch):
    """The texts that were embedded. A vector is a bag of words, by the model's own hash."""
    texts = []

    def load(self, name, is_reranker):
        if name == "absent":
            raise ModelError("cannot fetch the model absent")
        self.card, self.seed = Card(is_reranker, 256), name

    def tokens(self, text):
        texts.append(text)
        words = [SAME.get(word, word) for word in (each.strip(".,:") for each in text.lower().split())]
        return np.eye(512, dtype=np.float32)[[zlib.crc32(f"{word}{self.seed}".encode()) * 31 % 509 for word in words]]

    monkeypatch.setattr(running._Model, "__init__", load)
    monkeypatch.setattr(running._Model, "_run", tokens)
    running.embedder.cache_clear()  # of real models, if their tests ran first
    yield texts
    running.embedder.cache_clear()


@pytest.fixture
def index(index_of):
    return index_of(PAPERS, embed=True)


@pytest.mark.parametrize("options", [{}, {"unit": "passage"}, {"tag": "p"}, {"unit": "article"}, {"per_doc": 1}])
def test_a_hit_need_share_no_word_with_the_query(index, options):
    hits = index.search("heart attack", **options)
    assert hits.docs() == ["words", "meaning"] and "infarction" in hits[1].text
    assert (FILLER in hits[1].text) == (options == {"unit": "article"})
    assert [sum(part.score for part in hit.explain()) for hit in hits] == pytest.approx(hits.scores)
    assert docs(index, "heart attack", vector_weight=0) == docs(index, "heart attack", model="bm25") == {"words"}


@pytest.mark.parametrize(
    ("query", "options"),
    [
        ('"heart attack"', {}),
        ("+heart attack", {}),
        ("heart attack -scar", {}),
        ("hear* attack", {}),
        ("p:heart attack", {}),
        ("heart-attack", {}),
        ("//p[about(., heart attack)]", {}),
        ("heart attack", {"doc": ["words", "neither"]}),
        ("heart attack", {"where": "night"}),
        ("heart attack", {"max_chars": 50}),
    ],
)
def test_conditions_and_filters_hold(index, query, options):
    assert docs(index, query, **options) == {"words"}


@pytest.mark.parametrize("options", [{}, {"unit": "passage"}, {"tag": "p"}, {"unit": "article"}])
def test_words_count_for_less_only_if_no_hit_has_two_of_them(index, options):
    def by_words(query):
        return max(
            sum(part.score for part in hit.explain() if part.kind != "meaning")
            for hit in index.search(query, **options)
        )

    assert by_words("heart attack") == pytest.approx(0.65)
    assert by_words("heart bread") == pytest.approx(0.65 / 4)


def test_fewer_hits_are_the_start_of_more_and_none_overlap(tmp_path):
    xmlsift.build([sample.DOCUMENTS], tmp_path, embed=True)
    index = xmlsift.Index.open(tmp_path)
    for options in ({}, {"unit": "passage"}, {"overlap": True}):
        hits = index.search("the star oil word of a model", 999, **options)
        assert all(index.search(hits.request.text, k, **options) == hits[:k] for k in (3, 100, 130))
        assert len(set(hits)) == len(hits) and (np.diff(hits.scores) <= 0).all()
        places = sorted((hit.doc, hit.offset, hit.offset + hit.length) for hit in hits)
        apart = all(one[0] != other[0] or one[2] <= other[1] for one, other in pairwise(places))
        assert apart != ("overlap" in options)


def test_only_changed_text_is_embedded_again_and_the_result_is_that_of_a_new_index(index, index_of, embedded):
    changed = {"neither": "<doc><p>Infarction, myocardial.</p></doc>"}
    embedded.clear()
    xmlsift.build([], index.folder, documents=changed, remine=True)
    xmlsift.remove("words", index.folder)
    assert [text for text in embedded if "?" not in text] == ["Infarction, myocardial."]
    fresh = index_of({"meaning": PAPERS["meaning"], **changed}, embed=True)
    assert index.refreshed().search("heart attack") == fresh.search("heart attack") != []


def test_an_interrupted_embedding_leaves_an_index_and_resumes(tmp_path, embedded, monkeypatch):
    def interrupt(progress):
        if progress.stage == "embedding" and progress.documents > 20:
            raise KeyboardInterrupt

    monkeypatch.setattr(embedding, "PASSAGES_A_BATCH", 10)
    with pytest.raises(KeyboardInterrupt):
        xmlsift.build([sample.DOCUMENTS], tmp_path, embed=True, progress=interrupt)
    assert xmlsift.Index.open(tmp_path).search("olive oil")
    xmlsift.build([sample.DOCUMENTS], tmp_path, embed=True)
    assert len([text for text in embedded if "?" not in text]) == xmlsift.Index.open(tmp_path).info()["vectors"]
    assert len(list(tmp_path.glob("*.vectors"))) == 1


def test_another_model_or_none_is_named_and_the_index_stays_usable(index, monkeypatch, caplog):
    for model, message in (("other", "embedded with Xenova"), ("absent", "cannot fetch")):
        with pytest.raises(xmlsift.XmlsiftError, match=message):
            xmlsift.build([], index.folder, embed_model=model)
    assert index.refreshed() is index
    running.embedder(index.info()["embed_model"]).seed = "changed"
    assert xmlsift.Index.open(index.folder).search("heart attack").docs() == ["words"]
    assert "words alone" in caplog.text and "no longer the model" in caplog.text
    xmlsift.build([], index.folder, embed=False)
    assert index.refreshed().info()["vectors"] == 0 and not list(index.folder.glob("*.vectors"))


def test_a_collection_in_another_language_gets_a_multilingual_model(index_of):
    for text in ("<p xml:lang='de'>Der Hund schläft</p>", "<p>Собака спит дома</p>"):
        assert "multilingual" in index_of({"d": text}, embed=True).info()["embed_model"]


def test_cosines_are_those_of_the_vectors():
    vectors = np.random.default_rng(0).normal(size=(50, 384)).astype(np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    coded = quantised(np.arange(50, dtype=np.uint64), vectors)
    assert cosines(coded.codes, coded.scales, vectors[0]) == pytest.approx(vectors @ vectors[0], abs=2e-3)


def test_passages_are_whole_blocks_under_their_headings(index_of):
    rows = "".join(f"<tr><td>row {number} of many</td><td>{FILLER}</td></tr>" for number in range(18))
    page = f"""<html><title>Guide</title><nav>Home</nav><h2>One</h2>
    <p>Short.</p><p>Also short.</p><pre>a = 1\n\nb = 2</pre>
    <h2>Two</h2><p>{FILLER * 30}</p><table><tr><th>Name</th><th>Use</th></tr>{rows}</table></html>"""
    text = index_of({"page": page}).snapshot.text_of(0)
    words = Passages(text).within(0, text.words)
    first, *prose, table, rest = (Passages(text).text_of(*each) for each in words)
    assert first == "Guide\nOne\nShort.\nAlso short.\na = 1\n\nb = 2"
    assert all(each.startswith("Guide\nTwo\nSome") and each.endswith("length.") for each in prose) and len(prose) == 3
    assert table.startswith("Guide\nTwo\nName\tUse\nrow 0") and rest.startswith("Guide\nTwo\nName\tUse\nrow 9")
    assert max(stop - start for start, stop in words) <= MOST_WORDS * 1.2


def test_a_function_reranks_and_a_long_hit_is_judged_by_its_best_window(index_of):
    long = (
        f"<doc><title>Log</title>{f'<p>{FILLER * 5}</p>' * 40}<sec><title>End</title><p>A comet is ice.</p></sec></doc>"
    )
    index, seen = index_of({"long": long, "short": "<p>comet comet</p>", "third": "<p>comet tail</p>"}), []

    def rerank(query, texts):
        seen.extend([query, *texts])
        return [float("ice" in text) for text in texts]

    assert index.search("comet", unit="article").docs()[-1] == "long"
    hits = index.search("comet -x", unit="article", rerank=rerank, rerank_weight=0.8)
    assert hits.docs()[0] == "long" and seen[0] == "comet" and "Log\nEnd\nA comet is ice." in seen and len(seen) < 8
    assert [sum(part.score for part in hit.explain()) for hit in hits] == pytest.approx(hits.scores, abs=1e-5)
    for wrong in (lambda query, texts: [1], lambda query, texts: [float("nan")] * len(texts), "yes"):
        with pytest.raises(xmlsift.UsageError, match="rerank"):
            index.search("comet", rerank=wrong)


def test_a_server_runs_models_in_a_thread_and_loads_none_that_a_client_names(index, monkeypatch):
    threads, tokens = set(), running._Model._run

    def run(self, *texts):
        threads.add(threading.current_thread().name)
        return tokens(self, *texts)

    monkeypatch.setattr(running._Model, "_run", run)
    client = client_of(index.folder)
    assert [hit["doc"] for hit in client.get("/api/search?q=heart+attack").json()["hits"]] == ["words", "meaning"]
    assert all("worker" in name for name in threads)
    assert "no such parameter" in client.get("/api/search?q=heart&rerank_model=x").json()["detail"]


def test_a_run_takes_a_function_and_fails_once_without_its_model(index):
    topics = {str(number): "heart attack" for number in range(40)}
    assert len(xmlsift.run_topics(index, topics, rerank=lambda query, texts: map(len, texts)).rankings) == 40
    with pytest.raises(ModelError):
        xmlsift.run_topics(index, topics, rerank_model="absent")
