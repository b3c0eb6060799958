"""Extractive summaries: the sentences that hold most of a document's keywords."""

import re

import numpy as np

from xmlsift.documents import roles
from xmlsift.graph.arrays import Floats, best_rows, distinct, paired, unpaired
from xmlsift.graph.batch import Batch, Nodes
from xmlsift.text import marks

KEYWORDS = 20  # how many of a document's words count
_CLOSING = re.compile(r"[^\w\s]{0,3}")


def summarize(nodes: Nodes, scores: Floats, length: int) -> list[list[str]]:
    """Each document's best sentences in its own order, from the body where it has one."""
    batch = nodes.batch
    weights = np.zeros(len(nodes))
    best = best_rows(nodes.document, scores, KEYWORDS)
    weights[best] = scores[best]
    firsts = np.flatnonzero(batch.has(marks.SENTENCE))
    sizes = np.bincount(batch.sentence)
    holder, held = unpaired(distinct(paired(batch.sentence[nodes.positions], nodes.of_word)))
    worth = np.bincount(holder, weights[held], len(firsts)) / np.sqrt(sizes)
    worth[batch.zone[firsts] != roles.BODY_ZONE] = -1
    summaries: list[list[str]] = [[] for _ in batch.texts]
    for sentence in np.sort(best_rows(batch.document[firsts], worth, length)).tolist():
        first = firsts[sentence]
        summaries[batch.document[first]].append(_sentence(batch, first, first + sizes[sentence] - 1))
    return summaries


def _sentence(batch: Batch, first: int, last: int) -> str:
    closing = _CLOSING.match(batch.texts[batch.document[first]].readable, batch.end[last])
    return batch.written(first, last) + (closing[0] if closing else "")
