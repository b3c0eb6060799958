"""Documents as sequences of words. The same analysis serves indexing, highlighting and graphs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.document import Document
from xmlsift.documents.kernels.flow import reading_order
from xmlsift.text.kernels.inline_phrases import mark_inline_phrases
from xmlsift.text.kernels.readable import render
from xmlsift.text.kernels.tokens import FIRST_LANGUAGE, Tokenizer
from xmlsift.text.terms import analyzer, normalize

TOKEN = np.dtype([(field, np.int32) for field in ("word", "start", "end", "marks")])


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


class Text:
    """A document with its words. From here on, an element's `first` and `stop` count words."""

    def __init__(self, document: Document, runs: Any, token_rows: Any) -> None:
        self.document = document
        self.token_rows = token_rows
        self._runs = runs

    @cached_property
    def tokens(self) -> NDArray[np.void]:
        """A row a word, in reading order: its number, its offsets and its marks (see marks.py)."""
        return np.frombuffer(self.token_rows, TOKEN)

    def render(self, start: int, end: int) -> tuple[str, NDArray[np.int32]]:
        """The readable text between two offsets, and the place in it of each character (-1: left out)."""
        if not 0 <= start <= end <= self.document.length:
            raise ValueError(f"{start}:{end} is outside the document")
        return render(self.document.characters, self._runs, start, end)

    def readable(self, element: int) -> str:
        """An element's text on one line."""
        row = self.document.elements[element]
        return self.render(int(row["start"]), int(row["end"]))[0].replace("\n", " ")

    @property
    def title(self) -> str:
        return self.readable(self.document.title) if self.document.title >= 0 else ""


class Vocabulary:
    """Analyses documents, numbering their words so that each is stemmed once. One thread at a time."""

    def __init__(self, inline: InlineRule = InlineRule()) -> None:
        self._tokenizer = Tokenizer()
        self._inline = inline

    def __len__(self) -> int:
        return int(self._tokenizer.words.count)

    def analyze(self, document: Document) -> Text:
        characters, table = document.characters, document.element_rows
        runs = reading_order(characters, table)
        tokens = self._tokenizer.tokenize(characters, table, runs)
        mark_inline_phrases(characters, table, tokens, self._inline.min_text, self._inline.min_sibling_text)
        return Text(document, runs, tokens)

    def words(self) -> Words:
        """The words seen so far, with their terms."""
        packed = np.frombuffer(self._tokenizer.words.keys, np.uint8)
        starts = np.concatenate([[0], np.flatnonzero(packed == ord("\n")) + 1])[:-1]
        languages = packed[starts] - np.uint8(FIRST_LANGUAGE)
        written = np.delete(packed, starts).tobytes().decode().split("\n")[:-1]
        forms = [word if word.isascii() else normalize(word) for word in written]
        keys = np.empty(len(forms), np.uint64)
        for language in np.flatnonzero(np.bincount(languages)).tolist():
            rows = np.flatnonzero(languages == language)
            chosen = forms if len(rows) == len(forms) else [forms[row] for row in rows.tolist()]
            keys[rows] = analyzer(language).keys(chosen)
        return Words(forms, languages, keys)
