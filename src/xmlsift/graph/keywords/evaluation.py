"""Scores keywords against keyphrases or summaries that people wrote."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from xmlsift.documents.settings import ReadSettings
from xmlsift.documents.sources.listing import ReadReport
from xmlsift.errors import UsageError, XmlsiftError
from xmlsift.graph.arrays import best_rows, stratified_folds
from xmlsift.graph.centrality import centrality
from xmlsift.graph.corpus import Sources
from xmlsift.graph.keywords import keywords
from xmlsift.graph.keywords.supervised import KeywordModel, Summaries, read_examples, terms_of
from xmlsift.graph.settings import DEFAULT_KEYWORDS, FOLDS, KeywordSettings, Learner
from xmlsift.languages import require_language
from xmlsift.paths import StrPath

# For each document id, its keyphrases: each a string, or a list of its variants.
Keyphrases = Mapping[str, Sequence[str | Sequence[str]]]


class KeywordScores(NamedTuple):
    """Means over documents."""

    precision: float
    recall: float
    f: float
    documents: int
    report: ReadReport


def read_references(path: StrPath, variants: bool = False) -> dict[str, list[Any]]:
    """A JSON object that gives each document id a list of strings, or with `variants` of lists of strings."""

    def is_texts(value: object, nested: bool) -> bool:
        return isinstance(value, list) and all(
            isinstance(item, str) or (nested and is_texts(item, False)) for item in value
        )

    try:
        references = json.loads(Path(path).read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise XmlsiftError(f"{path}: {getattr(error, 'strerror', None) or f'not JSON: {error}'}") from None
    if not isinstance(references, dict) or not all(is_texts(value, variants) for value in references.values()):
        raise XmlsiftError(f'{path} must give each document id a list of texts: {{"doc1": ["...", "..."]}}')
    return references


def evaluate_keyphrases(
    sources: Sources,
    references: Keyphrases,
    settings: KeywordSettings = DEFAULT_KEYWORDS,
    *,
    model: KeywordModel | None = None,
    reading: ReadSettings | None = None,
) -> KeywordScores:
    results = keywords(sources, settings, model=model, reading=reading)
    found = {result.doc: [keyword.text for keyword in result.keywords] for result in results}
    return score_keyphrases(found, references, (reading or ReadSettings).language, results.report)


def score_keyphrases(
    found: Mapping[str, Sequence[str]], references: Keyphrases, language: str, report: ReadReport
) -> KeywordScores:
    """A phrase is right if its stems are exactly those of a reference, or of one of its variants."""
    number = require_language(language)

    def stems(phrases: str | Sequence[str]) -> set[bytes]:
        return {terms_of(phrase, number).tobytes() for phrase in ([phrases] if isinstance(phrases, str) else phrases)}

    counts = []
    for doc, phrases in found.items():
        if references.get(doc):
            given, wanted = stems(phrases), list(map(stems, references[doc]))
            right = min(len(given & set().union(*wanted)), sum(bool(given & variants) for variants in wanted))
            counts.append((right, len(phrases), len(wanted)))
        else:
            report.failures.append(f"{doc}: it has no keyphrases")
    if not counts:
        raise XmlsiftError("no document has keyphrases. They are found by document id")
    return _means(*np.transpose(counts), report=report)


def evaluate_summary_words(
    sources: Sources,
    summaries: Summaries,
    settings: KeywordSettings = DEFAULT_KEYWORDS,
    *,
    model: KeywordModel | Learner | str | None = None,
    seed: int = 0,
    reading: ReadSettings | None = None,
) -> KeywordScores:
    """A word is right if a summary holds it. A learner as `model` is cross-validated by document."""
    if settings.tagger:
        raise UsageError("--tagger is scored only against keyphrases")
    score = model.scores if isinstance(model, KeywordModel) else partial(centrality, method=settings.method)
    examples, scores, report = read_examples(sources, summaries, reading, score)
    wanted = np.bincount(examples.document, examples.in_summary)
    if isinstance(model, str):
        if len(wanted) < 2:
            raise XmlsiftError("cross-validation needs two documents or more")
        for fold in stratified_folds(np.zeros(len(wanted), int), FOLDS, seed):
            tested = fold[examples.document]
            trained = KeywordModel.fit(examples.where(~tested), Learner(model))
            scores[tested] = trained.rate(examples.key[tested], examples.features[tested])
    best = examples.where(best_rows(examples.document, scores, settings.count))
    return _means(np.bincount(best.document, best.in_summary), np.bincount(best.document), wanted, report=report)


def _means(right: Any, given: Any, wanted: Any, *, report: ReadReport) -> KeywordScores:
    precision, recall, f = (
        float(np.mean(right / np.maximum(whole, 1))) for whole in (given, wanted, (given + wanted) / 2)
    )
    return KeywordScores(precision, recall, f, len(right), report)
