"""An evaluation as a table: plain text, CSV, Markdown or LaTeX."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from xmlsift.eval.results import Comparison, Evaluation, RunScores
from xmlsift.eval.settings import PairedTest

TEST_NAMES = {
    PairedTest.T: "paired t-test",
    PairedTest.WILCOXON: "Wilcoxon signed-rank test",
    PairedTest.RANDOMISATION: "paired randomisation test",
}


class Cell(NamedTuple):
    text: str
    best: bool = False  # the highest mean of its column
    significant: bool = False

    @property
    def marked(self) -> str:
        return self.text + "*" * self.significant


class Row(NamedTuple):
    label: str
    cells: list[Cell]
    detail: bool = False  # it belongs to the run above


class Table(NamedTuple):
    header: list[str]
    rows: list[Row]
    caption: str


def table(evaluation: Evaluation, per_topic: bool = False) -> Table:
    """A row for each run's means; beneath it, its comparison with the baseline and its topics."""
    rows = [row for run in evaluation.runs for row in _rows(evaluation, run, per_topic)]
    return Table(["run", *(measure.name for measure in evaluation.measures)], rows, _caption(evaluation))


def tables_of(evaluation: Evaluation, per_topic: bool) -> list[Table]:
    """The topics of several runs are set side by side, in a table for each measure."""
    if not (per_topic and evaluation.contenders):
        return [table(evaluation, per_topic)]
    return [*(_side_by_side(evaluation, measure.name) for measure in evaluation.measures), table(evaluation)]


def _side_by_side(evaluation: Evaluation, measure: str) -> Table:
    header, columns = ["topic"], []
    for run in evaluation.runs:
        header.append(_one_line(run.name))
        columns.append({topic: f"{scores[measure]:.4f}" for topic, scores in run.topics.items()})
        if run is not evaluation.baseline:
            header.append("difference")
            columns.append(
                {topic: f"{gap:+.4f}" for topic, gap in run.differences(evaluation.baseline, measure).items()}
            )
    topics = sorted(set().union(*columns), key=lambda topic: (len(topic), topic))
    rows = [Row(_one_line(topic), [Cell(column.get(topic, "-")) for column in columns]) for topic in topics]
    return Table(header, rows, _one_line(f"{measure} by topic. Differences are from {evaluation.baseline.name}."))


def _rows(evaluation: Evaluation, run: RunScores, per_topic: bool) -> Iterator[Row]:
    compared = evaluation.comparisons.get(run.name, {})
    means = []
    for name, mean in run.means.items():
        best = len(evaluation.runs) > 1 and mean == max(other.means[name] for other in evaluation.runs)
        significant = name in compared and compared[name].p_adjusted < evaluation.settings.alpha
        means.append(Cell(f"{mean:.4f}", best, significant))
    yield Row(_one_line(run.name), means)
    if compared:
        for label, describe in _COMPARISON_ROWS.items():
            yield Row(label, [Cell(describe(each)) for each in compared.values()], detail=True)
    if per_topic:
        for topic, scores in run.topics.items():
            yield Row(_one_line(f"topic {topic}"), [Cell(f"{score:.4f}") for score in scores.values()], detail=True)


_COMPARISON_ROWS: dict[str, Callable[[Comparison], str]] = {
    "gain": lambda each: "n/a" if each.gain is None else f"{each.gain:+.1%}",
    "won/lost": lambda each: f"{each.won}/{each.lost}",
    "p": lambda each: "<0.001" if each.p_adjusted < 0.001 else f"{each.p_adjusted:.3f}",
}


def _caption(evaluation: Evaluation) -> str:
    settings, count = evaluation.settings, len(evaluation.qrels.topics)
    subject = f"{evaluation.task.capitalize()} task" if evaluation.uses_task else "Document retrieval"
    sentences = [f"{subject}, {count} judged topic{'s' * (count != 1)}."]
    if lacking := [f"{len(run.missing)} in {run.name}" for run in evaluation.runs if run.missing]:
        sentences.append(f"Missing topics, {settings.fate_of_missing}: {', '.join(lacking)}.")
    if contenders := len(evaluation.contenders):
        correction = f", Holm-corrected for {contenders} comparisons a measure" if contenders > 1 else ""
        sentences.append(f"Baseline: {evaluation.baseline.name}.")
        sentences.append(f"* p < {settings.alpha:g}, two-sided {TEST_NAMES[settings.test]}{correction}.")
    return _one_line(" ".join(sentences))


def _one_line(text: str) -> str:
    """Line ends and control characters in a name would break any of the formats."""
    return "".join(character if character.isprintable() else "?" for character in text)


def as_text(table: Table) -> str:
    # A space stands in for a missing star, so that digits line up.
    lines = [[table.header[0], *(f"{name} " for name in table.header[1:])]]
    for row in table.rows:
        lines.append(["  " * row.detail + row.label, *(c.marked.ljust(len(c.text) + 1) for c in row.cells)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = [[label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])] for label, *cells in lines]
    caption = table.caption.replace(". * p", ".\n* p")
    return "\n".join([*("  ".join(line).rstrip() for line in padded), "", caption])


def as_markdown(table: Table) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", text)

    def shown(cell: Cell) -> str:
        return (f"**{cell.text}**" if cell.best else escaped(cell.text)) + r"\*" * cell.significant

    lines = [list(map(escaped, table.header)), [":--", *["--:"] * (len(table.header) - 1)]]
    lines += [["&emsp;" * row.detail + escaped(row.label), *map(shown, row.cells)] for row in table.rows]
    return "\n".join([*(f"| {' | '.join(line)} |" for line in lines), "", escaped(table.caption)])


_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", "*": "$^*$", "[": "{[}", "]": "{]}"}
)


def as_latex(table: Table) -> str:
    """A table for the booktabs package."""

    def shown(cell: Cell) -> str:
        text = re.sub(r"^[-+]", r"$\g<0>$", cell.text.translate(_LATEX_ESCAPES))
        return (rf"\textbf{{{text}}}" if cell.best else text) + r"\rlap{$^*$}" * cell.significant

    rows = [
        [r"\quad " * row.detail + row.label.translate(_LATEX_ESCAPES), *map(shown, row.cells)] for row in table.rows
    ]
    names = [name.translate(_LATEX_ESCAPES) for name in table.header]
    header, *body = (" & ".join(row) + r" \\" for row in [names, *rows])
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{table.caption.translate(_LATEX_ESCAPES)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(table.header) - 1)}}}",
            *[r"\toprule", header, r"\midrule", *body, r"\bottomrule"],
            r"\end{tabular}",
            r"\end{table}",
        ]
    )


def as_csv(records: list[dict[str, Any]]) -> str:
    """The records at full precision, with a column such as `MAiP gain` for each part of a comparison."""
    rows = []
    for record in records:
        row = {key: _inert(value) for key, value in record.items() if key != "comparison"}
        for measure, comparison in record.get("comparison", {}).items():
            row |= {f"{measure} {part}": value for part, value in comparison.items()}
        rows.append(row)
    text = io.StringIO()
    writer = csv.DictWriter(text, list({key: None for row in rows for key in row}), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().removesuffix("\n")


def _inert(value: object) -> object:
    """Keep a spreadsheet from running a name as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value
