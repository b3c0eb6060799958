import gzip
import re

import numpy as np
import pytest

from xmlsift.errors import UsageError, XmlsiftError
from xmlsift.topics.choices import RunFormat, Task
from xmlsift.topics.run_reader import read_run
from xmlsift.topics.run_writer import write_run
from xmlsift.topics.runs import Ranking, Run, strictly_descending

CLEAN = "1 Q0 é 1 9 r 100 200\n1 Q0 b 2 8.5 r 0 20\n1 Q0 c 10 7e0 r 5 6\n2 Q0 b 1 3 r 1 2\n"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.run"


@pytest.fixture
def run():
    first = Ranking(["a&<b>", "é", "a&<b>"], [2, 2, 2], [0, 5, 9], [3, 4, 5], ["/a[1]", "/b[1]", "/a[1]/p[2]"])
    return Run("my run", {"1": first, "2": Ranking([], []), "3%s": first[:1]}, Task.IN_CONTEXT)


def columns(run, *names):
    return {t: [getattr(r, name).tolist() for name in names] for t, r in run.rankings.items() if len(r)}


@pytest.mark.parametrize(
    ("format", "kept"),
    [("fol", ["offsets", "lengths"]), ("inex", ["offsets", "lengths"]), ("xpath", ["paths"])],
)
def test_a_written_run_reads_back(run, path, format, kept):
    write_run(run, path, format)
    read = read_run(path)
    assert columns(read, "docs", *kept) == columns(run, "docs", *kept)
    assert read.name == "my_run"
    assert read.task == (Task.IN_CONTEXT if format == "inex" else None)


def test_trec_format_has_one_line_a_document(run, path):
    write_run(run, path, RunFormat.TREC)
    assert path.read_text("utf-8").splitlines()[:3] == [
        "1 Q0 a&<b> 1 2 my_run",
        "1 Q0 é 2 1.99999988 my_run",
        "3%s Q0 a&<b> 1 2 my_run",
    ]


@pytest.mark.parametrize("scale", [0, 1e-50, 1e-9, 1, 1e9])
@pytest.mark.parametrize("base", [-5, 0, 5])
def test_written_scores_fall_strictly_as_32_bit_floats(path, base, scale):
    scores = np.sort(base + scale * np.random.default_rng(0).integers(-9, 9, 300))[::-1]
    write_run(Run("r", {"1": Ranking([f"d{n}" for n in range(300)], scores)}), path, "trec")
    written = np.array([float(line.split()[4]) for line in path.read_text().splitlines()], np.float32)
    assert (written[1:] < written[:-1]).all()
    assert written == pytest.approx(scores, rel=1e-4, abs=1e-30)


def test_scores_that_already_fall_are_kept():
    assert strictly_descending(np.array([3, 0.5, 0, -2])).tolist() == [3, 0.5, 0, -2]


@pytest.mark.parametrize(
    "bad", [Ranking(["a b"], [1], [0], [1]), Ranking(["a"], [np.nan], [0], [1]), Ranking(["a"], [1])]
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(run, path, bad):
    path.write_text("old")
    run.rankings["4"] = bad
    with pytest.raises(UsageError):
        write_run(run, path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_an_unwritable_place_is_named(run, path):
    with pytest.raises(XmlsiftError, match=r"cannot write .*missing"):
        write_run(run, path / "missing" / "b.run")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(" ", "\t").encode(),
        CLEAN.replace(" ", "  ").replace("\n", " \r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        ("\n# a note\n" + CLEAN.replace("\n", "\n \n").rstrip()).encode(),
        "".join(CLEAN.splitlines(keepends=True)[n] for n in (2, 3, 1, 0)).encode(),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
    ids=["tabs", "windows", "utf-16", "blank lines", "unsorted", "gzip"],
)
def test_untidy_runs_read_as_the_clean_one(path, content):
    path.write_bytes(content)
    assert columns(read_run(path), "docs", "scores", "offsets", "lengths") == {
        "1": [["é", "b", "c"], [9, 8.5, 7], [100, 0, 5], [200, 20, 6]],
        "2": [["b"], [3], [1], [2]],
    }


def test_a_submission_of_paths_is_ordered_by_rank_or_else_by_score(path):
    result = "<result><file>{}</file><path>/a[1]</path>{}</result>".format
    path.write_text(
        '\n<?xml version="1.0"?><!DOCTYPE inex-submission SYSTEM "absent.dtd"><inex-submission run-id="x">'
        f'<topic topic-id="1">{result("b", "<rank>2</rank>")}{result("a", "<rank>1</rank>")}</topic>'
        f'<topic topic-id="2">{result("b", "<rsv>0.1</rsv>")}{result("a", "<rsv>0.2</rsv>")}</topic>'
        f'<topic topic-id="3">{result("a", "")}{result("b", "")}</topic></inex-submission>'
    )
    assert columns(read_run(path), "docs", "paths") == {t: [["a", "b"], ["/a[1]"] * 2] for t in "123"}


SUBMISSION = '<inex-submission>\n<topic topic-id="1">\n<result>{}</result></topic></inex-submission>'.format


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1 Q0 a 1 9 r 100\n" + CLEAN, "line 1: expected 8 fields"),
        (CLEAN + "\n2 Q0 a x 9 r 1 2", "line 6: the rank must be a whole number, not 'x'"),
        (CLEAN + "2 Q0 a 2 0,5 r 1 2", "line 5: the score must be a number, not '0,5'"),
        (CLEAN + "\n\n2 Q0 a 2 nan r 1 2", "line 7: the score must be a number"),
        (CLEAN + "2 Q0 a 2 1 r 1.5 2", "line 5: the offset must be a whole number"),
        (CLEAN + "2 Q0 a 2 1 r 5 -2", "line 5: offset 5 and length -2 are out of range"),
        (CLEAN + f"2 Q0 a 2 1 r 5 {10**15}", "out of range"),
        ("1 Q0 a 1 9 r 100", "line 1: expected a path"),
        ("1 Q0 a 1 9 r\n1 Q0 a 2 8 r", "line 2: topic 1 has a on line 1 too"),
        ("1 0 a 1", "line 1: expected"),
        ("\n", "the run has no results"),
        ("<html/>", "<inex-submission>"),
        (SUBMISSION("<file>a"), "line 3: malformed XML"),
        (SUBMISSION("<path>/a</path>"), "line 3: this result's <file> is missing"),
        (SUBMISSION("<file>a</file><passage/>"), "line 3: a result holds"),
        (SUBMISSION("<file>a</file><rank>x</rank>"), "line 3: the rank must be"),
    ],
)
def test_a_malformed_run_is_refused_with_file_line_and_cause(path, content, message):
    path.write_text(content, "utf-8")
    with pytest.raises(XmlsiftError, match=rf"a\.run.*{re.escape(message)}"):
        read_run(path)
