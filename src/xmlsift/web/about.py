"""What the graph methods say of a stored document."""

from xmlsift.graph.drawing import to_svg
from xmlsift.graph.graph import graph_of
from xmlsift.graph.keywords import Keyword, keyphrases
from xmlsift.graph.settings import DRAWN_GRAPHS
from xmlsift.index import Index


def keywords_of(index: Index, doc: str) -> list[Keyword]:
    return keyphrases(*index.analysed(doc))


def drawing_of(index: Index, doc: str) -> str:
    return to_svg(graph_of(*index.analysed(doc), DRAWN_GRAPHS))
