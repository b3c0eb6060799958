"""Small documents for the tests of graphs."""

from xmlsift.documents.reader import Reader
from xmlsift.documents.settings import ReadSettings
from xmlsift.documents.sources.listing import SourceFile
from xmlsift.graph.graph import graph_of
from xmlsift.graph.settings import GraphSettings
from xmlsift.text.analysis import Vocabulary


def analysed(*sources, language="en"):
    reader, vocabulary = Reader(ReadSettings(language)), Vocabulary()
    files = [SourceFile("doc", "doc", 0, 0, content=source.encode()) for source in sources]
    texts = [vocabulary.analyze(document) for file in files for _, document in reader.read(file)]
    return texts, vocabulary.words()


def graph_from(source, representation, language="en", **settings):
    (text,), words = analysed(source, language=language)
    return graph_of(text, words, GraphSettings(representation, **settings))


def named_nodes(graph):
    return {graph.forms[key]: weight for key, weight in graph.nodes.items()}


def named_edges(graph):
    return [(graph.forms[source], graph.forms[target], label) for source, target, label in graph.edges]


def generated(random, count, terms=5):
    """Texts of a few short sentences."""
    words = [f"w{number}" for number in range(terms)]
    return [
        ". ".join(" ".join(random.choices(words, k=random.randint(1, 6))) for _ in range(random.randint(1, 4)))
        for _ in range(count)
    ]
