import random
from collections import Counter
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from graph.material import analysed, generated, graph_from, named_edges, named_nodes
from lxml import etree

from xmlsift.errors import UsageError
from xmlsift.graph.batch import Batch
from xmlsift.graph.distances import distance_blocks, similar, vectorize
from xmlsift.graph.drawing import to_graphml, to_svg
from xmlsift.graph.graph import Graph, graph_of
from xmlsift.graph.representations import graphs_of
from xmlsift.graph.settings import Distance, GraphSettings, Representation

PAGE = "<html><title>Olive oil</title><h1>Oil</h1><p>Olive oil is <a href=x>pressed cold</a>. Oils keep."


@pytest.mark.parametrize(
    ("representation", "expected"),
    [
        ("simple", (5, 7, 4, 8, 3 / 7, 1 / 2, 4)),
        ("n-distance", (6, 8, 4, 10, 1 / 2, 3 / 5, 6)),
        ("n-simple", (6, 8, 5, 9, 3 / 8, 4 / 9, 4)),
        ("absolute", (8, 12, 7, 13, 5 / 12, 6 / 13, 6)),
        ("relative", (4, 4, 11 / 4, 21 / 4, 5 / 16, 10 / 21, 5 / 2)),
    ],
)
def test_worked_example(representation, expected):
    one, two = (graph_from(text, representation, language="la") for text in ("a b c. a b", "a c. a b d. a b. a"))
    sizes = [graph.size for graph in (one, two, one.common_subgraph(two), one.common_supergraph(two))]
    assert [*sizes, *(one.distance(two, name) for name in ("mcs", "mmcsn", "mmcs"))] == pytest.approx(expected)


def test_standard_edges_name_their_section_and_bridge_stop_words():
    assert set(named_edges(graph_from(PAGE, "standard"))) == {
        ("olive", "oil", "TI"),
        ("olive", "oil", "TX"),
        ("oil", "pressed", "TX"),
        ("pressed", "cold", "TX"),
        ("pressed", "cold", "L"),
        ("oil", "keep", "TX"),
    }


def test_simple_graph_ignores_the_title():
    assert set(named_nodes(graph_from("<html><title>Olive</title><p>Oil</p></html>", "simple"))) == {"oil"}


def test_sections_make_a_node_of_a_term_in_each():
    assert {"oil (TI)", "oil (H)", "oil (TX)", "cold (L)"} < set(named_nodes(graph_from(PAGE, "sections")))


def test_the_most_frequent_terms_are_kept_in_their_most_frequent_form():
    graph = graph_from("Killed cars. Killing bombs, killing time. A bomb.", "absolute", nodes=2)
    assert named_nodes(graph) == {"killing": 3, "bombs": 2}


def reference_graph(text, representation):
    nodes, edges = Counter(), Counter()
    for words in map(str.split, text.split(".")):
        nodes.update(words)
        for (i, source), (j, target) in combinations(enumerate(words), 2):
            if source != target and j - i <= (2 if representation.startswith("n-") else 1):
                edges[source, target, j - i if representation == "n-distance" else 0] += 1

    def weight(counts, part):
        return {"absolute": counts[part], "relative": counts[part] / max(counts.values())}.get(representation, 1)

    graph = nx.MultiDiGraph()
    graph.add_nodes_from((node, {"weight": weight(nodes, node)}) for node in nodes)
    graph.add_edges_from((*edge, {"weight": weight(edges, edge)}) for edge in edges)
    return graph


def reference_distances(one, two):
    def size(shape, pick, *graphs):
        views = [
            (shape.nodes, [g.nodes for g in graphs]),
            (shape.edges(keys=True), [g.edges for g in graphs]),
        ]
        return sum(pick(v[part]["weight"] for v in held if part in v) for parts, held in views for part in parts)

    first, second = size(one, min, one), size(two, min, two)
    mcs, supergraph = (
        size(nx.intersection(one, two), min, one, two),
        size(nx.compose(one, two), max, one, two),
    )
    return {
        "mcs": 1 - mcs / max(first, second),
        "wgu": 1 - mcs / (first + second - mcs),
        "ugu": first + second - 2 * mcs,
        "mmcs": supergraph - mcs,
        "mmcsn": 1 - mcs / supergraph,
    }


def all_distances(texts, representation, measure):
    vectors = vectorize([graphs_of(GraphSettings(representation), Batch(*analysed(*texts)))])
    return np.concatenate([block for block, _ in distance_blocks(measure, vectors, vectors)])


@pytest.mark.parametrize("representation", Representation)
def test_distances_equal_networkx(representation):
    texts = generated(random.Random(1), 8)
    references = [reference_graph(text, representation) for text in texts]
    graphs = [graph_from(text, representation) for text in texts]
    tables = {measure: all_distances(texts, representation, measure) for measure in Distance}
    for i, j in product(range(len(texts)), repeat=2):
        for measure, expected in reference_distances(references[i], references[j]).items():
            assert tables[measure][i, j] == pytest.approx(expected, abs=1e-5)
            assert graphs[i].distance(graphs[j], measure) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("representation", Representation)
@pytest.mark.parametrize("measure", Distance)
def test_distances_are_metrics(representation, measure):
    texts = [*generated(random.Random(2), 30), "the", "of", "w1 w2", "w1 w2"]
    d = all_distances(texts, representation, measure)
    graphs = [graph_from(text, representation) for text in texts]
    assert (d >= 0).all()
    assert np.array_equal(d == 0, [[one == two for two in graphs] for one in graphs])
    assert np.allclose(d, d.T)
    assert (d[:, None, :] <= d[:, :, None] + d[None, :, :] + 1e-9).all()


def test_similar_ranks_candidates_and_drops_strangers():
    (text, *candidates), words = analysed("olive oil press", "oil well", "black holes", "olive oil", "")
    found = similar(text, candidates, words)
    assert [near.candidate for near in found] == [2, 0]
    assert found[0].distance == pytest.approx(graph_of(text, words).distance(graph_of(candidates[2], words)))
    assert similar(text, [], words) == []


def test_graphml_is_read_by_networkx():
    graph = graph_from(PAGE, "standard")
    read = nx.parse_graphml(to_graphml(graph))
    names = dict(read.nodes(data="label"))
    assert {(names[a], names[b], label) for a, b, label in read.edges(data="label")} == set(named_edges(graph))


@pytest.mark.parametrize("write", [to_svg, to_graphml])
def test_labels_stay_text(write):
    label = "<script>&\"'"
    assert label in etree.fromstring(write(Graph({1: 1}, {}, {1: label})).encode()).itertext()


@pytest.mark.parametrize("count", [0, 1, 2, 30])
def test_drawn_boxes_lie_apart_and_within_the_picture(count):
    text = " ".join(random.Random(3).choices([f"word{number}" for number in range(count)] or ["the"], k=300))
    svg = etree.fromstring(to_svg(graph_from(text, "simple")))
    boxes = [[float(box.get(key)) for key in ("x", "y", "width", "height")] for box in svg.findall("{*}rect")[1:]]
    assert len(boxes) == count
    assert all(0 <= x <= float(svg.get("width")) - w and 0 <= y <= float(svg.get("height")) - h for x, y, w, h in boxes)
    for (x, y, w, h), (u, v, s, t) in combinations(boxes, 2):
        assert x + w <= u or u + s <= x or y + h <= v or v + t <= y


@pytest.mark.parametrize("bad", [{"representation": "round"}, {"nodes": -1}, {"reach": 0}])
def test_bad_settings_are_usage_errors(bad):
    with pytest.raises(UsageError):
        GraphSettings(**bad)
