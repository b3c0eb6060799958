"""Documents as sequences of words. The same analysis serves indexing, highlighting and graphs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.document import Document
from xmlsift.text.kernels.inline_phrases import mark_inline_phrases
from xmlsift.text.kernels.layout import lay_out
from xmlsift.text.kernels.tokens import Tokenizer, key_columns
from xmlsift.text.terms import analyzer

TOKEN = np.dtype([(field, np.int32) for field in ("word", "start", "end", "marks")])
COPY = np.dtype([(field, np.int32) for field in ("source", "start", "length")])


@dataclass(frozen=True)
class InlineRule:
    """How many characters an element needs, in it and in a text node beside it, to be an inline phrase."""

    min_text: int = 3
    min_sibling_text: int = 5


@dataclass(frozen=True)
class Words:
    """Columns with a row for each word number. Spellings that differ in case may share a form."""

    forms: list[str]
    languages: NDArray[np.uint8]
    keys: NDArray[np.uint64]

    @classmethod
    def of(cls, forms: list[str], languages: NDArray[np.uint8]) -> Self:
        keys = np.empty(len(forms), np.uint64)
        for language in np.flatnonzero(np.bincount(languages)).tolist():
            rows = np.flatnonzero(languages == language)
            chosen = forms if len(rows) == len(forms) else [forms[row] for row in rows.tolist()]
            keys[rows] = analyzer(language).keys(chosen)
        return cls(forms, languages, keys)


class Tokenized:
    """A readable text, with its words. A *place* is a position in it."""

    def __init__(self, characters: Any, token_rows: Any) -> None:
        self.characters = characters  # 32 bits each
        self.token_rows = token_rows

    @cached_property
    def tokens(self) -> NDArray[np.void]:
        """A row a word: its number, its places and its marks (see marks.py)."""
        return np.frombuffer(self.token_rows, TOKEN)

    @cached_property
    def readable(self) -> str:
        return str(self.characters, "utf-32-le", "replace")

    def between(self, start: int, end: int) -> str:
        return str(memoryview(self.characters)[4 * start : 4 * end], "utf-32-le", "replace")


class Text(Tokenized):
    """A document laid out for reading. An element's `first` and `stop` now count words.

    An *offset* is a position in the document's text nodes.
    """

    def __init__(self, document: Document, characters: Any, token_rows: Any, copy_rows: Any) -> None:
        super().__init__(characters, token_rows)
        self.document, self.copy_rows = document, copy_rows

    def stretch_of(self, element: int) -> tuple[int, int]:
        """Where an element starts and ends in the readable text."""
        row = self.document.elements[element]
        return int(row["shown_start"]), int(max(row["shown_start"], row["shown_end"]))

    @cached_property
    def copies(self) -> NDArray[np.void]:
        """The stretches that are taken over from the document's text as they are, in the order of their places."""
        return np.frombuffer(self.copy_rows, COPY)

    @cached_property
    def sources(self) -> NDArray[np.int32]:
        """For each place, where its character is among the document's; -1 if the layout added it."""
        lengths, sources = self.copies["length"], np.full(self.characters.size // 4, -1, np.int32)
        steps = np.arange(lengths.sum(), dtype=np.int32) - np.repeat(lengths.cumsum(dtype=np.int32) - lengths, lengths)
        sources[np.repeat(self.copies["start"], lengths) + steps] = np.repeat(self.copies["source"], lengths) + steps
        return sources


class Vocabulary:
    """Analyses documents, numbering their words so that each is stemmed once. One thread at a time."""

    def __init__(self, inline: InlineRule = InlineRule()) -> None:
        self._tokenizer = Tokenizer()
        self._inline = inline

    def __len__(self) -> int:
        return int(self._tokenizer.words.count)

    def analyze(self, document: Document) -> Text:
        characters, table = document.characters, document.element_rows
        written = lay_out(document, table)
        tokens = self._tokenizer.tokenize(written.shown, table, written.runs)
        mark_inline_phrases(characters, table, tokens, self._inline.min_text, self._inline.min_sibling_text)
        return Text(document, written.shown, tokens, written.copies)

    @property
    def written(self) -> Any:
        """The keys of the words seen so far (see kernels/tokens.py), a line each."""
        return self._tokenizer.words.keys

    def words(self) -> Words:
        """The words seen so far, with their terms."""
        return Words.of(*key_columns(self.written))
