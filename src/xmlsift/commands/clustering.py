"""`search cluster`: group documents by their graphs."""

from typing import Annotated

import typer

from xmlsift.commands.console import finish, print_json, printable, styled, warn
from xmlsift.commands.graphs import (
    Id,
    Kind,
    Language,
    Measure,
    NodeLimit,
    Paths,
    Reach,
    Record,
    Seed,
    graph_settings,
)
from xmlsift.commands.options import Json
from xmlsift.documents.settings import ReadSettings
from xmlsift.graph.settings import ClusterSettings


def cluster(
    paths: Paths,
    clusters: Annotated[int, typer.Option(metavar="N", help="How many clusters.")],
    seed: Seed = ClusterSettings.seed,
    representation: Kind = ClusterSettings.graph.representation,
    nodes: NodeLimit = ClusterSettings.graph.nodes,
    reach: Reach = ClusterSettings.graph.reach,
    distance: Measure = ClusterSettings.distance,
    language: Language = ReadSettings.language,
    record: Record = None,
    id: Id = None,
    json: Json = False,
) -> None:
    """Group documents by k-means with median graphs, and name each group by its keywords.

    Example: search cluster articles/ --clusters 3
    """
    from xmlsift.graph import clustering

    settings = ClusterSettings(graph_settings(ClusterSettings.graph, representation, nodes, reach), distance, seed)
    found = clustering.cluster(paths, clusters, settings, reading=ReadSettings(language, record, id))
    titles = [f"cluster {each.number} ({each.size:,} documents): {', '.join(each.keywords)}" for each in found.clusters]
    dunn = "Dunn index: " + ("undefined" if found.dunn is None else f"{found.dunn:.3f}")
    if found.sampled < len(found.members):
        dunn += f", in a sample of {found.sampled:,} documents"
    if json:
        for member in found.members:
            print_json(member._asdict())
        warn("\n".join([*titles, dunn]))
    else:
        for number, title in enumerate(titles, 1):
            print(styled(title, bold=True))
            print(printable("\n".join(f"    {member.doc}" for member in found.members if member.cluster == number)))
        print(dunn)
    finish(found.members.report)
