"""Reading run files. The format is recognised from the content."""

import re
import warnings
from collections.abc import Callable
from itertools import islice, pairwise
from pathlib import Path
from statistics import mode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.errors import XmlsiftError
from xmlsift.paths import StrPath
from xmlsift.topics.files import filled, is_markup, read_text, split_lines, whole_number
from xmlsift.topics.runs import NOWHERE, Ints, Ranking, Run, first_positions
from xmlsift.topics.spans import LONGEST_TEXT

Rows = NDArray[np.void]

_TREC = [("topic", "O"), ("Q0", "U1"), ("doc", "O"), ("rank", "f8"), ("score", "f8"), ("run_id", "U1")]
_PLACE = re.compile(r"-?[0-9]+|.*/.*|.*\[[0-9]+\]")
_COLUMNS = {6: _TREC, 7: [*_TREC, ("path", "O")], 8: [*_TREC, ("offset", "i8"), ("length", "i8")]}


class _BadLine(Exception):
    """Takes the line's number and the cause."""


def read_run(path: StrPath) -> Run:
    """A run in any format, each topic in the order of its rank column."""
    text = read_text(path)
    run = Run(Path(path).stem, file=str(path))
    if is_markup(text):
        from xmlsift.topics.submissions import Submission  # only XML runs pay for loading lxml

        submission = Submission(text, str(path))
        numbered = list(submission.rows())
        lines, numbers = [line for _, line in numbered], np.array([number for number, _ in numbered])
        run.name, run.task = submission.name or run.name, submission.task
    else:
        lines = split_lines(text)
        numbers = np.arange(1, len(lines) + 1)
        run.name = next((name for _, line in filled(lines) for name in line.split()[5:6]), run.name)
    if not any(filled(lines)):
        raise XmlsiftError(f"{path}: the run has no results")
    try:
        run.rankings = _rankings(*_parse(lines, numbers))
    except _BadLine as error:
        raise XmlsiftError("{}, line {}: {}".format(path, *error.args)) from None
    return run


def _parse(lines: list[str], numbers: Ints) -> tuple[Rows, Ints]:
    """The table of results, and each row's line number."""
    # The commonest width, so that a broken first line is blamed and not the second.
    samples = [line.split() for _, line in islice(filled(lines), 25)]
    columns, used = _COLUMNS.get(mode(map(len, samples)), _COLUMNS[8]), None
    # trec_eval passes over further columns. So do we, unless they may be meant as a place.
    extras = [fields[len(_TREC)] for fields in samples if fields[len(_TREC) :]]
    if extras and not any(map(_PLACE.fullmatch, extras)):
        columns, used = _TREC, range(len(_TREC))
    try:
        # Before numpy 2.3, a fraction where a whole number belongs is cut with only a warning.
        with warnings.catch_warnings(action="error", category=DeprecationWarning):
            rows = np.loadtxt(lines, dtype=columns, comments=None, ndmin=1, usecols=used)
    except (ValueError, DeprecationWarning) as error:
        for position, line in filled(lines):
            try:
                _check_line(line.split()[: len(used) if used else None], columns)
            except ValueError as cause:
                raise _BadLine(numbers[position - 1], cause) from None
        raise _BadLine(numbers[0], f"cannot read the run from here on: {error}") from None
    if any(filled(lines[len(rows) :])):  # blank lines have shifted the rows
        numbers = numbers[[position - 1 for position, _ in filled(lines)]]
    return rows, numbers[: len(rows)]


def _check_line(fields: list[str], columns: list[tuple[str, str]]) -> None:
    if len(fields) != len(columns):
        names = " ".join(name for name, _ in columns)
        raise ValueError(f"expected {len(columns)} fields ({names}), found {len(fields)}")
    for text, (name, kind) in zip(fields, columns, strict=True):
        if kind == "i8" or name == "rank":
            whole_number(text, name, takes_point=name == "rank")
        elif kind == "f8":
            try:
                float(text.replace("_", "?").encode())  # as strict as loadtxt
            except ValueError:
                raise ValueError(f"the {name} must be a number, not {text[:40]!r}") from None


def _rankings(rows: Rows, numbers: Ints) -> dict[str, Ranking]:
    def refuse(bad: NDArray[np.bool_], cause: Callable[[Any], str]) -> None:
        if bad.any():
            raise _BadLine(numbers[bad.argmax()], cause(rows[bad.argmax()]))

    names = rows.dtype.names or ()
    offsets = lengths = paths = None
    refuse(np.isnan(rows["score"]), lambda row: "the score must be a number, not nan")
    refuse(rows["rank"] != np.floor(rows["rank"]), lambda row: f"the rank must be a whole number, not '{row['rank']}'")
    if "path" in names:
        paths = rows["path"]
        refuse(paths.astype("U1") != "/", lambda row: f"expected a path or an offset and a length: {row['path']}")
    if "offset" in names:
        # INEX's converter writes -1 -1 for a path that it cannot find.
        lost = (rows["offset"] == NOWHERE) & (rows["length"] <= 0)
        offsets, lengths = rows["offset"], np.where(lost, 0, rows["length"])
        bad = ~lost & ((np.minimum(offsets, lengths) < 0) | (np.maximum(offsets, lengths) > LONGEST_TEXT))
        refuse(bad, lambda row: f"offset {row['offset']} and length {row['length']} are out of range")
    results = Ranking(rows["doc"], rows["score"], offsets, lengths, paths, numbers)
    rankings = {topic: results[positions] for topic, positions in _topic_positions(rows).items()}
    if offsets is None and paths is None:
        for topic, ranking in rankings.items():
            _refuse_repeats(topic, ranking)
    return rankings


def _topic_positions(rows: Rows) -> dict[str, slice | Ints]:
    """Each topic's rows, by rank and then by score."""
    topics, ranks = rows["topic"], rows["rank"]
    changes = topics[1:] != topics[:-1]
    bounds = [0, *(np.flatnonzero(changes) + 1).tolist(), len(rows)]
    blocks: dict[str, slice | Ints] = {topics[start]: slice(start, end) for start, end in pairwise(bounds)}
    if len(blocks) == len(bounds) - 1 and (changes | (ranks[1:] > ranks[:-1])).all():
        return blocks
    firsts, groups = first_positions(topics)
    order = np.lexsort((-rows["score"], ranks, groups))
    return dict(zip(firsts, np.split(order, np.flatnonzero(np.diff(groups[order])) + 1), strict=True))


def _refuse_repeats(topic: str, ranking: Ranking) -> None:
    if ranking.lines is not None and len(set(ranking.docs.tolist())) < len(ranking):
        _, articles = ranking.articles()
        repeat = (articles != np.arange(len(ranking))).argmax()
        earlier = ranking.lines[articles[repeat]]
        raise _BadLine(ranking.lines[repeat], f"topic {topic} has {ranking.docs[repeat]} on line {earlier} too")
