"""Files to documents, whatever their format. A bad document is reported and costs no other."""

import io
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import IO

from xmlsift.documents import limits
from xmlsift.documents.conversion import decode, html_to_xml
from xmlsift.documents.document import Document, inherit, start_tag_attributes
from xmlsift.documents.entities import Entities
from xmlsift.documents.kernels.markup import NotPlainError
from xmlsift.documents.parser import DEFAULT_PROFILE, Parser
from xmlsift.documents.plain_text import text_to_xml
from xmlsift.documents.prolog import Prolog, Recognizer, read_head, read_prolog
from xmlsift.documents.repair import explain, repair
from xmlsift.documents.settings import EVERYTHING, ReadSettings, Selection
from xmlsift.documents.sources.filenames import Kind, Name, parse_name
from xmlsift.documents.sources.listing import ReadReport, SourceFile
from xmlsift.documents.sources.naming import Origin, fit_name
from xmlsift.documents.sources.records import Record, RecordSplitter, record_id
from xmlsift.documents.sources.streams import READ_ERRORS, members, read_chunks, read_whole, to_utf8, xml_encoding
from xmlsift.errors import DocumentError

HTML_PROFILE = "html"


@dataclass
class Outcome:
    """What the reading of one file met, besides documents."""

    failed: bool = False
    broken: list[str] = field(default_factory=list)  # members that could not be read to their end; "" is the file
    needs: dict[str, int] = field(default_factory=dict)  # the DTDs and entities that it asked for, and their states


class Reader:
    """One thread at a time. `folders` are where DTDs and external entities may be read from."""

    def __init__(self, settings: ReadSettings, folders: Sequence[Path] = (), selection: Selection = EVERYTHING) -> None:
        self.parser = Parser(settings)
        self.report = ReadReport(unknown_entities=self.parser.unknown_entities)
        self._settings, self._selection = settings, selection
        self._recognizer = Recognizer(settings.profiles)
        self._entities = lru_cache(64)(
            lambda doctype, folder: Entities(doctype, Path(folder), folders, self.report.unknown_entities)
        )
        self.outcome = Outcome()  # of the last file
        self._place = self._folder = ""  # of the file being read
        self._allowance = 0  # the bytes that its entities may yet add

    def read(self, source: SourceFile) -> Iterator[tuple[Origin, Document]]:
        self.outcome, count = Outcome(), 0
        for found in self._read(source):
            count += 1
            yield found
        if count or self.outcome.failed:
            self.report.files.update([source.path], self.outcome.needs)

    def _read(self, source: SourceFile) -> Iterator[tuple[Origin, Document]]:
        self._folder = source.path[: -len(source.relative.rpartition("/")[2])]
        in_memory = source.content is not None
        name = Name(source.relative, Kind.TEXT, "") if in_memory else parse_name(source.path)

        def fail(member: str, error: Exception) -> None:
            self._enter(source, member)
            self.outcome.broken.append(member)
            cause = limits.OUT_OF_MEMORY if isinstance(error, MemoryError) else getattr(error, "strerror", None)
            self._fail(cause or str(error))

        try:
            with io.BytesIO(source.content or b"") if in_memory else open(source.path, "rb") as file:
                for member, own_name, stream in members(file, name, fail):
                    if member and not self._selection.admits(member):
                        continue
                    if own_name.kind is Kind.OTHER or (member and not self._selection.wants(own_name.kind)):
                        self.report.skipped += 1
                        continue
                    self._enter(source, member)
                    try:
                        for own_id, document in self._documents(stream, own_name, in_memory):
                            yield Origin(fit_name(own_id or own_name.stem), member, bool(own_id)), document
                    except READ_ERRORS as error:
                        fail(member, error)
        except READ_ERRORS as error:
            fail("", error)

    def _enter(self, source: SourceFile, member: str) -> None:
        self._place = f"{source.path}/{member}" if member else source.path
        self._allowance = limits.MAX_ENTITY_BYTES

    def _fail(self, cause: str) -> None:
        self.outcome.failed = True
        self.report.failures.append(f"{self._place}: {cause}")

    def _documents(self, stream: IO[bytes], name: Name, in_memory: bool) -> Iterator[tuple[str, Document]]:
        raw = read_chunks(stream)
        raw_head = next(raw, b"")
        chunks: Iterator[bytes] = chain([raw_head], raw)
        encoding = None if name.kind is Kind.HTML else xml_encoding(raw_head)
        if encoding:
            chunks = to_utf8(chunks, encoding)
        head, prolog = (next(chunks), None) if name.kind is Kind.HTML else read_head(chunks)
        chunks = chain([head], chunks)
        profile = self._recognizer.profile_of(head, prolog) if prolog else DEFAULT_PROFILE
        rules = self._settings.profiles[profile]
        # A text may open with a tag too, so a file not named as XML needs more to show that it is.
        is_surely_xml = prolog and (prolog.is_declared or profile != DEFAULT_PROFILE or self._settings.record)

        if name.kind is Kind.HTML or profile == HTML_PROFILE:
            page = read_whole(chunks)
            if not page.strip():
                raise DocumentError("the file is empty")
            yield "", self._html(page if encoding else decode(page.lstrip()), name.kind is Kind.XML)
        elif name.kind is Kind.NOTES or (name.kind is Kind.TEXT and not (prolog if in_memory else is_surely_xml)):
            text = read_whole(chunks)
            text = text.removeprefix(BOM_UTF8) if encoding else decode(text)
            yield "", self.parser.parse(text_to_xml(text))
        elif prolog is None and name.kind is Kind.XML:
            raise explain(head, 1) if head.strip() else DocumentError("the file is empty")
        elif prolog is None or rules.get("ignore"):
            self.report.skipped += 1
        elif self._settings.record or {prolog.root, "*"}.intersection(rules.get("containers", ())):
            yield from self._records(chunks, head, prolog, profile, name.stem)
        else:
            try:
                yield "", self._whole_file(read_whole(chunks), prolog, profile)
            except DocumentError:
                if is_surely_xml or name.kind is not Kind.UNKNOWN:
                    raise
                self.report.skipped += 1  # a template, say

    def _html(self, page: bytes, is_xml: bool) -> Document:
        # An HTML parser would take the self-closed tags of XHTML for open ones.
        if (is_xml or page.startswith(b"<?xml")) and (prolog := read_prolog(page)):
            with suppress(NotPlainError):
                return self.parser.parse(self._expand(page[prolog.end :], prolog.doctype), HTML_PROFILE)
        return self._parse_as_html(page, HTML_PROFILE)

    def _parse_as_html(self, page: bytes, profile: str) -> Document:
        """A record in another vocabulary is given no head."""
        for slowly in (False, True):
            xml = html_to_xml(page, slowly)
            if profile != HTML_PROFILE:
                xml = xml[xml.index(b"<body") : xml.rindex(b"</html>")]
            with suppress(NotPlainError):
                return self.parser.parse(xml, profile)
        raise DocumentError("its markup is beyond repair")

    def _expand(self, xml: bytes, doctype: bytes) -> bytes:
        if not doctype:
            return xml
        allowance = min(self._allowance + limits.ENTITY_BYTES_A_BYTE * len(xml), limits.MAX_ENTITY_BYTES)
        entities = self._entities(doctype, self._folder)
        try:
            expanded = entities.expand(xml, allowance)
        finally:
            self.outcome.needs |= entities.asked_for
        self._allowance = allowance - (len(expanded) - len(xml))
        return expanded

    def _whole_file(self, data: bytes, prolog: Prolog, profile: str) -> Document:
        record = Record(data[prolog.end :], 1 + data.count(b"\n", 0, prolog.end), is_whole_file=True)
        return self._parse(record, prolog.doctype, profile)

    def _parse(self, record: Record, doctype: bytes, profile: str) -> Document:
        xml, is_lenient = record.xml, self._settings.profiles[profile].get("lenient")
        try:
            xml.isascii() or xml.decode()
        except UnicodeDecodeError as error:
            if not is_lenient:
                line = record.line + xml.count(b"\n", 0, error.start)
                raise DocumentError(f"line {line}: not UTF-8, and it declares no other encoding") from None
            xml = decode(xml)
        xml = self._expand(xml, doctype)
        try:
            return self.parser.parse(xml, profile)
        except NotPlainError:
            xml, slips = repair(xml)
        try:
            document = self.parser.parse(xml, profile)
        except NotPlainError:
            if not is_lenient:
                raise explain(xml, record.line) from None
            document = self._parse_as_html(b"<body>" + xml, profile)
            slips.append("unbalanced tags")
        where = "" if record.is_whole_file else f" the record at line {record.line}:"
        self.report.warnings.append(f"{self._place}:{where} repaired {' and '.join(slips)}")
        return document

    def _records(
        self, chunks: Iterator[bytes], head: bytes, prolog: Prolog, profile: str, stem: str
    ) -> Iterator[tuple[str, Document]]:
        settings, rules = self._settings, self._settings.profiles[profile]
        names = [settings.record] if settings.record else rules["record"]
        id_tags = [settings.id, f"@{settings.id}"] if settings.id else rules.get("id", [])
        id_tags = [tag.lower() for tag in (*id_tags, *settings.profiles[DEFAULT_PROFILE]["id"])]
        is_rootless = prolog.root in map(str.lower, names)
        outer = {} if is_rootless else start_tag_attributes(head, prolog.end)[0]
        inherited = {key: value for key, value in outer.items() if key.startswith(("xmlns", "xml:lang", "lang"))}
        records = RecordSplitter(chunks, prolog, names, rules.get("lenient", False), self._fail)
        for number, record in enumerate(records, 1):
            if record.is_whole_file:
                yield "", self._whole_file(record.xml, prolog, profile)
                continue
            try:
                complete = Record(inherit(record.xml, inherited), record.line)
                document = self._parse(complete, prolog.doctype, profile)
            except DocumentError as error:
                self._fail(str(error) if str(error).startswith("line ") else f"line {record.line}: {error}")
                continue
            yield record_id(document, id_tags) or f"{stem}-{number}", document
