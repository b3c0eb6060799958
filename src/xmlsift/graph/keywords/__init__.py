"""Keywords of documents: single words as in the slides, or keyphrases, and a summary."""

from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from xmlsift.documents.settings import ReadSettings
from xmlsift.errors import UsageError
from xmlsift.graph.arrays import Floats, Integers, best_rows, largest
from xmlsift.graph.batch import Batch, Nodes
from xmlsift.graph.centrality import centrality
from xmlsift.graph.corpus import Results, Sources, read_corpus
from xmlsift.graph.keywords.phrases import Candidates, Surface, candidates
from xmlsift.graph.keywords.summaries import summarize
from xmlsift.graph.keywords.tagging import nouns_and_adjectives, tagger
from xmlsift.graph.settings import DEFAULT_KEYWORDS, KeywordSettings
from xmlsift.graph.version_1 import as_trained
from xmlsift.languages import ENGLISH, require_language
from xmlsift.text.analysis import Text, Words


class Keyword(NamedTuple):
    text: str
    score: float


class DocumentKeywords(NamedTuple):
    doc: str
    file: str
    keywords: list[Keyword]
    summary: list[str]


class NodeScorer(Protocol):
    @property
    def version(self) -> int: ...

    def scores(self, nodes: Nodes) -> Floats: ...


def keywords(
    sources: Sources,
    settings: KeywordSettings = DEFAULT_KEYWORDS,
    *,
    model: NodeScorer | None = None,
    reading: ReadSettings | None = None,
) -> Results[DocumentKeywords]:
    """Each document's keywords, best first. A trained `model` scores the words in place of degree or HITS."""
    if settings.tagger:
        if reading and require_language(reading.language) != ENGLISH:
            raise UsageError("--tagger knows only English")
        tagger()
    work = partial(_extract, settings, model)
    corpus = read_corpus(sources, as_trained(model.version, work) if model else work, reading)
    return corpus.results(lambda doc, file, found: DocumentKeywords(doc, file, *found))


def keyphrases(text: Text, words: Words, settings: KeywordSettings = DEFAULT_KEYWORDS) -> list[Keyword]:
    """The keywords of one analysed text."""
    return _extract(settings, None, Batch([text], words))[0][0]


def phrase_candidates(nodes: Nodes, scores: Floats, use_tagger: bool = False) -> Candidates:
    batch, surface = nodes.batch, Surface(nodes.batch)
    of_word = np.zeros(len(batch.key))
    best = np.maximum(largest(nodes.document, scores, len(batch)), 1e-300)
    of_word[nodes.positions] = (scores / best[nodes.document])[nodes.of_word]
    if use_tagger:
        noun, adjective = nouns_and_adjectives(surface)
        usable = batch.is_content & (noun | adjective & ~surface.common)
        return candidates(surface, of_word, usable, usable & noun)
    return candidates(surface, of_word, batch.is_content, batch.is_content | surface.in_compound)


def _extract(
    settings: KeywordSettings, model: NodeScorer | None, batch: Batch
) -> list[tuple[list[Keyword], list[str]]]:
    nodes = Nodes(batch, batch.is_content)
    scores = model.scores(nodes) if model else centrality(nodes, settings.method)
    found: list[list[Keyword]] = [[] for _ in batch.texts]
    documents, texts, values = (_words if settings.words else _phrases)(settings, nodes, scores)
    for document, text, value in zip(documents.tolist(), texts, values.tolist(), strict=True):
        found[document].append(Keyword(text, value))
    summaries = summarize(nodes, scores, settings.sentences) if settings.sentences else [[] for _ in found]
    return list(zip(found, summaries, strict=True))


def _words(settings: KeywordSettings, nodes: Nodes, scores: Floats) -> tuple[Integers, list[str], Floats]:
    rows = np.arange(len(nodes))
    if settings.tagger:
        noun, adjective = nouns_and_adjectives(Surface(nodes.batch))
        rows = np.unique(nodes.of_word[(noun | adjective)[nodes.positions]])
    best = rows[best_rows(nodes.document[rows], scores[rows], settings.count)]
    return nodes.document[best], nodes.forms(best), scores[best]


def _phrases(settings: KeywordSettings, nodes: Nodes, scores: Floats) -> tuple[Integers, list[str], Floats]:
    phrases = phrase_candidates(nodes, scores, settings.tagger)
    values = phrases.scores()
    best = best_rows(phrases.document, values, settings.count)
    texts = map(nodes.batch.written, phrases.first[best].tolist(), phrases.last[best].tolist())
    return phrases.document[best], list(texts), values[best]
