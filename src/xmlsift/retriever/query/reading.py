"""A query's tree in one line, so that its writer can see how it was read."""

import re

from xmlsift.retriever.query.tree import (
    Boost,
    Filtered,
    Fuzzy,
    Group,
    InField,
    Loose,
    Match,
    Near,
    Node,
    Phrase,
    Range,
    Symbols,
    Within,
)
from xmlsift.retriever.query.words import Word, affixes, as_typed, typed_words

_JOINED = re.compile(" (?:AND|OR|NEAR/\\d+) |^NOT |, ranked ")


def has_operator(node: Node) -> bool:
    if isinstance(node, Group):
        return bool(node.must or node.must_not) or any(map(has_operator, node.should))
    return not isinstance(node, Loose) or any(word.column for word in node.words)


def describe(node: Node) -> str:
    if isinstance(node, Group):
        return _group(node)
    if isinstance(node, Loose):
        return " OR ".join(_bare(node.words))
    if isinstance(node, Phrase):
        return _phrase(node)
    if isinstance(node, Symbols):
        return f'="{node.text}"'
    if isinstance(node, Fuzzy):
        return f"{node.word.written}~{node.edits}"
    if isinstance(node, Near):
        return f"{_operand(node.first)} NEAR/{node.slop} {_operand(node.second)}"
    if isinstance(node, Within):
        return f"{node.tag}:{_operand(node.node)}"
    if isinstance(node, InField):
        return f"{node.field}:{_operand(node.node)}"
    if isinstance(node, Range):
        return f"{node.field}:{_range(node)}"
    if isinstance(node, Filtered):
        return f"{_operand(node.node)} AND {describe(node.fields)}"
    assert isinstance(node, Boost)
    return f"{_operand(node.node)}^{node.factor:g}"


def _range(node: Range) -> str:
    if node.low and node.high:
        return f"{'{['[node.has_low]}{node.low} TO {node.high}{'}]'[node.has_high]}"
    if node.low:
        return f">{'=' * node.has_low}{node.low}"
    return f"<{'=' * node.has_high}{node.high}" if node.high else "*"


def _bare(words: list[Word]) -> list[str]:
    texts: list[str] = []
    for pieces in typed_words(words):
        texts.append((texts.pop() if pieces[0].joined else "") + as_typed(pieces, *affixes(pieces)))
    return texts


def _phrase(phrase: Phrase) -> str:
    words = phrase.words
    if phrase.match in (Match.BARE, Match.WHOLE):
        texts = _bare(words)
        return texts[0] if len(texts) == 1 else f'"{" ".join(texts)}"~'
    if phrase.match is Match.STEMS:
        return f'"{" ".join(_bare(words))}"~{"" if phrase.slop is None else phrase.slop}'
    text = as_typed(words, words[0].before, words[-1].after) if words else ""
    return f'="{text}"' if phrase.match is Match.LITERAL else f'"{text}"'


def _operand(node: Node) -> str:
    while isinstance(node, Group) and len(node.should + node.must) == 1 and not node.must_not:
        [node] = node.should + node.must
    text = describe(node)
    return f"({text})" if isinstance(node, Group | Loose | Near | Filtered) and _JOINED.search(text) else text


def _group(group: Group) -> str:
    if not (group.must or group.must_not):
        is_alone = len(group.should) == 1
        return " OR ".join(
            _operand(node) if has_operator(node) and not is_alone else describe(node) for node in group.should
        )
    either = Group(group.should, [], [])
    needed = group.must or [either] * bool(group.should)
    condition = " AND ".join([*map(_operand, needed), *(f"NOT {_operand(node)}" for node in group.must_not)])
    return f"{condition}, ranked also by {describe(either)}" if group.must and group.should else condition
