"""The ranking options. Their names, defaults and help stand here once, for the terminal, the API and the server."""

from dataclasses import dataclass, field, fields
from functools import lru_cache
from typing import Any, Literal

from xmlsift.errors import UsageError
from xmlsift.settings import require_choice, require_range

Model = Literal["context", "cosine", "bm25"]
Unit = Literal["element", "article", "passage", "fragment"]
Syntax = Literal["query", "plain", "nexi", "inex"]

_DEFAULT_UNITS: dict[Model, Unit] = {"context": "element", "cosine": "fragment", "bm25": "article"}
_HUGE = 10**9


def _option(default: Any, help: str, low: float | None = None, high: float = _HUGE) -> Any:
    return field(default=default, metadata={"help": help, "range": None if low is None else (low, high)})


@dataclass(frozen=True)
class Ranking:
    model: Model = _option("context", "The ranking model.")
    unit: Unit | None = _option(
        None, "What a hit is. Default: element; fragment under cosine; article under bm25."
    )
    tag: str | None = _option(None, "Return only such elements; several are parted by commas.")
    max_chars: int | None = _option(None, "Return no hit longer than this.", 1)
    per_doc: int | None = _option(None, "Return at most this many hits from one document.", 1)
    file: str | None = _option(None, "Search only files that match this glob.")
    phrase_weight: float | None = _option(None, "The share of the phrase RSV in the score.", 0, 1)
    expand: bool = _option(False, "Add graph keywords of the best hits to the query.")
    syntax: Syntax | None = _option(
        None, "How to read the query. plain knows no operators; inex takes them as hints."
    )
    vague: bool = _option(False, "Take the paths of a NEXI query as hints, not as conditions.")
    overlap: bool = _option(False, "Allow hits that overlap.")

    # Parameters of the models: `--set NAME=VALUE` in the terminal.
    k1: float = _option(1.2, "BM25: how slowly repeats of a word stop counting.", 0)
    b: float = _option(0.75, "BM25: how much length counts against an article.", 0, 1)
    title_weight: float = _option(8.0, "What a word in the title counts for.", 0)
    heading_weight: float = _option(3.0, "What a word in a heading counts for.", 0)
    inline_weight: float = _option(
        0.5, "What a word in an inline phrase counts for on top, in its article.", 0
    )
    minor_weight: float = _option(
        0.3, "What a word in front matter, back matter or navigation counts for.", 0
    )
    context_weight: float = _option(0.8, "The share of its article's score in a hit's.", 0, 1)
    element_k1: float = _option(1.2, "k1 for elements.", 0)
    element_b: float = _option(0.3, "b for elements.", 0, 1)
    element_words: float = _option(300, "The length that element_b takes as normal.", 1)
    min_words: float = _option(20, "Shorter hits lose score in proportion.", 1)
    local_idf: float = _option(0.0, "How much a word's rarity within its article counts.", 0, 1)
    surroundings: float = _option(0.0, "The weight of the words around a passage.", 0)
    reach: int = _option(40, "How many words on each side are a passage's surroundings.", 0)
    zone_element: float = _option(1.0, "x", 0)
    passage_min: int = _option(5, "x", 0)
    proximity: float = _option(1.0, "The weight of neighbouring query words found close together.", 0)
    window: int = _option(6, "How many positions apart such words may be.", 1, 1000)
    mfs_weight: float = _option(1.0, "The weight of pairs from the phrase index.", 0)
    mfs_reach: int = _option(2, "x", 0)
    mfs_mode: int = _option(0, "x", 0)
    near_mode: int = _option(0, "x", 0)
    depth: int = _option(50, "How many of the best articles are searched for phrases and elements.", 1)
    pair_decay: float = _option(
        0.8, "A query pair's weight is this to the power of the words between them.", 0, 1
    )
    pair_gap: int = _option(5, "The most words that may stand between those of a query pair.", 0, 100)
    inversion: float = _option(0.5, "The share of a pair's weight that the reversed pair gets.", 0)
    feedback_docs: int = _option(10, "How many documents' hits give keywords.", 1, 1000)
    feedback_terms: int = _option(20, "How many keywords are added.", 1, 1000)
    feedback_weight: float = _option(0.5, "Their total weight, as a share of the query's.", 0)

    def __post_init__(self) -> None:
        require_choice("model", self.model, Model)
        require_choice("unit", self.unit or "element", Unit)
        require_choice("syntax", self.syntax or "query", Syntax)
        for option in fields(self):
            if option.metadata["range"]:
                require_range(
                    option.name.replace("_", "-"), getattr(self, option.name), *option.metadata["range"]
                )
        if self.tag and self.unit == "article":
            raise UsageError("--tag chooses elements, so it cannot go with --unit article")

    @property
    def hit_unit(self) -> Unit:
        return self.unit or ("element" if self.tag else _DEFAULT_UNITS[self.model])


# The numbers that shape the models, with their types.
PARAMETERS: dict[str, Any] = {
    option.name: option.type for option in fields(Ranking) if option.type in (int, float)
}


@lru_cache(64)
def ranking(**options: Any) -> Ranking:
    """Checked options. None stands for the default."""
    known = {option.name for option in fields(Ranking)}
    if unknown := sorted(options.keys() - known):
        from difflib import get_close_matches

        close = get_close_matches(unknown[0], known, 1)
        raise UsageError(
            f"{unknown[0]!r} is not a ranking option" + (f". Did you mean {close[0]!r}?" if close else "")
        )
    return Ranking(**{name: value for name, value in options.items() if value is not None})
