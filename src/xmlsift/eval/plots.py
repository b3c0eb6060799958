"""The geometry of the report's plots. The templates draw it as SVG."""

import math
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np

from xmlsift.eval.curves import PERCENTS
from xmlsift.eval.measures import Unit
from xmlsift.eval.results import Evaluation, RunScores

WIDTH, LEFT, RIGHT, TOP, BOTTOM = 520, 62, 504, 14, 290
LEGEND_LINE = 18
MOST_LABELLED_TOPICS = 40

# Okabe and Ito's colours suit colour-blind readers; the dashes survive printing in grey.
COLOURS = ("#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
DASHES = ("none", "7 3", "2 2.5", "9 3 2 3", "4 4", "13 4")

_AXIS_TITLES = {
    Unit.CHARACTERS: ("Recall (characters)", "Interpolated precision"),
    Unit.ARTICLES: ("Recall (articles)", "Interpolated generalised precision"),
    Unit.DOCUMENTS: ("Recall (documents)", "Interpolated precision"),
}


@dataclass(frozen=True)
class Axis:
    """Maps values from `low` to `high` onto pixels from `start` to `end`."""

    title: str
    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def vertical(cls, title: str, values: list[float]) -> "Axis":
        """An axis with round ticks that covers zero and the values."""
        low, high = min([0.0, *values]), max([0.0, *values])
        high = high if high > low else 0.1
        rough = (high - low) / 7
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough)
        return cls(title, math.floor(low / step) * step, math.ceil(high / step) * step, step, BOTTOM, TOP)

    def pixel(self, value: float) -> float:
        return round(self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start), 2)

    @property
    def ticks(self) -> list[tuple[float, str]]:
        digits = max(0, -math.floor(math.log10(self.step) + 1e-9))
        values = [n * self.step for n in range(round(self.low / self.step), round(self.high / self.step) + 1)]
        return [(self.pixel(value), f"{value:.{digits}f}".replace("-", "−")) for value in values]


def precision_recall(evaluation: Evaluation) -> dict[str, Any]:
    measure = evaluation.main_measure
    x_title, y_title = _AXIS_TITLES[measure.unit]
    x = Axis(x_title, 0, 1, 0.1, LEFT, RIGHT)
    y = Axis.vertical(y_title, [float(np.max(run.curve)) for run in evaluation.runs])
    lines = [
        {
            "label": f"{_shortened(run.name)} ({measure.name} {run.means[measure.name]:.3f})",
            "points": " ".join(f"{x.pixel(n / 100)},{y.pixel(run.curve[n])}" for n in PERCENTS),
            "colour": colour,
            "dashes": dashes,
        }
        for run, colour, dashes in zip(evaluation.runs, cycle(COLOURS), cycle(DASHES))
    ]
    # The legend takes the top right corner, unless a curve passes there.
    legend_width = 44 + 6.3 * max(len(line["label"]) for line in lines)
    legend_x, legend_y = max(LEFT, RIGHT - legend_width), TOP + 16
    level = int((legend_x - LEFT) / (RIGHT - LEFT) * 100)
    if min(y.pixel(run.curve[level]) for run in evaluation.runs) < legend_y + LEGEND_LINE * len(lines):
        legend_x, legend_y = LEFT, BOTTOM + 62
    height = max(BOTTOM + 48, legend_y + LEGEND_LINE * len(lines))
    legend = {"x": round(legend_x), "y": legend_y, "width": round(legend_width), "line": LEGEND_LINE}
    return {"x": x, "y": y, "lines": lines, "legend": legend, "width": WIDTH, "height": height}


def topic_bars(evaluation: Evaluation, run: RunScores) -> dict[str, Any]:
    """A bar for each topic, highest first: the run's lead over the baseline, or a lone run's score."""
    measure = evaluation.main_measure.name
    per_topic_name = {"MAiP": "AiP", "MAgP": "AgP", "MAP": "AP"}.get(measure, measure)
    if run is evaluation.baseline:
        values = {topic: scores[measure] for topic, scores in run.topics.items()}
        y = Axis.vertical(per_topic_name, list(values.values()))
    else:
        values = run.differences(evaluation.baseline, measure)
        # One scale for all runs, so that their plots can be compared.
        leads = [other.differences(evaluation.baseline, measure) for other in evaluation.contenders]
        y = Axis.vertical(f"Difference in {per_topic_name}", [v for lead in leads for v in lead.values()])
    order = "score" if run is evaluation.baseline else "difference"
    x = Axis(f"{len(values)} topics, by {order}", 0, max(len(values), 1), 1, LEFT, RIGHT)
    labelled = len(values) <= MOST_LABELLED_TOPICS
    margin = 0.15 if labelled else 0
    bars = [
        {
            "topic": _shortened(topic, 12),
            "value": value,
            "x": x.pixel(n + margin),
            "middle": x.pixel(n + 0.5),
            "width": round(x.pixel(n + 1 - margin) - x.pixel(n + margin), 2),
            "y": y.pixel(max(value, 0)),
            "height": round(abs(y.pixel(value) - y.pixel(0)), 2),
            "colour": COLOURS[1] if value > 0 else COLOURS[2],
        }
        for n, (topic, value) in enumerate(sorted(values.items(), key=lambda item: -item[1]))
    ]
    label_room = 6 * max((len(topic[:12]) for topic in values), default=0) if labelled else 0
    return {
        "x": x,
        "y": y,
        "bars": bars,
        "labelled": labelled,
        "width": WIDTH,
        "height": BOTTOM + 34 + label_room,
    }


def _shortened(text: str, most: int = 44) -> str:
    return text if len(text) <= most else f"…{text[1 - most :]}"
