"""Documents in, segments out. Reading new files and merging old segments both end here."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from xmlsift.documents.document import Document
from xmlsift.documents.sources.naming import Origin
from xmlsift.indexer.kernels.units import UnitChooser
from xmlsift.indexer.terms import terms_of
from xmlsift.settings import IndexSettings, Layout
from xmlsift.store.files import FileRef
from xmlsift.store.kernels.inversion import MAX_DOCUMENTS
from xmlsift.store.segment_writer import SegmentWriter
from xmlsift.text.analysis import InlineRule, Vocabulary
from xmlsift.text.fields import FieldReader
from xmlsift.text.kernels.headings import HeadingWords
from xmlsift.text.kernels.identifiers import Identifiers
from xmlsift.text.outline import heading_rows

# Peak bytes of memory for each of these, through inversion and the matching of phrases.
WORD_COST, TABLE_BYTE_COST, FORM_COST, TEXT_BYTE_COST, DOCUMENT_COST = 26, 2, 300, 8, 600
# Positions and list offsets in a segment are 32-bit numbers.
_LARGEST_BUDGET = 12 << 30


@dataclass
class Written:
    """New segments, and the file of each of their documents in turn, as runs of (file, documents)."""

    segments: list[FileRef] = field(default_factory=list)
    runs: list[list[int]] = field(default_factory=list)


def write_segments(
    folder: Path, documents: Iterable[tuple[int, Origin, Document]], settings: IndexSettings, budget: int
) -> Written:
    """Flushes a segment whenever its documents need `budget` bytes of memory. One parser must give them all."""
    fields = FieldReader(settings.reading)
    written, builder = Written(), _Builder(settings.layout, fields)
    for file, origin, document in documents:
        if not written.runs or written.runs[-1][0] != file:
            written.runs.append([file, 0])
        written.runs[-1][1] += 1
        builder.add(origin, document)
        if builder.memory() > min(budget, _LARGEST_BUDGET) or builder.count == MAX_DOCUMENTS:
            written.segments.append(builder.write(folder))
            builder = _Builder(settings.layout, fields)
    if builder.count:
        written.segments.append(builder.write(folder))
    return written


class _Builder:
    def __init__(self, layout: Layout, fields: FieldReader) -> None:
        self.count, self._fields = 0, fields
        self._vocabulary = Vocabulary(InlineRule(layout.min_inline, layout.min_sibling))
        self._writer, self._headings, self._ids = SegmentWriter(), HeadingWords(), Identifiers()
        self._chooser = UnitChooser(
            layout.min_fragment, layout.max_fragment, self._writer.units, self._writer.fragments
        )

    def add(self, origin: Origin, document: Document) -> None:
        text = self._vocabulary.analyze(document)
        headings = heading_rows(text)
        self._chooser.add(document.characters, document.element_rows, text.token_rows)
        position = self._writer.forward.marks.size
        self._headings.add(document.element_rows, headings, document.title, position)
        self._ids.add(document.xml, document.element_rows, text.characters, text.token_rows, position)
        self._writer.add(origin, text, headings, self._fields.read(text))
        self.count += 1

    def memory(self) -> int:
        forward = self._writer.forward
        strings = FORM_COST * (len(self._vocabulary) + forward.known_gaps.count)
        strings += TEXT_BYTE_COST * (self._vocabulary.written.size + forward.known_gaps.keys.size)
        tables = TABLE_BYTE_COST * self._writer.table_bytes + DOCUMENT_COST * self.count
        return int(WORD_COST * forward.marks.size + strings + tables)

    def write(self, folder: Path) -> FileRef:
        terms = terms_of(self._vocabulary, self._writer.forward, self._headings, self._ids)
        return self._writer.write(folder, terms, self.memory())
