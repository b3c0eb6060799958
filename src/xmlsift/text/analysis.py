"""Documents as sequences of words. The same analysis serves indexing, highlighting and graphs."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents import roles
from xmlsift.documents.document import Document
from xmlsift.text.kernels.inline_phrases import mark_inline_phrases
from xmlsift.text.kernels.layout import lay_out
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
    """A document laid out for reading, with its words. An element's `first` and `stop` now count words.

    A *place* is a position in the readable text. An *offset* is one in the document's text nodes.
    """

    def __init__(self, document: Document, characters: Any, token_rows: Any) -> None:
        self.document = document
        self.characters = characters  # of the readable text, 32 bits each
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

    def stretch_of(self, element: int) -> tuple[int, int]:
        """Where an element starts and ends in the readable text."""
        row = self.document.elements[element]
        return int(row["shown_start"]), int(max(row["shown_start"], row["shown_end"]))

    def line(self, element: int) -> str:
        """An element's text on one line."""
        return " ".join(self.between(*self.stretch_of(element)).split())

    @cached_property
    def furniture(self) -> list[tuple[int, int]]:
        """The stretches of credits and navigation, in order."""
        elements = self.document.elements
        starts, traits = elements["shown_start"], elements["traits"]
        rows = np.flatnonzero(traits & roles.FURNITURE)
        rows = rows[elements["zone"][rows] == roles.MINOR_ZONE]
        body = sorted(starts[traits & roles.MAIN != 0].tolist())  # an unclosed menu may hold the whole page
        stretches = sorted(zip(starts[rows].tolist(), elements["shown_end"][rows].tolist(), strict=True))
        return [(start, end) for start, end in stretches if bisect_left(body, start) == bisect_left(body, end)]

    @cached_property
    def sources(self) -> NDArray[np.int32]:
        """For each place, where its character is among the document's; -1 if the layout added it."""
        return np.frombuffer(lay_out(self.document, self.document.element_rows.copy(), True).sources, np.int32)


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
        return Text(document, written.shown, tokens)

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
