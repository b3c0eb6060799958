"""The answers of the JSON API, as its OpenAPI description gives them."""

from pydantic import BaseModel, ConfigDict, Field

Meta = dict[str, str | int | list[str]]


class Contribution(BaseModel):
    """One line of the explanation of a score. The lines add up to it."""

    kind: str
    text: str
    score: float
    scope: str


class Hit(BaseModel):
    """An element or passage. It has only the keys that were asked for, which may be fields of the index too."""

    model_config = ConfigDict(extra="allow")

    rank: int | None = None
    score: float | None = None
    doc: str | None = Field(None, description="The document's id.")
    file: str | None = None
    path: str | None = Field(None, description="Of the element that is or holds the hit.")
    offset: int | None = Field(None, description="In characters of the document's text nodes.")
    length: int | None = None
    title: str | None = None
    headings: list[str] | None = Field(None, description="Those that it stands under, outermost first.")
    text: str | None = Field(None, description="Plain text: escape it before it goes into a page.")
    highlights: list[tuple[int, int]] | None = Field(None, description="Ranges of code points in `text`.")
    anchor: str | None = Field(None, description="The nearest id at or before it.")
    xpath: str | None = Field(None, description="`path` as an XPath that holds in any namespace.")
    meta: Meta | None = Field(None, description="The fields of its document and of its part.")
    markdown: str | None = Field(None, description="Given only when it is asked for.")
    explain: list[Contribution] | None = None


class Answer(BaseModel):
    notes: list[str] = Field(description="About what the query names and the index lacks.")
    reading: str | None = Field(description="How a query with operators was read.")


class Hits(Answer):
    hits: list[Hit]
    total: int | None = Field(description="With `total`: how many documents match.")
    expansion: list[tuple[str, float]] = Field(description="The terms that `expand` added, with weights.")
    suggestion: str | None = Field(description="With `suggest`: the query, its spelling corrected.")


class Count(BaseModel):
    documents: int
    hits: int = Field(description="The units that match.")
    matches: int = Field(description="The occurrences in those.")
    words: int = Field(description="All that were searched.")
    per_million: float


class CountOfValue(Count):
    value: str | int | None


class Counts(Count, Answer):
    values: list[CountOfValue] | None = Field(description="With `by`.")


class Line(BaseModel):
    """An occurrence. It has only the keys that were asked for."""

    model_config = ConfigDict(extra="allow")

    doc: str | None = None
    path: str | None = None
    offset: int | None = None
    length: int | None = None
    left: str | None = None
    match: str | None = None
    right: str | None = None
    meta: Meta | None = None


class Concordance(Answer):
    lines: list[Line]
    total: int = Field(description="The occurrences, whatever `k` and `skip` say.")


class FieldSummary(BaseModel):
    field: str
    of: str = Field(description="document or part")
    documents: int
    distinct: int
    commonest: list[tuple[str | int, int]]


class Fields(BaseModel):
    fields: list[FieldSummary]


class Completions(BaseModel):
    completions: list[str]


class Document(BaseModel):
    doc: str
    file: str
    text: str


class Keyword(BaseModel):
    text: str
    score: float


class Keywords(BaseModel):
    keywords: list[Keyword]


class Neighbour(BaseModel):
    doc: str
    file: str
    title: str
    distance: float


class Similar(BaseModel):
    similar: list[Neighbour]


class Problem(BaseModel):
    detail: str
