"""The options that say what may be returned, whatever the model."""

from dataclasses import dataclass

from xmlsift.errors import UsageError
from xmlsift.options import Checked, Choice, Texts, option


class Unit(Choice):
    ELEMENT = "element"
    ARTICLE = "article"
    PASSAGE = "passage"
    FRAGMENT = "fragment"


@dataclass(frozen=True)
class Filters(Checked):
    unit: Unit | None = option(
        None, "What a hit is. Default: element; fragment under cosine; article under bm25 and in counts."
    )
    tag: Texts | None = option(None, "Return only such elements. Repeat it, or part several by commas.")
    max_chars: int | None = option(None, "Return no hit longer than this.", 1)
    per_doc: int | None = option(None, "Return at most this many hits from one document.", 1)
    file: Texts | None = option(None, "Search only files that match this glob, or any of several.")
    doc: Texts | None = option(None, "Search only the document with this id, or those with several.")
    where: str | None = option(None, "Return only hits that also meet this condition, which adds to no score.")
    overlap: bool = option(False, "Allow hits that overlap.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.tag == ():
            raise UsageError("the list of tags is empty")
        if self.tag and self.unit is Unit.ARTICLE:
            raise UsageError("--tag chooses elements, so it cannot go with --unit article")
