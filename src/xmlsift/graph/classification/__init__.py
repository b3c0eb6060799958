"""Training, applying and cross-validating classifiers of documents."""

from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from xmlsift.documents.settings import ReadSettings
from xmlsift.documents.sources.listing import ReadReport
from xmlsift.errors import XmlsiftError
from xmlsift.graph.arrays import Flags, Integers, stratified_folds
from xmlsift.graph.batch import Batch
from xmlsift.graph.classification.classifiers import Hybrid, Neighbours
from xmlsift.graph.classification.mining import edge_ends
from xmlsift.graph.corpus import Results, Sources, read_corpus
from xmlsift.graph.distances import shared_keys, vectorize
from xmlsift.graph.representations import Graphs, graphs_of
from xmlsift.graph.settings import (
    DEFAULT_CLASSIFIER,
    FOLDS,
    ClassifierSettings,
    GraphSettings,
    Method,
    MiningSettings,
    require_at_least,
)
from xmlsift.graph.storage import VERSION, Arrays, load_model, save_model
from xmlsift.graph.version_1 import as_trained
from xmlsift.paths import StrPath

_KIND = "classifier"


class Prediction(NamedTuple):
    doc: str
    file: str
    label: str


@dataclass(frozen=True)
class Classifier:
    settings: ClassifierSettings
    language: str  # of training documents that named none
    labels: list[str]
    model: Neighbours | Hybrid
    report: ReadReport = field(default_factory=ReadReport)  # of reading the training documents
    version: int = VERSION

    def predict(self, sources: Sources, *, reading: ReadSettings | None = None) -> Results[Prediction]:
        reading = reading or ReadSettings(self.language)
        if isinstance(self.model, Hybrid):
            return read_corpus(sources, as_trained(self.version, self._labels), reading).results(Prediction)
        # The training graphs are too many to send to the workers with every task.
        corpus = read_corpus(sources, as_trained(self.version, partial(graphs_of, self.settings.graphs)), reading)
        return corpus.beside(self._classify(corpus.batches) if corpus.docs else [], Prediction)

    def _labels(self, batch: Batch) -> list[str]:
        return self._classify([graphs_of(self.settings.graphs, batch)])

    def _classify(self, batches: list[Graphs]) -> list[str]:
        return [self.labels[at] for at in self.model.classify(vectorize(batches, self.model.keys)).tolist()]

    def save(self, path: StrPath) -> None:
        settings = asdict(replace(self.settings, graph=self.settings.graphs))
        header = {"version": self.version, "settings": settings, "language": self.language, "labels": self.labels}
        save_model(path, _KIND, header, self.model.arrays(), self.report)

    @classmethod
    def load(cls, path: StrPath) -> "Classifier":
        def restore(header: dict[str, Any], arrays: Arrays) -> Classifier:
            saved, labels = header["settings"], list(map(str, header["labels"]))
            parts = {"graph": GraphSettings(**saved["graph"]), "mining": MiningSettings(**saved["mining"])}
            settings = ClassifierSettings(**saved | parts)
            kind = Neighbours if settings.method is Method.KNN else Hybrid
            model = kind.restore(settings, arrays, len(labels))
            return cls(settings, str(header["language"]), labels, model, version=header["version"])

        return load_model(path, _KIND, restore)


class Confusion(NamedTuple):
    labels: list[str]
    counts: Integers  # a row a true class, a column a predicted one
    report: ReadReport

    @classmethod
    def of(cls, labels: list[str], classes: Integers, predicted: Integers, report: ReadReport) -> Self:
        counts = np.bincount(classes * len(labels) + predicted, minlength=len(labels) ** 2)
        return cls(labels, counts.reshape(len(labels), -1), report)

    @property
    def accuracy(self) -> float:
        return float(self.counts.trace() / self.counts.sum())

    @property
    def f1(self) -> list[float]:
        """Of each class."""
        return list(map(float, 2 * self.counts.diagonal() / (self.counts.sum(axis=0) + self.counts.sum(axis=1))))

    @property
    def macro_f1(self) -> float:
        return float(np.mean(self.f1))


def train_classifier(
    examples: Sources,
    settings: ClassifierSettings = DEFAULT_CLASSIFIER,
    *,
    reading: ReadSettings | None = None,
) -> Classifier:
    """`examples` is a folder with a folder a class, or documents in memory with names such as "sport/1"."""
    training = _Training(examples, settings, reading)
    model = training.fit(slice(None))
    model = model.pruned() if isinstance(model, Hybrid) else model
    return Classifier(settings, (reading or ReadSettings).language, training.labels, model, training.report)


def evaluate_classifier(
    examples: Sources,
    settings: ClassifierSettings = DEFAULT_CLASSIFIER,
    *,
    folds: int = FOLDS,
    seed: int = 0,
    reading: ReadSettings | None = None,
) -> Confusion:
    """Stratified cross-validation. Sub-graphs are mined and selected inside each fold."""
    require_at_least(2, folds=folds)
    require_at_least(0, seed=seed)
    training = _Training(examples, settings, reading)
    predicted = np.zeros_like(training.classes)
    for tested in stratified_folds(training.classes, folds, seed):
        predicted[tested] = training.fit(~tested).classify(training.graphs.rows(tested))
    return Confusion.of(training.labels, training.classes, predicted, training.report)


class _Training:
    def __init__(self, examples: Sources, settings: ClassifierSettings, reading: ReadSettings | None) -> None:
        corpus = read_corpus(examples, partial(graphs_of, settings.graphs), reading)
        self.settings, self.report = settings, corpus.report
        names = [file.relative.split("/")[0] if "/" in file.relative else "" for file in corpus.files]
        loose = {file.path for file, name in zip(corpus.files, names, strict=True) if not name}
        self.report.failures += [f"{path}: it is in no class's folder" for path in sorted(loose)]
        self.labels = sorted(set(names) - {""})
        if len(self.labels) < 2:
            raise XmlsiftError("training needs two classes or more: a folder for each, with documents in it")
        numbers = {label: number for number, label in enumerate(self.labels)}
        self.classes = np.array([numbers[name] for name in names if name])
        if settings.method is Method.KNN:
            self.graphs = vectorize(corpus.batches)
        else:
            least = min(settings.mining.min_graphs, int(np.bincount(self.classes).min()))
            self.settings = replace(settings, mining=replace(settings.mining, min_graphs=least))
            self.graphs = vectorize(corpus.batches, shared_keys(corpus.batches, least))
            growing = corpus.batches if settings.mining.max_edges != 1 else []  # else ends play no part
            self._ends = edge_ends(growing, self.graphs.keys)
        if loose:
            self.graphs = self.graphs.rows(np.flatnonzero(names))

    def fit(self, rows: Flags | slice) -> Neighbours | Hybrid:
        graphs, classes = self.graphs.rows(rows), self.classes[rows]
        if self.settings.method is Method.KNN:
            return Neighbours(self.settings, graphs, classes)
        return Hybrid.fit(self.settings, graphs, self._ends, classes, len(self.labels))
