"""An open index: the Python API for searching."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

from xmlsift.errors import UsageError, XmlsiftError
from xmlsift.options import require_kind, require_range
from xmlsift.retriever import counting
from xmlsift.retriever.counting import Count, Counts
from xmlsift.retriever.engine import Engine
from xmlsift.retriever.match.fields import FieldSummary, summary_of
from xmlsift.retriever.match.filters import Unit
from xmlsift.retriever.match.searchable import Searchable
from xmlsift.retriever.matching import matching_request
from xmlsift.retriever.options import matching_options, search_options
from xmlsift.retriever.query.nexi import is_nexi_path
from xmlsift.retriever.query.syntax import Syntax
from xmlsift.retriever.results.concordance import DEFAULT_WIDTH, WIDEST, Concordance
from xmlsift.retriever.results.hits import Hits
from xmlsift.store.manifest import FORMAT, Manifest, read_manifest
from xmlsift.store.snapshot import OutdatedError, Snapshot
from xmlsift.text.analysis import Text, Words
from xmlsift.text.excerpts import element_excerpt

if TYPE_CHECKING:
    from xmlsift.paths import StrPath
    from xmlsift.retriever.phrase_book import Phrase, PhraseBook
    from xmlsift.retriever.results.quoting import Quotation
    from xmlsift.retriever.similar import Neighbour
    from xmlsift.retriever.tags import Tag


DEFAULT_K = 10


class Index:
    """A snapshot: it never changes, whatever is written to its folder, and any number of threads may share it."""

    def __init__(self, snapshot: Snapshot, copy_of: tuple[Path, Manifest] | None = None) -> None:
        self.folder, self._manifest = copy_of or (snapshot.folder, snapshot.manifest)
        self.snapshot, self.searchable = snapshot, Searchable(snapshot)
        self._engine = Engine(self.searchable)

    @classmethod
    def open(cls, folder: "StrPath") -> Self:
        """An index of an older release is migrated first, once."""
        path = Path(folder).absolute()
        try:
            return cls(Snapshot.open_current(path))
        except OutdatedError as outdated:
            manifest = outdated.manifest
        from xmlsift.indexer.migration import brought_up_to_date

        migrated = brought_up_to_date(path, manifest)
        return cls(migrated, None if migrated.folder == path else (path, manifest))

    def refreshed(self) -> Self:
        """The index as it is now: this one, unless it has been written to."""
        return self if read_manifest(self.folder) == self._manifest else self.open(self.folder)

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker that is sent an index maps the same files."""
        return _reopen, (self.snapshot.folder, self.snapshot.manifest)

    def __len__(self) -> int:
        return self.snapshot.documents

    def __iter__(self) -> Iterator[str]:
        """The ids of the documents, in order."""
        return map(self.snapshot.doc_id, self.snapshot.catalog.order.tolist())

    def __contains__(self, doc: str) -> bool:
        return self.snapshot.find(doc) is not None

    def search(
        self,
        query: str,
        k: int = DEFAULT_K,
        *,
        all: bool = False,
        skip: int = 0,
        sort: str | None = None,
        **options: Any,
    ) -> Hits:
        """The best k hits, or all, after the first `skip`. `options` are those in xmlsift.retriever.options.OPTIONS."""
        if type(query) is str and type(k) is int and k >= 1 and not (all or skip or sort):  # the usual case is quick
            return self._engine.search(query, k, search_options(**options))
        _check_page(query, k, skip, sort)
        return self._engine.page(query, None if all else int(k), int(skip), sort, search_options(**options))

    @overload
    def count(self, query: str = "", by: None = None, **options: Any) -> Count: ...
    @overload
    def count(self, query: str, by: str, **options: Any) -> Counts: ...
    def count(self, query: str = "", by: str | None = None, **options: Any) -> Count | Counts:
        """Exact numbers of documents, hits and matches: in all, or for each value of a field, or by `doc`."""
        if type(query) is not str or by is not None:
            require_kind("the query", query, str)
            require_kind("by", by or "", str)
        request = matching_request(query, matching_options(**options), self.searchable)
        return counting.count(request) if by is None else counting.count_by(request, by)

    def kwic(
        self,
        query: str,
        k: int | None = None,
        *,
        width: int = DEFAULT_WIDTH,
        sort: str | None = None,
        skip: int = 0,
        **options: Any,
    ) -> Concordance:
        """Every occurrence, or k of them, with `width` characters on each side."""
        _check_page(query, 1 if k is None else k, skip, sort)
        require_kind("width", width, int)
        require_range("width", width, 0, WIDEST)
        request = matching_request(query, matching_options(**options), self.searchable)
        if request.candidates.unmatched_docs and not request.query.terms:
            raise UsageError("a concordance needs a word to look for")
        lines = Concordance(request, int(width))
        return (lines.sorted_by(sort) if sort else lines)[skip : None if k is None else skip + k]

    def context(self, query: str, chars: int | None = None, **options: Any) -> "Quotation":
        """The best passages as Markdown within `chars` characters, with sources. `options` are those of `search`."""
        from xmlsift.retriever.results.quoting import DEFAULT_CHARS, MOST_CHARS, hits_needed, quoted

        chars = DEFAULT_CHARS if chars is None else chars
        require_kind("the query", query, str)
        require_kind("chars", chars, int)
        require_range("chars", chars, 1, MOST_CHARS)
        checked = search_options(**options)
        if checked.filters.overlap:
            raise UsageError("a context has no overlap")
        if checked.filters.unit is Unit.ELEMENT:  # then a part stands in for an element that is too long
            options["max_chars"] = min(checked.filters.max_chars or chars, chars // 2 + 1)
        elif not (checked.filters.unit or checked.filters.tag or is_nexi_path(query, checked.syntax or Syntax.QUERY)):
            options["unit"] = Unit.PASSAGE
        return quoted(self.search(query, hits_needed(chars), **options), int(chars))

    def fields(self, values: int = 5) -> list[FieldSummary]:
        """The fields of the index, each with its commonest values."""
        fields = self.searchable.fields
        return [summary for name in fields.names() if (summary := summary_of(fields[name], values)).documents]

    def text(self, doc: str) -> Text:
        """A stored document, analysed."""
        return self.searchable.texts.text(self.snapshot.number_of(doc))

    def analysed(self, doc: str) -> tuple[Text, Words]:
        """A stored document and its words, as the functions of xmlsift.graph take them."""
        vocabulary = self.searchable.texts.vocabulary()
        return self.searchable.texts.text(self.snapshot.number_of(doc), vocabulary), vocabulary.words()

    def file(self, doc: str) -> str:
        return self.snapshot.file_of(self.snapshot.number_of(doc))

    def show(self, doc: str, path: str | None = None, xml: bool = False, markdown: bool = False) -> str:
        """The readable text, the original XML or the Markdown of a document or of one of its elements."""
        from xmlsift.documents.source import original_xml
        from xmlsift.text.markdown import as_markdown

        if xml and markdown:
            raise UsageError("choose XML or Markdown, not both")
        stored = self.snapshot.text_of(self.snapshot.number_of(doc))
        if not (path or xml or markdown):
            return stored.between(0, stored.length)
        text = self.text(doc)
        element = text.document.find(path) if path else 0
        if element is None:
            raise XmlsiftError(f"{doc} has no element at {path}; its root is {text.document.path(0)}")
        if xml:
            return original_xml(text.document, element)
        excerpt = element_excerpt(stored, *text.stretch_of(element), text.document.elements["kind"][element])
        return as_markdown(text, excerpt.stretches) if markdown else excerpt.plain

    def locate(self, doc: str, paths: Sequence[str]) -> list[tuple[int, int] | None]:
        """The offset and length of the element at each path, or None where there is none."""
        document = self.text(doc).document
        return [None if (element := document.find(path)) is None else document.extent(element) for path in paths]

    def tags(self) -> "list[Tag]":
        """The tags of the index, the commonest first, with the roles that their elements were given."""
        from xmlsift.retriever.tags import tags_of

        return tags_of(self.snapshot)

    @cached_property
    def _phrase_book(self) -> "PhraseBook":
        from xmlsift.retriever.phrase_book import PhraseBook

        return PhraseBook(self.searchable)

    def phrases(self, word: str | None = None, n: int = 20, distinct: bool = False) -> "list[Phrase]":
        """The n (0: all) maximal frequent sequences with most support that hold a word, or any.

        `distinct` leaves out those that read like an earlier one or like a single word.
        """
        return self._phrase_book.listing(word, n, distinct)

    def phrases_not_in(self, other: "Index", n: int = 20) -> "tuple[int, list[Phrase]]":
        """How many sets of words make a phrase here and none in the other index, and the n with most support."""
        return self._phrase_book.without(other._phrase_book, n)

    def complete(self, text: str, n: int = 8) -> list[str]:
        """Ways to finish a query, from the mined phrases."""
        return self._phrase_book.completions(text, n)

    def similar(self, doc: str, k: int = 10, **options: Any) -> "list[Neighbour]":
        """The documents whose graphs are nearest to this one's."""
        from xmlsift.retriever.similar import similar

        return similar(self.snapshot.number_of(doc), k, self.searchable, **options)

    def info(self) -> dict[str, Any]:
        snapshot, settings = self.snapshot, self.snapshot.settings
        return {
            "documents": snapshot.documents,
            "words": snapshot.catalog.words,
            "phrases": snapshot.phrases.count if snapshot.phrases else 0,
            "bytes": sum(ref.size for ref in snapshot.manifest.files()),
            "segments": len(snapshot.segments),
            "languages": sorted({code for segment in snapshot.segments for code in segment.analyzers}),
            "duplicate": settings.mining.duplicate.value,
            "min_support": snapshot.phrases.min_support if snapshot.phrases else None,
            "max_gap": settings.mining.max_gap,
            "max_length": settings.mining.max_length,
            "embed_model": snapshot.manifest.embedding.model if snapshot.manifest.embedding else None,
            "vectors": sum(len(file.digests) for file in snapshot.vectors),
            "format": FORMAT,
        }


def _check_page(query: str, k: int, skip: int, sort: str | None) -> None:
    for name, value, kind in (("the query", query, str), ("k", k, int), ("skip", skip, int), ("sort", sort or "", str)):
        require_kind(name, value, kind)
    require_range("k", k, 1)
    require_range("skip", skip, 0)


def _reopen(folder: Path, manifest: Manifest) -> Index:
    return Index(Snapshot(folder, manifest))
