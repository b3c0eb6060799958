"""What a span must hold to be a hit: terms, joined by and, or and not."""

from functools import reduce
from typing import NamedTuple, TypeAlias

import numpy as np

from xmlsift.retriever.match.spans import Mask, Spans, all_of, holds
from xmlsift.store.kernels.cursors import Postings
from xmlsift.store.segment import Ints


class Clause(NamedTuple):
    should: "list[Condition]"
    must: "list[Condition]"
    must_not: "list[Condition]"


Condition: TypeAlias = Postings | Clause


def satisfied(condition: Condition, spans: Spans, docs: Ints) -> Mask:
    """Which spans meet the condition by their own words. `docs` are theirs, ascending."""
    if not isinstance(condition, Clause):
        return holds(condition, spans, docs)
    result = np.full(len(spans), bool(condition.must or (condition.must_not and not condition.should)))
    for inner in () if condition.must else condition.should:
        result |= satisfied(inner, spans, docs)
    for inner in condition.must:
        result &= satisfied(inner, spans, docs)
    for inner in condition.must_not:
        result &= ~satisfied(inner, spans, docs)
    return result


def docs_with(postings: Postings, count: int) -> Mask:
    mask = np.zeros(count, bool)
    mask[postings.docs()] = True
    return mask


def combined(masks: list[Mask | None], needs_all: bool) -> Mask | None:
    """The intersection or the union of sets of documents, where None stands for all."""
    known = [mask for mask in masks if mask is not None]
    if not known or (len(known) < len(masks) and not needs_all):
        return None
    return all_of(known) if needs_all else reduce(np.logical_or, known)


def possible_docs(condition: Condition, count: int) -> Mask | None:
    """The documents in which some span might meet the condition. None: any, even one with none of its words."""
    if not isinstance(condition, Clause):
        return docs_with(condition, count)
    if not any(condition):
        return np.zeros(count, bool)
    return combined([possible_docs(inner, count) for inner in condition.must or condition.should], bool(condition.must))
