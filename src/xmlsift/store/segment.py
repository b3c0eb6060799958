"""A segment: an immutable file with all that its own documents determine."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.sources.naming import Origin
from xmlsift.languages import ENGLISH, LANGUAGES
from xmlsift.store import layout
from xmlsift.store.columns import Blocks, strings_in
from xmlsift.store.files import ArrayFile, FileRef
from xmlsift.store.kernels.fields import FieldTable
from xmlsift.store.kernels.lists import read_lists
from xmlsift.store.kernels.pages import region_of
from xmlsift.store.kernels.reader import SegmentReader
from xmlsift.store.kernels.stored_text import StoredText
from xmlsift.store.kernels.strings import Strings
from xmlsift.store.kernels.tables import Table
from xmlsift.store.markup import Markup
from xmlsift.store.places import place_of
from xmlsift.text.kernels.forms import forms_of
from xmlsift.text.terms import analyzer, changed_analyzers

Ints = NDArray[np.int64]
Keys = NDArray[np.uint64]

_COMMON_WORDS = 2000


class Segment:
    """Documents and positions are numbered from 0 within it. Opening costs the same at any size."""

    def __init__(self, folder: Path, ref: FileRef) -> None:
        self.file = ArrayFile(folder, ref)
        self.reader = SegmentReader(self.file)
        self.count: int = self.reader.count
        self.names = Strings(self.file, "names")
        self.word_starts = self.file["word_starts"]
        self.forward = self.reader.forward
        self.analyzers: dict[str, str] = self.file.facts["analyzers"]
        self.memory_to_build: int = self.file.facts["memory"]

    @cached_property
    def keys(self) -> Keys:
        """Sorted. A term's number is its row."""
        return self.file["keys"]

    def term_counts(self, terms: Ints) -> tuple[Ints, Ints]:
        """How often each occurs, and in how many fragments."""
        column = self.reader.terms.column
        return column(layout.TERM_OCCURRENCES, terms), column(layout.TERM_FRAGMENTS, terms)

    @cached_property
    def _spellings(self) -> NDArray[np.uint32]:
        table, counts = self.reader.spellings, np.diff(self.reader.terms.column(layout.TERM_FIRST_SPELLING))
        rows = np.flatnonzero(table.column(layout.SPELLING_SHAPE) == layout.WRITTEN)
        words, by_word = table.column(layout.SPELLING_WORD, rows), np.empty((2, len(rows)), np.uint32)
        by_word[0, words] = np.repeat(np.arange(len(counts)), counts)[rows]
        by_word[1, words] = table.column(layout.SPELLING_VARIANT, rows)
        return by_word

    @cached_property
    def word_terms(self) -> NDArray[np.uint32]:
        """For each word as written, by its number in the forward stream."""
        return self.file["word_terms"] if "word_terms" in self.file else self._spellings[0]

    @property
    def word_variants(self) -> NDArray[np.uint32]:
        return self._spellings[1]  # type: ignore[no-any-return]

    @cached_property
    def word_languages(self) -> NDArray[np.uint8]:
        return self.file["word_languages"]

    def english_words(self) -> float:
        """About how many of its words are English. Text that names no language is read as English, in any script."""
        occurrences = self.term_counts(np.arange(len(self.keys)))[0]
        common = np.arange(min(len(self.word_terms), _COMMON_WORDS))
        counts = occurrences[self.word_terms[common]]
        is_english = (self.word_languages[common] == ENGLISH) & np.array(
            list(map(str.isascii, self.forms(common))), bool
        )
        return float(self.forward.count * counts[is_english].sum() / max(counts.sum(), 1))

    def forms(self, words: Ints) -> list[str]:
        return forms_of(self.forward.words.lines(words), self.word_languages[words])

    def sequence(self) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
        """The term of the word at every position, and its marks."""
        return self.forward.translated(self.word_terms)  # type: ignore[no-any-return]

    @cached_property
    def tag_names(self) -> list[str]:
        return strings_in(self.file["tag_names"])

    @cached_property
    def markup(self) -> Markup:
        return Markup(self.file, self.tag_names)

    @cached_property
    def fields(self) -> FieldTable:
        return FieldTable(self.file)

    @cached_property
    def _fragments(self) -> Table:
        return Table(self.file.region("fragments"))

    @property
    def fragment_count(self) -> int:
        return len(self._fragments)

    def fragment(self, number: int) -> tuple[int, int, int]:
        """Its offset, its length, and the unit that is or holds it."""
        row = self._fragments.row(number)
        return row[layout.FRAGMENT_OFFSET], row[layout.FRAGMENT_LENGTH], row[layout.FRAGMENT_UNIT]

    def fragment_lengths(self) -> Ints:
        return self._fragments.column(layout.FRAGMENT_LENGTH)

    def xml(self, doc: int) -> tuple[bytes, str]:
        """A document's plain XML and the name of its profile."""
        text = StoredText(self.reader, doc)
        profile = self.file.facts["profiles"][self.file.region("profiles").read(doc, doc + 1)[0]]
        return self.markup.xml(doc, text.between(0, text.length)), profile

    def origin(self, doc: int) -> Origin:
        return Origin(self.names[doc], Strings(self.file, "members")[doc], bool(self.file["is_record"][doc]))

    def records_in(self, profiles: list[str]) -> NDArray[np.bool_]:
        """Which documents are records in one of these vocabularies."""
        is_wanted = np.isin(self.file.facts["profiles"], profiles)
        return np.logical_and(is_wanted[self.file["profiles"]], self.file["is_record"])  # type: ignore[no-any-return]

    def changed_languages(self) -> list[str]:
        """Another version of a stemmer or stop list will do if it gives every indexed word the same term."""
        changed = []
        for code in changed_analyzers(self.analyzers):
            words = np.flatnonzero(self.word_languages == LANGUAGES.index(code))
            forms = self.forms(words)
            if (analyzer(LANGUAGES.index(code)).keys(forms) != self.keys[self.word_terms[words]]).any():
                changed.append(code)
        return changed

    def places(self, positions: NDArray[Any]) -> Ints:
        """Positions in the segment as places (see places.py), by its own document numbers."""
        docs = self.word_starts.searchsorted(positions, "right").astype(np.int64) - 1
        return place_of(docs, positions - self.word_starts[docs])

    @cached_property
    def _sentence_starts(self) -> NDArray[np.uint32]:
        return self.forward.sentence_starts()  # type: ignore[no-any-return]

    def sentence_places(self, sentences: NDArray[Any]) -> Ints:
        """Where they start, by their numbers in the segment."""
        return self.places(self._sentence_starts[sentences])

    def fragment_positions(self) -> Ints:
        """Where each fragment starts in the segment, and then where the last one ends."""
        doc_starts = np.repeat(self.word_starts[:-1], np.diff(self.file["fragment_starts"]))
        return np.append(doc_starts + self._fragments.column(layout.FRAGMENT_FIRST), self.word_starts[-1])

    @cached_property
    def _extent_starts(self) -> NDArray[np.uint32]:
        return self.file["extent_starts"]

    def has_extents(self, tag: int) -> bool:
        return bool(self._extent_starts[tag] < self._extent_starts[tag + 1])

    def extents(self, tag: int) -> Ints:
        """The span of each element with this name that holds a word. The reference is its depth."""
        blocks, starts, columns = Blocks(self.file, "extents"), self._extent_starts, []
        for column in range(3):
            row = column * len(self.tag_names) + tag
            data = blocks.read(int(starts[row]), int(starts[row + 1]))
            columns.append(read_lists(region_of(data), np.array([0]), np.array([len(data)]), column == 0)[0])
        first = self.places(columns[0])
        return np.column_stack([first, first + columns[1], columns[2]])


def english_share(segments: list[Segment]) -> float:
    words = sum(segment.forward.count for segment in segments)
    return sum(segment.english_words() for segment in segments) / words if words else 1.0
