import csv
import json
import sys
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote

import pytest
from lxml import etree, html

from xmlsift import cli
from xmlsift.eval.report import write_report
from xmlsift.eval.scoring import evaluate

ODD_NAME = "=<script>a_b|&%\x1b"


def write_lines(name, template, topics=range(1, 7)):
    Path(name).write_text("".join(template.format(t=topic) + "\n" for topic in topics), "utf-8")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Six topics. The baseline's precision is 1/2 on each; the better run's is 1."""
    monkeypatch.chdir(tmp_path)
    write_lines("qrels", "{t} Q0 d 100 900 0 0:100")
    write_lines("base.run", "{t} Q0 d 1 1 base 0 200")
    write_lines("better.run", "{t} Q0 d 1 1 better 0 100")
    write_lines("odd.run", f"{{t}} Q0 d 1 1 {ODD_NAME} 0 100")


@pytest.fixture
def search_eval(monkeypatch, capsys):
    def search_eval(arguments):
        monkeypatch.setattr(sys, "argv", ["search", "eval", "--qrels", "qrels", *arguments.split()])
        with pytest.raises(SystemExit) as exit:
            cli.main()
        out, err = capsys.readouterr()
        records = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else None
        return SimpleNamespace(status=exit.value.code, out=out, err=err, records=records)

    return search_eval


def test_the_table_compares_runs_with_the_first(search_eval):
    assert search_eval("base.run better.run -m MAiP,rr").out.splitlines()[:6] == [
        "run            MAiP       RR",
        "base         0.5000   1.0000",
        "better       1.0000*  1.0000",
        "  gain      +100.0%    +0.0%",
        "  won/lost      6/0      0/0",
        "  p          <0.001    1.000",
    ]


def test_json_has_topics_means_and_corrected_comparisons(search_eval):
    records = search_eval("better.run base.run odd.run --baseline base --test randomisation --json --per-topic").records
    assert [record["topic"] for record in records] == [*"123456", "all"] * 3
    assert records[0] == {"run": "better", "topic": "1", "MAiP": 1} | {f"iP[0.{x:02}]": 1 for x in (0, 1, 5, 10)}
    assert records[6]["comparison"]["MAiP"] == {
        "gain": 1,
        "won": 6,
        "lost": 0,
        "tied": 0,
        "p": 2 / 64,
        "p_adjusted": 4 / 64,
    }


@pytest.mark.parametrize(("option", "mean", "fate"), [("", 0.5, "counted as zero"), ("--skip-missing", 1, "left out")])
def test_missing_topics_are_counted_and_reported(search_eval, option, mean, fate):
    write_lines("half.run", "{t} Q0 d 1 1 half 0 100", [1, 2, 3, 99])
    result = search_eval(f"half.run --json {option}")
    assert (result.status, result.records[0]["MAiP"], result.records[0]["missing"]) == (0, mean, 3)
    assert f"3 of 6 judged topics, {fate}: 4, 5, 6" in result.err


def test_measures_follow_the_kind_of_run_and_judgments(search_eval):
    write_lines("trec.run", "{t} Q0 d 1 1 trec")
    write_lines("xpath.run", "{t} Q0 d 1 1 xpath /a[1]")
    write_lines("documents", "{t} 0 d 1")
    assert search_eval("trec.run --json").records[0]["MAP"] == 1
    assert search_eval("xpath.run --qrels documents --json").records[0]["nDCG@10"] == 1
    assert search_eval("better.run --task best-entry --json").records[0]["MAgP"] == 1


def test_an_id_whose_accents_are_encoded_differently_is_not_silently_irrelevant(search_eval):
    write_lines("qrels", "{t} 0 d 1\n{t} 0 caf\u00e9 1")
    write_lines("x.run", "{t} Q0 d 1 2 r\n{t} Q0 cafe\u0301 2 1 r")
    assert "x.run, line 2: the judgments encode the accents" in search_eval("x.run").err


def test_runs_with_one_id_are_named_by_their_files(search_eval):
    write_lines("again.run", "{t} Q0 d 1 1 base 0 100")
    assert [record["run"] for record in search_eval("base.run again.run --json").records] == [
        "base.run",
        "again.run",
    ]


@pytest.mark.parametrize(
    ("line", "options", "status", "message"),
    [
        (
            "{t} Q0 d 1 2 r 0 50\n{t} Q0 d 2 1 r 49 9",
            "",
            1,
            "x.run, line 2: this result overlaps that of line 1",
        ),
        ("{t} Q0 d 1 2 r 0 50\n{t} Q0 d 2 1 r 49 9", "--task thorough", 0, ""),
        ("{t} Q0 d 1 2 r 0 5\n{t} Q0 d 2 1 r 9 9", "--task best-entry", 0, "line 2: not the first entry"),
        (
            "{t} Q0 d 1 2 r 0 5\n{t} Q0 e 2 1 r 0 5\n{t} Q0 d 3 1 r 9 9",
            "--task in-context",
            0,
            "line 3: apart from",
        ),
        ("{t} Q0 d.xml 1 1 r 0 9", "", 1, "x.run, line 1: no document id of this run matches a judgment"),
        ("0{t} Q0 d 1 1 r 0 9", "", 1, "ids like '01', the judgments like '1'"),
        ("{t} Q0 d 1 1 r", "-m MAiP", 2, "needs offsets or paths"),
        ("{t} Q0 d 1 1 r 0 9", "-m MAgP", 2, "needs --task in-context"),
        ("{t} Q0 d 1 1 r 0 9", "-m P@0", 2, "unknown measure"),
        ("{t} Q0 d 1 1 r 0 9", "--alpha 2", 2, "alpha"),
        ("{t} Q0 d 1 1 r 0 9", "--baseline z", 2, "not among the runs"),
        ("{t} Q0 d 1 1 r 0 9", "--report x.run", 2, "would overwrite"),
        ("{t} Q0 d 1 1 r 0 9", "absent.run", 1, "absent.run: No such file"),
    ],
)
def test_faults_are_named(search_eval, line, options, status, message):
    write_lines("x.run", line)
    result = search_eval(f"x.run {options}")
    assert (result.status, bool(result.out)) == (status, status == 0)
    assert message in result.err


@pytest.mark.parametrize(
    ("format", "shown"),
    [
        ("text", "=<script>a_b|&%? "),
        ("markdown", r"| =\<script\>a\_b\|\&%? | **1.0000**\* |"),
        ("latex", r"=$<$script$>$a\_b$|$\&\%? & \textbf{1.0000}\rlap{$^*$} \\"),
    ],
)
def test_names_are_escaped_for_each_format(search_eval, format, shown):
    assert shown in search_eval(f"base.run odd.run -m MAiP --format {format}").out


def test_csv_keeps_numbers_and_disarms_formulas(search_eval):
    odd, base = csv.DictReader(search_eval("odd.run base.run --format csv").out.splitlines())
    assert odd["run"].startswith("'=")
    assert base["baseline"].startswith("'=")
    assert (base["MAiP"], base["MAiP gain"]) == ("0.5", "-0.5")


@pytest.mark.parametrize("options", ["", "odd.run", "odd.run --task in-context", "odd.run base.run -m MAP"])
def test_the_report_stands_alone_and_its_plots_are_valid_svg(search_eval, options):
    assert search_eval(f"base.run {options} --report r.html").status == 0
    page = html.parse("r.html")
    assert not page.xpath("//script | //link | //*[@src] | //*[@href][not(starts-with(@href, 'data:'))]")
    curves, *bars = [etree.fromstring(unquote(link.partition(",")[2])) for link in page.xpath("//a/@href")]
    assert len(curves.findall(".//{*}polyline")) == 1 + options.count(".run")
    assert [len(plot.findall("{*}rect/{*}title")) for plot in bars] == [6] * max(1, options.count(".run"))


def test_the_report_shows_extra_settings_and_lists_as_text():
    evaluation = evaluate({"first": "base.run"}, "qrels")
    write_report(evaluation, "r.html", settings={"Model": "<b>"}, lists={"Phrases": ["<i>oil"]})
    assert {"first", "Model", "<b>", "Phrases", "<i>oil"} <= set(html.parse("r.html").xpath("//text()"))


def test_the_topics_of_several_runs_stand_side_by_side(search_eval):
    lines = [line.split() for line in search_eval("base.run better.run -m MAiP --per-topic").out.splitlines()]
    assert lines[:2] == [["topic", "base", "better", "difference"], ["1", "0.5000", "1.0000", "+0.5000"]]
    assert "<script>" not in search_eval("base.run odd.run --per-topic --format markdown").out
