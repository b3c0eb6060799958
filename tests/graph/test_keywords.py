import random
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from graph.material import analysed, generated, graph_from, named_edges

from xmlsift import sample
from xmlsift.documents.settings import ReadSettings
from xmlsift.errors import UsageError, XmlsiftError
from xmlsift.graph import corpus
from xmlsift.graph.batch import Batch, Nodes
from xmlsift.graph.key_terms import key_terms
from xmlsift.graph.keywords import keyphrases, keywords
from xmlsift.graph.keywords.evaluation import evaluate_keyphrases, evaluate_summary_words, read_references
from xmlsift.graph.keywords.supervised import FEATURES, KeywordModel, node_features, tf_idf, train_keywords
from xmlsift.graph.keywords.tagging import tagger
from xmlsift.graph.settings import Centrality, KeywordSettings, Learner
from xmlsift.store.texts import StoredTexts

# The slides count "toward" as a stop word.
GILBERT = """<doc><title>Hurricane Gilbert Heads to Dominican Coast</title><p>Hurricane Gilbert swept to the
Dominican Republic Sunday, and the Civil Defense alerted its heavily populated south coast to prepare for high
winds, heavy rains and high seas. The storm was approaching from the southeast with sustained winds of 75 mph
gusting to 92 mph.</p></doc>"""


def term_scores(source, method):
    (text,), words = analysed(source, language="la")
    return {term.form: term.score for term in key_terms(text, words, 0, method)}


def phrases(source, count=10, **settings):
    (text,), words = analysed(source)
    return [keyword.text for keyword in keyphrases(text, words, KeywordSettings(count, **settings))]


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("authority", [0, 0.525731, 0.850651, 0]),
        ("hub", [0.850651, 0.525731, 0, 0]),
        ("mean", [0.425325, 0.525731, 0.425325, 0]),
        ("max", [0.850651, 0.525731, 0.850651, 0]),
        ("degree", [2, 2, 3, 1]),
    ],
)
def test_worked_example_of_hits(method, expected):
    scores = term_scores("a b. a c. b c. c d", method)
    assert [scores[node] for node in "abcd"] == pytest.approx(expected, abs=1e-6)


def test_degree_equals_networkx():
    for text in generated(random.Random(4), 20, terms=8):
        reference = nx.DiGraph([edge[:2] for edge in named_edges(graph_from(text, "simple"))])
        assert {form: score for form, score in term_scores(text, "degree").items() if score} == dict(reference.degree)


def test_key_terms_of_a_stored_passage(index_of):
    texts = StoredTexts(index_of({"doc": "<p>a b c d e</p>"}, language="la").snapshot)
    found = key_terms(*texts.passage(0, 1, 4), 0, "degree")
    assert {term.form: term.score for term in found} == {"c": 2, "b": 1, "d": 1}
    assert key_terms(*texts.passage(0, 5, 9), 0, "hub") == []


def test_key_terms_import_nothing_heavy():
    code = "import sys, xmlsift.graph.key_terms; print({'scipy', 'sklearn', 'nltk', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_features_of_dominican():
    batch = Batch(*analysed(GILBERT))
    nodes = Nodes(batch, batch.is_content)
    row = node_features(nodes)[nodes.forms(np.arange(len(nodes))).index("dominican")]
    assert dict(zip(FEATURES, row, strict=False)) == pytest.approx(
        {
            "in-degree": 2,
            "out-degree": 2,
            "degree": 4,
            "frequency": 2 / len(nodes),
            "frequent": 1,
            "location": 0.75,
            "headline": 1,
        }
    )
    assert tf_idf(2 / 27, 566, 2) == pytest.approx(0.5617, abs=1e-4)


def test_phrases_are_shown_as_written():
    assert "Dominican Coast" in phrases(GILBERT, 3)
    assert "state-of-the-art parsers" in phrases("We compare state-of-the-art parsers.", 2)


def test_inline_markup_makes_a_phrase_even_across_stop_words():
    text = "<p>Critics praised {}Lord of the Rings{} yesterday.</p>"
    assert phrases(text.format("<i>", "</i>"))[0] == "Lord of the Rings"
    assert "Lord of the Rings" not in phrases(text.format("", ""), 0)


def test_page_furniture_gives_no_keyphrase():
    assert phrases("<html><nav>Site map</nav><p>Olive oil</p><nav>Site map</nav></html>")[0] == "Olive oil"


def test_phrases_without_spaces():
    text = "机器学习是人工智能的分支。我们研究机器学习算法。深度网络推动机器学习发展。"
    assert phrases(text)[0] == "机器学习"


@pytest.mark.parametrize("method", Centrality)
@pytest.mark.parametrize("words", [False, True])
def test_a_document_has_the_same_keywords_alone_as_among_others(method, words, monkeypatch):
    settings = KeywordSettings(method=method, words=words, sentences=2)
    together = keywords(sample.DOCUMENTS, settings)
    monkeypatch.setattr(corpus, "_BATCH_CHARACTERS", 1)
    for alone, expected in zip(keywords(sample.DOCUMENTS, settings), together, strict=True):
        assert alone.summary == expected.summary
        assert dict(alone.keywords) == pytest.approx(dict(expected.keywords))


@pytest.mark.parametrize("source", ["", "<p/>", "of the", "?!"])
@pytest.mark.parametrize("settings", [KeywordSettings(sentences=1), KeywordSettings(method="max", words=True)])
def test_a_document_without_terms_has_no_keywords(source, settings):
    assert [result.keywords for result in keywords({"empty": source}, settings)] == [[]]


def test_summary_keeps_the_order_of_the_body():
    body = "Olive oil comes from olive trees. It is so. Cold presses give the best olive oil!"
    (result,) = keywords({"oil": f"<doc><title>Olive oil</title><p>{body}</p></doc>"}, KeywordSettings(sentences=2))
    assert result.summary == ["Olive oil comes from olive trees.", "Cold presses give the best olive oil!"]


def test_tagger_keeps_nouns_and_adjectives():
    try:
        tagger()
    except XmlsiftError as error:
        pytest.skip(str(error))
    text = "The engineers quickly built a wooden bridge."
    assert set(phrases(text, tagger=True, words=True)) == {"engineers", "wooden", "bridge"}
    assert set(phrases(text, tagger=True)) == {"engineers", "wooden bridge", "bridge"}
    assert phrases("", tagger=True) == []


def test_tagger_is_refused_for_other_languages():
    with pytest.raises(UsageError, match="only English"):
        keywords({"a": "huile"}, KeywordSettings(tagger=True), reading=ReadSettings("fr"))


def test_keyphrases_match_by_stem_and_variant():
    documents = {"a": "Olive oils. Black holes.", "b": "Unjudged."}
    scores = evaluate_keyphrases(documents, {"a": [["oil of olives", "olive oil"], "tea", "jam"]}, KeywordSettings(2))
    assert scores[:4] == pytest.approx((1 / 2, 1 / 3, 2 / 5, 1))
    assert scores.report.failures == ["b: it has no keyphrases"]


def headline_news():
    """Summaries repeat the headline, whose words have the lowest degrees."""
    bodies = generated(random.Random(5), 40)
    documents = {f"d{n}": f"<doc><title>topic{n}</title><p>{body} w1 w2</p></doc>" for n, body in enumerate(bodies)}
    return documents, {f"d{n}": [f"On topic{n}"] for n in range(40)}


@pytest.mark.parametrize("learner", Learner)
def test_a_learner_finds_what_degree_misses(learner, tmp_path):
    documents, summaries = headline_news()
    best = KeywordSettings(1, words=True)
    assert evaluate_summary_words(documents, summaries, best).f == 0
    assert evaluate_summary_words(documents, summaries, best, model=learner).f > 0.9
    train_keywords(documents, summaries, learner).save(tmp_path / "model")
    new = {"new": "<doc><title>Comet</title><p>w1 w2 w3 w1</p></doc>"}
    assert keywords(new, best, model=KeywordModel.load(tmp_path / "model"))[0].keywords[0].text == "comet"


def test_training_needs_summaries_of_these_documents():
    with pytest.raises(XmlsiftError, match="found by document id"):
        train_keywords({"a": "olive oil"}, {"b": ["oil"]})


@pytest.mark.parametrize("content", ["{", "[]", '{"a": "text"}', '{"a": [["nested"]]}'])
def test_malformed_references(content, tmp_path):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(XmlsiftError, match=r"bad\.json"):
        read_references(tmp_path / "bad.json")
