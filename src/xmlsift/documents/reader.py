"""Files to documents, whatever their format. A bad document is reported and costs no other."""

import io
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from xmlsift.documents import limits
from xmlsift.documents.conversion import decode, html_to_xml, text_to_xml
from xmlsift.documents.document import Document, start_tag_attributes
from xmlsift.documents.entities import Entities
from xmlsift.documents.filenames import Kind, Name, parse_name
from xmlsift.documents.files import ReadReport, SourceFile
from xmlsift.documents.kernels.markup import NotPlainError
from xmlsift.documents.naming import Origin, fit_name
from xmlsift.documents.parser import DEFAULT_PROFILE, Parser
from xmlsift.documents.prolog import Prolog, Recognizer, read_prolog
from xmlsift.documents.records import Record, split_records
from xmlsift.documents.repair import explain, repair
from xmlsift.documents.settings import ReadSettings, Selection
from xmlsift.documents.streams import STREAM_ERRORS, members, read_chunks, to_utf8, xml_encoding
from xmlsift.errors import DocumentError

HTML_PROFILE = "html"


class Reader:
    """One thread at a time. `folders` are where DTDs and external entities may be read from."""

    def __init__(
        self, settings: ReadSettings, folders: Sequence[Path] = (), selection: Selection = Selection()
    ) -> None:
        self.parser = Parser(settings)
        self.report = ReadReport(unknown_entities=self.parser.unknown_entities)
        self._settings, self._selection = settings, selection
        self._recognizer = Recognizer(settings.profiles)
        self._entities = lru_cache(64)(
            lambda doctype, folder: Entities(doctype, Path(folder), folders, self.report.unknown_entities)
        )
        self._place = self._folder = ""  # of the file being read

    def read(self, source: SourceFile) -> Iterator[tuple[Origin, Document]]:
        self._folder = source.path[: -len(source.relative.rpartition("/")[2])]
        in_memory = source.content is not None
        name = Name(source.relative, Kind.TEXT, "") if in_memory else parse_name(source.path)
        try:
            with io.BytesIO(source.content or b"") if in_memory else open(source.path, "rb") as file:
                for member, member_name, stream in members(file, name):
                    self._place = f"{source.path}/{member}" if member else source.path
                    if member and not self._selection.admits(member):
                        continue
                    try:
                        for record_id, document in self._documents(stream, member_name, in_memory):
                            yield (
                                Origin(fit_name(record_id or member_name.stem), member, bool(record_id)),
                                document,
                            )
                    except DocumentError as error:
                        self.report.failures.append(f"{self._place}: {error}")
        except (DocumentError, *STREAM_ERRORS) as error:
            self.report.failures.append(f"{source.path}: {getattr(error, 'strerror', None) or error}")

    def _documents(self, stream: IO[bytes], name: Name, in_memory: bool) -> Iterator[tuple[str, Document]]:
        raw = read_chunks(stream)
        raw_head = b"" if name.kind is Kind.OTHER else next(raw, b"")
        chunks: Iterator[bytes] = chain([raw_head], raw)
        encoding = xml_encoding(raw_head)
        if encoding and name.kind is not Kind.HTML:
            chunks = to_utf8(chunks, encoding)
        head = next(chunks, b"")
        chunks = chain([head], chunks)
        prolog = read_prolog(head)
        profile = self._recognizer.profile_of(head, prolog) if prolog else DEFAULT_PROFILE
        rules = self._settings.profiles[profile]

        if name.kind is Kind.HTML or profile == HTML_PROFILE:
            page = self._whole(chunks)
            if not page.strip():
                raise DocumentError("the file is empty")
            is_utf8 = encoding and name.kind is not Kind.HTML
            yield "", self._html(page if is_utf8 else decode(page.lstrip()), name.kind is Kind.XML)
        elif name.kind is Kind.TEXT and not (
            prolog and (in_memory or prolog.end or profile != DEFAULT_PROFILE)
        ):
            text = self._whole(chunks)
            yield (
                "",
                self.parser.parse(
                    text_to_xml(text.removeprefix(b"\xef\xbb\xbf") if encoding else decode(text))
                ),
            )
        elif prolog is None and name.kind is Kind.XML:
            raise explain(head, 1) if head.strip() else DocumentError("the file is empty")
        elif prolog is None or rules.get("ignore"):
            self.report.skipped += 1
        elif self._settings.record or {prolog.root, "*"}.intersection(rules.get("containers", ())):
            yield from self._records(chunks, head, prolog, profile, name.stem)
        else:
            yield "", self._whole_file(self._whole(chunks), prolog, profile)

    def _whole(self, chunks: Iterator[bytes]) -> bytes:
        parts, size = [], 0
        for chunk in chunks:
            parts.append(chunk)
            size += len(chunk)
            if size > limits.MAX_BYTES:
                raise DocumentError(limits.TOO_LARGE)
        return b"".join(parts)

    def _html(self, page: bytes, is_xml: bool) -> Document:
        prolog = read_prolog(page)
        # An HTML parser would take the self-closed tags of XHTML for open ones.
        if prolog and (is_xml or page.startswith(b"<?xml")):
            try:
                xml = self._entities(prolog.doctype, self._folder).expand(page[prolog.end :])
                return self.parser.parse(xml, HTML_PROFILE)
            except NotPlainError:
                pass
        try:
            return self.parser.parse(html_to_xml(page), HTML_PROFILE)
        except NotPlainError:
            raise DocumentError("its markup is beyond repair") from None

    def _whole_file(self, data: bytes, prolog: Prolog, profile: str) -> Document:
        record = Record(data[prolog.end :], 1 + data.count(b"\n", 0, prolog.end), is_whole_file=True)
        return self._parse(record, prolog.doctype, profile)

    def _parse(self, record: Record, doctype: bytes, profile: str) -> Document:
        xml = record.xml
        try:
            xml.isascii() or xml.decode()
        except UnicodeDecodeError as error:
            line = record.line + xml.count(b"\n", 0, error.start)
            raise DocumentError(f"line {line}: not UTF-8, and it declares no other encoding") from None
        if doctype:
            xml = self._entities(doctype, self._folder).expand(xml)
        try:
            return self.parser.parse(xml, profile)
        except NotPlainError:
            xml, slips = repair(xml)
        try:
            document = self.parser.parse(xml, profile)
        except NotPlainError:
            if not self._settings.profiles[profile].get("lenient"):
                raise explain(xml, record.line) from None
            page = html_to_xml(xml)
            document = self.parser.parse(page[page.index(b"<body") : page.rindex(b"</html>")], profile)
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
        inherited = {
            key: value for key, value in outer.items() if key.startswith(("xmlns", "xml:lang", "lang"))
        }
        for number, record in enumerate(split_records(chunks, names, prolog.end), 1):
            if record.is_whole_file:
                yield "", self._whole_file(record.xml, prolog, profile)
                continue
            try:
                document = self._parse(
                    record._replace(xml=inherit(record.xml, inherited)), prolog.doctype, profile
                )
            except DocumentError as error:
                self.report.failures.append(f"{self._place}: {error}")
                continue
            yield _record_id(document, id_tags) or f"{stem}-{number}", document


def inherit(xml: bytes, attributes: dict[str, str]) -> bytes:
    """The XML with those of the attributes added to its root that the root lacks."""
    if not attributes:
        return xml
    own, name_end = start_tag_attributes(xml)
    quoted = {key: value.replace('"', "&quot;") for key, value in attributes.items() if key not in own}
    return (
        xml[:name_end]
        + "".join(f' {key}="{value}"' for key, value in quoted.items()).encode()
        + xml[name_end:]
    )


def _record_id(document: Document, tags: Sequence[str]) -> str:
    for tag in tags:
        if tag.startswith("@"):
            value = document.attribute(0, tag[1:].rpartition(":")[2])
        else:
            numbers: list[int] = np.asarray(document.elements["name"]).tolist()
            named = (at for at, number in enumerate(numbers) if document.names[number].lower() == tag)
            value = next(map(document.text_of, named), None)
        if value and value.strip():
            return value.strip()
    return ""
