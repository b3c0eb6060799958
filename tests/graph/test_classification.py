import random

import numpy as np
import pytest
from graph.material import generated, graph_from
from scipy import sparse
from sklearn.metrics import f1_score
from sklearn.tree import DecisionTreeClassifier

from xmlsift.errors import UsageError, XmlsiftError
from xmlsift.graph import corpus, storage
from xmlsift.graph.arrays import stratified_folds
from xmlsift.graph.classification import Classifier, Confusion, evaluate_classifier, train_classifier
from xmlsift.graph.clustering import cluster, dunn_index
from xmlsift.graph.keywords.supervised import KeywordModel
from xmlsift.graph.learners import learn
from xmlsift.graph.settings import (
    ClassifierSettings,
    ClusterSettings,
    GraphSettings,
    Learner,
    Method,
    MiningSettings,
)

TOPICS = {
    "food": "olive oil bread cheese",
    "sky": "comet star planet orbit",
    "code": "kernel stack queue byte",
}


def topical(count=12):
    choose = random.Random(6).choices
    return {f"{name}/{n}": " ".join(choose(words.split(), k=9)) for name, words in TOPICS.items() for n in range(count)}


def labels(classifier, documents):
    return [prediction.label for prediction in classifier.predict(documents)]


@pytest.mark.parametrize("method", Method)
def test_a_saved_classifier_labels_new_documents(method, tmp_path):
    train_classifier(topical(), ClassifierSettings(method)).save(tmp_path / "model")
    classifier = Classifier.load(tmp_path / "model")
    assert labels(classifier, TOPICS) == list(TOPICS)
    assert labels(classifier, {}) == []


@pytest.mark.parametrize("method", [Method.KNN, Method.SVM, Method.BAYES])
def test_word_order_alone_tells_classes_apart(method):
    examples = {
        f"{name}/{n}": text for name, text in [("dull", "dog bites man"), ("news", "man bites dog")] for n in range(4)
    }
    settings = ClassifierSettings(method, mining=MiningSettings(max_edges=2), neighbours=3)
    assert labels(train_classifier(examples, settings), {"a": "Man bites dog", "b": "Dog bites man"}) == [
        "news",
        "dull",
    ]


@pytest.mark.parametrize("method", Method)
def test_a_class_of_one_and_empty_documents(method):
    settings = ClassifierSettings(method, neighbours=3)
    confusion = evaluate_classifier(topical() | {"lone/1": "zebra", "food/empty": ""}, settings)
    assert confusion.counts.sum(axis=1).tolist() == [12, 13, 1, 12]
    assert confusion.accuracy > 0.85
    assert evaluate_classifier({"a/1": "", "b/1": ""}, ClassifierSettings(method)).accuracy == 0


@pytest.mark.parametrize("method", Method)
def test_one_example_a_class_is_enough(method):
    classifier = train_classifier({f"{name}/1": text for name, text in TOPICS.items()}, ClassifierSettings(method))
    assert labels(classifier, TOPICS) == list(TOPICS)


def test_a_stranger_goes_to_the_largest_class():
    classifier = train_classifier(topical() | {"sky/more": "star"}, ClassifierSettings("knn"))
    assert labels(classifier, {"a": "", "b": "zebra"}) == ["sky", "sky"]


def test_selection_sees_no_tested_document():
    texts = generated(random.Random(7), 200, terms=300)
    assert evaluate_classifier({f"{n % 2}/{n}": text for n, text in enumerate(texts)}).accuracy < 0.62


def test_training_needs_class_folders():
    with pytest.raises(XmlsiftError, match="two classes"):
        train_classifier({"food/1": "oil", "loose": "star"})
    classifier = train_classifier({"loose": "star"} | topical())
    assert classifier.report.failures == ["memory:loose: it is in no class's folder"]
    assert labels(classifier, TOPICS) == list(TOPICS)


@pytest.mark.parametrize("method", [Method.KNN, Method.SVM])
def test_batches_do_not_change_the_result(method, monkeypatch):
    documents = {f"{n % 3}/{n}": text for n, text in enumerate(generated(random.Random(8), 40))}
    settings = ClassifierSettings(method, mining=MiningSettings(max_edges=2))
    expected = evaluate_classifier(documents, settings).counts
    monkeypatch.setattr(corpus, "_LARGEST_TASK", 200)
    assert np.array_equal(evaluate_classifier(documents, settings).counts, expected)


def test_folds_are_stratified():
    classes = np.repeat([0, 1, 2], [30, 7, 1])
    folds = np.array(list(stratified_folds(classes, 5, 0)))
    assert (folds.sum(axis=0) == 1).all()
    assert np.ptp([np.bincount(classes[fold], minlength=3) for fold in folds], axis=0).max() <= 1


def test_scores_and_trees_equal_scikit_learn():
    generator = np.random.default_rng(0)
    rows, classes = generator.random((200, 12)) < 0.4, generator.integers(3, size=200)
    matrix = sparse.csr_array(rows, dtype=np.float32)
    scores = learn(Learner.TREE, matrix, classes, 3).scores(matrix)
    reference = DecisionTreeClassifier(min_samples_leaf=5, random_state=0).fit(matrix, classes)
    assert np.allclose(scores, reference.predict_proba(matrix))
    confusion = Confusion.of(list("abc"), classes, scores.argmax(axis=1), None)
    assert confusion.macro_f1 == pytest.approx(f1_score(classes, scores.argmax(axis=1), average="macro"))


@pytest.fixture
def model(tmp_path):
    train_classifier(topical(3), ClassifierSettings("knn")).save(tmp_path / "model")
    return tmp_path / "model"


def test_damage_is_reported_or_harmless(model):
    whole = model.read_bytes()
    for at in range(0, len(whole), 7):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]):
            model.write_bytes(damaged)
            try:
                assert labels(Classifier.load(model), TOPICS) == list(TOPICS)
            except XmlsiftError as error:
                assert "damaged" in str(error)


def test_columns_out_of_range_never_reach_the_kernel(model):
    arrays = dict(np.load(model))
    arrays["columns"][0] = 10**6
    with model.open("wb") as file:
        np.savez(file, **arrays)
    with pytest.raises(XmlsiftError, match="damaged"):
        Classifier.load(model)


def test_newer_and_other_models_are_refused(model, monkeypatch):
    with pytest.raises(XmlsiftError, match="is a classifier, not a keyword model"):
        KeywordModel.load(model)
    monkeypatch.setattr(storage, "VERSION", 0)
    with pytest.raises(XmlsiftError, match="newer xmlsift"):
        Classifier.load(model)


@pytest.mark.parametrize("sample", [20, 5000])
def test_clusters_are_the_topics_and_bear_their_names(sample):
    found = cluster(topical(), 3, ClusterSettings(sample=sample))
    assert {frozenset(each.keywords) for each in found.clusters} == {frozenset(t.split()) for t in TOPICS.values()}
    assert len({(member.doc.split("/")[0], member.cluster) for member in found.members}) == 3
    assert found.dunn > 1


def test_medians_are_central_and_members_nearest_to_their_own():
    documents = {str(n): text for n, text in enumerate(generated(random.Random(9), 25, terms=8))}
    graphs = {doc: graph_from(text, "simple") for doc, text in documents.items()}
    settings = ClusterSettings(GraphSettings("simple"), seed=3)
    found = cluster(documents, 4, settings)
    assert found == cluster(documents, 4, settings)
    for each in found.clusters:
        members = [graphs[member.doc] for member in found.members if member.cluster == each.number]
        median = graphs[each.median]
        totals = [sum(map(graph.distance, members)) for graph in (median, *members)]
        assert totals[0] == pytest.approx(min(totals))
        for graph in members:
            assert graph.distance(median) == min(graph.distance(graphs[other.median]) for other in found.clusters)


def test_dunn_index():
    places = np.array([0.0, 2, 7, 8])
    assert dunn_index(np.abs(places[:, None] - places), np.array([0, 0, 1, 1])) == 5 / 2


def test_odd_clusterings():
    twins = {"a": "", "b": "", "c": ""}
    assert [each.size for each in cluster(twins, 3).clusters] == [1, 1, 1]
    assert cluster(TOPICS, 1).dunn is None
    with pytest.raises(UsageError, match="4 clusters are too many for 3 documents"):
        cluster(twins, 4)
