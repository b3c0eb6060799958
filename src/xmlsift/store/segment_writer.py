"""Writes a segment. The indexer says which elements are units and fragments, and what the words' terms are."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.sources.naming import Origin
from xmlsift.store import layout
from xmlsift.store.columns import BlockWriter, offsets_of, string_arrays
from xmlsift.store.fields import FieldWriter
from xmlsift.store.files import Compressed, FileRef, write_file
from xmlsift.store.kernels.forward_writer import ForwardWriter
from xmlsift.store.kernels.inversion import fragment_frequencies, invert
from xmlsift.store.kernels.lists import write_lists
from xmlsift.store.kernels.markup_writer import MarkupWriter
from xmlsift.store.kernels.structure_writer import StructureWriter
from xmlsift.store.kernels.tables import Rows, pack_table
from xmlsift.store.kernels.variants import number_variants
from xmlsift.store.markup import PieceStore
from xmlsift.store.segment import Ints, Keys
from xmlsift.text import landmarks
from xmlsift.text.analysis import Text, Words
from xmlsift.text.fields import Fields
from xmlsift.text.kernels.keys import term_keys
from xmlsift.text.outline import landmark_rows

_EXTENT_BLOCK = 1 << 15
NO_SHAPE = -1  # of an extra word that is no spelling of anything


class Extras(NamedTuple):
    """Words that are searched as if they stood at some positions too."""

    keys: Keys
    shapes: Ints  # of each (see layout.py)
    positions: Ints
    words: Ints  # for each position, a row of `keys`


@dataclass(frozen=True)
class Terms:
    """What the words of a segment are searched by."""

    written: Any  # the keys of the tokeniser
    words: Words
    extras: list[Extras]
    aliases: Keys  # rows of a spelling's key and its term's key
    analyzers: dict[str, str]  # language code -> fingerprint


class SegmentWriter:
    def __init__(self) -> None:
        self.units, self.fragments = Rows(layout.UNIT_COLUMNS), Rows(layout.FRAGMENT_COLUMNS)
        self.forward, self._structure, self._pieces = ForwardWriter(), StructureWriter(), PieceStore()
        self._markup, self._fields = MarkupWriter(self._pieces), FieldWriter()
        self.origins: list[Origin] = []
        self._profiles: list[str] = []
        self._tag_names: Any = ()
        self._ends = [(0, 0, 0, 0)]  # after each document: words, places, units, fragments

    @property
    def table_bytes(self) -> int:
        """Of memory, for all but the words."""
        units = 8 * layout.UNIT_COLUMNS * self.units.count
        return int(self._structure.size + units + self._pieces.size + self._fields.memory)

    def add(self, origin: Origin, text: Text, headings: Any, fields: Fields) -> None:
        """Its units and fragments have been added already."""
        document, (position, place, _, _) = text.document, self._ends[-1]
        self.forward.add(text.characters, text.token_rows)
        self._markup.add(document.xml, document.element_rows, text.characters, text.copy_rows, place)
        self._structure.add_elements(document.element_rows, position)
        self._structure.add_headings(headings, position, place)
        self._structure.add_landmarks(landmark_rows(text), place)
        self._fields.add(fields, len(self.origins), position)
        self._ends.append((self.forward.marks.size, self.forward.place, self.units.count, self.fragments.count))
        self.origins.append(origin)
        self._profiles.append(document.profile)
        self._tag_names = document.names

    def write(self, folder: Path, terms: Terms, memory: int) -> FileRef:
        """`memory` is the bytes that building it takes."""
        word_starts, text_starts, unit_starts, fragment_starts = np.array(self._ends).T
        profiles = sorted(set(self._profiles))
        forward, word_numbers, word_counts = self.forward.arrays(terms.written)
        fragment_positions = np.repeat(word_starts[:-1], np.diff(fragment_starts))
        fragment_positions += self.fragments.array()[:, layout.FRAGMENT_FIRST]
        arrays = {
            **_postings(self.forward, terms, word_numbers, word_counts, word_starts, fragment_positions),
            **forward,
            "text_starts": pack_table(text_starts[:, None]),
            "unit_starts": unit_starts.astype(np.uint32),
            "units": pack_table(self.units.array()),
            "fragment_starts": fragment_starts.astype(np.uint32),
            "fragments": pack_table(self.fragments.array()),
            "headings": pack_table(self._structure.headings()),
            **{f"landmarks.{kind}": pack_table(self._structure.landmarks(kind)) for kind in range(landmarks.KINDS)},
            **_extent_arrays(self._structure.extents(), len(self._tag_names)),
            **self._pieces.arrays(self._markup, list(self._tag_names)),
            **self._fields.arrays(),
            **string_arrays("names", (origin.name for origin in self.origins)),
            **string_arrays("members", (origin.member for origin in self.origins)),
            "is_record": np.array([origin.is_record for origin in self.origins], np.uint8),
            "profiles": np.array([profiles.index(profile) for profile in self._profiles], np.uint8),
        }
        facts = {"profiles": profiles, "analyzers": terms.analyzers, "words": int(word_starts[-1]), "memory": memory}
        return write_file(folder, "segment", arrays, facts)


def _postings(
    forward: ForwardWriter, terms: Terms, numbers: NDArray[np.uint32], counts: Ints, word_starts: Ints, fragments: Ints
) -> dict[str, Any]:
    """`numbers` and `counts` have each written word's number in the forward stream, and its occurrences."""
    written, extras = terms.words, _joined(terms.extras, len(numbers))
    keys, term_of = np.unique(np.concatenate([written.keys, extras.keys]), return_inverse=True)
    shapes = np.append(np.full(len(numbers), layout.WRITTEN), extras.shapes)
    forms = np.append(term_keys(written.forms, written.forms, 0, frozenset()), extras.shapes.astype(np.uint64))
    order = np.arange(len(term_of))
    order[numbers] = order[: len(numbers)].copy()
    variants, is_first = number_variants(term_of, forms, order, len(keys))

    spelt = np.flatnonzero((shapes == layout.WRITTEN) | (is_first & (shapes != NO_SHAPE)))
    spelt = spelt[np.argsort(term_of[spelt] << 32 | variants[spelt])]
    spellings = np.column_stack(
        [np.append(numbers, np.zeros_like(extras.shapes))[spelt], variants[spelt], shapes[spelt]]
    )

    words, marks = np.frombuffer(forward.words, np.uint32), np.frombuffer(forward.marks, np.uint8)
    entries = np.column_stack([term_of.astype(np.uint32), variants])
    most = np.bincount(term_of[: len(counts)], counts, len(keys)).astype(np.int64)
    most += np.bincount(term_of[extras.words], minlength=len(keys))
    starts = word_starts.astype(np.uint32)
    position_bits = np.frexp(np.maximum(np.diff(word_starts), 2) - 1)[1].astype(np.uint8)
    postings, rows = invert(words, marks, extras.positions, extras.words, entries, starts, position_bits, most)
    table = np.zeros((len(keys) + 1, 5), np.int64)
    table[:-1, [layout.TERM_START, layout.TERM_DOCUMENTS, layout.TERM_OCCURRENCES]] = rows
    table[-1, layout.TERM_START] = postings.size
    table[:-1, layout.TERM_FRAGMENTS] = fragment_frequencies(
        words, entries, np.append(fragments, len(words)), len(keys)
    )
    table[:, layout.TERM_FIRST_SPELLING] = offsets_of(np.bincount(term_of[spelt], minlength=len(keys)))
    alias_keys, alias_terms = np.unique(terms.aliases, axis=0).T
    is_short = len(words) <= layout.SHORT_WORDS * len(position_bits)
    return {
        **({"word_terms": term_of[order[: len(numbers)]].astype(np.uint32)} if is_short else {}),
        "keys": keys,
        "terms": pack_table(table),
        "spellings": pack_table(spellings),
        "postings": postings,
        "word_starts": starts,
        "position_bits": position_bits,
        "word_languages": Compressed(written.languages[order[: len(numbers)]]),
        "alias_keys": alias_keys,
        "alias_terms": alias_terms,
    }


def _joined(parts: list[Extras], first_word: int) -> Extras:
    """In order of position, and numbered on from the written words."""
    firsts = first_word + offsets_of([len(part.keys) for part in parts])
    words = np.concatenate([part.words + first for part, first in zip(parts, firsts, strict=False)])
    keys, shapes, positions, _ = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = positions.argsort(kind="stable")
    return Extras(keys, shapes, positions[order], words[order])


def _extent_arrays(extents: NDArray[np.uint32], tags: int) -> dict[str, Any]:
    """Three lists a tag: where its elements start, their words, and their depths."""
    blocks, sizes = BlockWriter(_EXTENT_BLOCK), []
    for column in (1, 2, 3):
        data, list_sizes = write_lists(extents[:, 0], extents[:, column], tags, column == 1)
        for start, end in pairwise(offsets_of(list_sizes).tolist()):
            blocks.add(data.data[start:end])
        sizes.append(list_sizes)
    return {**blocks.arrays("extents"), "extent_starts": offsets_of(np.concatenate(sizes), np.uint32)}
