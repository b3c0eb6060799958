"""Writing run files."""

from collections.abc import Iterator

from xmlsift.errors import UsageError
from xmlsift.output import write_output
from xmlsift.paths import StrPath
from xmlsift.topics import submissions
from xmlsift.topics.choices import RunFormat
from xmlsift.topics.runs import Ranking, Run, strictly_descending


def write_run(run: Run, path: StrPath, format: RunFormat | str = RunFormat.FOL) -> None:
    """Write atomically. Scores fall strictly, so that a tool which sorts on them keeps the run's order."""
    write_output(path, _chunks(run, RunFormat(format)))


def _chunks(run: Run, format: RunFormat) -> Iterator[str]:
    name = "_".join(run.name.split()) or "run"
    if format is RunFormat.INEX:
        yield submissions.header(name, run.task)
    for topic, ranking in run.rankings.items():
        if ranking:
            yield _topic_text(topic, ranking, name, format)
    if format is RunFormat.INEX:
        yield submissions.FOOTER


def _topic_text(topic: str, ranking: Ranking, name: str, format: RunFormat) -> str:
    if format is RunFormat.TREC:
        ranking = ranking.first_of_each_document()
    _check_words([topic])
    docs = _check_words(ranking.docs.tolist())
    scores = strictly_descending(ranking.scores).tolist()
    places = _places(ranking, format)
    if format is RunFormat.INEX:
        return submissions.topic_element(topic, docs, scores, places)
    # Nine digits tell any two 32-bit floats apart.
    lines = [
        f"{topic} Q0 {doc} {rank} {score:.9g} {name}{place}\n"
        for rank, (doc, score, place) in enumerate(zip(docs, scores, places, strict=True), 1)
    ]
    return "".join(lines)


def _places(ranking: Ranking, format: RunFormat) -> list[str]:
    """For each result, what the format says about its place in the document."""
    in_xml = format is RunFormat.INEX
    if format is RunFormat.TREC:
        return [""] * len(ranking)
    if format is not RunFormat.XPATH and ranking.offsets is not None and ranking.lengths is not None:
        template = '<fol offset="%d" length="%d"/>' if in_xml else " %d %d"
        return [template % span for span in zip(ranking.offsets.tolist(), ranking.lengths.tolist(), strict=True)]
    if format is not RunFormat.FOL and ranking.paths is not None:
        paths = _check_words(ranking.paths.tolist())
        if in_xml:
            return [f"<path>{path}</path>" for path in submissions.escaped(paths)]
        return [f" {path}" for path in paths]
    raise UsageError(f"the {format} format needs {'paths' if format is RunFormat.XPATH else 'offsets'}")


def _check_words(words: list[str]) -> list[str]:
    if " ".join(words).split() != words:
        bad = next(word for word in words if word.split() != [word])
        raise UsageError(f"a run file cannot hold {bad!r}: ids and paths must be single words")
    return words
