"""Documents in, segments out. Reading new files and merging old segments both end here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xmlsift.documents.document import Document
from xmlsift.documents.sources.naming import Origin
from xmlsift.indexer.kernels.accumulator import Accumulator
from xmlsift.indexer.kernels.counting import fragment_frequencies, words_to_terms
from xmlsift.languages import ENGLISH, LANGUAGES
from xmlsift.settings import Layout
from xmlsift.store.columns import BlockWriter, offsets_of
from xmlsift.store.files import FileRef
from xmlsift.store.kernels.inversion import MAX_DOCUMENTS
from xmlsift.store.kernels.tag_counts import TagCounts
from xmlsift.store.segment import XML_BLOCK, Keys, Lexicon, SegmentContents, write_segment
from xmlsift.text.analysis import InlineRule, Vocabulary, Words
from xmlsift.text.terms import analyzer, fold

# Peak bytes of memory for each of these, through inversion and the matching of phrases.
WORD_COST, ELEMENT_COST, FORM_COST, DOCUMENT_COST = 24, 32, 250, 500
# Positions and list offsets in a segment are 32-bit numbers.
_LARGEST_BUDGET = 16 << 30


@dataclass
class Written:
    """New segments, and the file of each of their documents in turn, as runs of (file, documents)."""

    segments: list[FileRef] = field(default_factory=list)
    runs: list[list[int]] = field(default_factory=list)


def write_segments(
    folder: Path, documents: Iterable[tuple[int, Origin, Document]], layout: Layout, budget: int
) -> Written:
    """Flushes a segment whenever its documents need `budget` bytes of memory."""
    written, builder = Written(), _Builder(layout)
    for file, origin, document in documents:
        if not written.runs or written.runs[-1][0] != file:
            written.runs.append([file, 0])
        written.runs[-1][1] += 1
        builder.add(origin, document)
        if builder.memory() > min(budget, _LARGEST_BUDGET) or len(builder.origins) == MAX_DOCUMENTS:
            written.segments.append(builder.write(folder))
            builder = _Builder(layout)
    if builder.origins:
        written.segments.append(builder.write(folder))
    return written


class _Builder:
    def __init__(self, layout: Layout) -> None:
        self.origins: list[Origin] = []
        self._profiles: list[str] = []
        self._tag_names: Iterable[str] = ()
        self._vocabulary = Vocabulary(InlineRule(layout.min_inline, layout.min_sibling))
        self._rows = Accumulator(layout.min_fragment, layout.max_fragment)
        self._tags = TagCounts()
        self._xml = BlockWriter(XML_BLOCK)

    def add(self, origin: Origin, document: Document) -> None:
        text = self._vocabulary.analyze(document)
        rows = self._rows
        units, fragments = rows.units.size, rows.fragments.size
        rows.add(document.characters, document.element_rows, text.token_rows, len(document.xml))
        if document.has_supplied_text:
            _to_offsets(document, np.frombuffer(rows.units, np.uint32, offset=units).reshape(-1, 8)[:, 3:5])
            _to_offsets(document, np.frombuffer(rows.fragments, np.uint32, offset=fragments).reshape(-1, 4)[:, 1:3])
        self._tags.add(document.element_rows)
        self._xml.add(document.xml)
        self.origins.append(origin)
        self._profiles.append(document.profile)
        self._tag_names = document.names

    def memory(self) -> int:
        rows = self._rows
        elements = rows.extents.size // 16 + rows.units.size // 8
        tables = WORD_COST * rows.word_marks.size + ELEMENT_COST * elements + FORM_COST * len(self._vocabulary)
        return int(tables) + DOCUMENT_COST * len(self.origins) + self._xml.compressed_size

    def write(self, folder: Path) -> FileRef:
        rows, words = self._rows, self._vocabulary.words()
        keys, term_of = np.unique(words.keys, return_inverse=True)
        terms = np.frombuffer(rows.words, np.uint32)
        form_counts = words_to_terms(terms, term_of)
        sizes = np.frombuffer(rows.sizes, np.uint32).reshape(-1, 4)
        fragments = np.frombuffer(rows.fragments, np.uint32).reshape(-1, 4)
        bounds = np.append(np.repeat(offsets_of(sizes[:, 0])[:-1], sizes[:, 2]) + fragments[:, 0], len(terms))
        languages = np.flatnonzero(np.bincount(words.languages)).tolist()
        contents = SegmentContents(
            origins=self.origins,
            profiles=self._profiles,
            xml=self._xml,
            sizes=sizes,
            keys=keys,
            occurrences=np.bincount(term_of, form_counts, len(keys)).astype(np.int64),
            fragment_frequencies=fragment_frequencies(terms, bounds, len(keys)),
            terms=terms,
            marks=np.frombuffer(rows.word_marks, np.uint8),
            lexicon=Lexicon(words.forms, words.languages, words.keys, form_counts),
            aliases=_aliases(words, languages),
            tag_names=list(self._tag_names),
            tag_counts=self._tags.rows(),
            units=np.frombuffer(rows.units, np.uint32).reshape(-1, 8),
            fragments=fragments,
            extents=np.frombuffer(rows.extents, np.uint32).reshape(-1, 4),
            analyzers={LANGUAGES[language]: analyzer(language).fingerprint() for language in languages},
        )
        return write_segment(folder, contents)


def _to_offsets(document: Document, extents: NDArray[np.uint32]) -> None:
    """Takes the supplied text out of rows of a start and a length."""
    starts, ends = document.offsets(np.cumsum(extents, axis=1, dtype=np.int64)).T
    extents[:, 0], extents[:, 1] = starts, ends - starts


def _aliases(words: Words, languages: list[int]) -> Keys:
    """Links each accented word's bare spelling to its term, where stemming that leads elsewhere."""
    aliases = [np.empty((0, 2), np.uint64)]
    for language in set(languages) - {ENGLISH}:
        rows = np.flatnonzero(words.languages == language)
        forms = [words.forms[row] for row in rows.tolist()]
        bare = fold("\n".join(forms)).split("\n")
        accented = [row for row, form in enumerate(forms) if form != bare[row]]
        spellings, keys = [bare[row] for row in accented], words.keys[rows[accented]]
        links = np.column_stack([analyzer(language).spelling_keys(spellings), keys])
        aliases.append(links[analyzer(language).keys(spellings) != keys])
    return np.concatenate(aliases)
