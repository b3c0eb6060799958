"""The tree that every syntax is parsed into."""

from typing import NamedTuple, TypeAlias

from xmlsift.text.kernels.characters import is_unspaced
from xmlsift.text.kernels.tokens import split_words
from xmlsift.text.terms import normalize


class Word(NamedTuple):
    form: str  # normalised
    written: str
    is_unspaced: bool  # a character of a script without spaces
    joined: bool  # such a character, straight after another


class Loose(NamedTuple):
    """Words joined by OR. Quotes here are a hint that the words make a phrase."""

    words: list[Word]
    quoted: bool = False


class Phrase(NamedTuple):
    """Words in order; with a slop, in any order with up to that many others among them."""

    words: list[Word]
    slop: int | None = None


class Near(NamedTuple):
    """In either order, with up to `slop` words between. A side may be a group of alternatives."""

    first: "Node"
    second: "Node"
    slop: int


class Prefix(NamedTuple):
    word: Word


class Fuzzy(NamedTuple):
    word: Word
    edits: int


class Within(NamedTuple):
    tag: str
    node: "Node"


class Boost(NamedTuple):
    factor: float
    node: "Node"


class Group(NamedTuple):
    """Needs all of `must` and none of `must_not`; with no `must`, it also needs one of any `should`."""

    should: "list[Node]"
    must: "list[Node]"
    must_not: "list[Node]"


Node: TypeAlias = Loose | Phrase | Near | Prefix | Fuzzy | Within | Boost | Group


def words_of(text: str) -> list[Word]:
    words, previous = [], -1
    for form, start, end in split_words(text):
        if form.isascii():
            words.append(Word(form, text[start:end], False, False))
        else:
            unspaced = is_unspaced(form[0])
            words.append(Word(normalize(form), text[start:end], unspaced, unspaced and start == previous))
            previous = end if unspaced else -1
    return words


def spaced(words: list[Word], as_written: bool = False) -> str:
    """With a space between words, but not between the characters of a run."""
    return "".join(("" if word.joined else " ") + (word.written if as_written else word.form) for word in words).strip()


def all_words(node: Node) -> list[Word]:
    """The words that are looked up as they stand."""
    if isinstance(node, Loose | Phrase):
        return node.words
    if isinstance(node, Within | Boost):
        return all_words(node.node)
    if isinstance(node, Near):
        return all_words(node.first) + all_words(node.second)
    if isinstance(node, Group):
        return [word for children in node for child in children for word in all_words(child)]
    return []
