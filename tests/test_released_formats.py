"""What a release wrote must open, whole, in every later one. Never regenerate the files under released/."""

import shutil
from pathlib import Path

import pytest

import xmlsift

FORMAT_1 = Path(__file__).with_name("released") / "1"


def check_contents(index):
    assert [(hit.doc, hit.path) for hit in index.search("softens", tag="p")] == [("orchard", "/doc[1]/sec[2]/p[1]")]
    for model in ("context", "cosine", "bm25"):
        assert {hit.doc for hit in index.search('"quince tree"', model=model)} == {"orchard", "page"}
    assert [index.search(query)[0].doc for query in ("creees", "苹果", "h1:jam")] == ["verger", "orchard-zh", "page"]
    assert index.search("sugar", unit="passage")[0].text == "Boil the fruit of the quince tree with sugar."
    assert "quince tree" in [phrase.text for phrase in index.phrases()]


def test_an_index_in_format_1_answers_and_can_be_updated(tmp_path):
    folder = shutil.copytree(FORMAT_1 / "index", tmp_path / "index")
    index = xmlsift.Index.open(folder)
    assert list(index) == ["orchard", "orchard-zh", "page", "verger"]
    check_contents(index)
    assert xmlsift.build([], folder, documents={"new": "<p>Damsons</p>"}, remine=True).documents == 5
    check_contents(index.refreshed())


@pytest.mark.parametrize(("text", "label"), [("an apple and a plum", "fruit"), ("a comet and a star", "sky")])
def test_a_classifier_of_version_1_predicts(text, label):
    assert xmlsift.Classifier.load(FORMAT_1 / "classifier.model").predict({"new": text})[0].label == label


def test_a_keyword_model_of_version_1_extracts():
    model = xmlsift.KeywordModel.load(FORMAT_1 / "keywords.model")
    (found,) = xmlsift.keywords({"new": "The damson grows here. The damson harvest fills the barn."}, model=model)
    assert "damson" in found.keywords[0].text
