"""A query's tree in one line, so that its writer can see how it was read."""

from xmlsift.retriever.query.tree import Boost, Fuzzy, Group, Loose, Near, Node, Phrase, Prefix, Within, spaced


def has_operator(node: Node) -> bool:
    if isinstance(node, Group):
        return bool(node.must or node.must_not) or any(map(has_operator, node.should))
    return not isinstance(node, Loose)


def describe(node: Node) -> str:
    if isinstance(node, Group):
        return _group(node)
    if isinstance(node, Loose):
        return " OR ".join(spaced(node.words, as_written=True).split())
    if isinstance(node, Phrase):
        words = spaced(node.words, as_written=True)
        quoted = f'"{words}"' if node.words[1:] else words
        return quoted if node.slop is None else f"{quoted}~{node.slop}"
    if isinstance(node, Prefix):
        return f"{node.word.written}*"
    if isinstance(node, Fuzzy):
        return f"{node.word.written}~{node.edits}"
    if isinstance(node, Near):
        return f"{_operand(node.first)} NEAR/{node.slop} {_operand(node.second)}"
    if isinstance(node, Within):
        return f"{node.tag}:{_operand(node.node)}"
    assert isinstance(node, Boost)
    return f"{_operand(node.node)}^{node.factor:g}"


def _operand(node: Node) -> str:
    while isinstance(node, Group) and len(node.should + node.must) == 1 and not node.must_not:
        [node] = node.should + node.must
    text = describe(node)
    return f"({text})" if isinstance(node, Group | Loose | Near) and " " in text else text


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
