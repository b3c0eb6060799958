"""Measures by the names that people write, and the scoring of one topic."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

from xmlsift.errors import UsageError
from xmlsift.eval.articles import ScoredArticles, best_entry, in_context
from xmlsift.eval.characters import precision_curve
from xmlsift.eval.documents import GradedDocuments
from xmlsift.eval.judgments import Judgment
from xmlsift.eval.settings import Settings
from xmlsift.topics.choices import Task
from xmlsift.topics.runs import Floats, Ranking
from xmlsift.topics.spans import Spans


class Unit(Enum):
    """What a measure counts. The value is the measures shown by default."""

    CHARACTERS = ("iP[0.00]", "iP[0.01]", "iP[0.05]", "iP[0.10]", "MAiP")
    ARTICLES = ("gP[5]", "gP[10]", "gP[25]", "gP[50]", "MAgP")
    DOCUMENTS = ("MAP", "P@10", "nDCG@10", "RR", "R@100")


@dataclass
class Answer:
    """A ranking beside its topic's judgments. Each view of the two is worked out when first needed."""

    ranking: Ranking
    judged: Mapping[str, Judgment]
    task: Task
    settings: Settings
    _graded: dict[int, GradedDocuments] = field(default_factory=dict)

    @cached_property
    def spans(self) -> Spans:
        return Spans.of(self.ranking)

    @cached_property
    def characters(self) -> Floats:
        return precision_curve(self.spans, self.judged, may_overlap=not self.task.forbids_overlap)

    @cached_property
    def articles(self) -> ScoredArticles:
        if self.task is Task.BEST_ENTRY:
            return best_entry(self.spans, self.judged, self.settings.entry_reach)
        return in_context(self.spans, self.judged, self.settings.beta)

    def documents(self, least: int = 1) -> GradedDocuments:
        if least not in self._graded:
            self._graded[least] = GradedDocuments(self.ranking, self.judged, least)
        return self._graded[least]

    def curve(self, unit: Unit) -> Floats:
        if unit is Unit.CHARACTERS:
            return self.characters
        return (self.articles if unit is Unit.ARTICLES else self.documents()).curve()


@dataclass(frozen=True)
class Measure:
    name: str
    unit: Unit
    score: Callable[[Answer], float] = field(compare=False, repr=False)


_COUNT = "[1-9][0-9]{0,8}"
_NAME = re.compile(rf"([a-z]+)(?:\(rel=({_COUNT})\))?(?:@({_COUNT})|\[([01](?:\.[0-9]{{1,2}})?|{_COUNT})\])?")


def parse_measure(text: str) -> Measure:
    """The measure of that name, in any letter case."""
    found = _NAME.fullmatch(text.strip().lower())
    name, least, at, bracket = found.groups() if found else ("", None, None, None)
    match name, least or at, bracket:
        case "ip", None, str() if float(bracket) <= 1:
            level = round(float(bracket) * 100)
            return Measure(f"iP[{level / 100:.2f}]", Unit.CHARACTERS, lambda a: float(a.characters[level]))
        case "maip" | "aip", None, None:
            return Measure("MAiP", Unit.CHARACTERS, lambda a: float(a.characters.mean()))
        case "gp", None, str() if bracket.isdigit() and (rank := int(bracket)):
            return Measure(f"gP[{rank}]", Unit.ARTICLES, lambda a: a.articles.precision_at(rank))
        case "magp" | "agp", None, None:
            return Measure("MAgP", Unit.ARTICLES, lambda a: a.articles.average_precision())
        case _, _, None if known := _of_documents(name, int(at) if at else None, bool(least)):
            shown, score = known
            shown += (f"(rel={least})" if least else "") + (f"@{at}" if at else "")
            return Measure(shown, Unit.DOCUMENTS, lambda a: score(a.documents(int(least or 1))))
    raise UsageError(
        f"unknown measure {text!r}. Measures look like iP[0.01], MAiP, gP[10], MAgP, MAP, AP(rel=2), "
        "P@10, nDCG@10, RR, RR@10, R@100, recall, Rprec, Success@10, Bpref and Judged@10"
    )


def _of_documents(name: str, k: int | None, has_least: bool) -> tuple[str, Callable[[GradedDocuments], float]] | None:
    """How it is written, and how it is scored."""
    match name:
        case "map" | "ap":
            return "MAP", lambda found: found.average_precision(k)
        case "p" if k:
            return "P", lambda found: found.precision(k)
        case "r" | "recall":
            return "R" if k else "recall", lambda found: found.recall(k)
        case "ndcg" if not has_least:
            return "nDCG", lambda found: found.ndcg(k)
        case "rr" | "mrr":
            return "RR", lambda found: found.reciprocal_rank(k)
        case "rprec" if not k:
            return "Rprec", GradedDocuments.r_precision
        case "success" if k:
            return "Success", lambda found: found.success(k)
        case "bpref" if not k:
            return "Bpref", GradedDocuments.bpref
        case "judged" if not has_least:
            return "Judged", lambda found: found.judged_share(k)
    return None
