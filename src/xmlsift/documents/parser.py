"""Plain XML to Document, under the rules of its vocabulary."""

from html.entities import html5
from typing import Any

from xmlsift.documents import roles
from xmlsift.documents.document import Document
from xmlsift.documents.kernels.inference import settle_flows, survey
from xmlsift.documents.kernels.markup import Scanner
from xmlsift.documents.kernels.repeats import skip_repeats
from xmlsift.documents.kernels.structures import settle_containers, settle_openers
from xmlsift.documents.kernels.zones import assign_zones
from xmlsift.documents.rules import Rules, local_name, steps_of
from xmlsift.documents.settings import DEFAULT_PROFILE, ReadSettings
from xmlsift.languages import known_language, language_number, require_language

_LANGUAGE_ATTRIBUTES = ("language", "ident", "code", "value")
_LONGEST_LANGUAGE = 60  # characters, indentation included


class Parser:
    """One thread at a time. Its documents share one numbering of tag names."""

    def __init__(self, settings: ReadSettings) -> None:
        self.names: list[str] = []
        self.unknown_entities: set[str] = set()
        self._numbers: dict[str, int] = {}
        self._settings = settings
        self._language = require_language(settings.language)
        self._scanners: dict[str, Scanner] = {}

    def parse(self, xml: bytes, profile: str = DEFAULT_PROFILE) -> Document:
        """Raises NotPlainError unless the XML is plain (see kernels/markup.py)."""
        scanner = self._scanner(profile)
        scanned = scanner.scan(xml)
        self.unknown_entities |= scanner.unknown_entities
        return self._document(xml, profile, *scanned)

    def parse_start(self, xml: bytes, profile: str = DEFAULT_PROFILE) -> Document:
        """The root element, as far as it can be read."""
        return self._document(xml, profile, *self._scanner(profile).scan_start(xml))

    def _document(self, xml: bytes, profile: str, characters: Any, elements: Any) -> Document:
        document = Document(xml, profile, characters, elements, self.names)
        tallies, names_language, traits = survey(elements, len(self.names))
        document.has_supplied_text = bool(traits & roles.SUPPLIED)
        skip_repeats(characters, elements)
        settle_containers(characters, elements)
        settle_flows(characters, elements, tallies)
        settle_openers(characters, elements)
        language = _language_named_by(document, names_language) if names_language >= 0 else None
        document.title = assign_zones(elements, self._language if language is None else language)
        return document

    def _scanner(self, profile: str) -> Scanner:
        if profile in self._scanners:
            return self._scanners[profile]
        rules = Rules(self._settings.layers(profile))
        names, numbers = self.names, self._numbers  # holding `self` would make a cycle, which outlives its index
        contexts: list[list[str]] = []  # the steps of a parent that some rule names

        def classify(context: int, tag: str, conditions: list[str]) -> tuple[int, ...]:
            name = local_name(tag)
            if name not in numbers:
                numbers[name] = len(names)
                names.append(name)
            steps = steps_of(name, conditions)
            found = rules.roles_of(contexts[context] if context >= 0 else (), steps)
            as_parent = [step for step in steps if step in rules.parents]
            if as_parent and as_parent not in contexts:
                contexts.append(as_parent)
            traits = found.traits | (roles.SUPPLIED if name.startswith("~text") else 0)
            language = _declared_language(conditions, found.kind)
            return (
                numbers[name],
                contexts.index(as_parent) if as_parent else -1,
                found.flow,
                found.kind,
                traits,
                language,
            )

        scanner = self._scanners[profile] = Scanner(classify, lambda name: html5.get(f"{name};"), rules.conditions)
        return scanner


def _declared_language(conditions: list[str], kind: int) -> int:
    for attribute, _, value in (condition.partition("=") for condition in conditions):
        # `lang` is surely a language's code. `language` may name a programming language.
        if attribute.lower() == "lang" and (number := language_number(value)) is not None:
            return number
        is_spoken = attribute.endswith(("language", "Language")) and kind not in (roles.CODE, roles.LITERAL)
        if is_spoken and kind != roles.LANGUAGE and (number := known_language(value)) is not None:
            return number
    return -1


def _language_named_by(document: Document, element: int) -> int | None:
    attributes = document.attributes(element)
    values = [*map(attributes.get, _LANGUAGE_ATTRIBUTES), document.text_of(element)[:_LONGEST_LANGUAGE]]
    return next((number for value in values if value and (number := known_language(value)) is not None), None)
