"""Shaping ranked hits to the rules of an INEX task."""

import numpy as np

from xmlsift.kernels.overlap import staying
from xmlsift.topics.choices import Task
from xmlsift.topics.runs import Ranking
from xmlsift.topics.spans import Spans


def shape(ranking: Ranking, task: Task | str, k: int | None = None) -> Ranking:
    """The best `k` results that the task allows, in the order that it asks for.

    thorough    as they are
    focused     without those that overlap a better one, which takes offsets to see
    in-context  as focused, but grouped by article
    best-entry  each article's best result
    """
    task = Task(task)
    if task is Task.BEST_ENTRY:
        ranking = ranking.first_of_each_document()
    elif task.forbids_overlap and ranking.offsets is not None:
        spans = Spans.of(ranking)
        ranking = ranking[staying(spans.articles, spans.starts, spans.ends)]
    return _grouped(ranking[:k]) if task is Task.IN_CONTEXT else ranking[:k]


def _grouped(ranking: Ranking) -> Ranking:
    """Articles in the order of their best results, whose score all their results take, in reading order."""
    _, articles = ranking.articles()
    order = np.lexsort((articles,) if ranking.offsets is None else (ranking.offsets, articles))
    grouped = ranking[order]
    grouped.scores = ranking.scores[articles[order]]
    return grouped
