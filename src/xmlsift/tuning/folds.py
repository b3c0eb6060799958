"""Parts topics into folds, so that what is learned of a document is never tested on it."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from xmlsift.topics.runs import Ints


def groups_of(relevant: list[list[str]]) -> Ints:
    """For each topic, given its relevant documents, a number that it shares with all that it is linked to by them."""
    numbers: dict[str, int] = {}
    links = [(topic, numbers.setdefault(doc, len(numbers))) for topic, docs in enumerate(relevant) for doc in docs]
    rows, columns = np.array(links, np.int64).reshape(-1, 2).T
    size = len(relevant) + len(numbers)
    graph = sparse.coo_array((np.ones(len(rows)), (rows, columns + len(relevant))), (size, size))
    groups: Ints = connected_components(graph, directed=False)[1][: len(relevant)]
    return groups


def folds_of(groups: Ints, count: int) -> Ints:
    """For each topic. Groups go whole, the largest first, into the fold that is then smallest."""
    sizes, filled = np.bincount(groups), np.zeros(count, np.int64)
    order = np.random.default_rng(0).permutation(len(sizes))
    folds = np.zeros(len(sizes), np.int64)
    for group in order[np.argsort(-sizes[order], kind="stable")]:
        folds[group] = filled.argmin()
        filled[folds[group]] += sizes[group]
    return folds[groups]
