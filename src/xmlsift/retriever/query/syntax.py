"""The query syntax of Lucene and Whoosh, forgiving: what is not a well-formed operator is just words.

query   = clause*                       joined by OR
clause  = all ("OR" all)*
all     = signed ("AND" signed)*
signed  = ["+" | "-" | "NOT"] [tag ":"] atom ["^" number]
atom    = "(" query ")" | '"' words '"' ["~" number] | word ["*" | "~" [number]]
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from xmlsift.errors import UsageError
from xmlsift.options import Choice
from xmlsift.retriever.query.tree import Boost, Fuzzy, Group, Loose, Node, Phrase, Prefix, Within, words_of


class Syntax(Choice):
    QUERY = "query"
    PLAIN = "plain"
    NEXI = "nexi"
    INEX = "inex"


_QUOTES = '"“”„'
_OPERATOR = re.compile(f"[{_QUOTES}():*~^]|(?:^|\\s)[+-]|AND|OR|NOT")
_TOKEN = re.compile(
    rf"""(?:(?<![^\s(])(?P<sign>[+-])(?=[\w{_QUOTES}(]))? (?:(?P<tag>[^\W\d][\w.-]*+):(?=[\w{_QUOTES}(]))?
    (?: (?P<open>\()
      | (?: (?P<close>\))
          | [{_QUOTES}](?P<quoted>[^{_QUOTES}]*+)[{_QUOTES}](?:~(?P<slop>\d{{1,6}}))?
          | (?P<text>[^\s(){_QUOTES}^]++) )
        (?:\^(?P<boost>\d{{1,6}}(?:\.\d+)?|\.\d+))? )""",
    re.VERBOSE,
)
_FUZZY = re.compile(r"(.*\w)~(\d?)")
_DEEPEST = 50


def parse(text: str, syntax: Syntax, has_tag: Callable[[str], bool]) -> Node:
    if syntax is Syntax.QUERY:
        return parse_query(text, has_tag)
    return Loose(words_of(text)) if syntax is Syntax.PLAIN else parse_hints(text)


def parse_hints(text: str) -> Node:
    """An INEX topic: quoted parts are phrases to favour, and a minus only withdraws what it marks."""
    parts = re.findall(r'((?<![^\s,])-(?=[^\W\d]|"))?(?:"([^"]*)"|([^\s"]+))', text)
    if not any(sign or quoted for sign, quoted, _ in parts):
        return Loose(words_of(text))
    return Group([Loose(words_of(quoted or word), bool(quoted)) for sign, quoted, word in parts if not sign], [], [])


def parse_query(text: str, has_tag: Callable[[str], bool]) -> Node:
    """`name:word` is two words unless `has_tag(name)`."""
    if not _OPERATOR.search(text):
        return Loose(words_of(text))
    return _Parser(text, has_tag).query()


class _Clause(NamedTuple):
    sign: str
    node: Node


def _required(node: Node) -> Node:
    """Under an operator, `e-mail` or a run of Chinese is one phrase, and a stop word counts."""
    if isinstance(node, Boost):
        return Boost(node.factor, _required(node.node))
    return Phrase(node.words) if isinstance(node, Loose) else node


def _alone(clause: _Clause) -> Node:
    return Group([], [], [_required(clause.node)]) if clause.sign == "-" else clause.node


class _Parser:
    def __init__(self, text: str, has_tag: Callable[[str], bool]) -> None:
        self._has_tag, self._at = has_tag, 0
        tokens, opened, strays = [], [], set()
        for token in _TOKEN.finditer(text):
            if token["open"]:
                opened.append(token)
                if len(opened) > _DEEPEST:
                    raise UsageError(f"the query nests brackets deeper than {_DEEPEST}")
            elif token["close"] and not (opened and opened.pop()):
                strays.add(token)
            if token["open"] or token["close"] or words_of(token[0]):
                tokens.append(token)
        self._tokens = [token for token in tokens if token not in strays and token not in opened]

    def _has_operand(self, ahead: int = 0) -> bool:
        return self._at + ahead < len(self._tokens) and not self._tokens[self._at + ahead]["close"]

    def _take(self, operator: str) -> bool:
        found = self._has_operand() and self._tokens[self._at][0] == operator and self._has_operand(1)
        self._at += found
        return found

    def query(self) -> Group:
        group = Group([], [], [])
        while self._has_operand():
            sign, node = self._any()
            if not sign:
                group.should.append(node)
            else:
                (group.must if sign == "+" else group.must_not).append(_required(node))
        return group

    def _any(self) -> _Clause:
        clauses = [self._all()]
        while self._take("OR"):
            clauses.append(self._all())
        return clauses[0] if len(clauses) == 1 else _Clause("", Group(list(map(_alone, clauses)), [], []))

    def _all(self) -> _Clause:
        clauses = [self._signed()]
        while self._take("AND"):
            clauses.append(self._signed())
        if len(clauses) == 1:
            return clauses[0]
        must = [_required(node) for sign, node in clauses if sign != "-"]
        return _Clause("", Group([], must, [_required(node) for sign, node in clauses if sign == "-"]))

    def _signed(self) -> _Clause:
        negations = 0
        while self._take("NOT"):
            negations += 1
        token = self._tokens[self._at]
        self._at += 1
        tag = token["tag"] if token["tag"] and self._has_tag(token["tag"]) else None
        if token["open"]:
            node: Node = self.query()
            boost = self._tokens[self._at]["boost"]
            self._at += 1
        else:
            node, boost = _leaf(token), token["boost"]
        if tag:
            node = Within(tag, _required(node))
        elif token["tag"]:
            node = Group([Loose(words_of(token["tag"])), node], [], [])
        sign = "-" if (negations + (token["sign"] == "-")) % 2 else "+" if negations or token["sign"] else ""
        return _Clause(sign, Boost(float(boost), node) if boost else node)


def _leaf(token: re.Match[str]) -> Node:
    if token["quoted"] is not None:
        return Phrase(words_of(token["quoted"]), None if token["slop"] is None else int(token["slop"]))
    text = token["text"]
    fuzzy = _FUZZY.fullmatch(text)
    words = words_of(fuzzy[1] if fuzzy else text)
    if len(words) == 1 and fuzzy:
        return Fuzzy(words[0], min(int(fuzzy[2]), 3) if fuzzy[2] else 1 + (len(words[0].form) > 5))
    if words and text.endswith(words[-1].written + "*"):
        return Prefix(words[0]) if len(words) == 1 else Group([Loose(words[:-1]), Prefix(words[-1])], [], [])
    return Loose(words)
