"""What would make a run's score wrong (an error) or surprising (a warning)."""

from collections import Counter
from collections.abc import Iterator
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from xmlsift.errors import XmlsiftError
from xmlsift.eval.judgments import Qrels
from xmlsift.topics.choices import Task
from xmlsift.topics.runs import NOWHERE, Run
from xmlsift.topics.spans import Spans


def check_ids(run: Run, qrels: Qrels) -> None:
    """Refuse a run that has no topic, or no document, in common with the judgments."""
    answered = [topic for topic, ranking in run.rankings.items() if ranking]
    if not answered:
        raise XmlsiftError(f"{run.origin}: the run has no results")
    judged = [topic for topic in answered if topic in qrels.topics]
    if not judged:
        raise _mismatch(run, answered[0], qrels, "topic", answered[0], next(iter(qrels.topics)))
    docs = set[str]().union(*qrels.topics.values())
    _check_spelling(run, docs)
    if all(docs.isdisjoint(run.rankings[topic].docs) for topic in judged):
        topic = judged[0]
        raise _mismatch(run, topic, qrels, "document", run.rankings[topic].docs[0], min(qrels.topics[topic]))


def _check_spelling(run: Run, docs: set[str]) -> None:
    """Ids come from file names, whose accents some systems compose and others do not."""
    lookalikes = {normalize("NFC", doc) for doc in docs} | {normalize("NFD", doc) for doc in docs}
    lookalikes -= docs
    for topic, ranking in run.rankings.items() if lookalikes else ():
        if misspelt := lookalikes.intersection(ranking.docs):
            place = run.place(topic, ranking.docs.tolist().index(min(misspelt)))
            raise XmlsiftError(
                f"{run.origin}, {place}: the judgments encode the accents of {min(misspelt)} differently. "
                "Convert both files to Unicode's form NFC"
            )


def _mismatch(run: Run, topic: str, qrels: Qrels, kind: str, ours: str, theirs: str) -> XmlsiftError:
    return XmlsiftError(
        f"{run.origin}, {run.place(topic, 0)}: no {kind} id of this run matches a judgment in {qrels.file}; "
        f"the run has ids like {ours!r}, the judgments like {theirs!r}"
    )


class TaskRules:
    """Holds a run to its task, topic by topic. Overlap is refused; lesser faults become warnings."""

    def __init__(self, run: Run, task: Task) -> None:
        self._run, self._task = run, task
        self._counts: Counter[str] = Counter()
        self._first_places: dict[str, str] = {}

    def check(self, topic: str, spans: Spans) -> None:
        if self._task.forbids_overlap:
            self._refuse_overlap(topic, spans)
        lost = np.asarray(self._run.rankings[topic].offsets == NOWHERE)
        self._note(topic, lost, "not found in the document, so counted as empty")
        repeats = spans.articles != np.arange(len(spans.articles))
        if self._task is Task.BEST_ENTRY:
            self._note(topic, repeats, "not the first entry point of its article, so ignored")
        elif self._task is Task.IN_CONTEXT:
            strays = repeats & (np.diff(spans.articles, prepend=0) != 0)
            self._note(topic, strays, "apart from the rest of its article, so counted at the article's rank")

    def warnings(self) -> Iterator[str]:
        for fault, count in self._counts.items():
            others = f" (and {count - 1} more like it)" if count > 1 else ""
            yield f"{self._run.origin}, {self._first_places[fault]}: {fault}{others}"

    def _note(self, topic: str, faulty: NDArray[np.bool_], fault: str) -> None:
        if count := int(np.count_nonzero(faulty)):
            self._counts[fault] += count
            self._first_places.setdefault(fault, self._run.place(topic, int(faulty.argmax())))

    def _refuse_overlap(self, topic: str, spans: Spans) -> None:
        if len(pairs := spans.overlaps()):
            run, (better, worse) = self._run, sorted(pairs[pairs.max(axis=1).argmin()])
            raise XmlsiftError(
                f"{run.origin}, {run.place(topic, worse)}: this result overlaps that of "
                f"{run.place(topic, better)} in document {run.rankings[topic].docs[worse]}, "
                f"which the {self._task} task forbids. Remove the overlap, or use --task thorough"
            )
