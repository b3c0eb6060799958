"""Plain XML to Document, under the rules of its vocabulary."""

from html.entities import html5

from xmlsift.documents.document import Document
from xmlsift.documents.kernels.inference import infer_roles
from xmlsift.documents.kernels.markup import Scanner
from xmlsift.documents.rules import Rules, local_name
from xmlsift.documents.settings import ReadSettings
from xmlsift.languages import language_number, require_language

DEFAULT_PROFILE = "default"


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
        scanner = self._scanners.get(profile) or self._scanners.setdefault(profile, self._scanner(profile))
        characters, elements = scanner.scan(xml, self._language)
        self.unknown_entities |= scanner.unknown_entities
        title = infer_roles(characters, elements, len(self.names))
        return Document(xml, profile, characters, elements, self.names, title)

    def _scanner(self, profile: str) -> Scanner:
        profiles = self._settings.profiles
        rules = Rules([self._settings.roles, *(profiles[name].get("roles", {}) for name in (profile, "default"))])
        names, numbers = self.names, self._numbers  # holding `self` would make a cycle, which outlives its index

        def classify(parent: int, tag: str, conditions: list[str]) -> tuple[int, int, int, int]:
            name = local_name(tag)
            if name not in numbers:
                numbers[name] = len(names)
                names.append(name)
            flow, traits = rules.roles_of(names[parent] if parent >= 0 else "", name, conditions)
            declared = [language_number(pair[5:]) for pair in conditions if pair.startswith("lang=")]
            language = declared[0] if declared and declared[0] is not None else -1
            return numbers[name], flow, traits, language

        return Scanner(classify, lambda name: html5.get(f"{name};"), rules.conditions)
