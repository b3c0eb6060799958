"""xmlsift inside other people's tools, and the example programs."""

import subprocess
import sys
from pathlib import Path

import ir_measures
import pandas
import pyterrier
import pytest
from lxml import etree

import xmlsift
from xmlsift import sample
from xmlsift.eval.judgments import read_qrels
from xmlsift.terrier import Retriever
from xmlsift.topics.topic_files import read_topics

EXAMPLES = {
    "answer_from_memory.py": "Descale it with citric acid once a month.",
    "compare_models.py": "context  MAiP 0.",
    "label_documents.py": "astronomy: ",
    "search_a_folder.py": "kernel-method /article[1]",
}


@pytest.mark.parametrize("path", sorted(Path(__file__).parents[1].glob("examples/*.py")), ids=lambda path: path.name)
def test_example_runs(path, tmp_path):
    if path.name == "langchain_retriever.py":
        pytest.skip("tests/models runs it")
    result = subprocess.run([sys.executable, path], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert EXAMPLES[path.name] in result.stdout


def agreed_map(index, topic_file, qrels_file):
    queries = {topic.id: topic.title for topic in read_topics(topic_file).topics}
    grades = read_qrels(qrels_file).to_dict()
    run = xmlsift.run_topics(index, queries, 1000, unit="article")
    ours = xmlsift.evaluate(run, qrels_file, measures=["MAP"])[0].means["MAP"]
    topics = pandas.DataFrame(queries.items(), columns=["qid", "query"])
    rows = [(topic, doc, grade) for topic, docs in grades.items() for doc, grade in docs.items()]
    table = pyterrier.Experiment(
        [Retriever(index)], topics, pandas.DataFrame(rows, columns=["qid", "docno", "label"]), ["map"]
    )
    assert table["map"][0] == pytest.approx(ours, abs=1e-9)
    assert ir_measures.calc_aggregate([ir_measures.AP], grades, run)[ir_measures.AP] == pytest.approx(ours, abs=1e-9)
    return ours


def test_pyterrier_and_ir_measures_give_our_map_on_the_sample(sample_index):
    assert agreed_map(sample_index, sample.TOPICS, sample.JUDGMENTS) > 0.5
    assert Retriever(sample_index).search("zzzzzz").empty


def test_pyterrier_scans_parameters_gets_text_and_rescores(sample_index):
    topics = pandas.DataFrame([("1", "olive oil"), ("2", "neutron star")], columns=["qid", "query"])
    qrels = pandas.DataFrame([("1", "olive", 1), ("2", "supernova", 1)], columns=["qid", "docno", "label"])
    retriever = Retriever(sample_index, 1)
    scan = pyterrier.GridScan(retriever, {retriever: {"b": [0, 1], "num_results": [1, 9]}}, topics, qrels, ["map"])
    assert len(scan) == 4 and scan["map"].nunique() > 1

    found = Retriever(sample_index, 5, text=True, tag="p")(topics)
    assert found["text"][0] == sample_index.search("olive oil", tag="p")[0].text
    assert pyterrier.text.get_text(retriever, "text")(found[["qid", "docno"]])["text"][0] == sample_index.show(
        "olive-oil"
    )

    given = pandas.DataFrame(
        {"qid": "1", "query": "olive oil", "docno": ["sun", "olive", "olive-oil"], "own": [1, 2, 3]}
    )
    rescored = Retriever(sample_index)(given.assign(score=[3, 2, 1], rank=[0, 1, 2]))
    assert rescored[["docno", "rank", "own"]].values.tolist() == [["olive-oil", 0, 3], ["olive", 1, 2], ["sun", 2, 1]]
    assert rescored["score"].tolist() == pytest.approx([*sample_index.search("olive oil", 2, unit="article").scores, 0])


def test_pyterrier_and_ir_measures_give_our_map_on_vaswani(real_set):
    folder, index = real_set("classic/vaswani")
    assert agreed_map(index, folder / "topics.txt", folder / "qrels.txt") > 0.29


def test_hits_go_to_pandas_and_give_their_original_xml(sample_index):
    hits = sample_index.search("olive oil", tag="p")
    frame = hits.to_pandas()
    assert frame["path"].tolist() == [hit.path for hit in hits]
    assert etree.tostring(etree.XML(hits[0].xml)) == etree.tostring(
        etree.parse(hits[0].file).xpath(hits[0].path)[0], with_tail=False
    )


def test_a_missing_extra_names_the_command_that_installs_it(sample_index, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(xmlsift.XmlsiftError, match=r'pip install ".\[pandas\]"'):
        sample_index.search("oil").to_pandas()


@pytest.mark.parametrize(("absent", "extra"), [("onnxruntime", "neural"), ("mcp", "mcp")])
def test_the_extras_for_language_models_are_named_and_never_loaded_unasked(sample_index, absent, extra):
    arguments = ["query", "oil", "--rerank"] if extra == "neural" else ["mcp"]
    program = f"import sys; sys.modules[{absent!r}] = None; from xmlsift.cli import main; main()"
    command = [sys.executable, "-c", program]
    result = subprocess.run([*command, *arguments, "--index", sample_index.folder], capture_output=True, text=True)
    assert result.returncode == 1 and f'pip install ".[{extra}]"' in result.stderr
    assert subprocess.run([*command, "context", "oil", "--index", sample_index.folder], capture_output=True).stdout
