"""Floors on real data, measured by the benchmark's own functions."""

import os
import runpy
from pathlib import Path

import pytest

from xmlsift.errors import XmlsiftError
from xmlsift.graph.classification import evaluate_classifier
from xmlsift.graph.keywords.tagging import tagger
from xmlsift.graph.settings import ClassifierSettings

DATA = Path(os.environ.get("XMLSIFT_DATA", ""))
pytestmark = pytest.mark.skipif("XMLSIFT_DATA" not in os.environ, reason="needs $XMLSIFT_DATA")


@pytest.fixture(scope="module")
def benchmark():
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/graphs.py"))


def test_keyphrases(benchmark):
    assert min(row["F1@10"] for row in benchmark["keyphrases"](DATA, peer=False).values()) >= 33


def test_tagged_keyphrases(benchmark):
    try:
        tagger()
    except XmlsiftError as error:
        pytest.skip(str(error))
    assert benchmark["tagged_keyphrases"](DATA, ["inspec/dev"])["inspec/dev"]["F1@10"] > 36.5


def test_summary_words(benchmark):
    figures = benchmark["summary_words"](DATA)
    assert figures["svm"]["F"] > figures["degree"]["F"] >= 0.42


@pytest.mark.parametrize(("method", "accuracy", "macro_f1"), [("svm", 0.885, 0.52), ("knn", 0.806, 0.40)])
def test_webkb(method, accuracy, macro_f1):
    confusion = evaluate_classifier(DATA / "webkb", ClassifierSettings(method))
    assert confusion.accuracy >= accuracy
    assert confusion.macro_f1 >= macro_f1
