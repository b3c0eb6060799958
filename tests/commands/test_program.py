"""The `search` program as people and scripts call it."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from xmlsift import sample
from xmlsift.cli import COMMANDS, main

HIT_KEYS = ["rank", "score", "doc", "file", "path", "offset", "length", "title", "headings", "text", "highlights"]


@pytest.fixture
def search(monkeypatch, capsys, tmp_path, sample_index):
    """Runs the program, and returns its exit status, output and messages."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SEARCH_INDEX", str(sample_index.folder))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["search", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_query_prints_title_trail_path_and_snippet_without_colour_in_a_pipe(search):
    status, out, _ = search("query", "olive oil health benefit", "-k", 1, "--tag", "sec", "--explain")
    assert status == 0 and "\x1b" not in out
    assert out.startswith(" 1. Olive oil › ") and "/article[1]/body[1]/sec[2]" in out
    assert "phrase in the hit: olive oil" in out


def test_json_has_the_fields_of_the_api(search, sample_index):
    hits = records(search("query", "kernel", "trick", "--json", "--set", "k1=2")[1])
    assert hits == json.loads(json.dumps([hit.to_dict() for hit in sample_index.search("kernel trick", k1=2)]))
    assert set(HIT_KEYS) <= hits[0].keys()
    assert {hits[0]["text"][low:high].lower()[:5] for low, high in hits[0]["highlights"]} == {"kerne", "trick"}


def test_an_index_answers_after_it_has_moved_and_its_files_are_gone(search, tmp_path):
    shutil.copytree(sample.DOCUMENTS / "food", "food")
    (tmp_path / "food" / "broken.xml").write_text("<a><b></a>")
    status, _, messages = search("index", "food", "--index", "first")
    assert status == 1 and "broken.xml: line 1" in messages and "12 documents" in messages
    shutil.rmtree("food")
    os.rename("first", "second")
    assert search("index", "food", "--index", "second")[0] == 1
    assert records(search("info", "--index", "second", "--json")[1])[0]["documents"] == 12
    assert search("show", "tea", "/article[1]/title[1]", "--index", "second")[1] == "Tea\n"
    assert search("show", "tea", "/article/title", "--xml", "--index", "second")[1] == "<title>Tea</title>\n"
    assert search("remove", "tea", "--index", "second")[0] == search("check", "--index", "second")[0] == 0
    assert search("show", "tea", "--index", "second")[0] == 1


def test_in_searches_a_folder_through_a_cache_that_stays_fresh(search, tmp_path):
    (tmp_path / "notes").mkdir()
    for word in ("quince", "medlar"):
        (tmp_path / "notes" / "a.xml").write_text(f"<p>{word}</p>")
        assert records(search("query", word, "--in", "notes", "--json")[1])[0]["text"] == word
    assert os.listdir("notes") == ["a.xml"]


def test_terminal_escapes_in_documents_are_shown_as_text(search, tmp_path):
    (tmp_path / "a\x1b[31m.xml").write_text("<p>quince &#x9b;2J &#x202e;</p>")
    for options in ([], ["--json"]):
        out = search("query", "quince", "--in", tmp_path, *options)[1]
        assert "quince" in out and not set(out) & {"\x1b", "\x9b", "\u202e"}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["query", "zzzzzz"], 0, "no hits"),
        (["query", "olvie"], 0, "Did you mean: olive"),
        (["query", "oil", "--expand"], 0, "expanded with: "),
        (["query", " "], 2, "empty"),
        (["query", "oil", "--set", "k9=1"], 2, "not a parameter"),
        (["query", "oil", "--model", "magic"], 2, "magic"),
        (["query", "//sec[about(., x)"], 2, "column 18"),
        (["query", "oil", "--index", "nowhere"], 1, "search index PATH"),
        (["index", "nowhere", "--index", "new"], 1, "does not exist"),
        (["index", ".", "--index", "new", "--memory", "lots"], 2, "amount of memory"),
        (["show", "tea", "/nothing"], 1, "no element"),
        (["run", "nowhere", "-o", "x"], 1, "nowhere"),
        (["experiment", "."], 2, "together"),
    ],
)
def test_exit_status_and_message(search, arguments, status, message):
    found, _, messages = search(*arguments)
    assert found == status and message in messages
    assert not os.path.exists("new")


@pytest.mark.parametrize("task", ["focused", "thorough", "in-context", "best-entry"])
def test_a_run_scores_the_same_in_every_format_that_has_positions(search, task):
    means = []
    for format in ("fol", "xpath", "inex"):
        assert search("run", sample.TOPICS, "-o", "a.run", "--task", task, "--format", format)[0] == 0
        means += records(search("eval", "a.run", "--qrels", sample.JUDGMENTS, "--task", task, "--json")[1])
    assert means[0] == means[1] == means[2] and means[0].get("MAiP", means[0].get("MAgP")) > 0


@pytest.mark.parametrize("unit", ["passage", "fragment"])
def test_a_focused_run_of_paths_has_no_overlap_whatever_the_unit(search, unit):
    assert search("run", sample.TOPICS, "-o", "a.run", "--unit", unit, "--format", "xpath")[0] == 0
    assert search("eval", "a.run", "--qrels", sample.JUDGMENTS)[0] == 0


def test_a_bad_topic_is_named_and_stops_no_other(search, tmp_path):
    topics = "".join(
        f'<topic id="{n}"><castitle>//sec[about(., oil){"]" * (n != 7)}</castitle></topic>' for n in range(40)
    )
    (tmp_path / "topics.xml").write_text(f"<topics>{topics}</topics>")
    status, _, messages = search("run", "topics.xml", "-o", "a.run", "--field", "castitle", "--format", "trec", "-k", 2)
    assert status == 1 and "topic 7: NEXI, column 20" in messages
    assert len((tmp_path / "a.run").read_text().splitlines()) == 39 * 2


def test_experiment_runs_on_the_sample(search, tmp_path):
    status, out, _ = search("experiment", "--json", "--report", "report.html")
    assert status == 0
    assert [record["run"] for record in records(out)] == ["words only", "original", "duplicated", "hybrid"]
    assert "Phrases that duplication gains" in (tmp_path / "report.html").read_text()


def test_phrases_lists_all_with_n_0(search, sample_index):
    phrases = records(search("phrases", "-n", 0, "--json")[1])
    assert len(phrases) == sample_index.info()["phrases"] and phrases[0].keys() == {"terms", "text", "support"}


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(search, command):
    status, out, _ = search(command, "--help")
    assert status == 0 and "Example: search " in out


def test_a_closed_pipe_ends_quietly(sample_index):
    command = [sys.executable, "-m", "xmlsift", "phrases", "-n", "0", "--index", sample_index.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as program:
        program.stdout.close()
        assert program.stderr.read() == b""


def test_the_shell_can_complete_commands():
    variables = {**os.environ, "_SEARCH_COMPLETE": "complete_bash", "COMP_WORDS": "search qu", "COMP_CWORD": "1"}
    assert subprocess.run(
        [sys.executable, "-m", "xmlsift"], env=variables, capture_output=True, text=True
    ).stdout.split() == ["query"]
