"""What commands write harms nothing, and programs can read it."""

import json
import os
import shutil
import stat

import pytest
from documents.reading import search_program
from index_material import search, write

import xmlsift
from xmlsift import sample
from xmlsift.store.files import ArrayFile


@pytest.fixture
def folder(tmp_path, sample_index):
    shutil.copytree(sample.DOCUMENTS, tmp_path / "docs")
    shutil.copytree(sample_index.folder, tmp_path / "ix")
    shutil.copy(sample.TOPICS, tmp_path / "topics.xml")
    shutil.copy(sample.JUDGMENTS, tmp_path / "qrels.txt")
    write(tmp_path / "topics/1.txt", "1 tea")
    write(tmp_path / "summaries.json", '{"tea": ["Tea is a drink."], "bread": ["Bread is baked."]}')
    write(tmp_path / "book/book.xml", '<!DOCTYPE b [<!ENTITY c SYSTEM "c.ent">]><b>Green tea &c;</b>')
    write(tmp_path / "book/c.ent", "and black tea")
    (tmp_path / "link").symlink_to("docs/food/tea.xml")
    xmlsift.write_run(xmlsift.run_topics(sample_index, sample.TOPICS, 5), tmp_path / "a.run")
    return tmp_path


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "classify train docs -o docs/food/tea.xml",
        "classify train docs -o link",
        "classify train docs -o ix/topics.model",
        "extractor train docs --summaries summaries.json -o docs/food/tea.xml",
        "extractor train docs --summaries summaries.json -o summaries.json",
        "graph docs/food/tea.xml -o link",
        "graph book/book.xml -o book/c.ent",
        "run topics.xml --index ix -o ix/xmlsift.json",
        "run topics.xml --index ix -o topics.xml",
        "run topics --index ix -o topics/1.txt",
        "eval a.run --qrels qrels.txt --report a.run",
        "eval a.run --qrels qrels.txt --report ix/xmlsift.json",
        "experiment docs --topics topics.xml --qrels qrels.txt --report qrels.txt",
        "experiment docs --topics topics.xml --qrels qrels.txt --report docs/food/tea.xml",
    ],
)
def test_no_command_writes_over_what_it_reads_or_into_an_index(folder, command):
    before = files_in(folder)
    result = search(*command.split(), cwd=folder)
    assert (result.returncode, files_in(folder) == before) == (2, True)
    assert "somewhere else" in result.stderr


def test_a_model_beside_its_documents_can_be_trained_again(folder):
    for _ in range(2):
        xmlsift.train_classifier(folder / "docs").save(folder / "docs/topics.model")
    assert xmlsift.Classifier.load(folder / "docs/topics.model").labels == ["astronomy", "computing", "food"]


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444])
def test_a_replaced_output_keeps_its_mode(folder, sample_index, mode):
    (folder / "a.run").chmod(mode)
    xmlsift.write_run(xmlsift.run_topics(sample_index, {"1": "tea"}), folder / "a.run")
    assert stat.S_IMODE((folder / "a.run").stat().st_mode) == mode


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_output_for_programs_is_utf8_in_any_locale(tmp_path, index_of, encoding):
    text = "Café 茶 🍵 green tea"
    index = index_of({"tea": f"<p>{text}</p>"})
    options = {"env": os.environ | {"PYTHONIOENCODING": encoding}, "encoding": "utf-8"}
    assert json.loads(search("query", "tea", "--json", "--index", index.folder, **options).stdout)["text"] == text
    assert search("show", "tea", "--xml", "--index", index.folder, **options).stdout == f"<p>{text}</p>\n"
    (tmp_path / "tea.xml").write_bytes(f"<p>{text}</p>".encode())
    assert "café" in search("graph", tmp_path / "tea.xml", **options).stdout


@pytest.mark.parametrize(
    "arguments",
    [{"tag": 7}, {"per_doc": [1]}, {"k": "3"}, {"k1": "1"}, {"query": ["tea"]}, {"model": ["bm25"]}],
    ids=str,
)
def test_a_wrong_argument_is_a_usage_error_and_verifies_no_file(sample_index, monkeypatch, arguments):
    monkeypatch.setattr(ArrayFile, "verify", lambda _: pytest.fail("the whole index was read"))
    with pytest.raises(xmlsift.UsageError):
        sample_index.search(**{"query": "tea"} | arguments)
    with pytest.raises(TypeError):
        sample_index.show()


def test_a_run_names_the_words_that_the_index_lacks(sample_index, tmp_path):
    (tmp_path / "topics").write_text("1 olive oil\n2 the Olyve grooves of Mars")
    result = search_program("run", tmp_path / "topics", "--index", sample_index.folder, "-o", tmp_path / "run")
    assert result.stderr.splitlines()[:-1] == ["topic 2: the index lacks Olyve, grooves"]
