"""Learns a ranker, and measures it on topics that it did not learn from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from xmlsift.errors import UsageError, XmlsiftError
from xmlsift.eval.judgments import Qrels, QrelsSource, as_qrels
from xmlsift.eval.measures import parse_measure
from xmlsift.eval.results import Comparison, Evaluation
from xmlsift.eval.scoring import evaluate
from xmlsift.index import Index
from xmlsift.options import require_kind, require_range
from xmlsift.retriever.models.ranker import DEEPEST, DEFAULT_DEPTH, MEASURES, Ranker
from xmlsift.retriever.options import TUNED_OPTIONS, is_default, search_options
from xmlsift.retriever.rescoring.reranking import remembering, reranker_of
from xmlsift.retriever.results.hits import Hits
from xmlsift.topics.batch import Topics, run_topics, search_topic, topic_list
from xmlsift.topics.choices import Field, Task
from xmlsift.topics.runs import Run
from xmlsift.topics.topic_files import Topic
from xmlsift.tuning.examples import Examples, examples_of
from xmlsift.tuning.fitting import fit_ranker, unchanging_ranker
from xmlsift.tuning.folds import folds_of, groups_of
from xmlsift.tuning.settings import DEFAULT_FOLDS, DEFAULT_K


@dataclass(frozen=True)
class Tuning:
    """`evaluation` compares the run `default` with `tuned`, in which no topic's ranker had seen that topic."""

    ranker: Ranker
    evaluation: Evaluation
    effects: dict[str, float] = field(repr=False)  # of each measure: its weight times its standard deviation
    problems: list[str]  # a line for each topic left out

    @property
    def comparison(self) -> Comparison:
        return self.evaluation.comparisons["tuned"][self.evaluation.measures[0].name]

    @property
    def has_learned(self) -> bool:
        """If not, `ranker` leaves hits in their order."""
        return _is_gain(self.evaluation)


def tune(
    index: Index,
    topics: Topics,
    qrels: QrelsSource,
    *,
    folds: int = DEFAULT_FOLDS,
    measure: str | None = None,
    k: int = DEFAULT_K,
    reorder: int = DEFAULT_DEPTH,
    field: Field | str = Field.TITLE,
    **options: Any,
) -> Tuning:
    """The ranker reorders the best `reorder` hits of a search with `options`, and is measured on the best k.

    `measure` is by default MAiP for judged passages, and nDCG@10 for judged documents.
    """
    for name, value, least, most in (("folds", folds, 2, 100), ("k", k, 1, 10**9), ("reorder", reorder, 2, DEEPEST)):
        require_kind(name, value, int)
        require_range(name, value, least, most)
    options = {name: value for name, value in options.items() if value is not None}
    if "ranker" in options:
        raise UsageError("tuning starts from the first stage, so it takes no ranker")
    index.search("", **{**options, "syntax": "plain"})  # a wrong option fails once, not for every topic
    judgments, (listed, problems) = as_qrels(qrels), topic_list(topics)
    measures = [measure or "MAiP", "iP[0.01]"] if judgments.has_passages else [measure or "nDCG@10", "MAP"]
    parse_measure(measures[0])
    tuner = _Tuner(index, listed, judgments, Field(field), reorder, options)
    examples = tuner.examples(problems)
    runs = {"default": tuner.run(tuner.topics, k), "tuned": tuner.held_out_run(examples, folds, k)}
    evaluation = evaluate(runs, tuner.qrels, measures=measures)
    ranker = tuner.fit(examples) if _is_gain(evaluation) else unchanging_ranker(reorder, tuner.kept_options)
    spreads = dict(zip(MEASURES, examples.measures.std(axis=0).tolist(), strict=True))
    return Tuning(ranker, evaluation, {name: each * spreads[name] for name, each in ranker.measures.items()}, problems)


def _is_gain(evaluation: Evaluation) -> bool:
    measure = evaluation.measures[0].name
    return evaluation["tuned"].means[measure] > evaluation["default"].means[measure] + 1e-9


class _Tuner:
    def __init__(
        self, index: Index, topics: list[Topic], qrels: Qrels, field: Field, depth: int, options: dict[str, Any]
    ) -> None:
        self._index, self._field, self._depth, self._options = index, field, depth, options
        relevant = {topic: [doc for doc, own in docs.items() if own.grade > 0] for topic, docs in qrels.topics.items()}
        self.topics = [topic for topic in topics if relevant.get(topic.id)]
        if len(self.topics) < 2:
            raise XmlsiftError(
                f"tuning needs at least two topics with something relevant, and has {len(self.topics)}. The topics have"
                f" ids like {topics[0].id if topics else ''!r}, and {qrels.file} like {next(iter(qrels.topics))!r}"
            )
        self.qrels = Qrels({topic.id: qrels.topics[topic.id] for topic in self.topics}, qrels.has_passages, qrels.file)
        self._relevant = [relevant[topic.id] for topic in self.topics]
        self._groups = groups_of(self._relevant)
        # Where shared documents tie most topics together, the topics are parted and the documents are held out.
        self._is_tangled = 2 * np.bincount(self._groups).max() > len(self.topics)
        if self._is_tangled:
            self._groups = np.arange(len(self.topics))
        checked = search_options(**options)
        stored = {"tag": checked.filters.tag, "rerank": True, "rerank_model": checked.reranker}
        if checked.reranker:  # every run asks about the same hits
            self._options = options | {
                "rerank": remembering(reranker_of(checked, index.searchable)),
                "rerank_model": None,
            }
        self.kept_options = {
            name: stored.get(name, value)
            for name, value in options.items()
            if name in TUNED_OPTIONS and not is_default(name, value)
        }

    def examples(self, problems: list[str]) -> Examples:
        """Adds to `problems`."""

        # This ranker takes the reranker's place, and changes neither the order nor the ratios of the scores.
        options = {**self._options, "per_doc": None, "ranker": Ranker(0, {"score": 1, "reranker": 0}, {}, self._depth)}

        def found() -> Iterator[tuple[int, str, Hits]]:
            for number, topic in enumerate(self.topics):
                hits = search_topic(self._index, topic, self._field, self._depth, options)
                if isinstance(hits, str):
                    problems.append(hits)
                else:
                    yield number, topic.id, hits

        examples = examples_of(found(), self.qrels)
        if examples is None and problems:
            raise XmlsiftError(problems[-1])
        if examples is None or not examples.relevance.any():
            raise XmlsiftError(
                f"none of the best hits is relevant, so there is nothing to learn from. {self.qrels.file} has ids like"
                f" {self._relevant[0][0]!r}, and the index like {next(iter(self._index), '')!r}"
            )
        return examples

    def fit(self, examples: Examples) -> Ranker:
        return fit_ranker(examples, self._groups, self._depth, self.kept_options)

    def run(self, topics: list[Topic], k: int, ranker: Ranker | None = None) -> Run:
        task = Task.THOROUGH if self._options.get("overlap") else Task.FOCUSED
        return run_topics(
            self._index, topics, k, field=self._field, task=task, workers=1, ranker=ranker, **self._options
        )

    def held_out_run(self, examples: Examples, count: int, k: int) -> Run:
        folds, runs = folds_of(self._groups, count), []
        for fold in np.unique(folds):
            numbers = np.flatnonzero(folds == fold).tolist()
            is_seen = folds[examples.topics] != fold
            if self._is_tangled:
                held = {doc for number in numbers for doc in self._relevant[number]}
                is_seen &= np.array([doc not in held for doc in examples.docs.tolist()])
            runs.append(self.run([self.topics[number] for number in numbers], k, self.fit(examples[is_seen])))
        return Run("tuned", {topic: ranking for run in runs for topic, ranking in run.rankings.items()}, runs[0].task)
