"""The query syntax of Lucene and Whoosh, forgiving: what is not a well-formed operator is just words.

query   = run ("OR" run)*
run     = signed (["AND"] signed)*      with an AND, all are required
signed  = ["NOT"] near                  with a NOT, all the query's other clauses are required
near    = marked ("NEAR/" number marked)*
marked  = ["+" | "-"] ([name ":"] atom | name ":" range) ["^" number]
atom    = "(" query ")" | '"' words '"' ["~" [number]] | "=" word | '="' text '"' | "/" regex "/" | word ["~" [number]]

A word may have the wildcards * and ?, in quotes too. A name is that of a field, a tag or an @attribute.
"""

import re
from itertools import groupby
from operator import itemgetter
from typing import Protocol

from xmlsift.errors import UsageError
from xmlsift.options import Choice
from xmlsift.retriever.query.gaps import symbols_in
from xmlsift.retriever.query.ranges import RANGE, read_range, with_colons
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
    Symbols,
    Within,
    is_about_fields,
)
from xmlsift.retriever.query.words import Word, words_and_patterns, words_of


class Syntax(Choice):
    QUERY = "query"
    PLAIN = "plain"
    NEXI = "nexi"
    INEX = "inex"


class Names(Protocol):
    """What the collection has."""

    @property
    def synonyms(self) -> object: ...

    def has_tag(self, name: str) -> bool: ...

    def has_field(self, name: str, for_words: bool = False) -> bool: ...

    def no_field(self, name: str) -> str: ...


_QUOTES = '"“”„‟«»‹›「」『』〝〞〟＂'
# These are also apostrophes, so they count only around whole words.
_SINGLE_QUOTES = re.compile(r"(?<!\w)[‘‚]((?:[^‘‚’]|’(?=\w))++)[’‘](?!\w)")
_OPERATOR = re.compile(f"[{_QUOTES}‘‚():*~^<>=≤≥]|(?:^|\\s)[-+/]|\\?\\w|AND|OR|NOT|NEAR/")
_COMPARISON = re.compile("[<>=≤≥]")
_BOOLEAN = re.compile(r"AND|OR|NOT|NEAR/\d+")
REGEX = r"/(?:[^/\s\\]|\\.)++/(?![^\s)^])"
_OPERAND = rf"(?=[\w{_QUOTES}(]|[*?]+\w|=[\w{_QUOTES}]|{REGEX})"
_NAME = r"@?[^\W\d][\w.-]*+"
_TOKEN = re.compile(
    rf"""(?:(?<![^\s(])(?P<sign>[+-])(?:{_OPERAND}|(?={_NAME}:)))? (?:(?P<tag>{_NAME}):(?:{_OPERAND}|(?={RANGE})))?
    (?: (?P<open>\()
      | (?: (?P<close>\))
          | (?(tag)(?P<range>{RANGE})|(?!))
          | (?P<equals>=)?[{_QUOTES}](?P<quoted>[^{_QUOTES}]*+)[{_QUOTES}](?:~(?P<slop>\d{{0,6}}))?
          | (?P<regex>{REGEX})
          | (?P<text>(?:[^\s(){_QUOTES}^=]|=(?![{_QUOTES}]))++)
          | (?P<stray>[{_QUOTES}]) )
        (?:\^(?P<boost>\d{{1,6}}(?:\.\d+)?|\.\d+))? )""",
    re.VERBOSE,
)
_LITERAL = re.compile(r"=(\w.*?)[,.;:!?]*")
_FUZZY = re.compile(r"(.*\w)~(\d?)")
_NEAR = re.compile(r"NEAR/(\d{1,6})")
_DEEPEST = 50


def parse(text: str, syntax: Syntax, names: Names) -> Node:
    if syntax is Syntax.QUERY:
        return parse_query(text, names)
    return Loose(words_of(text), is_prose=True) if syntax is Syntax.PLAIN else parse_hints(text)


def parse_hints(text: str) -> Node:
    """An INEX topic: quoted parts are phrases to favour, and a minus only withdraws what it marks."""
    parts = re.findall(r'((?<![^\s,])-(?=[^\W\d]|"))?(?:"([^"]*)"|([^\s"]+))', text)
    if not any(sign or quoted for sign, quoted, _ in parts):
        return Loose(words_of(text), is_prose=True)
    kept = [(words_of(quoted or word), bool(quoted)) for sign, quoted, word in parts if not sign]
    runs: list[Node] = []
    for is_quoted, alike in groupby(kept, key=itemgetter(1)):
        own = [Loose(words, is_quoted, is_prose=True) for words, _ in alike]
        runs += own if is_quoted else [in_a_row(own)]
    return Group(runs, [], [])


def parse_query(text: str, names: Names, is_condition: bool = False) -> Node:
    """`name:word` is one typed word unless the name is known. Symbols count alone only if there is nothing else."""
    if _OPERATOR.search(text):
        mended = text if text.isascii() else _SINGLE_QUOTES.sub(r'"\1"', text)
        if is_condition or _COMPARISON.search(text):
            mended = with_colons(mended, names.has_field, is_condition)
        node: Node = _Parser(mended, names, is_condition).query()
    else:
        node = Loose(words_of(text))
    return Symbols(text.strip()) if not any(node) and symbols_in(text) else node


_UNSIGNED, _PLUS, _MINUS, _NOT = range(4)
_SIGNS = {None: _UNSIGNED, "+": _PLUS, "-": _MINUS}


class _Clause:
    def __init__(self, sign: int, node: Node) -> None:
        self.sign, self.node, self.is_negative = sign, node, sign in (_MINUS, _NOT)

    def required(self) -> "_Clause":
        return _Clause(self.sign, _required(self.node))


def _required(node: Node) -> Node:
    """Under an operator, a run of Chinese is one phrase, and a stop word counts."""
    if isinstance(node, Boost):
        return Boost(node.factor, _required(node.node))
    return Phrase(node.words, Match.BARE) if isinstance(node, Loose) else node


def _alone(clause: _Clause) -> Node:
    return Group([], [], [_required(clause.node)]) if clause.is_negative else clause.node


def _group(clauses: list[_Clause], needs_all: bool) -> Group | Filtered:
    group, fields = Group([], [], []), Group([], [], [])
    for clause in clauses:
        if is_about_fields(clause.node):
            (fields.must_not if clause.is_negative else fields.must).append(clause.node)
        elif clause.is_negative:
            group.must_not.append(_required(clause.node))
        elif clause.sign == _PLUS:
            group.must.append(_required(clause.node))
        elif needs_all:
            is_word = isinstance(clause.node, Loose) and len(clause.node.words) == 1
            group.must.append(clause.node if is_word else _required(clause.node))
        else:
            group.should.append(clause.node)
    if not any(fields):
        return group
    return Filtered(group, fields) if any(group) else fields


def _with_neighbours_joined(clauses: list[_Clause]) -> list[_Clause]:
    """Plain words in a row become one run, in which a synonym of several words can be found."""
    joined: list[_Clause] = []
    for clause in clauses:
        last = joined[-1] if joined else None
        if (
            last
            and last.sign == clause.sign == _UNSIGNED
            and isinstance(last.node, Loose)
            and isinstance(clause.node, Loose)
        ):
            last.node = in_a_row([last.node, clause.node])
        else:
            joined.append(clause)
    return joined


def in_a_row(runs: list[Loose]) -> Loose:
    words = []
    for run in runs:
        words += [word if at else word.between(f" {word.before}", word.after) for at, word in enumerate(run.words)]
    return Loose(words, is_prose=runs[0].is_prose)


def _without(tokens: list[re.Match[str]], unpaired: set[re.Match[str]]) -> list[re.Match[str]]:
    """Beside a Boolean operator, a bracket or quote with no partner cannot be passed over."""
    if any(_BOOLEAN.fullmatch(token[0]) for token in tokens[1:-1]):
        first = min(unpaired, key=re.Match.start)
        mark = "open" if first["open"] else "close" if first["close"] else "stray"
        raise UsageError(f"column {first.start(mark) + 1}: this {first[mark]} has no partner")
    return [token for token in tokens if token not in unpaired]


class _Parser:
    def __init__(self, text: str, names: Names, is_condition: bool) -> None:
        self._names, self._at = names, 0
        tokens, opened, strays = [], [], set()
        for token in _TOKEN.finditer(text):
            if token["open"]:
                opened.append(token)
                if len(opened) > _DEEPEST:
                    raise UsageError(f"the query nests brackets deeper than {_DEEPEST}")
            elif token["stray"] or (token["close"] and not (opened and opened.pop())):
                strays.add(token)
            if (
                (token["text"] or "").isalnum()
                or token["open"]
                or token["close"]
                or token["regex"]
                or (token["quoted"] or "").strip()
                or words_of(token[0])
            ):
                tokens.append(token)
        self._tokens = _without(tokens, {*strays, *opened}) if strays or opened else tokens
        tags = [token["tag"] for token in self._tokens[1:3] if not token["open"]]
        self._may_open_with_not = is_condition or bool(tags and tags[0] and names.has_field(tags[0]))

    def _has_operand(self, ahead: int = 0) -> bool:
        return self._at + ahead < len(self._tokens) and not self._tokens[self._at + ahead]["close"]

    def _coming(self) -> str:
        """The next token, if it may be an operator: one with something before and after it."""
        is_placed = (self._at or self._may_open_with_not) and self._has_operand() and self._has_operand(1)
        return self._tokens[self._at][0] if is_placed else ""

    def _take(self, operator: str) -> bool:
        found = self._coming() == operator
        self._at += found
        return found

    def query(self) -> Group | Filtered:
        alternatives = [[clause] for clause in self._run()] if self._has_operand() else []
        while self._take("OR"):
            first, *others = self._run()
            alternatives[-1].append(first)
            alternatives += [[clause] for clause in others]
        clauses = [
            _Clause(_UNSIGNED, Group(list(map(_alone, either)), [], [])) if either[1:] else either[0]
            for either in alternatives
        ]
        needs_all = _NOT in [clause.sign for clause in clauses]
        if self._names.synonyms and not needs_all:
            clauses = _with_neighbours_joined(clauses)
        if len(clauses) == 1:
            clause = clauses[0]
            if clause.sign == _UNSIGNED and isinstance(clause.node, Filtered):
                return clause.node
        return _group(clauses, needs_all)

    def _run(self) -> list[_Clause]:
        clauses, has_and = [self._signed()], False
        while self._has_operand() and self._coming() != "OR":
            if is_joined := self._take("AND"):
                has_and, last = True, clauses.pop()
                clauses.append(last.required())
            clause = self._signed()
            clauses.append(clause.required() if is_joined else clause)
        return [_Clause(_UNSIGNED, _group(clauses, needs_all=True))] if has_and else clauses

    def _signed(self) -> _Clause:
        negations = 0
        while self._take("NOT"):
            negations += 1
        clause = self._near()
        if not negations:
            return clause
        return _Clause(_NOT if (negations + clause.is_negative) % 2 else _PLUS, clause.node)

    def _near(self) -> _Clause:
        clause = self._marked()
        for _ in range(_DEEPEST):
            if not (near := _NEAR.fullmatch(self._coming())):
                return clause
            column, self._at = self._tokens[self._at].start() + 1, self._at + 1
            other = self._marked()
            if other.sign != _UNSIGNED or not (_is_text(clause.node) and _is_text(other.node)):
                raise UsageError(f"column {column}: each side of NEAR must be a word, a phrase or several joined by OR")
            clause = _Clause(clause.sign, _near(_required(clause.node), _required(other.node), int(near[1])))
        raise UsageError(f"the query has {_DEEPEST} or more NEARs in a row")

    def _marked(self) -> _Clause:
        token = self._tokens[self._at]
        self._at += 1
        if token["open"]:
            node: Node = self.query()
            boost = self._tokens[self._at]["boost"]
            self._at += 1
        else:
            node, boost = self._range(token) if token["range"] else _leaf(token), token["boost"]
        if token["tag"] and not token["range"]:
            node = self._scoped(token, node)
        if boost and is_about_fields(node):
            raise UsageError(f"column {token.start() + 1}: a field adds to no score, so it takes no ^")
        sign = _SIGNS[token["sign"]]
        return _Clause(sign, Boost(float(boost), node) if boost else node)

    def _range(self, token: re.Match[str]) -> Node:
        name, text = token["tag"], token["range"]
        if self._names.has_field(name):
            return read_range(name, text)
        if any(map(str.isdigit, text)):
            raise UsageError(
                f"column {token.start('tag') + 1}: a range needs a field, and {self._names.no_field(name)}"
            )
        return Loose(words_of(f"{name}:{text}"))

    def _scoped(self, token: re.Match[str], node: Node) -> Node:
        tag, as_text = token["tag"], None
        is_value = isinstance(node, Symbols) or (isinstance(node, Phrase) and node.match is Match.LITERAL)
        if self._names.has_field(tag, for_words=not is_value):
            return InField(tag, node)
        if isinstance(node, Loose) and token["text"]:
            as_text = words_and_patterns(f"{tag}:{token['text']}", token.start("tag") + 1)
        if self._names.has_tag(tag):
            return Within(tag, _required(node), as_text)
        if isinstance(node, Phrase) and node.words:
            return node._replace(
                words=[*words_of(tag), node.words[0].between(" ", node.words[0].after), *node.words[1:]]
            )
        return Phrase(as_text, Match.WHOLE) if as_text else Within(tag, _required(node))


def _is_text(node: Node) -> bool:
    """Whether it stands for runs of words, and not for a condition."""
    if isinstance(node, Group):
        return bool(node.should) and not (node.must or node.must_not) and all(map(_is_text, node.should))
    return bool(node.words) if isinstance(node, Loose | Phrase) else isinstance(node, Symbols | Near | Fuzzy)


def _near(first: Node, second: Node, slop: int) -> Node:
    sides = [side.words for side in (first, second) if isinstance(side, Phrase) and side.match is Match.BARE]
    if list(map(len, sides)) != [1, 1]:
        return Near(first, second, slop)
    return Phrase([word.between(" ", " ") for (word,) in sides], Match.STEMS, slop)


def _leaf(token: re.Match[str]) -> Node:
    if token["quoted"] is not None:
        return _quoted(token)
    if text := token["regex"]:
        return Loose([Word(text, text, False, False, "", "", token.start("regex") + 1)])
    text, column = token["text"], token.start("text") + 1
    if text[0] == "=" and (literal := _LITERAL.fullmatch(text)):
        return _literal(literal[1])
    if "~" not in text or not (fuzzy := _FUZZY.fullmatch(text)):
        return Loose(words_and_patterns(text, column))
    words = words_and_patterns(fuzzy[1], column)
    if len(words) != 1 or words[0].column:
        raise UsageError(f"column {column + fuzzy.end(1)}: ~ takes one plain word, or words in quotes")
    return Fuzzy(words[0], min(int(fuzzy[2]), 3) if fuzzy[2] else 1 + (len(words[0].form) > 5))


def _quoted(token: re.Match[str]) -> Node:
    text, slop = token["quoted"], token["slop"]
    if token["equals"] and slop is not None:
        raise UsageError(f"column {token.start('slop')}: = asks for exactly these characters, so it takes no ~")
    words = words_and_patterns(text, token.start("quoted") + 1)
    if token["equals"] or not words:
        return _literal(text.strip())
    return Phrase(words, Match.WRITTEN) if slop is None else Phrase(words, Match.STEMS, int(slop) if slop else None)


def _literal(text: str) -> Node:
    return Phrase(words, Match.LITERAL) if (words := words_of(text)) else Symbols(text)
