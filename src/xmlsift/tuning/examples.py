"""The best hits of judged topics, as a table to learn from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from xmlsift.eval.characters import relevant_chars
from xmlsift.eval.judgments import Qrels
from xmlsift.retriever.rescoring.kernels.traits import TraitNames
from xmlsift.retriever.rescoring.learned import describe
from xmlsift.retriever.results.hits import Hits
from xmlsift.topics.runs import Floats, Ints, Ranking, Strings
from xmlsift.topics.spans import Spans


@dataclass(frozen=True)
class Examples:
    """A row a hit."""

    measures: Floats
    traits: sparse.csr_array
    relevance: Floats  # from 0 to 1
    topics: Ints  # the number of each hit's
    docs: Strings
    names: list[str]  # of the traits

    def __getitem__(self, is_kept: np.ndarray) -> "Examples":
        kept = {name: getattr(self, name)[is_kept] for name in ("measures", "traits", "relevance", "topics", "docs")}
        return replace(self, **kept)


def examples_of(found: Iterable[tuple[int, str, Hits]], qrels: Qrels) -> Examples | None:
    """From each topic's number, id and hits. None if there are no hits."""
    names, described, relevance, topics, docs = TraitNames(), [], [], [], []
    for number, topic, hits in found:
        if hits:
            described.append(describe(hits, names))
            relevance.append(_relevance(hits, qrels, topic))
            topics += [number] * len(hits)
            docs += hits.docs()
    if not described:
        return None
    known = names.all()
    traits = [
        sparse.csr_array((each.values, (each.rows, each.traits)), (len(each.measures), len(known)))
        for each in described
    ]
    measures = np.concatenate([each.measures for each in described])
    return Examples(
        measures,
        sparse.vstack(traits, "csr"),
        np.concatenate(relevance),
        np.array(topics),
        np.array(docs, object),
        known,
    )


def _relevance(hits: Hits, qrels: Qrels, topic: str) -> Floats:
    """The share of each hit's text that is relevant, or else its document's grade over the topic's highest."""
    judged = qrels.topics[topic]
    if qrels.has_passages:
        spans = Spans.of(Ranking(hits.docs(), hits.scores, *hits.extents()))
        found, most = relevant_chars(spans.starts, spans.ends, spans.firsts, judged), spans.ends - spans.starts
    else:
        found = np.array([max(judged[doc].grade, 0) if doc in judged else 0 for doc in hits.docs()])
        most = np.array(max(judgment.grade for judgment in judged.values()))
    shares: Floats = found / np.maximum(most, 1)
    return shares
