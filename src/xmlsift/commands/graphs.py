"""`search graph` and `search similar`, and what all the commands on graphs share."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from xmlsift.commands.console import finish, print_data, print_json, printable, warn
from xmlsift.commands.options import DEFAULT_INDEX, IndexFolder, Json
from xmlsift.documents.settings import ReadSettings
from xmlsift.errors import UsageError, XmlsiftError
from xmlsift.graph.drawing import MOST_DRAWN, to_graphml, to_svg
from xmlsift.graph.graph import graphs
from xmlsift.graph.settings import DEFAULT_DISTANCE, DRAWN_GRAPHS, NEAREST, Distance, GraphSettings, Representation
from xmlsift.output import check_output, write_output

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files and folders.")]
Language = Annotated[str, typer.Option(metavar="CODE", help="The language of documents that name none.")]
Record = Annotated[str | None, typer.Option(metavar="TAG", help="Each element so named is a document.")]
Id = Annotated[str | None, typer.Option(metavar="TAG", help="The element or attribute that holds a record's id.")]
Kind = Annotated[Representation | None, typer.Option("--representation", help="How a text becomes a graph.")]
NodeLimit = Annotated[
    int | None, typer.Option("--nodes", metavar="N", help="Keep the N most frequent terms; 0 keeps all.")
]
Reach = Annotated[int | None, typer.Option(metavar="N", help="The n of n-distance and n-simple.")]
Measure = Annotated[Distance, typer.Option("--distance", help="The distance between graphs.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
ModelOutput = Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The file to write.")]


def graph_settings(
    default: GraphSettings, representation: Representation | None, nodes: int | None, reach: int | None
) -> GraphSettings:
    given = {"representation": representation, "nodes": nodes, "reach": reach}
    return replace(default, **{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]


def graph(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A document.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A file to write: .svg or .graphml.")
    ] = None,
    graphml: Annotated[bool, typer.Option("--graphml", help="Write GraphML, whatever the file's name.")] = False,
    doc: Annotated[str | None, typer.Option(metavar="ID", help="Which of the file's documents.")] = None,
    representation: Kind = DRAWN_GRAPHS.representation,
    nodes: NodeLimit = DRAWN_GRAPHS.nodes,
    reach: Reach = DRAWN_GRAPHS.reach,
    language: Language = ReadSettings.language,
    record: Record = None,
    id: Id = None,
) -> None:
    """Draw a document's graph as SVG, or export it as GraphML. Without -o it goes to standard output.

    Example: search graph article.xml --nodes 20 -o article.svg
    """
    if output:
        check_output(output, [file])
    settings = graph_settings(DRAWN_GRAPHS, representation, nodes, reach)
    results = graphs(file, settings, reading=ReadSettings(language, record, id))
    chosen = [result.graph for result in results if doc in (None, result.doc)]
    if len(chosen) > 1:
        raise UsageError(f"{file} holds {len(chosen)} documents. Choose one, as in --doc {results[0].doc}")
    if not chosen:
        finish(results.report)
        raise XmlsiftError(f"{file} holds no document" + (f" {doc}" if doc else ""))
    graphml = graphml or (output is not None and output.suffix.lower() == ".graphml")
    if not graphml and len(chosen[0].nodes) > MOST_DRAWN:
        warn(f"warning: only the {MOST_DRAWN} most frequent terms are drawn. GraphML holds them all")
    markup = (to_graphml if graphml else to_svg)(chosen[0])
    if output:
        write_output(output, [markup], results.report.files)
    else:
        print_data(printable(markup), end="")
    finish(results.report)


def similar(
    doc: Annotated[str, typer.Argument(metavar="DOC", help="The id of a document in the index.")],
    index: IndexFolder = DEFAULT_INDEX,
    k: Annotated[int, typer.Option("-k", metavar="N", min=1, help="How many documents.")] = NEAREST,
    representation: Kind = GraphSettings.representation,
    distance: Measure = DEFAULT_DISTANCE,
    json: Json = False,
) -> None:
    """List the documents in an index whose graphs are nearest to that of a document.

    Example: search similar olive-oil -k 5
    """
    from xmlsift import Index

    found = Index.open(index).similar(doc, k=k, representation=representation, distance=distance)
    for rank, near in enumerate(found, 1):
        if json:
            print_json(
                {"rank": rank, "doc": near.doc, "file": near.file, "title": near.title, "distance": near.distance}
            )
        else:
            print(printable(f"{rank:>3}  {near.distance:.3f}  {near.doc}  {near.title}".rstrip()))
