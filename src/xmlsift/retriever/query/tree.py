"""The tree that every syntax is parsed into."""

from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from xmlsift.retriever.query.words import Word


class Loose(NamedTuple):
    """Typed words joined by OR. Quotes here are a hint that the words make a phrase."""

    words: list[Word]
    quoted: bool = False
    is_prose: bool = False  # from a syntax with no operators, so the pieces of a compound count by themselves too


class Match(Enum):
    """How closely the text must follow a phrase."""

    BARE = auto()  # as it would be taken among other words, but all of it
    WHOLE = auto()  # one compound, and never its pieces
    STEMS = auto()  # any forms of the words
    WRITTEN = auto()  # the words as written, in any case, and the symbols
    LITERAL = auto()  # every character


class Phrase(NamedTuple):
    """Words in order; with a slop, any forms of them in any order, with up to that many others among them."""

    words: list[Word]
    match: Match
    slop: int | None = None


class Symbols(NamedTuple):
    """Exactly these characters, none of which is part of a word."""

    text: str


class Near(NamedTuple):
    """In either order, with up to `slop` words between. A side may be a group of alternatives."""

    first: "Node"
    second: "Node"
    slop: int


class Fuzzy(NamedTuple):
    word: Word
    edits: int


class Within(NamedTuple):
    tag: str
    node: "Node"
    as_text: list[Word] | None = None  # the whole, if it may be one typed word, as `a:hover` is


class InField(NamedTuple):
    """The name of an attribute starts with @."""

    field: str
    node: "Node"


class Range(NamedTuple):
    """With neither bound, any value will do."""

    field: str
    low: str | None
    high: str | None
    has_low: bool = True  # whether the bound itself is in the range
    has_high: bool = True


class Filtered(NamedTuple):
    """Conditions on fields hold for all that stands beside them."""

    node: "Node"
    fields: "Group"


class Boost(NamedTuple):
    factor: float
    node: "Node"


class Group(NamedTuple):
    """Needs all of `must` and none of `must_not`; with no `must`, it also needs one of any `should`."""

    should: "list[Node]"
    must: "list[Node]"
    must_not: "list[Node]"


Node: TypeAlias = Loose | Phrase | Symbols | Near | Fuzzy | Within | InField | Range | Filtered | Boost | Group


def is_about_fields(node: Node) -> bool:
    if isinstance(node, Group):
        children = node.should + node.must + node.must_not
        return bool(children) and is_about_fields(children[0]) and all(map(is_about_fields, children[1:]))
    return isinstance(node, (InField, Range))


def all_words(node: Node) -> list[Word]:
    """Less those that are looked for in fields."""
    if isinstance(node, (Loose, Phrase)):
        return node.words
    if isinstance(node, (Within, Boost, Filtered)):
        return all_words(node.node)
    if isinstance(node, Near):
        return all_words(node.first) + all_words(node.second)
    if isinstance(node, Group):
        return [word for children in node for child in children for word in all_words(child)]
    return []


def wanted_words(node: Node) -> list[Word]:
    """Less those that are excluded, too."""
    if isinstance(node, Group):
        return [word for child in node.must + node.should for word in wanted_words(child)]
    if isinstance(node, Fuzzy):
        return [node.word]
    return wanted_words(node.node) if isinstance(node, (Within, Boost, Filtered)) else all_words(node)


def is_loose(node: Node) -> bool:
    """Whether it only names words, any of which will do, apart from its fields."""
    if isinstance(node, Group):
        return bool(node.should) and not (node.must or node.must_not) and all(map(is_loose, node.should))
    if isinstance(node, Loose):
        return not any(word.column for word in node.words)
    return isinstance(node, (Boost, Filtered)) and is_loose(node.node)
