"""The answers of the JSON API, as its OpenAPI description gives them."""

from pydantic import BaseModel, Field


class Contribution(BaseModel):
    """One line of the explanation of a score. The lines add up to it."""

    kind: str
    text: str
    score: float
    scope: str


class Hit(BaseModel):
    """An element or passage. It has only the fields that were asked for."""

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
    markdown: str | None = Field(None, description="Given only when it is asked for.")
    explain: list[Contribution] | None = None


class Hits(BaseModel):
    hits: list[Hit]
    expansion: list[tuple[str, float]] = Field(description="The terms that `expand` added, with weights.")
    suggestion: str | None = Field(description="With `suggest`: the query, its spelling corrected.")
    notes: list[str] = Field(description="About tags that the query names and the index lacks.")
    reading: str | None = Field(description="How a query with operators was read.")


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
