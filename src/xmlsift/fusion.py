"""Fuses runs into one: by reciprocal ranks (Cormack et al. 2009), or by scores (Fox and Shaw 1994)."""

import re
from collections.abc import Hashable, Sequence

import numpy as np

from xmlsift.errors import UsageError
from xmlsift.eval.resolving import Locator, with_offsets
from xmlsift.options import require_kind, require_range
from xmlsift.paths import StrPath
from xmlsift.topics.batch import DEFAULT_DEPTH
from xmlsift.topics.choices import FusionMethod, Task
from xmlsift.topics.run_sources import Runs, declared_task, load_runs
from xmlsift.topics.runs import NOWHERE, Floats, Ranking, Run
from xmlsift.topics.tasks import shape

RANK_OFFSET = 60  # reciprocal rank fusion's k
_FIRST_CHILD = re.compile(r"(?<=[^\]/])(?=/|$)")
_STEP = re.compile(r"([^/\[]*)\[([0-9]{1,9})\]")

Listed = tuple[Sequence[Hashable], Floats]  # one run's results for a topic, best first, and their scores


def fuse(
    runs: Runs,
    *,
    method: FusionMethod | str = FusionMethod.RRF,
    task: Task | str | None = None,
    weights: Sequence[float] | None = None,
    k: int = DEFAULT_DEPTH,
    name: str = "fused",
    index: Locator | StrPath | None = None,
) -> Run:
    """The best k results of each topic that the task allows, by default the task that the runs declare.

    If any run names only documents, so does the result. `index` is needed only to mix paths with offsets.
    """
    require_kind("k", k, int)
    require_range("k", k, 1)
    loaded = load_runs(runs)
    fuser = _Fuser(FusionMethod(method), Task(task) if task else declared_task(loaded), _checked(weights, len(loaded)))
    topics = dict.fromkeys(topic for run in loaded for topic, ranking in run.rankings.items() if ranking)
    has_places = all(run.has_offsets or run.has_paths for run in loaded)
    by_offsets = not all(run.has_paths for run in loaded)
    if has_places and by_offsets:
        loaded = with_offsets(loaded, topics, index)
    fused = Run(name, task=fuser.task)
    for topic in topics:
        rankings = [run.rankings.get(topic) or Ranking([], [], [], [], []) for run in loaded]
        fused.rankings[topic] = fuser.parts(rankings, by_offsets, k) if has_places else fuser.documents(rankings)[:k]
    return fused


def _checked(weights: Sequence[float] | None, runs: int) -> Sequence[float]:
    if weights is not None and len(weights) != runs:
        raise UsageError(f"there are {runs} runs, so there must be {runs} weights, not {len(weights)}")
    for weight in weights or ():
        require_kind("a weight", weight, float)
        require_range("a weight", weight, 0, 1e9)
    return weights or [1.0] * runs


class _Fuser:
    def __init__(self, method: FusionMethod, task: Task, weights: Sequence[float]) -> None:
        self._method, self.task, self._weights = method, task, weights

    def documents(self, rankings: list[Ranking]) -> Ranking:
        """A run of documents is ranked by its scores, as trec_eval does, and any other by its ranks."""
        lists: list[Listed] = []
        for ranking in rankings:
            first = ranking.first_of_each_document()
            has_places = ranking.offsets is not None or ranking.paths is not None
            docs, scores = (first.docs, first.scores) if has_places else ranking.best_of_each_document()
            lists.append((docs.tolist(), scores))
        totals = self._totals(lists)
        return Ranking([str(doc) for doc in totals], list(totals.values()))

    def parts(self, rankings: list[Ranking], by_offsets: bool, k: int) -> Ranking:
        totals = self._totals([_places(ranking, by_offsets) for ranking in rankings])
        if not totals:
            return Ranking([], [], [], [])
        docs, *place = zip(*totals, strict=True)
        scores = list(totals.values())
        if by_offsets:
            fused = Ranking(docs, scores, *place)
        else:
            fused = Ranking(docs, scores, *_nesting_extents(docs, place[0]), paths=place[0])
        if self.task.ranks_articles:
            articles = self.documents(rankings)
            by_doc = {doc: row for row, doc in enumerate(articles.docs.tolist())}
            rows = np.array([by_doc[doc] for doc in docs])
            fused.scores = articles.scores[rows]
            fused = fused[rows.argsort(kind="stable")]
        fused = shape(fused, self.task, k)
        return fused if by_offsets else Ranking(fused.docs, fused.scores, paths=fused.paths)

    def _totals(self, lists: list[Listed]) -> dict[Hashable, float]:
        """Best first. In a tie, the result that was met first is."""
        totals: dict[Hashable, float] = {}
        votes: dict[Hashable, int] = {}
        for (results, scores), weight in zip(lists, self._weights, strict=True):
            for result, share in zip(results, (weight * self._shares(scores)).tolist(), strict=True):
                totals[result], votes[result] = totals.get(result, 0) + share, votes.get(result, 0) + 1
        if self._method is FusionMethod.COMBMNZ:
            totals = {result: total * votes[result] for result, total in totals.items()}
        return dict(sorted(totals.items(), key=lambda item: -item[1]))

    def _shares(self, scores: Floats) -> Floats:
        if self._method is FusionMethod.RRF or not len(scores):
            return 1 / (RANK_OFFSET + np.arange(1, len(scores) + 1))
        if not np.isfinite(scores).all():
            raise UsageError(f"{self._method} needs finite scores; rrf does not")
        spread = scores.max() - scores.min()
        return (scores - scores.min()) / spread if spread else np.ones(len(scores))


def _places(ranking: Ranking, by_offsets: bool) -> Listed:
    """Each once, less those that are not in their documents."""
    places: list[tuple[Hashable, ...]]
    if by_offsets:
        assert ranking.offsets is not None and ranking.lengths is not None
        places = list(zip(ranking.docs.tolist(), ranking.offsets.tolist(), ranking.lengths.tolist(), strict=True))
    else:
        assert ranking.paths is not None
        places = [(doc, _FIRST_CHILD.sub("[1]", path)) for doc, path in zip(ranking.docs, ranking.paths, strict=True)]
    rows: dict[Hashable, int] = {}
    for row, place in enumerate(places):
        if place[1] != NOWHERE:
            rows.setdefault(place, row)
    return list(rows), ranking.scores[list(rows.values())]


def _nesting_extents(docs: Sequence[str], paths: Sequence[str]) -> tuple[list[int], list[int]]:
    """Made-up offsets and lengths, which overlap just where one path lies within another."""
    steps = [
        [(doc, 0), *((name, int(number)) for name, number in _STEP.findall(path))]
        for doc, path in zip(docs, paths, strict=True)
    ]
    offsets, lengths, around = [0] * len(steps), [1] * len(steps), list[int]()
    for offset, row in enumerate(sorted(range(len(steps)), key=steps.__getitem__)):
        around = [outer for outer in around if steps[row][: len(steps[outer])] == steps[outer]]
        for outer in around:
            lengths[outer] += 1
        offsets[row] = offset
        around.append(row)
    return offsets, lengths
