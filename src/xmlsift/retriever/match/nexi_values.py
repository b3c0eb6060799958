"""NEXI's tests on values: attributes, numbers and whole strings."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from xmlsift.errors import UsageError
from xmlsift.languages import ENGLISH
from xmlsift.retriever.query.nexi import About, Comparison, Exists, Filter, Junction, Not
from xmlsift.retriever.query.reading import describe
from xmlsift.retriever.query.tree import Boost, Group, Loose, Match, Node, Phrase, Symbols, all_words
from xmlsift.retriever.query.values import literal_of
from xmlsift.retriever.query.words import Word, typed_words, words_of
from xmlsift.text.terms import analyzer

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_NUMBER = re.compile(r"\s*[+-]?(?:\d+\.?\d*|\.\d+)\s*")


def accepts(test: Filter | None, value: str) -> bool:
    """Whether a value passes, leaving aside the path that led to it."""
    if test is None or isinstance(test, Exists):
        return True
    if isinstance(test, Junction):
        return (all if test.needs_all else any)(accepts(inner, value) for inner in test.filters)
    if isinstance(test, Not):
        return not accepts(test.filter, value)
    if not isinstance(test, Comparison):
        return _holds(test.terms, value, words_of(value))
    if isinstance(test.value, str):
        return _COMPARISONS[test.operator](" ".join(value.split()), test.value)
    return _COMPARISONS[test.operator](float(value if _NUMBER.fullmatch(value) else "nan"), test.value)


def _line(words: list[Word], as_stems: bool) -> str:
    return f" {' '.join([_stem(word.form) if as_stems else word.form for word in words])} "


@lru_cache(4096)
def _stem(form: str) -> str:
    return analyzer(ENGLISH).stems([form])[0]


def _holds(node: Node, value: str, words: list[Word]) -> bool:
    is_plain = isinstance(node, Loose | Phrase) and not any(word.column for word in node.words)
    if isinstance(node, Loose) and is_plain:
        return any(_line(pieces, True) in _line(words, True) for pieces in typed_words(node.words))
    if isinstance(node, Phrase) and is_plain and (literal := literal_of(node)) is not None:
        return _line(node.words, False) in _line(words, False) and literal in " ".join(value.split())
    if isinstance(node, Phrase) and is_plain and node.slop is None:
        return _line(node.words, node.match is not Match.WRITTEN) in _line(words, node.match is not Match.WRITTEN)
    if isinstance(node, Symbols):
        return node.text in value
    if isinstance(node, Boost):
        return _holds(node.node, value, words)
    if not isinstance(node, Group):
        raise UsageError(f"an attribute can be searched for words and phrases, but not for {describe(node)}")
    should, must, must_not = ([_holds(child, value, words) for child in children] for children in node)
    return (all(must) if must or not should else any(should)) and not any(must_not)


def clues_of(test: Filter | None) -> list[str]:
    """Texts one of which a passing value must hold, in any case, if it is plain ASCII. None are known: []."""
    if isinstance(test, Comparison) and test.operator == "=" and isinstance(test.value, str):
        return sorted(test.value.split(), key=len)[-1:]
    if isinstance(test, About) and (words := all_words(test.terms)) and not accepts(test, ""):
        stems = analyzer(ENGLISH).stems([word.form for word in words])
        # A stem's end may be spelt otherwise in its word, as in happi and happy. Or in die and dying.
        return [stem[: max(len(stem) - 2, 1 if stem.endswith("ie") else 2)] for stem in stems]
    return []
