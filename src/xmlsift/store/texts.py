"""The stored documents, as analysed text."""

import threading

from xmlsift.documents.parser import Parser
from xmlsift.store.snapshot import Snapshot
from xmlsift.text.analysis import InlineRule, Text, Vocabulary


class StoredTexts:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._parser, self._parsing = Parser(snapshot.settings.reading), threading.Lock()

    @property
    def tag_names(self) -> list[str]:
        """By the numbers that the texts use."""
        return self._parser.names

    def vocabulary(self) -> Vocabulary:
        layout = self._snapshot.settings.layout
        return Vocabulary(InlineRule(layout.min_inline, layout.min_sibling))

    def text(self, doc: int, vocabulary: Vocabulary | None = None) -> Text:
        """Analyses a stored document again, which gives the positions that the index has."""
        segment, local = self._snapshot.segment_of(doc)
        xml, profile = segment.xml(local)
        with self._parsing:
            document = self._parser.parse(xml, profile)
        return (self.vocabulary() if vocabulary is None else vocabulary).analyze(document)
