"""The options of a search, gathered into one flat list of names for the terminal, the API and the server."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from xmlsift.errors import UsageError
from xmlsift.options import Checked, Choice, option
from xmlsift.retriever.match.filters import Filters, Unit
from xmlsift.retriever.models import parameters
from xmlsift.retriever.models.parameters import (
    Bm25Parameters,
    ContextParameters,
    FeedbackParameters,
    PairParameters,
    RerankParameters,
)
from xmlsift.retriever.models.ranker import Ranker
from xmlsift.retriever.query.synonyms import Synonyms, read_synonyms
from xmlsift.retriever.query.syntax import Syntax
from xmlsift.user_files import parsed_file

Group = TypeVar("Group", bound=Checked)
Reranker = Callable[[str, list[str]], Iterable[float]]  # gives each text a score for the query


class ModelName(Choice):
    CONTEXT = "context"
    COSINE = "cosine"
    BM25 = "bm25"


@dataclass(frozen=True, eq=False)  # hashed by identity, which is quick; `search_options` reuses instances
class SearchOptions(Checked):
    model: ModelName = option(ModelName.CONTEXT, "The ranking model.")
    phrase_weight: float | None = option(None, "The share of the phrase RSV in the score.", 0, 1)
    expand: bool = option(False, "Add graph keywords of the best hits to the query.")
    syntax: Syntax | None = option(None, "How to read the query. plain knows no operators; inex takes them as hints.")
    vague: bool = option(False, "Take the paths of a NEXI query as hints, not as conditions.")

    reranker: Any = False  # the default model, another, or a function
    ranker: Ranker | None = None
    synonyms: Synonyms | None = None
    filters: Filters = Filters()
    bm25: Bm25Parameters = Bm25Parameters()
    context: ContextParameters = ContextParameters()
    pairs: PairParameters = PairParameters()
    feedback: FeedbackParameters = FeedbackParameters()
    reranking: RerankParameters = RerankParameters()


@dataclass(frozen=True)
class _Sources:
    """Options that name a file or a model. SearchOptions holds what they come to."""

    rerank: bool = option(False, "Have a cross-encoder read the best hits, and reorder them.")
    rerank_model: str | None = option(None, "The model for that: a name on the Hugging Face hub, or a folder.")
    ranker: Path | None = option(None, "Reorder the best hits with this file, which `search tune` wrote.")
    synonyms: Path | None = option(None, "Also search for the synonyms in this file, in Solr's format.")


_PARAMETER_GROUPS = (Bm25Parameters, ContextParameters, PairParameters, FeedbackParameters, RerankParameters)
_MODEL_GROUPS: dict[ModelName, list[type[Checked]]] = {
    ModelName.CONTEXT: [Bm25Parameters, ContextParameters, PairParameters],
    ModelName.COSINE: [PairParameters],
    ModelName.BM25: [Bm25Parameters],
}
PARAMETERS = {entry.name: entry for group in _PARAMETER_GROUPS for entry in fields(group)}
FILE_OPTIONS = ("ranker", "synonyms")
OPTIONS = {entry.name: entry for entry in (*fields(SearchOptions), *fields(Filters)) if entry.metadata}
OPTIONS |= {entry.name: entry for entry in fields(_Sources)} | PARAMETERS
# A ranker keeps those that decide which hits it is given, and with what scores.
TUNED_OPTIONS = ("model", "phrase_weight", "expand", "unit", "tag", "rerank", "rerank_model", *PARAMETERS)
MATCHING_OPTIONS = {name: OPTIONS[name] for name in ("syntax", "unit", "tag", "file", "doc", "where", "synonyms")}


def matching_options(**given: Any) -> SearchOptions:
    """Checked options of a count or a concordance."""
    if not given:
        return _remembered()
    for name in given.keys() & OPTIONS.keys() - MATCHING_OPTIONS.keys():
        raise UsageError(f"{name} is only for ranked hits. Counts and concordances take {', '.join(MATCHING_OPTIONS)}")
    return search_options(**given)


def search_options(**given: Any) -> SearchOptions:
    """Checked options, from the names in OPTIONS. None stands for the default."""
    if given and (given.get("ranker") is not None or given.get("synonyms") is not None):
        given = _with_files_read(given)
    try:
        return _remembered(**given)
    except TypeError:  # a list, say, which cannot be remembered
        return _checked(**given)


def is_default(name: str, value: object) -> bool:
    """A parameter's default depends on the model and the unit, so any value of one is a choice."""
    return value is None or (name not in PARAMETERS and value == OPTIONS[name].default)


def _with_files_read(given: dict[str, Any]) -> dict[str, Any]:
    """The options that a ranker was tuned with stand in for those that were left at their defaults."""
    if (synonyms := given.get("synonyms")) is not None and not isinstance(synonyms, Synonyms):
        given["synonyms"] = parsed_file(synonyms, "synonyms", read_synonyms)
    if (ranker := given.get("ranker")) is None:
        return given
    ranker = given["ranker"] = ranker if isinstance(ranker, Ranker) else Ranker.load(ranker)
    own = {name for name in ("unit", "tag") if given.get("unit") or given.get("tag")}
    for name, value in ranker.options.items():
        if name in TUNED_OPTIONS and name not in own and is_default(name, given.get(name)):
            given[name] = value
    return given


def _checked(**given: Any) -> SearchOptions:
    if unknown := sorted(given.keys() - OPTIONS.keys()):
        from difflib import get_close_matches

        close = get_close_matches(unknown[0], OPTIONS, 1)
        raise UsageError(f"{unknown[0]!r} is not a ranking option" + (f". Did you mean {close[0]!r}?" if close else ""))

    def over(defaults: Group) -> Group:
        own = {name: value for name, value in given.items() if hasattr(defaults, name) and value is not None}
        return replace(defaults, **own)  # type: ignore[type-var]

    options, filters = replace(over(SearchOptions()), reranker=_reranker(given)), over(Filters())
    unused = [group for group in _PARAMETER_GROUPS if group not in _groups_used(options)]
    ignored = [entry.name for group in unused for entry in fields(group)]
    ignored += ["phrase_weight"] * (options.model is ModelName.BM25)
    if name := next((name for name in ignored if given.get(name) is not None), None):
        switch = "--expand" if hasattr(FeedbackParameters, name) else "--rerank" * hasattr(RerankParameters, name)
        cause = f"without {switch}" if switch else f"under --model {options.model}"
        raise UsageError(f"{name} has no effect {cause}")
    is_context = options.model is ModelName.CONTEXT
    return replace(
        options,
        filters=filters,
        bm25=over(parameters.CONTEXT_BM25 if is_context else Bm25Parameters()),
        context=over(_context_defaults(filters)),
        pairs=over(parameters.CONTEXT_PAIRS if is_context else PairParameters()),
        feedback=over(FeedbackParameters()),
        reranking=over(parameters.RERANK_PASSAGES if filters.unit is Unit.PASSAGE else RerankParameters()),
    )


_remembered = lru_cache(64, typed=True)(_checked)


def _reranker(given: dict[str, Any]) -> "bool | str | Reranker":
    rerank, model = given.get("rerank"), given.get("rerank_model")
    if not (callable(rerank) or rerank in (None, True, False)):
        raise UsageError(f"rerank must be true, false or a function, not {rerank!r}. Name a model with rerank_model")
    if callable(rerank) or not model:
        return rerank or False
    if not isinstance(model, str | os.PathLike):
        raise UsageError(f"rerank_model must be a name or a folder, not {model!r}")
    from xmlsift.neural.cache import full_name

    return full_name(model)


def _groups_used(options: SearchOptions) -> list[type[Checked]]:
    return [
        *_MODEL_GROUPS[options.model],
        *[FeedbackParameters] * options.expand,
        *[RerankParameters] * bool(options.reranker),
    ]


def _context_defaults(filters: Filters) -> ContextParameters:
    if filters.unit is Unit.PASSAGE:
        return parameters.FOR_PASSAGES
    return parameters.FOR_LIKE_SIZES if filters.tag or filters.unit is Unit.FRAGMENT else ContextParameters()
