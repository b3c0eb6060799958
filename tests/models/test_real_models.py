"""Real models, beside sentence-transformers."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from documents.reading import search_program
from sentence_transformers import CrossEncoder, SentenceTransformer

import xmlsift
from xmlsift import sample
from xmlsift.neural.defaults import EMBEDDERS, RERANKERS
from xmlsift.neural.running import cross_encoder, embedder

MINI = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def texts(sample_index):
    return [hit.text for hit in sample_index.search("oil star model", 30, tag="p")] + ["Tea.", "long " * 900]


def test_vectors_agree_from_the_hub_and_from_a_folder_without_onnx(texts, tmp_path, monkeypatch):
    theirs = SentenceTransformer(MINI)
    theirs.save(str(tmp_path / "model"))
    ours = embedder(EMBEDDERS.english).of_passages(texts)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    for vectors in (ours, embedder(str(tmp_path / "model")).of_passages(texts)):
        assert (vectors * theirs.encode(texts)).sum(axis=1).min() > 0.97
    assert (ours[:3] == embedder(EMBEDDERS.english).of_passages(texts[:3])).all()


def test_the_cross_encoder_agrees(texts):
    query = "is olive oil good for the heart"
    theirs = CrossEncoder(RERANKERS.english, max_length=256).predict([(query, text) for text in texts])
    ours = cross_encoder(RERANKERS.english)(query, texts)
    assert np.abs(ours - theirs).max() < 0.8 and np.corrcoef(ours, theirs)[0, 1] > 0.995


def test_heart_attack_finds_myocardial_infarction(tmp_path):
    case = {"case": "<doc><p>The patient was admitted with an acute myocardial infarction and chest pain.</p></doc>"}
    xmlsift.build([sample.DOCUMENTS], tmp_path, documents=case, embed=True)
    index = xmlsift.Index.open(tmp_path)
    assert index.search("heart attack")[0].doc == "case"
    assert "case" in index.search("heart attack", 3, rerank=True).docs()
    assert (
        "pressure"
        in search_program("query", "what keeps a star from collapsing", "--rerank", "-k", 1, "--index", tmp_path).stdout
    )


def test_a_model_that_cannot_be_had_is_named(sample_index, tmp_path):
    for model, cause in (
        ("no-such-owner/no-such-model", "cannot fetch"),
        (tmp_path, "has no config.json"),
        (EMBEDDERS.english, "--embed-model"),
    ):
        result = search_program("query", "oil", "--rerank-model", model, "--index", sample_index.folder)
        assert result.returncode == 1 and cause in result.stderr


def test_the_langchain_example_runs(tmp_path):
    example = Path(__file__).parents[2] / "examples/langchain_retriever.py"
    assert "['Production', 'Grades']" in subprocess.check_output([sys.executable, example], cwd=tmp_path, text=True)
