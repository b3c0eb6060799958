"""Looks up the roles of a tag in layers of rules: the user's, the vocabulary's, then the default ones.

A selector is `tag`, `parent/tag`, `tag[attribute=value]` or `[attribute=value]`. Tags match by local name, in
any case.
"""

import re
from collections.abc import Mapping, Sequence

from xmlsift.documents import roles
from xmlsift.errors import UsageError

Layer = Mapping[str, str | list[str]]

_NAME = r"[^\W\d][\w.-]*"
_PREFIX = re.compile(rf"(?:^|(?<=[/\[]))@?(?:{_NAME}:)?")
_SELECTOR = re.compile(rf"(?:{_NAME}/)?{_NAME}|(?:{_NAME})?\[{_NAME}=[^\s\]]+\]")


def local_name(tag: str) -> str:
    return tag.rpartition(":")[2] or tag


def read_selectors(listed: str | list[str]) -> list[str]:
    """Less the prefixes, quotes and `@` that people know from XPath."""
    selectors = []
    for written in listed.replace(",", " ").split() if isinstance(listed, str) else listed:
        tags, equals, value = written.strip().partition("=")
        selectors.append(_PREFIX.sub("", tags) + equals + re.sub("[\"']", "", value))
        if not _SELECTOR.fullmatch(selectors[-1]):
            raise UsageError(
                f"{written!r} is not a selector. Use tag, parent/tag, tag[attribute=word] or [attribute=word]"
            )
    return selectors


class Rules:
    def __init__(self, layers: Sequence[Layer]) -> None:
        """A selector has the roles of the first layer to mention it; its flow may come from a later one."""
        self._flows: dict[str, tuple[int, int]] = {}
        self._traits: dict[str, tuple[int, int]] = {}
        self.conditions: set[str] = set()
        for depth, layer in reversed(list(enumerate(layers))):
            traits: dict[str, int] = {}
            for role, listed in layer.items():
                for written in read_selectors(listed):
                    self.conditions.update(re.findall(r"\[(.+=.+)\]", written))
                    selector = written.lower()
                    if role in roles.FLOWS:
                        self._flows[selector] = (depth, roles.FLOWS[role])
                    traits[selector] = traits.get(selector, 0) | roles.TRAITS.get(role, 0)
            for selector, bits in traits.items():
                # Saying that a link is inline does not stop it being a link.
                self._traits[selector] = (depth, bits | self._traits.get(selector, (0, 0))[1] & roles.LINK)
        self._parents = {selector.partition("/")[0] for selector in self._traits if "/" in selector}

    def roles_of(self, parent: str, name: str, conditions: Sequence[str]) -> tuple[int, int]:
        """The flow and the traits of a tag."""
        parent, name = parent.lower(), name.lower()
        tests = [f"{tag}[{condition.lower()}]" for condition in conditions for tag in (name, "")]
        selectors = [*tests, f"{parent}/{name}", name]
        flows = [self._flows[selector] for selector in selectors if selector in self._flows]
        found = [self._traits[selector] for selector in selectors if selector in self._traits]
        traits = roles.NAMES_CHILDREN if name in self._parents else 0
        for depth, bits in found:
            traits |= bits if depth == min(found)[0] else bits & roles.LINK
        return min(flows, key=lambda rule: rule[0])[1] if flows else roles.AUTO, traits
