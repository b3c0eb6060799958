"""A segment: an immutable file with all that its own documents determine."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.sources.naming import Origin
from xmlsift.errors import DamagedIndexError
from xmlsift.languages import LANGUAGES
from xmlsift.store.columns import Blocks, BlockWriter, offsets_of, string_arrays
from xmlsift.store.files import ArrayFile, Compressed, FileRef, write_file
from xmlsift.store.kernels.bits import Table, pack_table
from xmlsift.store.kernels.inversion import invert
from xmlsift.store.kernels.lists import read_lists, write_lists
from xmlsift.store.kernels.postings import SegmentReader
from xmlsift.store.kernels.strings import Strings
from xmlsift.store.places import place_of
from xmlsift.text import marks as word_marks
from xmlsift.text.terms import analyzer, changed_analyzers

Ints = NDArray[np.int64]
Keys = NDArray[np.uint64]

XML_BLOCK = 1 << 18
_EXTENT_BLOCK = 1 << 15
# Columns of the table of terms, after the first bit and the number of documents.
OCCURRENCES, FRAGMENTS = 2, 3


class Lexicon(NamedTuple):
    """Each word as written (in lower case), with its language, its term's key, and how often it occurs."""

    forms: list[str]
    languages: NDArray[np.uint8]
    keys: Keys
    counts: NDArray[np.uint32]


@dataclass(frozen=True)
class SegmentContents:
    """Rows are described where they are made, in indexer/kernels/accumulator.py."""

    origins: list[Origin]
    profiles: list[str]
    xml: BlockWriter
    sizes: NDArray[np.uint32]  # a row a document: words, units, fragments, bytes of XML
    keys: Keys  # sorted; a term's number is its row
    occurrences: Ints
    fragment_frequencies: Ints
    terms: NDArray[np.uint32]  # a row a word
    marks: NDArray[np.uint8]
    lexicon: Lexicon
    aliases: Keys  # rows of a spelling's key and its term's key
    tag_names: list[str]
    tag_counts: NDArray[np.int32]  # see kernels/tag_counts.py
    units: NDArray[np.uint32]
    fragments: NDArray[np.uint32]
    extents: NDArray[np.uint32]
    analyzers: dict[str, str]  # language code -> fingerprint


def write_segment(folder: Path, contents: SegmentContents) -> FileRef:
    words, units, fragments, xml_sizes = contents.sizes.T
    word_starts = offsets_of(words, np.uint32)
    position_bits = np.frexp(np.maximum(words, 2) - 1)[1].astype(np.uint8)
    postings, first_bits, frequencies = invert(
        contents.terms, contents.marks, word_starts, position_bits, contents.occurrences
    )
    terms = np.column_stack([first_bits, frequencies, contents.occurrences, contents.fragment_frequencies])
    nibbles = np.append(contents.marks, np.uint8(0)) & 15
    lexicon, profiles = contents.lexicon, sorted(set(contents.profiles))
    arrays = {
        "keys": contents.keys,
        "terms": pack_table(terms),
        "postings": postings,
        "word_starts": word_starts,
        "position_bits": position_bits,
        "marks": nibbles[:-1:2] | nibbles[1::2] << 4,
        "inline": Compressed(np.packbits(contents.marks & word_marks.INLINE)),
        "inline_starts": Compressed(np.packbits(contents.marks & word_marks.INLINE_START)),
        "unit_starts": offsets_of(units, np.uint32),
        "units": pack_table(contents.units),
        "fragment_starts": offsets_of(fragments, np.uint32),
        "fragments": pack_table(contents.fragments),
        "tag_names": Compressed(string_arrays("names", contents.tag_names)["names"]),
        "tag_counts": Compressed(contents.tag_counts),
        **_extent_arrays(contents.extents, len(contents.tag_names)),
        "forms": Compressed(np.frombuffer("\n".join([*lexicon.forms, ""]).encode(), np.uint8)),
        "form_languages": Compressed(lexicon.languages),
        "form_terms": Compressed(contents.keys.searchsorted(lexicon.keys).astype(np.uint32)),
        "form_counts": Compressed(lexicon.counts),
        "aliases": np.unique(contents.aliases, axis=0).T,
        **string_arrays("names", (origin.name for origin in contents.origins)),
        **string_arrays("members", (origin.member for origin in contents.origins)),
        "is_record": np.array([origin.is_record for origin in contents.origins], np.uint8),
        "profiles": np.array([profiles.index(profile) for profile in contents.profiles], np.uint8),
        "xml_starts": offsets_of(xml_sizes),
        **contents.xml.arrays("xml"),
    }
    return write_file(folder, "segment", arrays, {"profiles": profiles, "analyzers": contents.analyzers})


def _extent_arrays(extents: NDArray[np.uint32], tags: int) -> dict[str, Any]:
    """Three lists a tag: where its elements start, their words, and their depths."""
    blocks, sizes = BlockWriter(_EXTENT_BLOCK), []
    for column in (1, 2, 3):
        data, list_sizes = write_lists(extents[:, 0], extents[:, column], tags, column == 1)
        for start, end in pairwise(offsets_of(list_sizes).tolist()):
            blocks.add(data.data[start:end])
        sizes.append(list_sizes)
    return {**blocks.arrays("extents"), "extent_starts": offsets_of(np.concatenate(sizes), np.uint32)}


class Segment:
    """Documents and positions are numbered from 0 within it. Opening costs the same at any size."""

    def __init__(self, folder: Path, ref: FileRef) -> None:
        self.file = ArrayFile(folder, ref)
        self.reader = SegmentReader(self.file)
        self.count: int = self.reader.count
        self.names = Strings(self.file, "names")
        self.word_starts = self.file["word_starts"]
        self.keys: Keys = self.file["keys"]
        self.analyzers: dict[str, str] = self.file.facts["analyzers"]

    @cached_property
    def tag_names(self) -> list[str]:
        return self.file["tag_names"].tobytes().decode().split("\0")[:-1]

    def tag_counts(self) -> NDArray[np.int32]:
        return self.file["tag_counts"]

    @cached_property
    def terms(self) -> Table:
        return Table(self.file["terms"])

    @cached_property
    def fragments(self) -> Table:
        return Table(self.file["fragments"])

    @property
    def fragment_count(self) -> int:
        return int(self.fragments.count)  # type: ignore[attr-defined]

    @cached_property
    def _xml(self) -> Blocks:
        return Blocks(self.file, "xml")

    def xml(self, doc: int) -> tuple[bytes, str]:
        """A document's plain XML and the name of its profile."""
        start, end = self.file["xml_starts"][doc : doc + 2].tolist()
        profiles, profile = self.file.facts["profiles"], self.file["profiles"][doc]
        if profile >= len(profiles):
            raise DamagedIndexError
        return self._xml.read(start, end), profiles[profile]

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
            lines, languages, keys, _ = self.form_columns()
            is_own = languages == LANGUAGES.index(code)
            forms = list(compress(lines.decode().split("\n"), is_own.tolist()))
            if (analyzer(LANGUAGES.index(code)).keys(forms) != keys[is_own]).any():
                changed.append(code)
        return changed

    def places(self, positions: NDArray[Any]) -> Ints:
        """Positions in the segment as places (see places.py), by its own document numbers."""
        docs = self.word_starts.searchsorted(positions, "right").astype(np.int64) - 1
        return place_of(docs, positions - self.word_starts[docs])

    def fragment_docs(self) -> Ints:
        return np.repeat(np.arange(self.count), np.diff(self.file["fragment_starts"]).clip(0, self.fragment_count))

    def fragment_positions(self) -> Ints:
        """Where each fragment starts in the segment, and then where the last one ends."""
        return np.append(self.word_starts[self.fragment_docs()] + self.fragments.column(0), self.word_starts[-1])

    def extents(self, tag: int) -> Ints:
        """The span of each element with this name that holds a word. The reference is its depth."""
        blocks, starts, columns = Blocks(self.file, "extents"), self.file["extent_starts"], []
        for column in range(3):
            row = column * len(self.tag_names) + tag
            data = blocks.read(int(starts[row]), int(starts[row + 1]))
            columns.append(read_lists(data, np.array([0]), np.array([len(data)]), column == 0)[0])
        first = self.places(columns[0])
        return np.column_stack([first, first + columns[1], columns[2]])

    def inline_bits(self, name: str = "inline") -> NDArray[np.uint8]:
        return np.unpackbits(self.file[name], count=int(self.word_starts[-1]))

    def marks(self) -> NDArray[np.uint8]:
        """The marks of every word, less links and clauses, which are not stored."""
        packed = self.file["marks"]
        marks = np.empty(2 * len(packed), np.uint8)
        marks[::2], marks[1::2] = packed & 15, packed >> 4
        marks = marks[: self.word_starts[-1]]
        marks |= self.inline_bits() * np.uint8(word_marks.INLINE)
        marks |= self.inline_bits("inline_starts") * np.uint8(word_marks.INLINE_START)
        return marks

    def form_columns(self) -> tuple[bytes, NDArray[np.uint8], Keys, NDArray[np.uint32]]:
        """The lexicon, with its forms left as lines of UTF-8."""
        file = self.file
        return (file["forms"].tobytes(), file["form_languages"], self.keys[file["form_terms"]], file["form_counts"])
