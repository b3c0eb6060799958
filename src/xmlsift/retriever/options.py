"""The ranking options. Their names, defaults and help stand here once, for the terminal, the API and the server."""

from dataclasses import dataclass, field, fields
from functools import lru_cache
from numbers import Integral
from typing import Any, Literal

from xmlsift.errors import UsageError
from xmlsift.settings import require_choice, require_range

ModelName = Literal["context", "cosine", "bm25"]
Unit = Literal["element", "article", "passage", "fragment"]
Syntax = Literal["query", "plain", "nexi", "inex"]

_DEFAULT_UNITS: dict[ModelName, Unit] = {"context": "element", "cosine": "fragment", "bm25": "article"}
_HUGE = 10**9
# Defaults of the context model that depend on what is returned: an element of any size, one of a given tag or a
# fragment (which are all of about one size), or a passage.
_DEFAULTS = {
    "phrase_weight": (0.12, 0.12, 0.12),
    "burstiness": (0.6, 0.0, 0.0),
    "context_weight": (0.8, 0.4, 0.7),
    "hit_k1": (3.0, 0.8, 0.3),
    "hit_b": (0.4, 0.75, 0.5),
    "hit_words": (300, 200, 20),
    "hit_share": (0.25, 1.0, 1.0),
    "hit_headings": (6.0, 3.0, 0.0),
    "min_words": (20, 1, 20),
    "local_idf": (0.0, 0.2, 4.0),
}


def _option(default: Any, help: str, low: float | None = None, high: float = _HUGE) -> Any:
    return field(default=default, metadata={"help": help, "range": None if low is None else (low, high)})


def _parameter(default: float | None, help: str, high: float = _HUGE, low: float = 0) -> Any:
    return _option(default, help, low, high)


@dataclass(frozen=True, eq=False)  # hashed by identity, which is quick; `search_options` reuses instances
class SearchOptions:
    model: ModelName = _option("context", "The ranking model.")
    unit: Unit | None = _option(None, "What a hit is. Default: element; fragment under cosine; article under bm25.")
    tag: str | None = _option(None, "Return only such elements; several are parted by commas.")
    max_chars: int | None = _option(None, "Return no hit longer than this.", 1)
    per_doc: int | None = _option(None, "Return at most this many hits from one document.", 1)
    file: str | None = _option(None, "Search only files that match this glob.")
    doc: str | None = _option(None, "Search only the document with this id.")
    phrase_weight: float | None = _option(None, "The share of the phrase RSV in the score.", 0, 1)
    expand: bool = _option(False, "Add graph keywords of the best hits to the query.")
    syntax: Syntax | None = _option(None, "How to read the query. plain knows no operators; inex takes them as hints.")
    vague: bool = _option(False, "Take the paths of a NEXI query as hints, not as conditions.")
    overlap: bool = _option(False, "Allow hits that overlap.")

    # Parameters of the models: `--set NAME=VALUE` in the terminal. For None, see _DEFAULTS.
    k1: float = _parameter(1.2, "How slowly repeats of a word stop counting for an article.")
    b: float = _parameter(None, "How much its length counts against an article.", 1)
    title_weight: float = _parameter(8.0, "What a word in the title counts for in its article.")
    heading_weight: float = _parameter(3.0, "What a word in a heading counts for in its article.")
    inline_weight: float = _parameter(1.0, "What a word in an inline phrase counts for on top of that.")
    minor_weight: float = _parameter(0.3, "What a word in front matter, back matter or navigation counts for.", 1)
    burstiness: float = _parameter(None, "A word's idf is multiplied by its mean tf to this power.", 10)
    depth: int = _parameter(30, "How many of the best articles are searched for pairs and elements.", low=1)
    context_weight: float = _parameter(None, "The share of its article's score in a hit's.", 1)
    hit_k1: float = _parameter(None, "k1 for a hit.")
    hit_b: float = _parameter(None, "b for a hit.", 1)
    hit_words: float = _parameter(None, "The length that hit_b takes as normal.", low=1)
    hit_share: float = _parameter(None, "That length is at most this share of an article's mean length.")
    hit_headings: float = _parameter(None, "What a word in a title or heading counts for in a hit.")
    min_words: float = _parameter(None, "A hit shorter than this, and than normal, loses score in proportion.", low=1)
    local_idf: float = _parameter(None, "In a hit, a word's rarity within its article counts to this power.", 10)
    near_weight: float = _parameter(3.0, "What stands for the idf of neighbouring query words found close.")
    mfs_weight: float = _parameter(1.0, "The weight of the pairs that the phrase index holds.")
    window: int = _parameter(3, "How many positions apart the words of a pair may be.", 1000, low=1)
    pair_decay: float = _parameter(0.8, "A query pair weighs this to the power of the words between its two.", 1)
    pair_gap: int = _parameter(5, "The most words that may stand between those of a query pair.", 100)
    inversion: float = _parameter(0.5, "The share of a query pair's weight that the reversed pair gets.")
    feedback_docs: int = _parameter(10, "How many documents' best hits give keywords.", 1000, low=1)
    feedback_terms: int = _parameter(40, "How many keywords are added.", 1000, low=1)
    feedback_weight: float = _parameter(0.8, "Their total weight, as a share of the query's.")

    def __post_init__(self) -> None:
        require_choice("model", self.model, ModelName)
        require_choice("unit", self.unit or "element", Unit)
        require_choice("syntax", self.syntax or "query", Syntax)
        for option in fields(self):
            value = getattr(self, option.name)
            if option.type in (int, int | None) and not isinstance(value, Integral | None):
                raise UsageError(f"{option.name} must be a whole number, not {value!r}")
            if option.metadata["range"]:
                require_range(option.name.replace("_", "-"), getattr(self, option.name), *option.metadata["range"])
        if self.b is None:
            object.__setattr__(self, "b", 0.5 if self.model == "context" else 0.75)
        column = 2 if self.unit == "passage" else int(bool(self.tag) or self.unit == "fragment")
        for name, defaults in _DEFAULTS.items() if self.model == "context" else ():
            if getattr(self, name) is None:
                object.__setattr__(self, name, defaults[column])
        if self.tag and self.unit == "article":
            raise UsageError("--tag chooses elements, so it cannot go with --unit article")

    @property
    def hit_unit(self) -> Unit:
        return self.unit or ("element" if self.tag else _DEFAULT_UNITS[self.model])


# The numbers that shape the models, with their types.
PARAMETERS: dict[str, Any] = {
    option.name: option.type for option in fields(SearchOptions) if option.type in (int, float)
}


@lru_cache(64)
def search_options(**options: Any) -> SearchOptions:
    """Checked options. None stands for the default."""
    known = {option.name for option in fields(SearchOptions)}
    if unknown := sorted(options.keys() - known):
        from difflib import get_close_matches

        close = get_close_matches(unknown[0], known, 1)
        raise UsageError(f"{unknown[0]!r} is not a ranking option" + (f". Did you mean {close[0]!r}?" if close else ""))
    return SearchOptions(**{name: value for name, value in options.items() if value is not None})
