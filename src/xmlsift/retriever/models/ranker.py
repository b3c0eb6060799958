"""A learned ranker: a weight for each thing that can be said of a hit, and the file that holds them."""

import json
from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite
from typing import Any

from xmlsift.errors import XmlsiftError
from xmlsift.output import write_output
from xmlsift.paths import StrPath
from xmlsift.user_files import parsed_file

VERSION = 1
DEFAULT_DEPTH = 50
DEEPEST = 10_000

# The numbers that describe a hit.
MEASURES = {
    "score": "its score, over the best hit's",
    "article_score": "its article's part of that, over the best article's",
    "best_article": "its article is the best",
    "own_score": "its own part, over the best hit's own",
    "pairs": "the part of that from pairs of words",
    "query_words": "the share of the query's words that it has",
    "first_word": "it has the query's first word",
    "early_words": "it has early words of the query",
    "rank": "the logarithm of its rank",
    "rank_in_article": "the logarithm of its rank within its article",
    "length": "the logarithm of its number of words",
    "numbers": "the share of its words that are numbers",
    "position": "how far into its article it starts",
    "reranker": "the reranker's score, with --rerank",
    "reranker_gap": "that score, less the best hit's",
}
# The kinds of named traits, by the letter that kernels/traits.py puts before a name.
TRAITS = {"w": "word", "h": "heading", "t": "tag", "p": "tenth"}

_FORMAT = "xmlsift ranker"


@dataclass(frozen=True, eq=False)
class Ranker:
    """A hit's score is the bias plus the weights of all that it has: the log-odds that its text is relevant."""

    bias: float
    measures: dict[str, float]
    traits: dict[str, dict[str, float]] = field(repr=False)  # by kind, then by name
    depth: int = DEFAULT_DEPTH  # how many of the best hits it reorders
    options: dict[str, Any] = field(default_factory=dict)  # that it was tuned with

    @property
    def has_reranker(self) -> bool:
        return "reranker" in self.measures

    @cached_property
    def keyed_traits(self) -> dict[bytes, float]:
        return {
            f"{letter}{name}".encode(errors="replace"): weight
            for letter, kind in TRAITS.items()
            for name, weight in self.traits.get(kind, {}).items()
        }

    def save(self, path: StrPath) -> None:
        content = {"format": _FORMAT, "version": VERSION, "depth": self.depth, "options": self.options}
        content |= {"bias": self.bias, "measures": self.measures, "traits": self.traits}
        write_output(path, [json.dumps(content, ensure_ascii=False, indent=0), "\n"])

    @classmethod
    def load(cls, path: StrPath) -> "Ranker":
        return parsed_file(path, "ranker", _parse)


def _parse(text: str, name: str) -> Ranker:
    try:
        content = json.loads(text)
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != _FORMAT:
        raise XmlsiftError(f"{name} is not a ranker, or is damaged. `search tune` writes one")
    if content.get("version") != VERSION:
        raise XmlsiftError(
            f"{name} is a ranker of version {content.get('version')!r}, and this xmlsift reads {VERSION}"
        )
    try:
        options = {key: tuple(value) if isinstance(value, list) else value for key, value in content["options"].items()}
        traits = {kind: _weights(content["traits"].get(kind, {})) for kind in TRAITS.values()}
        measures, bias = _weights(content["measures"]), _weights({"": content["bias"]})[""]
        if (
            measures.keys() - MEASURES.keys()
            or type(content["depth"]) is not int
            or not 1 <= content["depth"] <= DEEPEST
        ):
            raise ValueError
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise XmlsiftError(f"the ranker {name} is damaged") from None
    return Ranker(bias, measures, traits, content["depth"], options)


def _weights(given: dict[str, Any]) -> dict[str, float]:
    if not all(isfinite(weight) and abs(weight) < 1e9 for weight in given.values()):
        raise ValueError
    return given
