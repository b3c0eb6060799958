"""The stored documents as analysed text: whole, with their elements, or any stretch of words."""

import threading

import numpy as np

from xmlsift.documents.parser import Parser
from xmlsift.store.snapshot import Snapshot
from xmlsift.text.analysis import InlineRule, Text, Tokenized, Vocabulary, Words


class StoredTexts:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._parser, self._parsing = Parser(snapshot.settings.reading), threading.Lock()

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

    def passage(self, doc: int, first: int, stop: int) -> tuple[Tokenized, Words]:
        """These words of a document, at the cost of no others."""
        (segment, _), text = self._snapshot.segment_of(doc), self._snapshot.text_of(doc)
        numbers, starts, ends, _, marks = text.at(np.arange(first, min(stop, text.words)))
        distinct, rows = np.unique(numbers, return_inverse=True)
        start, end = (starts[0], ends[-1]) if len(numbers) else (0, 0)
        characters = np.frombuffer(text.between(start, end).encode("utf-32-le"), np.uint8)
        tokens = np.column_stack([rows, starts - start, ends - start, marks]).astype(np.int32)
        words = Words.of(segment.forms(distinct), segment.word_languages[distinct])
        return Tokenized(characters, tokens.reshape(-1)), words
