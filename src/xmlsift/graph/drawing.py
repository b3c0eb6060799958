"""A graph as SVG or GraphML."""

import unicodedata
from collections import defaultdict
from html import escape

import numpy as np

from xmlsift.graph.arrays import Floats
from xmlsift.graph.graph import Graph

MOST_DRAWN = 150  # nodes; more cannot be read
_COLOURS = {"TI": "#b3261e", "L": "#1a5fb4"}
_GREY = "#6b7280"
_HALF_HEIGHT, _SPACING, _MARGIN, _STEPS = 12.0, 80.0, 20.0, 150


def to_graphml(graph: Graph) -> str:
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        '<key id="label" for="all" attr.name="label" attr.type="string"/>',
        '<key id="weight" for="all" attr.name="weight" attr.type="double"/>',
        '<graph edgedefault="directed">',
    ]

    def data(label: str, weight: float) -> str:
        return f'<data key="label">{escape(label)}</data><data key="weight">{weight:.7g}</data>'

    for key, weight in graph.nodes.items():
        lines.append(f'<node id="n{key:x}">{data(graph.forms[key], weight)}</node>')
    for (source, target, label), weight in graph.edges.items():
        lines.append(f'<edge source="n{source:x}" target="n{target:x}">{data(label, weight)}</edge>')
    return "\n".join([*lines, "</graph>", "</graphml>", ""])


def to_svg(graph: Graph) -> str:
    """An `svg` element with no script, style or id, so that a page can hold several. Text is escaped."""
    rows = {key: row for row, key in enumerate(list(graph.nodes)[:MOST_DRAWN])}
    names = [_with_weight(graph.forms[key], graph.nodes[key]) for key in rows]
    labels: dict[tuple[int, int], list[str]] = defaultdict(list)
    for (source, target, label), weight in graph.edges.items():
        if source in rows and target in rows:
            labels[rows[source], rows[target]].append(_with_weight(label, weight))
    halves = np.array([(_width(name) / 2 + 8, _HALF_HEIGHT) for name in names]).reshape(-1, 2)
    centres = _layout(list(labels), halves)
    width, height = (centres + halves).max(axis=0, initial=0) + _MARGIN
    shapes = [_arrow(centres[list(ends)], halves[list(ends)], texts) for ends, texts in labels.items()]
    for name, (x, y), (across, up) in zip(names, centres, halves, strict=True):
        shapes.append(
            f'<rect x="{x - across:.1f}" y="{y - up:.1f}" width="{2 * across:.1f}" height="{2 * up}" rx="8" '
            f'fill="#eef2ff" stroke="#6366f1"/><text x="{x:.1f}" y="{y + 4.5:.1f}">{escape(name)}</text>'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}" '
        f'height="{height:.0f}" role="img" aria-label="Graph of {len(rows)} terms" font-family="sans-serif" '
        'font-size="13" text-anchor="middle" fill="#111827">\n'
        '<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )


def _with_weight(label: str, weight: float) -> str:
    return label if weight == 1 else f"{label} ×{round(weight, 2):g}".strip()


def _width(name: str) -> float:
    return sum(13 if unicodedata.east_asian_width(letter) in "WF" else 7.5 for letter in name)


def _layout(edges: list[tuple[int, int]], halves: Floats) -> Floats:
    """Fruchterman and Reingold's springs, with gravity for loose nodes; then boxes that overlap part."""
    count = len(halves)
    linked = np.zeros((count, count))
    for source, target in edges:
        linked[source, target] = linked[target, source] = 1
    degree = np.maximum(linked.sum(axis=0), 1)
    linked /= np.sqrt(np.minimum.outer(degree, degree))  # or a dense core would knot up
    turns = np.arange(count)
    places = _SPACING * np.sqrt(turns) * np.exp(2.4j * turns)  # a spiral, in the complex plane
    for heat in np.linspace(_SPACING, 1, _STEPS):
        apart = places[:, None] - places
        length = np.maximum(np.abs(apart), 1)
        force = (apart * ((_SPACING / length) ** 2 - linked * length / _SPACING)).sum(axis=1)
        force -= 0.9 * places.real + 1.5j * places.imag
        places += force * np.minimum(1, heat / np.maximum(np.abs(force), 1e-9))
    centres = np.column_stack([places.real, places.imag])
    for _ in range(_STEPS):
        offsets = centres[:, None] - centres
        overlaps = (np.abs(offsets) < halves[:, None] + halves + 16).all(axis=2)
        if overlaps.sum() == count:
            break
        centres += 2 * (np.sign(offsets) * overlaps[:, :, None]).sum(axis=1)
    shifted: Floats = centres - (centres - halves).min(axis=0, initial=np.inf) + _MARGIN
    return shifted


def _arrow(ends: Floats, halves: Floats, labels: list[str]) -> str:
    """A curve from box to box. It bends to its left, so that the edge back does not cover it."""
    along = ends[1] - ends[0]
    bend = ends.mean(axis=0) + 0.12 * np.array([along[1], -along[0]])
    outward = bend - ends
    start, tip = ends + outward / np.maximum((np.abs(outward) / (halves + 1)).max(axis=1, keepdims=True), 1)
    back = 8 * outward[1] / max(float(np.hypot(*outward[1])), 1e-9)
    side = 0.4 * np.array([back[1], -back[0]])
    x, y = (start + 2 * bend + tip) / 4
    colour = next((colour for label, colour in _COLOURS.items() if label in labels), _GREY)
    shown = escape(" ".join(labels)) if labels != ["TX"] else ""  # most edges are TX

    def points(*chosen: Floats) -> str:
        return " ".join(f"{across:.1f},{down:.1f}" for across, down in chosen)

    return (
        f'<g fill="{colour}"><path d="M{points(start)} Q{points(bend, tip)}" fill="none" stroke="{colour}" '
        f'opacity="0.6"/><polygon points="{points(tip, tip + back + side, tip + back - side)}"/>'
        + (f'<text x="{x:.1f}" y="{y:.1f}" font-size="10">{shown}</text>' if shown else "")
        + "</g>"
    )
