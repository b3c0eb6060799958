"""The parameters of a search in a URL. The ranking options come straight from retriever.options.OPTIONS."""

from functools import cache
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model
from starlette.requests import Request

from xmlsift.errors import UsageError
from xmlsift.index import DEFAULT_K
from xmlsift.options import given_as
from xmlsift.retriever.options import FILE_OPTIONS, MATCHING_OPTIONS, OPTIONS, PARAMETERS
from xmlsift.retriever.results.concordance import DEFAULT_WIDTH

MAX_K = 1500
MAX_PAGE_K = 200
PAGE_K = 20
_REPEATABLE = {name for name, option in OPTIONS.items() if given_as(option) != option.type}


def sent_with(request: Request) -> dict[str, Any]:
    """A blank value counts as none, because that is how forms send it."""
    sent: dict[str, Any] = {}
    for name, value in request.query_params.multi_items():
        if value:
            sent[name] = [*sent.get(name, ()), value] if name in _REPEATABLE else value
    return sent


class Parameters(BaseModel):
    """A route's own parameters, and the ranking options.

    FastAPI would look for each of several dozen in turn; one call on those that were sent is much quicker.
    """

    model_config = ConfigDict(extra="forbid")
    options: ClassVar[dict[str, Any]] = OPTIONS

    @classmethod
    def read(cls, request: Request) -> tuple[Self, dict[str, Any]]:
        sent = sent_with(request)
        try:
            parsed: Self = _with_ranking(cls).model_validate(sent)
        except ValidationError as error:
            raise UsageError(describe(error.errors())) from None
        options = {name: getattr(parsed, name) for name in sent if name not in cls.model_fields}
        for name in cls.options.keys() & FILE_OPTIONS:
            file, is_wanted = request.app.state.files.get(name), options.pop(name, None)
            if is_wanted and not file:
                raise UsageError(f"{name}: the server was started without --{name}")
            if file and is_wanted is not False:
                options[name] = file
        if options.get("rerank") and (model := request.app.state.files.get("rerank_model")):
            options["rerank_model"] = model
        return parsed, options

    @classmethod
    def openapi(cls) -> dict[str, Any]:
        schema = _with_ranking(cls).model_json_schema()
        return {
            "parameters": [
                {"name": name, "in": "query", "description": about.pop("description"), "schema": about}
                for name, about in schema["properties"].items()
            ]
        }


class Listing(Parameters):
    q: str = Field("", description="Words, with operators if you like, or NEXI.")
    all: bool = Field(False, description="Every result, whatever `k` says.")
    skip: int = Field(0, ge=0, description="How many to leave out first.")
    format: Literal["json", "csv"] = Field("json", description="CSV opens in a spreadsheet.")
    columns: str | None = Field(None, description="What each result has, parted by commas: its own keys, or fields.")


class Search(Listing):
    k: int = Field(DEFAULT_K, ge=1, le=MAX_K, description="How many hits.")
    sort: str | None = Field(None, description="A field to order all hits by; after a minus, descending.")
    fields: str | None = Field(None, description="The same as `columns`.")
    total: bool = Field(False, description="Count the documents that match.")
    explain: bool = Field(False, description="Add what each word and pair added to a hit's score.")
    suggest: bool = Field(False, description="Look for corrections of words that the index lacks.")


class Kwic(Listing):
    options = MATCHING_OPTIONS

    k: int | None = Field(None, ge=1, description="How many lines. Default: all.")
    width: int = Field(DEFAULT_WIDTH, description="Characters on each side.")
    sort: str | None = Field(None, description="left, match, right or a field; after a minus, descending.")


class Counting(Parameters):
    options = MATCHING_OPTIONS

    q: str = Field("", description="A query. Default: everything.")
    by: str | None = Field(None, description="A field, or doc or title.")


class Results(Parameters):
    q: str = ""
    k: int = Field(PAGE_K, ge=1, le=MAX_PAGE_K)


class Reading(Parameters):
    q: str = ""
    id: str
    offset: int = Field(0, ge=0)  # of the hit
    length: int = Field(0, ge=0)
    start: int | None = Field(None, ge=0)  # the place in the readable text from which it is shown


def describe(errors: Any) -> str:
    """Pydantic's findings as one message."""
    return "; ".join(
        f"{error['loc'][-1]}: " + ("no such parameter" if error["type"] == "extra_forbidden" else error["msg"])
        for error in errors
    )


@cache
def _with_ranking(own: type[Parameters]) -> Any:
    options: dict[str, Any] = {}
    for name, option in own.options.items():
        default = None if name in PARAMETERS else option.default  # a parameter's depends on the model and the unit
        options[name] = (given_as(option), Field(default, description=option.metadata["help"]))
        if name in FILE_OPTIONS:  # a client must not make the server read a file
            options[name] = (bool | None, Field(None, description=f"false leaves out the server's --{name} file."))
    options.pop("rerank_model", None)  # nor fetch a model of its choice
    return create_model(own.__name__, __base__=own, **options)
