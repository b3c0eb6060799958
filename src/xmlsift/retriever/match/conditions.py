"""What a span must hold to be a hit: terms and fields, joined by and, or and not. kernels/matchers.py tests it."""

from typing import NamedTuple, TypeAlias

from xmlsift.retriever.match.regions import Region
from xmlsift.store.kernels.cursors import Postings


class Clause(NamedTuple):
    """Needs all of `must` and none of `must_not`; with no `must`, one of `should`. An empty one is never met."""

    should: "list[Condition]"
    must: "list[Condition]"
    must_not: "list[Condition]"


Condition: TypeAlias = Postings | Region | Clause

ANYTHING = Clause([], [], [Clause([], [], [])])


def is_any_term(condition: Condition) -> bool:
    """Whether it only joins terms by OR."""
    if not isinstance(condition, Clause):
        return not isinstance(condition, Region)
    return not (condition.must or condition.must_not) and all(map(is_any_term, condition.should))


def needs_a_term(condition: Condition) -> bool:
    if not isinstance(condition, Clause):
        return not isinstance(condition, Region)
    if condition.must:
        return any(map(needs_a_term, condition.must))
    return all(map(needs_a_term, condition.should)) if condition.should else not condition.must_not
