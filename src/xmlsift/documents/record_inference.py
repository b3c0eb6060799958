"""Tells from the start of a file in an unknown vocabulary whether it is one work or many records, and their ids."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice

import numpy as np

from xmlsift.documents import roles
from xmlsift.documents.document import Document, start_tag_attributes

_RECORD_NAME = re.compile(r"(.*[-_])?(record|rec|doc|document|row|item|entry|post|message|result|product)|.+record")
_COLLECTION_NAME = re.compile(
    r".*(collection|catalog|catalogue|corpus|set|list|records|export|dump|database|library|archive|feed|results|data)"
    r"|root|rdf|db|all|shelf|channel"
)
_PART_NAME = re.compile(
    r"(sub)?(chap(ter|itre)?|kapitel|cap[ií]t[ou]lo|sec(tion|t\d?)?|abschnitt|part|teil|div\d?|act|scene|canto|stanza)"
    r"|verse|page|slide|step|clause|paragraph|speech|sp|s|sentence|u|turn|lg|body|text|front|back|.*(block|region|line)"
)
_ID_NAME = re.compile(r"(.*[-_.])?id|.*[a-z]I[dD]|[A-Z]+ID")
_DEEPEST_CONTAINER = 3
_RECORDS_SAMPLED = 50
_MOST_OF = 0.6
_PROSE = 40  # characters
_LONGEST_ID = 200


def record_names(start: Document, supply: Callable[[bytes], bytes]) -> list[str]:
    """The tags of the records; none if it is one work. `start` may be cut short; see Supplier for `supply`."""
    sizes = start.elements["source_end"] - start.elements["source_start"]
    container = 0
    for _ in range(_DEEPEST_CONTAINER):
        children = np.flatnonzero(start.elements["parent"] == container)
        is_mixed = start.elements["own_text"][container] or start.elements["kind"][container] != roles.PLAIN
        if is_mixed or not len(children):
            return []
        names = start.elements["name"][children]
        main = children[names == np.bincount(names, np.maximum(sizes[children], 1)).argmax()]
        sample = main.tolist()[:_RECORDS_SAMPLED]
        if _are_records(start, container, sample) and _most(_has_words(start, member, supply) for member in sample):
            return _with_siblings(start, int(main[0]), children.tolist())
        if len(main) > 1 or sizes[main[0]] < _MOST_OF * sizes[children].sum():
            return []
        container = int(main[0])
    return []


def _are_records(start: Document, container: int, members: list[int]) -> bool:
    elements = start.elements
    name, outer = start.name(members[0]).lower(), start.name(container).lower()
    is_plural = outer in (f"{name}s", f"{name}es", f"{name[:-1]}ies")
    is_collection = is_plural or _COLLECTION_NAME.fullmatch(outer) is not None
    is_named_so = _RECORD_NAME.fullmatch(name) is not None
    if len(members) == 1:
        return name == "record" and outer != name and (is_collection or "record" in outer)
    if not is_named_so and (elements["kind"][members[0]] != roles.PLAIN or name in ("p", "para", "dl", "blockquote")):
        return False
    if _PART_NAME.fullmatch(name) and not (name in ("page", "text") and is_collection):
        return False
    fields = [_fields(start, member) for member in members]
    is_work = _has_own_title(start, members[0])
    if is_named_so or is_collection:
        # A titled work has lists of its own, such as a recipe's ingredients.
        is_substantial = _most(len(found) > 1 for found in fields)
        return is_substantial and (container == 0 or outer == "channel") if is_work else _most(map(bool, fields))
    return not is_work and _most(
        len(found) > 1 and not _is_prose(start, at) for found, at in zip(fields, members, strict=True)
    )


def _has_words(start: Document, member: int, supply: Callable[[bytes], bytes]) -> bool:
    xml = start.xml[start.elements["source_start"][member] : start.elements["source_end"][member]]
    return bool(start.text_of(member).strip()) or supply(xml) != xml


def _most(tests: Iterable[bool]) -> bool:
    results = list(tests)
    return sum(results) >= _MOST_OF * len(results)


def _fields(start: Document, member: int) -> set[str]:
    """The names of its attributes, and of its children unless they are in running text."""
    children = () if start.elements["own_text"][member] else islice(start.children(member), 100)
    return {*map(start.name, children), *(f"@{name}" for name in start.attributes(member))} - {"~text", "~text-only"}


def _is_prose(start: Document, member: int) -> bool:
    """Whether it is mostly several paragraphs of its own, as a chapter is."""
    elements = start.elements
    children = [child for child in start.children(member) if elements["own_text"][child] >= _PROSE]
    return max(Counter(elements["name"][children].tolist()).values(), default=0) > 1


def _has_own_title(start: Document, first: int) -> bool:
    """A title before the first member: one known as such, or a text with the name that opens each of them."""
    elements = start.elements
    if 0 <= start.title < first:
        return True
    opener = elements["name"][first + 1] if first + 1 < elements["after"][first] else -1
    before = elements[1:first]
    return bool(
        ((before["name"] == opener) & (before["own_text"] > 0) & (before["depth"] <= elements["depth"][first])).any()
    )


def _with_siblings(start: Document, first: int, children: list[int]) -> list[str]:
    """Records of other kinds have much the same fields, as the books among a bibliography's articles do."""
    names, fields = {start.name(first): None}, _fields(start, first)
    tried = set(names)
    for child in children:
        if (name := start.name(child)) not in tried:
            tried.add(name)
            # The channel of a feed has the fields of an item, but stands first and alone.
            is_header = (
                child < first and start.elements["name"][children].tolist().count(start.elements["name"][child]) == 1
            )
            if len(fields & _fields(start, child)) > 1 + is_header:
                names[name] = None
    return list(names)


class RecordIds:
    """Finds the ids of one parser's records. `tags` are elements or `@attributes`, the best first."""

    def __init__(self, tags: Sequence[str]) -> None:
        self._tags = [(tag.startswith("@"), tag.lstrip("@").rpartition(":")[2].lower()) for tag in dict.fromkeys(tags)]
        self._numbers: dict[str, list[int]] = {}  # of each name in lower case
        self._names_seen = 0

    def of(self, record: Document) -> str:
        """Failing the tags, an attribute or a first child that is named like an id; or else nothing."""
        written, _ = start_tag_attributes(record.xml)
        attributes = record.attributes(0) if written else {}
        opener = record.name(1).lower() if len(record.elements) > 1 else ""
        for is_attribute, name in self._tags:
            if is_attribute:
                values = [attributes.get(name, "")]
            else:  # mostly the first child, which is quick to try
                values = [record.text_of(1)] if name == opener else self.values(record, name)[:1]
            # Some vocabularies give every record its own tag's name as an id.
            if values and 0 < len(value := values[0].strip()) <= _LONGEST_ID and value != record.name(0):
                return value
        likely = [value for name, value in written.items() if _ID_NAME.fullmatch(name)][::-1]
        likely += [record.text_of(1)] if len(record.elements) > 1 and _ID_NAME.fullmatch(record.name(1)) else []
        return next((value.strip() for value in likely if 0 < len(value.strip()) <= _LONGEST_ID), "")

    def all_of(self, record: Document) -> list[str]:
        """The ids that a notice of deletion lists."""
        found = (self.values(record, name) for is_attribute, name in self._tags if not is_attribute)
        return [value.strip() for value in next(filter(None, found), [])]

    def values(self, record: Document, name: str) -> list[str]:
        """The texts of the shallowest elements with a name. Deeper ones are the ids of authors and the like."""
        for number in range(self._names_seen, len(record.names)):
            self._numbers.setdefault(record.names[number].lower(), []).append(number)
        self._names_seen = len(record.names)
        names, depths = record.elements["name"], record.elements["depth"]
        found = [at for number in self._numbers.get(name, ()) for at in (names == number).nonzero()[0].tolist() if at]
        least = min(depths[found].tolist(), default=0) if len(found) > 1 else None
        return [record.text_of(at) for at in found if least is None or depths[at] == least]
