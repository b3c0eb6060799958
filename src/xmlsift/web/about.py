"""What the graph methods say of a stored document."""

from xmlsift.graph.drawing import to_svg
from xmlsift.graph.graph import graph_of
from xmlsift.graph.keywords import Keyword, keyphrases
from xmlsift.graph.settings import DRAWN_GRAPHS
from xmlsift.index import Index
from xmlsift.text.analysis import Text, Words


def keywords_of(index: Index, doc: str) -> list[Keyword]:
    return keyphrases(*_analysed(index, doc))


def drawing_of(index: Index, doc: str) -> str:
    return to_svg(graph_of(*_analysed(index, doc), DRAWN_GRAPHS))


def _analysed(index: Index, doc: str) -> tuple[Text, Words]:
    structure = index._structure
    vocabulary = structure.vocabulary()
    return structure.text(structure.number_of(doc), vocabulary), vocabulary.words()
