"""Opens a file, finds its format, and cuts it into a piece for each document."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import IO

from xmlsift.decoding import decode
from xmlsift.documents.document import start_tag_attributes
from xmlsift.documents.kernels.markup import NotPlainError
from xmlsift.documents.parser import Parser
from xmlsift.documents.prolog import Prolog, Recognizer, read_head, read_prolog
from xmlsift.documents.record_inference import record_names
from xmlsift.documents.repair import explain, repair
from xmlsift.documents.settings import DEFAULT_PROFILE, HTML_PROFILE, ReadSettings, Selection
from xmlsift.documents.sources.dependencies import state_of
from xmlsift.documents.sources.filenames import Kind, Name, parse_name
from xmlsift.documents.sources.listing import SourceFile, digest_of_start
from xmlsift.documents.sources.pieces import Form, Frame, Log, Piece
from xmlsift.documents.sources.records import RecordSplitter
from xmlsift.documents.sources.streams import READ_ERRORS, members, read_chunks, read_whole, to_utf8, xml_encoding
from xmlsift.documents.sources.tables import Table, json_records, read_lines, require_text
from xmlsift.documents.supplying import Supplier
from xmlsift.errors import DocumentError

_OFFICE_FORMS = {Kind.DOCX: Form.DOCX, Kind.ODT: Form.ODT}
_PAGES = (Kind.HTML, Kind.XHTML)
_MARKUP = (Kind.XML, Kind.SGML)
_JSON_LINES = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{.*\}\s*\n\s*\{")
_JSON_DOCUMENTS = re.compile(rb"""(?=.*?"(?:_|doc_?)?id"\s*:)(?=.*?"(?:contents|text|body|abstract)"\s*:\s*")""", re.S)
_SPHINX_SOURCE = re.compile(r"(.*)[/\\]_sources([/\\].+?)(?:\.(?:rst|md|ipynb))?\.txt")
_STATED_LANGUAGE = re.compile(rb"<(?:\w+:)?language>\s*([A-Za-z]{2,3}(?:-\w+)?)\s*<")
_WORDS_OUTSIDE = 50  # more than a header of the records would have


class Cutter:
    def __init__(self, settings: ReadSettings, folders: Sequence[Path], selection: Selection, log: Log) -> None:
        self._settings, self._folders, self._selection, self._log = settings, folders, selection, log
        self._recognizer, self._parser = Recognizer(settings.profiles), Parser(settings)

    @cached_property
    def _supplier(self) -> Supplier:
        return Supplier(self._settings, DEFAULT_PROFILE)

    def cut(self, source: SourceFile) -> Iterator[Piece]:
        in_memory = source.content is not None
        name = Name(source.relative, Kind.TEXT, "") if in_memory else parse_name(source.path)

        def give_up(member: str, error: Exception) -> None:
            self._log.give_up(Frame(source.path, member, ""), error)

        if not in_memory and not source.is_named and self._goes_with_documents(source):
            self._log.report.skipped += 1
            return
        try:
            with io.BytesIO(source.content or b"") if in_memory else open(source.path, "rb") as file:
                self._log.outcome.digest = digest_of_start(file)
                for member, own_name, stream in members(file, name, give_up):
                    if member and not self._selection.admits(member):
                        continue
                    if own_name.kind is Kind.OTHER or (member and not self._selection.wants(own_name.kind)):
                        self._log.report.skipped += 1
                        continue
                    try:
                        yield from self._pieces(
                            stream, own_name.kind, Frame(source.path, member, own_name.stem), source
                        )
                    except READ_ERRORS as error:
                        give_up(member, error)
        except READ_ERRORS as error:
            give_up("", error)

    def _goes_with_documents(self, source: SourceFile) -> bool:
        """The source of a page that Sphinx built, or the queries or judgments of a BEIR corpus."""
        folder, name = os.path.split(source.path)
        if page := _SPHINX_SOURCE.fullmatch(source.path) if "_sources" in folder else None:
            others = [f"{page[1]}{page[2]}.html", os.path.join(f"{page[1]}{page[2]}", "index.html")]
        elif name == "queries.jsonl" or (name.endswith(".tsv") and os.path.basename(folder) == "qrels"):
            others = [os.path.join(folder if name.endswith("l") else os.path.dirname(folder), "corpus.jsonl")]
        else:
            return False
        states = {other: state_of(other, self._folders) for other in others if self._selection.admits(other)}
        self._log.outcome.needs |= states
        self._log.outcome.original = next((other for other, state in states.items() if state), "")
        return any(states.values())

    def _pieces(self, stream: IO[bytes], kind: Kind, frame: Frame, source: SourceFile) -> Iterator[Piece]:
        raw = read_chunks(stream)
        raw_head = next(raw, b"")
        chunks: Iterator[bytes] = chain([raw_head], raw)
        if kind in _OFFICE_FORMS:
            yield Piece(frame._replace(form=_OFFICE_FORMS[kind]), read_whole(chunks))
            return
        encoding = None if kind in _PAGES else xml_encoding(raw_head)
        if encoding:
            chunks = to_utf8(chunks, encoding)
        head, prolog = (next(chunks), None) if kind in _PAGES else read_head(chunks)
        chunks = chain([head], chunks)
        profile = self._recognizer.profile_of(head, prolog) if prolog else DEFAULT_PROFILE
        # A text may open with a tag too, so a file not named as XML needs more to show that it is.
        is_surely_xml = prolog and (prolog.is_declared or profile != DEFAULT_PROFILE or self._settings.record)
        is_text = kind is Kind.NOTES or (
            kind is Kind.TEXT and not (is_surely_xml if source.content is None else prolog)
        )

        if kind in (Kind.CSV, Kind.TSV):
            yield from self._table_rows(chunks, frame, "\t" if kind is Kind.TSV else ",")
        elif kind is Kind.JSON_LINES or (kind is Kind.JSON and (source.is_named or _holds_records(head))):
            frame = frame._replace(form=Form.JSON)
            for number, (line, text) in enumerate(json_records(read_lines(chunks)), 1):
                yield Piece(frame, text, line, number)
        elif kind is Kind.MARKDOWN or is_text:
            form = Form.MARKDOWN if kind is Kind.MARKDOWN else Form.TEXT
            yield Piece(frame._replace(form=form), require_text(decode(read_whole(chunks))))
        elif kind in _PAGES or profile == HTML_PROFILE:
            if not (page := read_whole(chunks).lstrip()):
                raise DocumentError("the file is empty")
            page = page if encoding else require_text(decode(page, is_markup=True)).encode()
            is_xml = kind in (Kind.XML, Kind.XHTML) or page.startswith(b"<?xml")
            yield Piece(frame._replace(form=Form.XHTML if is_xml else Form.HTML), page)
        elif prolog is None and kind in _MARKUP:
            raise explain(head, 1) if head.strip() else DocumentError("the file is empty")
        elif prolog is None or self._settings.profiles[profile].get("ignore"):
            self._log.report.skipped += 1
        else:
            is_lenient = kind is Kind.SGML or self._settings.profiles[profile].get("lenient", False)
            is_doubtful = kind is Kind.UNKNOWN and not is_surely_xml
            frame = frame._replace(
                profile=profile, doctype=prolog.doctype, is_lenient=is_lenient, is_doubtful=is_doubtful
            )
            yield from self._elements(chunks, head, prolog, frame)

    def _table_rows(self, chunks: Iterator[bytes], frame: Frame, separator: str) -> Iterator[Piece]:
        table = Table(read_lines(chunks), separator, partial(self._log.warn, frame))
        frame = frame._replace(form=Form.ROW, columns=tuple(table.columns))
        for number, (line, cells) in enumerate(table, 1):
            yield Piece(frame, cells, line, number)

    def _elements(self, chunks: Iterator[bytes], head: bytes, prolog: Prolog, frame: Frame) -> Iterator[Piece]:
        settings, rules = self._settings, self._settings.profiles[frame.profile]
        if not settings.splits_records:
            yield _whole(frame, read_whole(chunks), prolog)
        elif settings.record or {prolog.root, "*"}.intersection(rules.get("containers", ())):
            yield from self._records(
                chunks, head, prolog, frame, [settings.record] if settings.record else rules["record"]
            )
        elif frame.profile == DEFAULT_PROFILE and not frame.is_doubtful and (names := self._inferred(head, prolog)):
            yield from self._records(chunks, head, prolog, frame, names, is_inferred=True)
        elif (second := next(islice(chunks, 1, None), None)) is not None:
            yield from self._rootless(chain([head, second], chunks), head, prolog, frame)
        else:
            yield _whole(frame, head, prolog)

    def documents_in(self, piece: Piece) -> Iterator[Piece]:
        """The documents that follow one another in a small file. To save time, it has first failed as one."""
        data = b"\n" * (piece.line - 1) + piece.data
        if (prolog := read_prolog(data)) and self._settings.splits_records and not piece.frame.is_doubtful:
            yield from (record for record in self._rootless(iter([data]), data, prolog, piece.frame) if record.number)

    def _rootless(self, chunks: Iterator[bytes], head: bytes, prolog: Prolog, frame: Frame) -> Iterator[Piece]:
        names = [prolog.root, *self._settings.profiles[frame.profile].get("roots", ())]
        return self._records(chunks, head, prolog, frame, list(dict.fromkeys(names)), is_inferred=True, least=2)

    def _inferred(self, head: bytes, prolog: Prolog) -> list[str]:
        """A slip would hide the records after it, so the start is tried again once repaired."""
        xml = head[prolog.end :]
        with suppress(NotPlainError):
            start = self._parser.parse_start(xml)
            if start.elements["source_end"][0] < len(xml) // 2:
                xml = repair(decode(xml).encode())[0]
                start = self._parser.parse_start(xml)
            following = read_prolog(xml[start.elements["source_end"][0] :])
            return [] if following and following.root == prolog.root else record_names(start, self._supplier.supply)
        return []

    def _records(
        self,
        chunks: Iterator[bytes],
        head: bytes,
        prolog: Prolog,
        frame: Frame,
        names: Sequence[str],
        is_inferred: bool = False,
        least: int = 1,
    ) -> Iterator[Piece]:
        is_rootless = prolog.root in map(str.lower, names)
        frame_of_records = frame if is_rootless else frame._replace(inherited=_inherited(head, prolog, names))
        splitter = RecordSplitter(chunks, prolog, names, frame.is_lenient, partial(self._log.fail, frame), least)
        for number, record in enumerate(splitter, 1):
            if record.is_whole_file:
                yield _whole(frame, record.xml, prolog)
                return
            yield Piece(frame_of_records, record.xml, record.line, number)
        if is_inferred and splitter.words_outside > (0 if is_rootless else _WORDS_OUTSIDE):
            self._log.warn(
                frame,
                f"each {' or '.join(names)} was taken for a record, and {splitter.words_outside:,} words outside them "
                "were not indexed. Use --record none if it is one document",
            )


def _whole(frame: Frame, data: bytes, prolog: Prolog) -> Piece:
    return Piece(frame, data[prolog.end :], 1 + data.count(b"\n", 0, prolog.end))


def _holds_records(head: bytes) -> bool:
    return bool(_JSON_LINES.match(head) or _JSON_DOCUMENTS.match(head[:10_000]))


def _inherited(head: bytes, prolog: Prolog, names: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """The root's namespaces and language, or the language that is stated before the first record."""
    outer = start_tag_attributes(head, prolog.end)[0]
    inherited = {key: value for key, value in outer.items() if key.startswith(("xmlns", "xml:lang", "lang"))}
    first = re.compile(rb"<(?:[\w.-]+:)?(?:%b)[\s/>]" % "|".join(map(re.escape, names)).encode(), re.I).search(head)
    if first and (stated := _STATED_LANGUAGE.search(head, prolog.end, first.start())):
        inherited.setdefault("xml:lang", stated[1].decode())
    return tuple(inherited.items())
