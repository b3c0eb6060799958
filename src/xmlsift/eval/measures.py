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

    @cached_property
    def documents(self) -> GradedDocuments:
        return GradedDocuments(self.ranking, self.judged)

    def curve(self, unit: Unit) -> Floats:
        if unit is Unit.CHARACTERS:
            return self.characters
        return (self.articles if unit is Unit.ARTICLES else self.documents).curve()


@dataclass(frozen=True)
class Measure:
    name: str
    unit: Unit
    score: Callable[[Answer], float] = field(compare=False, repr=False)


_NAME = re.compile(r"([a-z]+)(?:@([1-9][0-9]{0,8})|\[([01](?:\.[0-9]{1,2})?|[1-9][0-9]{0,8})\])?")


def parse_measure(text: str) -> Measure:
    """The measure of that name, in any letter case."""
    found = _NAME.fullmatch(text.strip().lower())
    name, at, bracket = found.groups() if found else ("", None, None)
    k = int(at) if at else None
    cut = f"@{k}" if k else ""
    match name, at, bracket:
        case "ip", None, str() if float(bracket) <= 1:
            level = round(float(bracket) * 100)
            return Measure(f"iP[{level / 100:.2f}]", Unit.CHARACTERS, lambda a: float(a.characters[level]))
        case "maip" | "aip", None, None:
            return Measure("MAiP", Unit.CHARACTERS, lambda a: float(a.characters.mean()))
        case "gp", None, str() if bracket.isdigit() and (rank := int(bracket)):
            return Measure(f"gP[{rank}]", Unit.ARTICLES, lambda a: a.articles.precision_at(rank))
        case "magp" | "agp", None, None:
            return Measure("MAgP", Unit.ARTICLES, lambda a: a.articles.average_precision())
        case "map" | "ap", _, None:
            return Measure(f"MAP{cut}", Unit.DOCUMENTS, lambda a: a.documents.average_precision(k))
        case "p", str(), None:
            return Measure(f"P{cut}", Unit.DOCUMENTS, lambda a: a.documents.precision(int(at)))
        case "r" | "recall", _, None:
            return Measure(f"R{cut}" if k else "recall", Unit.DOCUMENTS, lambda a: a.documents.recall(k))
        case "ndcg", _, None:
            return Measure(f"nDCG{cut}", Unit.DOCUMENTS, lambda a: a.documents.ndcg(k))
        case "rr" | "mrr", _, None:
            return Measure(f"RR{cut}", Unit.DOCUMENTS, lambda a: a.documents.reciprocal_rank(k))
        case "rprec", None, None:
            return Measure("Rprec", Unit.DOCUMENTS, lambda a: a.documents.r_precision())
    raise UsageError(
        f"unknown measure {text!r}. Measures look like iP[0.01], MAiP, gP[10], MAgP, "
        "MAP, P@10, nDCG@10, RR, RR@10, R@100, recall and Rprec"
    )
