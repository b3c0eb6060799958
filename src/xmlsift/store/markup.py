"""A segment's markup: every tag and attribute, and all else of the XML that the readable text lacks."""

from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import zstandard
from numpy.typing import NDArray

from xmlsift.documents import roles
from xmlsift.documents.document import start_tag_attributes, unescaped_attributes
from xmlsift.kernels.buffers import Buffer
from xmlsift.store import layout
from xmlsift.store.columns import Blocks, BlockWriter, compressed_strings, strings_in
from xmlsift.store.files import ArrayFile, Compressed, decompress
from xmlsift.store.kernels.pages import Region
from xmlsift.store.kernels.pieces import Piece, node_fields, pieces_of

NODE = np.dtype([(field, np.int32) for field in node_fields()])

_LITERAL_BLOCK = 1 << 18
_PIECES_KEPT = 8


class Element(NamedTuple):
    offset: int
    length: int
    path: str
    start: int  # in the readable text
    end: int
    kind: int


class PieceStore:
    """Compresses the pieces that kernels/markup_writer.py makes."""

    def __init__(self) -> None:
        self._events, self._literals = bytearray(), BlockWriter(_LITERAL_BLOCK)
        self._compressor = zstandard.ZstdCompressor(level=1)

    @property
    def size(self) -> int:
        return len(self._events) + self._literals.compressed_size

    def __call__(self, streams: list[Any], literals: Any) -> tuple[int, int]:
        starts = len(self._events), self._literals.size
        sizes = np.array([stream.size for stream in streams], "<u4")
        frame = self._compressor.compressobj(sizes.nbytes + int(sizes.sum()))
        self._events += frame.compress(sizes.tobytes())
        for stream in streams:  # a block each, which gives each its own code table
            self._events += frame.compress(memoryview(stream)) + frame.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)
        self._events += frame.flush()
        self._literals.add(memoryview(literals))
        return starts

    def arrays(self, writer: Any, names: list[str]) -> dict[str, Any]:
        writer.finish()
        ends = np.zeros((1, layout.PIECE_COLUMNS), np.int64)
        ends[0, [layout.PIECE_EVENTS, layout.PIECE_LITERALS]] = len(self._events), self._literals.size
        return {
            "events": self._events,
            **self._literals.arrays("literals"),
            "pieces": Compressed(np.concatenate([writer.pieces.array(), ends]).T),
            "tags": Compressed(writer.tags.rows.array().T.astype(np.int32)),
            "written_tags": compressed_strings(writer.tags.written()),
            "tag_names": compressed_strings(names),
        }


def _read_piece(events: Region, pieces: NDArray[np.int64], tags: NDArray[np.int64], number: int) -> Piece:
    data = events.read(*pieces[number : number + 2, layout.PIECE_EVENTS].tolist())
    return Piece(decompress(data), pieces[number, layout.PIECE_FIRST_DOC], tags)


class Markup:
    """Each answer costs only the pieces that it touches. `base` is the place at which a document starts."""

    def __init__(self, file: ArrayFile, names: list[str]) -> None:
        self._file, self._names = file, names
        self._pieces = np.ascontiguousarray(file["pieces"].T)
        self._first_docs, self._last_docs = file["pieces"][[layout.PIECE_FIRST_DOC, layout.PIECE_LAST_DOC], :-1]
        self.tags = np.ascontiguousarray(file["tags"].T, np.int64)
        self._piece = lru_cache(_PIECES_KEPT)(partial(_read_piece, file.region("events"), self._pieces, self.tags))
        self._literal_blocks = Blocks(file, "literals")

    def _numbers(self, doc: int) -> range:
        return range(self._last_docs.searchsorted(doc), self._first_docs.searchsorted(doc, "right"))

    def _between(self, doc: int, start: int, end: int) -> list[int]:
        own = self._numbers(doc)
        return [own.start + row for row in pieces_of(self._pieces[own.start : own.stop], start, end)]

    def _literals(self, number: int) -> bytes:
        return self._literal_blocks.read(*self._pieces[number : number + 2, layout.PIECE_LITERALS].tolist())

    def _element(self, piece: Piece, number: int) -> Element:
        node = piece.node(number)
        path, kind = piece.path(number, self._names), int(self.tags[node["tag"], layout.TAG_KIND])
        return Element(node["start"], node["end"] - node["start"], path, node["shown_start"], node["shown_end"], kind)

    @cached_property
    def _written_tags(self) -> list[bytes]:
        return [name.encode(errors="surrogateescape") for name in strings_in(self._file["written_tags"])]

    def xml(self, doc: int, readable: str) -> bytes:
        xml: Any = Buffer()
        for number in self._numbers(doc):
            self._piece(number).write_xml(doc, self._literals(number), readable, self._written_tags, xml)
        return bytes(xml)

    def find(self, doc: int, word: tuple[int, int], first: int, stop: int, depth: int) -> Element:
        """The element with these words at this depth. `word` is where its first word lies in the segment."""
        for number in (*self._between(doc, *word), *self._numbers(doc)):  # the word may be a generated one
            if (node := self._piece(number).find(doc, first, stop, depth)) >= 0:
                return self._element(self._piece(number), node)
        raise LookupError("the document has no such element")

    def locate(self, doc: int, base: int, start: int, end: int) -> tuple[int, int, Element]:
        """The offset and length of a stretch of the readable text, and the smallest element around it."""
        found = self._sources(doc, base, start, end)
        (number, (low, node, _, _)), (_, (_, _, high, _)) = found[0], found[-1]
        piece, last_place = self._piece(number), max(place for _, (*_, place) in found)
        around = self._element(piece, piece.around(node, high, last_place))
        # Supplied text has no offsets of its own.
        return (low, high - low, around) if low < high else (around.offset, around.length, around)

    def locate_all(self, stretches: NDArray[np.int64], bases: NDArray[np.int64]) -> list[tuple[int, int, str]]:
        """As `locate`, with paths, for ascending rows of a document and two places."""
        found: list[tuple[int, int, str]] = []
        while (row := len(found)) < len(stretches):
            (doc, start, end), base = stretches[row].tolist(), int(bases[row])
            self._piece(self._sources(doc, base, start, end)[0][0]).locate_all(stretches, self._names, found)
            if len(found) == row:
                offset, length, around = self.locate(doc, base, start, end)
                found.append((offset, length, around.path))
        return found

    def pieces_of(self, is_wanted: NDArray[np.bool_]) -> Iterator[tuple[Piece, bytes]]:
        """Those of some documents, with their literals."""
        before = np.append(0, is_wanted.cumsum())
        for number in np.flatnonzero(before[self._last_docs + 1] > before[self._first_docs]).tolist():
            yield self._piece(number), self._literals(number)

    def _sources(self, doc: int, base: int, start: int, end: int) -> list[tuple[int, tuple[int, int, int, int]]]:
        """The pieces with any of this text, and what each says of it."""
        numbers = self._between(doc, base + start, base + end)
        found = [(number, sources) for number in numbers if (sources := self._piece(number).sources(doc, start, end))]
        # All of it may be generated, as the name of a root sign is.
        return found or self._sources(doc, base, start, 2 * end - start)

    def anchor(self, doc: int, base: int, place: int, is_minor: bool) -> str | None:
        """The last id, or name of an `a`, that is set at or before a place.

        From the main text, those in headers, navigation and scripts lead nowhere useful.
        """
        first, (last, (offset, *_)) = self._numbers(doc).start, self._sources(doc, base, place, place + 1)[0]
        for number in first + np.flatnonzero(self._pieces[first : last + 1, layout.PIECE_ANCHORS])[::-1]:
            if (node := self._piece(number).last_anchor(doc, offset, is_minor)) >= 0:
                attributes = self.attributes(number, self._piece(number).node(node)["literal"])
                return attributes.get("id") or attributes.get("name")
        return None

    def attributes(self, piece: int, literal: int) -> dict[str, str]:
        if literal < 0:
            return {}
        written = self._literals(piece).split(b"\0", literal + 1)[literal]
        return unescaped_attributes(start_tag_attributes(b"<tag" + written)[0])

    def tag_counts(self, is_alive: NDArray[np.bool_]) -> list[tuple[str, int, int, int, int]]:
        counts = np.zeros(len(self.tags), np.int64)
        for number in range(len(self._pieces) - 1):
            nodes = np.frombuffer(self._piece(number).node_rows, NODE)
            np.add.at(counts, nodes["tag"], is_alive[nodes["doc"]] & (nodes["is_reopened"] == 0))
        columns = self.tags.T[[layout.TAG_NAME, layout.TAG_FLOW, layout.TAG_KIND, layout.TAG_TRAITS]]
        rows = np.column_stack([*columns, counts])[(counts > 0) & (columns[-1] & roles.SUPPLIED == 0)]
        return [(self._names[name], flow, kind, traits, count) for name, flow, kind, traits, count in rows.tolist()]
