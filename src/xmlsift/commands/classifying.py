"""`search classify`: train, apply and cross-validate classifiers."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from xmlsift.commands.console import finish, print_json, printable
from xmlsift.commands.graphs import (
    Id,
    Kind,
    Language,
    Measure,
    ModelOutput,
    NodeLimit,
    Paths,
    Reach,
    Record,
    Seed,
    graph_settings,
)
from xmlsift.commands.options import Json, with_options
from xmlsift.documents.settings import ReadSettings
from xmlsift.graph.settings import FOLDS, ClassifierSettings, Method, MiningSettings, Selection
from xmlsift.output import check_output

if TYPE_CHECKING:
    from xmlsift.graph.classification import Confusion

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder with a folder for each class.")]
How = Annotated[Method, typer.Option("--method", help="Graph k-NN, or a learner on sub-graphs.")]
Neighbours = Annotated[int, typer.Option("-k", metavar="N", help="How many neighbours vote, under knn.")]
Select = Annotated[Selection, typer.Option("--selection", help="Sub-graphs by share, by rate, or by both.")]
Share = Annotated[float, typer.Option(help="The share of a class (SCF) that a sub-graph must exceed.")]
Rate = Annotated[float, typer.Option(help="The classification rate (CR) that a sub-graph must exceed.")]
Edges = Annotated[int, typer.Option(metavar="N", help="The most edges in a sub-graph.")]

classify = typer.Typer(
    no_args_is_help=True,
    help="Sort documents into classes by their graphs.\n\nExample: search classify evaluate pages/",
)


def _settings(
    method: How = ClassifierSettings.method,
    representation: Kind = None,
    nodes: NodeLimit = None,
    reach: Reach = None,
    distance: Measure = ClassifierSettings.distance,
    k: Neighbours = ClassifierSettings.neighbours,
    selection: Select = MiningSettings.selection,
    min_share: Share = MiningSettings.min_share,
    min_rate: Rate = MiningSettings.min_rate,
    max_edges: Edges = MiningSettings.max_edges,
) -> ClassifierSettings:
    """The options that `train` and `evaluate` share."""
    settings = ClassifierSettings(method, None, MiningSettings(selection, min_share, min_rate, max_edges), distance, k)
    return replace(settings, graph=graph_settings(settings.graphs, representation, nodes, reach))


@classify.command()
@with_options("settings", _settings)
def train(
    settings: ClassifierSettings,
    folder: Folder,
    output: ModelOutput,
    language: Language = ReadSettings.language,
    record: Record = None,
) -> None:
    """Train a classifier, and save it.

    Example: search classify train pages/ -o pages.model
    """
    from xmlsift.graph.classification import train_classifier

    check_output(output)
    classifier = train_classifier(folder, settings, reading=ReadSettings(language, record))
    classifier.save(output)
    print(printable(f"{output}: {len(classifier.labels)} classes: {', '.join(classifier.labels)}"))
    finish(classifier.report)


@classify.command()
def predict(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `classify train`.")],
    paths: Paths,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="By default, as in training.")] = None,
    record: Record = None,
    id: Id = None,
    json: Json = False,
) -> None:
    """Give each document its class.

    Example: search classify predict pages.model new/
    """
    from xmlsift.graph.classification import Classifier

    classifier = Classifier.load(model)
    predictions = classifier.predict(paths, reading=ReadSettings(language or classifier.language, record, id))
    for prediction in predictions:
        if json:
            print_json(prediction._asdict())
        else:
            print(printable(f"{prediction.doc}\t{prediction.label}"))
    finish(predictions.report)


@classify.command()
@with_options("settings", _settings)
def evaluate(
    settings: ClassifierSettings,
    folder: Folder,
    folds: Annotated[int, typer.Option(metavar="N", help="How many folds.")] = FOLDS,
    seed: Seed = 0,
    language: Language = ReadSettings.language,
    record: Record = None,
    json: Json = False,
) -> None:
    """Cross-validate a method, and show its confusion matrix.

    Example: search classify evaluate pages/ --method knn
    """
    from xmlsift.graph.classification import evaluate_classifier

    reading = ReadSettings(language, record)
    found = evaluate_classifier(folder, settings, folds=folds, seed=seed, reading=reading)
    if json:
        scores = {"accuracy": found.accuracy, "macro_f1": found.macro_f1}
        print_json(scores | {"labels": found.labels, "confusion": found.counts.tolist()})
    else:
        print(f"accuracy {found.accuracy:.1%}, macro-F1 {found.macro_f1:.1%}\n")
        _print_matrix(found)
    finish(found.report)


def _print_matrix(confusion: "Confusion") -> None:
    labels = list(map(printable, confusion.labels))
    rows = [["true \\ predicted", *labels, "F1"]]
    for label, counts, f1 in zip(labels, confusion.counts.tolist(), confusion.f1, strict=True):
        rows.append([label, *map(str, counts), f"{f1:.1%}"])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *cells in rows:
        print(name.ljust(widths[0]), *map(str.rjust, cells, widths[1:]), sep="  ")
