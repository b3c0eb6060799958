"""A document's fields, such as its authors and year, and those of its parts, such as the speaker and the page."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xmlsift.documents.field_rules import FieldRule, Path, read_rules
from xmlsift.documents.settings import DEFAULT_PROFILE, ReadSettings
from xmlsift.languages import ENGLISH, LANGUAGES, UNDETERMINED, language_code
from xmlsift.text.analysis import Text
from xmlsift.text.dates import iso_date
from xmlsift.text.kernels.paths import Navigator, Route

LISTS = ("author", "keyword")
DATES = ("date", "year")
STANDARD = ("author", "year", "date", "source", "doi", "url", "keyword", "language", "folder", "speaker", "page")
# Fields that no user sees: the dates that could not be read, and the names of a record's values that are too long.
UNREAD_DATES, LONG_VALUES = "~dates", "~long"
LONGEST_VALUE = 200  # characters, of a record's value that is a field

_SAMPLE = 400  # characters
_DOI = re.compile(r"(?<![\w.])10\.\d{4,9}/\S+")


class Part(NamedTuple):
    """Some words of a document. The first `lead` of them give the value, as the name before a speech does."""

    first: int
    stop: int
    lead: int
    values: list[str]


class Fields(NamedTuple):
    of_document: dict[str, list[str]]
    of_parts: dict[str, list[Part]]  # in order, and apart
    of_milestones: dict[str, list[Part]]


class _Rule(NamedTuple):
    name: str
    routes: list[Route]
    parts: Route | None
    is_milestone: bool
    is_guess: bool  # a profile's, which may lead to other things too, as an identifier may be a DOI or not


def _authors(value: str, is_guess: bool) -> list[str]:
    return value.partition("\n")[0].rstrip(",").split(";")


def _doi(value: str, is_guess: bool) -> list[str]:
    found = _DOI.search(value)
    return [found[0]] if found else [] if is_guess else [value]


_CLEANERS: dict[str, Callable[[str, bool], list[str]]] = {
    "author": _authors,
    "keyword": lambda value, _: re.split("[;\n]", value),
    "doi": _doi,
    "url": lambda value, is_guess: [value] if "://" in value or not is_guess else [],
    "language": lambda value, _: [language_code(value)],
    "speaker": lambda value, _: value.replace("#", ";").rstrip(".:,").split(";"),
    "who": lambda value, _: value.replace("#", "").split(),
}


def _cleaned(name: str, values: list[str], is_guess: bool) -> list[str]:
    if clean := _CLEANERS.get(name):
        values = [each for value in values for each in clean(value, is_guess)]
    return list(dict.fromkeys(filter(None, [" ".join(value.split()) for value in values])))


def _own_name(name: str) -> str:
    return name.lower() if name.lower() in STANDARD else name


def _rules_of(settings: ReadSettings, profile: str) -> list[_Rule]:
    def ready(name: str, rule: FieldRule, is_guess: bool) -> _Rule:
        def route(path: Path) -> Route:
            """A profile's path keeps out of cited works, unless it leads from the root of a known vocabulary."""
            is_sure = "fields" in settings.profiles[profile] and profile != DEFAULT_PROFILE and path.is_anchored
            return Route(path, is_guess and not is_sure)

        return _Rule(name, list(map(route, rule.paths)), rule.parts and route(rule.parts), rule.is_milestone, is_guess)

    table = settings.profiles[profile].get("fields", settings.profiles[DEFAULT_PROFILE]["fields"])
    own = [ready(_own_name(name), rule, False) for name, rule in read_rules(settings.fields).items()]
    return own + [ready(name, rule, True) for name, rule in read_rules(table).items()]


class FieldReader:
    """For the documents of one parser. The user's rules come before the profile's."""

    def __init__(self, settings: ReadSettings) -> None:
        self._profiles, self._rules = settings.profiles, cache(partial(_rules_of, settings))

    def read(self, text: Text) -> Fields:
        navigator, profile = Navigator(text), text.document.profile
        fields = found, of_parts, of_milestones = Fields({}, {}, {})
        columns = self._profiles[profile].get("values-are-fields-except")
        for rule in self._rules(profile):
            if rule.name in found or rule.name in of_parts or rule.name in of_milestones:
                continue
            if rule.parts is None:
                if values := _document_values(navigator, rule):
                    found[rule.name] = values
            elif parts := _milestones(navigator, rule, text) if rule.is_milestone else _parts(navigator, rule):
                (of_milestones if rule.is_milestone else of_parts)[rule.name] = parts
        if columns is not None:
            _add_record_values(navigator, columns, found)
        _settle_dates(found)
        if "keyword" in found and len(found["keyword"]) == 1 and profile in ("html", "rows"):
            found["keyword"] = _cleaned("", found["keyword"][0].split(","), False)
        if "language" not in found and _may_be_in(text, navigator.language()):
            found["language"] = [LANGUAGES[navigator.language()]]
        return fields


def _may_be_in(text: Text, language: int) -> bool:
    """A document that names no language is read in the default one, which its script can belie."""
    if language != ENGLISH:
        return language != UNDETERMINED
    middle = text.characters.size // 8
    sample = text.between(middle, middle + _SAMPLE)
    return sample.isascii() or 2 * len(sample.encode("ascii", "ignore")) > len(sample)


def _first_values(navigator: Navigator, rule: _Rule, start: int = -1) -> tuple[list[str], int]:
    """Also gives the last element that they come from."""
    for route in rule.routes:
        if (found := navigator.values(route, start)) and (
            values := _cleaned(rule.name, [value for value, _ in found], rule.is_guess)
        ):
            return values, found[-1][1]
    return [], start


def _document_values(navigator: Navigator, rule: _Rule) -> list[str]:
    if rule.name in DATES:
        return [value for route in rule.routes for value, _ in navigator.values(route)]
    values = _first_values(navigator, rule)[0]
    return values[:1] if rule.name in STANDARD and rule.name not in LISTS else values


def _add_record_values(navigator: Navigator, excepted: list[str], found: dict[str, list[str]]) -> None:
    own: dict[str, list[str]] = {}
    for name, value in navigator.leaves(LONGEST_VALUE):
        if name.lower() not in excepted and (name := _own_name(name)) not in found:
            own.setdefault(LONG_VALUES if value is None else name, []).append(value or name)
    for name, values in own.items():
        if values := _cleaned(name, values, False):
            found[name] = values


def _settle_dates(found: dict[str, list[str]]) -> None:
    """The first that can be read counts, or another that says the same more exactly."""
    if "date" not in found and "year" not in found:
        return
    written = found.pop("date", []), found.pop("year", [])
    dates, years = ([date for date in map(iso_date, own) if date] for own in written)
    if dates or years:
        found["date"] = [max((date for date in dates + years if date.startswith((dates or years)[0])), key=len)]
        found["year"] = [(years or dates)[0][:4].lstrip("0")]
    else:
        found[UNREAD_DATES] = [" ".join((written[0] or written[1])[0][:LONGEST_VALUE].split())]


def _parts(navigator: Navigator, rule: _Rule) -> list[Part]:
    parts = []
    for element in navigator.find(rule.parts):
        (first, stop), (values, source) = navigator.words_of(element), _first_values(navigator, rule, element)
        if values and first < stop:
            is_label = rule.name == "speaker" and source != element
            parts.append(Part(first, stop, max(navigator.words_of(source)[1] - first, 0) * is_label, values))
    return list(_apart(sorted(parts, key=lambda part: (part.first, -part.stop))))


def _apart(parts: list[Part]) -> Iterator[Part]:
    """Where parts lie within each other, the words are the innermost's."""
    around: list[Part] = []
    at = 0
    for part in [*parts, None]:
        while around:
            outer = around[-1]
            stop = min(outer.stop, part.first) if part else outer.stop
            if at < stop:
                yield Part(at, stop, min(max(outer.first + outer.lead - at, 0), stop - at), outer.values)
                at = stop
            if outer.stop > stop:
                break
            around.pop()
        if part:
            around.append(part)
            at = max(at, part.first)


def _milestones(navigator: Navigator, rule: _Rule, text: Text) -> list[Part]:
    """Each starts at the first word after it."""
    if not (elements := navigator.find(rule.parts)):
        return []
    copies = text.copies[text.copies["source"].argsort()]
    places = np.minimum.accumulate(np.append(copies["start"], len(text.readable))[::-1])[::-1]  # notes are moved
    following = copies["source"].searchsorted(text.document.elements["start"][elements])
    firsts = [*text.tokens["start"].searchsorted(places[following]).tolist(), len(text.tokens)]
    values = (_first_values(navigator, rule, element)[0] for element in elements)
    return [
        Part(first, stop, 0, own)
        for (first, stop), own in zip(pairwise(firsts), values, strict=True)
        if own and first < stop
    ]
