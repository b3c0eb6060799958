"""Looks up the roles of a tag in layers of rules: the user's, the vocabulary's, then the default ones.

A selector is a step, or a parent's step, a slash and a step. A step is `tag`, `*`, `[attribute]`,
`[attribute=word]`, or a tag with one of those. Tags match by local name, in any case.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from xmlsift.documents import roles
from xmlsift.errors import UsageError

Layer = Mapping[str, str | list[str]]

_NAME = r"~?[^\W\d][\w.-]*"
_PREFIX = re.compile(rf"(?:^|(?<=[/\[]))@?(?:{_NAME}:(?=[^\W\d]))?")
_STEP = rf"(?:{_NAME}|\*|(?:{_NAME})?\[{_NAME}(?:=[^\s\]/]+)?\])"
_SELECTOR = re.compile(rf"(?:{_STEP}/)?{_STEP}")
_ATTRIBUTE_SELECTOR = re.compile(rf"(?:({_NAME})/)?@({_NAME})")
_RESETS = ("auto", "plain")

# What a name says where no rule does.
_PART_TITLE = re.compile(
    r"(sec|sect|section|chap|chapter|part|fig|figure|table|clause|topic)[-_.]?(title|head|heading)"
)
_OTHER_TITLE = re.compile(r"sub|journal|series|running|alt|trans|abbr|job|source|book|conf|name|person|ref|cit")
_TITLE = re.compile(r"title|titel|titre|t[ií]tulo|titolo|tytul")
_CITING = re.compile(r"cit(?:ed|ations?)(?![a-z])|references?$|^refs$|^related|^bibliography")


class Roles(NamedTuple):
    flow: int = roles.AUTO
    kind: int = roles.PLAIN
    traits: int = 0


def local_name(tag: str) -> str:
    return tag.rpartition(":")[2] or tag


def _listed(selectors: str | list[str]) -> list[str]:
    return selectors.replace(",", " ").split() if isinstance(selectors, str) else [each.strip() for each in selectors]


def read_selectors(listed: str | list[str]) -> list[str]:
    """Less the prefixes, quotes and `@` that people know from XPath."""
    selectors = []
    for written in _listed(listed):
        selectors.append(_PREFIX.sub("", re.sub("[\"']", "", written)))
        if not _SELECTOR.fullmatch(selectors[-1]):
            raise UsageError(
                f"{written!r} is not a selector. Use tag, parent/tag, tag[attribute=word] or [attribute=word]"
            )
    return selectors


def read_attribute_selectors(listed: str | list[str]) -> list[tuple[str, str]]:
    """Pairs of a tag, or "" for any, and an attribute."""
    pairs = []
    for written in _listed(listed):
        if not (found := _ATTRIBUTE_SELECTOR.fullmatch(written)):
            raise UsageError(f"{written!r} is not an attribute. Use tag/@attribute or @attribute")
        pairs.append((found[1] or "", found[2]))
    return pairs


def steps_of(name: str, conditions: Sequence[str]) -> list[str]:
    """The steps that a tag matches, the narrowest first."""
    name = name.lower()
    return [*(f"{tag}[{condition.lower()}]" for condition in conditions for tag in (name, "")), name, "*"]


class Rules:
    """A tag's flow and its kind each come from the first layer to give one. Its traits come from all layers.

    `auto` hides all that later layers say of it, and `plain` all but the flow.
    """

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._layers: list[dict[str, list[str]]] = []
        self.conditions: set[str] = set()
        for layer in layers:
            by_selector: dict[str, list[str]] = {}
            for role, listed in layer.items():
                for written in read_selectors(listed) if role != "text" else ():
                    self.conditions.update(re.findall(r"\[(.+?)\]", written))
                    by_selector.setdefault(written.lower(), []).append(role)
            self._layers.append(by_selector)
        self._selectors = set[str]().union(*self._layers)
        self.parents = {selector.partition("/")[0] for selector in self._selectors if "/" in selector}

    def roles_of(self, parent_steps: Sequence[str], steps: Sequence[str]) -> Roles:
        prefixes = [f"{above}/" for above in parent_steps] + [""]
        selectors = [each for step in steps for prefix in prefixes if (each := prefix + step) in self._selectors]
        flow, kind, traits, is_plain, is_named = None, None, 0, False, False
        for layer in self._layers:
            for named in filter(None, map(layer.get, selectors)):
                is_named = True
                flow = _first(named, roles.FLOWS, roles.IMPLIED_FLOWS) if flow is None else flow
                if not is_plain:
                    kind = _first(named, roles.KINDS) if kind is None else kind
                    traits |= sum(roles.TRAITS.get(role, 0) for role in set(named))
                is_plain = is_plain or any(role in _RESETS for role in named)
        if kind is not None and roles.LEVEL_1 <= kind <= roles.LEVEL_6:
            traits |= roles.HEADING
        return Roles(flow or roles.AUTO, kind or roles.PLAIN, traits if is_named else _traits_by_name(steps[-2]))


def _first(named: list[str], *tables: Mapping[str, int]) -> int | None:
    return next((table[role] for table in tables for role in named if role in table), None)


def _traits_by_name(name: str) -> int:
    if _CITING.search(name):
        return roles.CITED
    if _PART_TITLE.fullmatch(name):
        return roles.HEADING
    if _TITLE.fullmatch(name):
        return roles.LIKELY_TITLE | roles.HEADING
    is_title = name.endswith("title") and not _OTHER_TITLE.search(name)
    return roles.LIKELY_TITLE if is_title else 0
