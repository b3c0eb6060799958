"""The paper's experiment: does duplicating inline elements improve the phrases, and so the ranking?"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xmlsift.eval.judgments import read_qrels
from xmlsift.eval.results import Evaluation
from xmlsift.eval.scoring import evaluate
from xmlsift.index import Index
from xmlsift.indexer.update import build
from xmlsift.paths import StrPath
from xmlsift.retriever.phrase_book import Phrase
from xmlsift.topics.batch import DEFAULT_DEPTH, BatchRun, run_topics
from xmlsift.topics.choices import Field
from xmlsift.topics.topic_files import read_topics

# The paper's three runs, by the duplication that each needs.
CONFIGURATIONS = {"original": "none", "duplicated": "both", "hybrid": "hybrid"}


@dataclass(frozen=True)
class Experiment:
    evaluation: Evaluation  # against the original word sequence, as in the paper
    gained: tuple[int, list[Phrase]]  # how many phrases only duplication finds, and the most frequent
    lost: tuple[int, list[Phrase]]
    settings: dict[str, Any]
    problems: list[str]  # documents and topics that were left out
    files: set[str]  # that were read


def run_experiment(
    path: StrPath,
    topics: StrPath,
    qrels: StrPath,
    field: Field = Field.TITLE,
    examples: int = 10,
    announce: Callable[[str], None] = lambda _: None,
    **options: Any,
) -> Experiment:
    """`options` are those of `build`. The files are read once; only the phrases are mined again for each run."""
    judgments = read_qrels(qrels)
    queries, problems = read_topics(topics)
    queries = [topic for topic in queries if topic.id in judgments.topics] or queries
    runs: list[BatchRun] = []
    indexes, files = {}, set[str]()
    with TemporaryDirectory(prefix="xmlsift-", ignore_cleanup_errors=True) as folder:
        for name, duplicate in CONFIGURATIONS.items():
            announce(name)
            report = build([] if runs else [path], Path(folder), duplicate=duplicate, **options)
            problems += report.failures
            files |= report.files
            index = indexes[name] = Index.open(folder)
            variants = {name: None} if runs else {"words only": 0.0, name: None}
            for label, weight in variants.items():
                runs.append(run_topics(index, queries, field=field, name=label, model="cosine", phrase_weight=weight))
        original, hybrid = indexes["original"], indexes["hybrid"]
        info = hybrid.info()
        settings = {"model": "cosine", "field": str(field), "k": DEFAULT_DEPTH}
        settings |= {key: info[key] for key in ("documents", "min_support", "max_gap", "max_length")}
        return Experiment(
            evaluate(runs, judgments, baseline="original", measures=["iP[0.01]", "MAiP"] * judgments.has_passages),
            hybrid.phrases_not_in(original, examples),
            original.phrases_not_in(hybrid, examples),
            settings,
            problems + runs[0].problems,
            files,
        )
