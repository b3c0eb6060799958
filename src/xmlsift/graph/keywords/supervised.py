"""Supervised keywords: the slides' eight node features tell which words a summary will hold."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from xmlsift.documents import roles
from xmlsift.documents.settings import ReadSettings
from xmlsift.documents.sources.listing import ReadReport
from xmlsift.errors import XmlsiftError
from xmlsift.graph.arrays import Flags, Floats, Integers, Keys, distinct, paired, unpaired
from xmlsift.graph.batch import Batch, Nodes
from xmlsift.graph.centrality import degrees
from xmlsift.graph.corpus import Sources, read_corpus
from xmlsift.graph.learners import Linear, Predictor, Sparse, learn, restore_predictor
from xmlsift.graph.settings import DEFAULT_LEARNER, Learner
from xmlsift.graph.storage import VERSION, Arrays, expect, load_model, save_model
from xmlsift.paths import StrPath
from xmlsift.text.kernels.tokens import split_words
from xmlsift.text.terms import analyzer, find_keys, normalize

FEATURES = ("in-degree", "out-degree", "degree", "frequency", "frequent", "location", "headline", "tf-idf")
FREQUENT = 0.05
_CUTS = np.arange(1, 20) / 20  # each feature becomes a Boolean for each of these quantiles
_LEAF = 100
_KIND = "keyword model"

Summaries = Mapping[str, Sequence[str]]


def node_features(nodes: Nodes) -> Floats:
    """All but tf-idf, which needs a collection. Frequency is over the number of nodes, as in the slides."""
    batch = nodes.batch
    incoming, outgoing = degrees(nodes)
    frequency = nodes.count / np.bincount(nodes.document)[nodes.document]
    node, sentence = unpaired(distinct(paired(nodes.of_word, batch.sentence_number[nodes.positions])))
    location = np.bincount(node, 1 / sentence) / np.bincount(node)
    headline = np.bincount(nodes.of_word, batch.zone[nodes.positions] == roles.TITLE_ZONE) > 0
    columns = [incoming, outgoing, incoming + outgoing, frequency, frequency >= FREQUENT, location, headline]
    return np.column_stack(columns)


def tf_idf(frequency: Floats, documents: int, holders: Floats | Integers) -> Floats:
    return frequency / (frequency + 1) * np.log2(documents / holders)


class Examples(NamedTuple):
    """A row for each node of some summarised documents."""

    document: Integers
    key: Keys
    features: Floats
    in_summary: Flags

    def where(self, chosen: Flags | Integers) -> "Examples":
        return Examples(*(column[chosen] for column in self))  # type: ignore[arg-type]


@dataclass(frozen=True)
class KeywordModel:
    keys: Keys  # the terms of the training documents,
    holders: Integers  # and how many of those hold each
    documents: int
    cuts: Floats
    predictor: Predictor
    report: ReadReport | None = None  # of reading the training documents
    version: int = VERSION

    @classmethod
    def fit(cls, examples: Examples, learner: Learner, report: ReadReport | None = None) -> Self:
        keys, term, holders = np.unique(examples.key, return_inverse=True, return_counts=True)
        documents = len(np.unique(examples.document))
        features = _with_tf_idf(examples.features, documents, holders[term])
        cuts = np.quantile(features, _CUTS, axis=0, method="lower").T
        cuts[:, 0] = features.min(axis=0)
        predictor = learn(learner, _booleans(features, cuts), examples.in_summary.astype(int), 2, _LEAF)
        return cls(keys, holders, documents, cuts, predictor, report)

    def scores(self, nodes: Nodes) -> Floats:
        return self.rate(nodes.key, node_features(nodes))

    def rate(self, keys: Keys, features: Floats) -> Floats:
        """From 0 to 1: how likely each word is to be in a summary."""
        holders = np.ones(len(keys))  # the new document counts too, as each did in training
        rows = find_keys(self.keys, keys)
        holders[rows >= 0] += self.holders[rows[rows >= 0]]
        booleans = _booleans(_with_tf_idf(features, self.documents + 1, holders), self.cuts)
        no, yes = self.predictor.scores(booleans).T
        rates: Floats = (1 + np.tanh((yes - no) / 4)) / 2 if isinstance(self.predictor, Linear) else yes
        return rates

    def save(self, path: StrPath) -> None:
        arrays = {"keys": self.keys, "holders": self.holders, "cuts": self.cuts, **self.predictor._asdict()}
        save_model(path, _KIND, {"version": self.version, "documents": self.documents}, arrays, self.report)

    @classmethod
    def load(cls, path: StrPath) -> "KeywordModel":
        def restore(header: dict[str, Any], arrays: Arrays) -> KeywordModel:
            keys, holders, cuts = arrays["keys"], arrays["holders"], arrays["cuts"]
            expect(keys.shape == holders.shape and cuts.shape == (len(FEATURES), len(_CUTS)))
            predictor = restore_predictor(arrays, cuts.size, 2)
            return cls(keys, holders, int(header["documents"]), cuts, predictor, version=header["version"])

        return load_model(path, _KIND, restore)


def train_keywords(
    sources: Sources,
    summaries: Summaries,
    learner: Learner | str = DEFAULT_LEARNER,
    *,
    reading: ReadSettings | None = None,
) -> KeywordModel:
    """`summaries` gives the summaries of each document by its id."""
    learner = Learner(learner)
    examples, _, report = read_examples(sources, summaries, reading)
    return KeywordModel.fit(examples, learner, report)


def read_examples(
    sources: Sources,
    summaries: Summaries,
    reading: ReadSettings | None,
    score: Callable[[Nodes], Floats] | None = None,
) -> tuple[Examples, Floats, ReadReport]:
    """The nodes of the documents that have summaries, and what `score` gives each."""
    corpus = read_corpus(sources, partial(_describe, score), reading)
    tables: list[tuple[Any, ...]] = []
    described = (table for batch in corpus.batches for table in batch)
    for doc, (language, keys, features, scores) in zip(corpus.docs, described, strict=True):
        if not summaries.get(doc):
            corpus.report.failures.append(f"{doc}: it has no summary")
        elif len(keys):
            in_summary = np.isin(keys, terms_of(" ".join(summaries[doc]), language))
            tables.append((np.full(len(keys), len(tables)), keys, features, in_summary, scores))
    if not any(table[3].any() for table in tables):
        raise XmlsiftError("no document shares a word with a summary. Summaries are found by document id")
    *columns, all_scores = map(np.concatenate, zip(*tables, strict=True))
    return Examples(*columns), all_scores, corpus.report


def terms_of(text: str, language: int) -> Keys:
    return analyzer(language).keys([normalize(word) for word, _, _ in split_words(text)])


def _describe(score: Callable[[Nodes], Floats] | None, batch: Batch) -> list[tuple[int, Keys, Floats, Floats]]:
    nodes = Nodes(batch, batch.is_content)
    cuts = np.searchsorted(nodes.document, np.arange(1, len(batch)))
    languages = np.split(batch.words.languages[batch.word[nodes.first]], cuts)
    columns = (nodes.key, node_features(nodes), score(nodes) if score else np.zeros(len(nodes)))
    usual = [int(np.bincount(spoken, minlength=1).argmax()) for spoken in languages]
    return list(zip(usual, *(np.split(column, cuts) for column in columns), strict=True))


def _with_tf_idf(features: Floats, documents: int, holders: Floats | Integers) -> Floats:
    return np.column_stack([features, tf_idf(features[:, FEATURES.index("frequency")], documents, holders)])


def _booleans(features: Floats, cuts: Floats) -> Sparse:
    is_new = np.diff(cuts, prepend=-np.inf) > 0
    above = (features[:, :, None] > cuts) & is_new
    return sparse.csr_array(above.reshape(len(features), cuts.size), dtype=np.float32)
