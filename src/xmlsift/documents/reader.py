"""Files to documents, whatever their format. A bad document is reported and costs no other."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import zip_longest
from pathlib import Path

from xmlsift.decoding import decode
from xmlsift.documents import limits, roles
from xmlsift.documents.converters.html import html_to_xml
from xmlsift.documents.converters.plain_text import text_to_xml
from xmlsift.documents.converters.rows import json_to_xml, row_to_xml, tag_for
from xmlsift.documents.copies import original_of
from xmlsift.documents.cutter import Cutter
from xmlsift.documents.document import Document, inherit
from xmlsift.documents.entities import Entities
from xmlsift.documents.kernels.markup import NotPlainError
from xmlsift.documents.parser import Parser
from xmlsift.documents.prolog import read_prolog
from xmlsift.documents.record_inference import RecordIds
from xmlsift.documents.repair import explain, repair
from xmlsift.documents.settings import DEFAULT_PROFILE, EVERYTHING, HTML_PROFILE, ReadSettings, Selection
from xmlsift.documents.sources.filenames import Kind, parse_name
from xmlsift.documents.sources.listing import SourceFile
from xmlsift.documents.sources.naming import Origin, fit_name
from xmlsift.documents.sources.pieces import Form, Frame, Log, Outcome, Piece
from xmlsift.documents.sources.streams import READ_ERRORS
from xmlsift.documents.supplying import Supplier
from xmlsift.errors import DocumentError

Found = Iterator[tuple[Origin, Document]]


class _MalformedError(DocumentError):
    """The piece is no XML document, but may be several."""


class Reader:
    """One thread at a time. `folders` are where DTDs and external entities may be read from."""

    def __init__(self, settings: ReadSettings, folders: Sequence[Path] = (), selection: Selection = EVERYTHING) -> None:
        self.parser, self.log = Parser(settings), Log()
        self.report = self.log.report
        self._settings, self._cutter = settings, Cutter(settings, folders, selection, self.log)
        unknown = self.parser.unknown_entities
        self._entities = lru_cache(64)(lambda doctype, folder: Entities(doctype, Path(folder), folders, unknown))
        self._supplier = cache(lambda profile: Supplier(settings, profile))
        self._ids = cache(lambda profile: RecordIds(_id_tags(settings, profile)))
        self._frame: Frame | None = None
        self._allowance = 0  # the bytes that the entities of that frame may yet add

    def read(self, source: SourceFile) -> Found:
        """Afterwards, `log.outcome` is the file's."""
        return self.read_pieces(source.path, self._cutter.cut(source))

    def read_pieces(self, path: str, pieces: Iterable[Piece]) -> Found:
        outcome = self.log.outcome = Outcome()
        for piece in pieces:
            for found in self._documents(piece):
                outcome.documents += 1
                yield found
        outcome.unknown_entities = tuple(sorted(self.parser.unknown_entities))
        self.report.unknown_entities |= self.parser.unknown_entities
        self.parser.unknown_entities.clear()
        if outcome.documents or outcome.failed:
            self.report.files.update([path], outcome.needs)

    def _documents(self, piece: Piece) -> Found:
        frame = piece.frame
        if frame != self._frame:
            self._frame, self._allowance = frame, limits.MAX_ENTITY_BYTES
        try:
            document = self._parse(piece)
        except READ_ERRORS as error:
            yield from self._after_failure(piece, error)
            return
        if not piece.number:
            if document.profile == HTML_PROFILE and not frame.member:
                self.log.outcome.original = original_of(document)
            yield Origin(fit_name(frame.stem), frame.member), document
        elif roles.DELETION in document.elements["kind"][:2].tolist():
            self.log.outcome.withdraw(map(fit_name, self._ids(document.profile).all_of(document)))
        else:
            name = self._ids(document.profile).of(document) or f"{frame.stem}-{piece.number}"
            yield Origin(fit_name(name), frame.member, is_record=True), document

    def _after_failure(self, piece: Piece, error: Exception) -> Found:
        if piece.number:
            self.log.fail(piece.frame, str(error) if str(error).startswith("line ") else f"line {piece.line}: {error}")
            return
        is_split = False
        try:
            for record in self._cutter.documents_in(piece) if isinstance(error, _MalformedError) else ():
                is_split = True
                yield from self._documents(record)
        except DocumentError as later:
            is_split, error = False, later
        if piece.frame.is_doubtful:
            self.report.skipped += 1  # a template, say
        elif not is_split:
            self.log.give_up(piece.frame, error)

    def _parse(self, piece: Piece) -> Document:
        form, data = piece.frame.form, piece.data
        if form is Form.XML:
            return self._xml(piece)
        if form is Form.XHTML and (prolog := read_prolog(data)):
            # An HTML parser would take the self-closed tags of XHTML for open ones.
            with suppress(NotPlainError):
                return self.parse_plain(self._expand(data[prolog.end :], prolog.doctype, piece.frame), HTML_PROFILE)
        if form in (Form.HTML, Form.XHTML):
            return self._html(data, HTML_PROFILE)
        if form is Form.JSON:
            return self.parser.parse(json_to_xml(data), "rows")
        if form is Form.ROW:
            cells = enumerate(zip_longest(piece.frame.columns, data), 1)
            return self.parser.parse(row_to_xml((name or f"column-{at}", cell) for at, (name, cell) in cells), "rows")
        if form is Form.TEXT:
            return self.parser.parse(text_to_xml(data), "text")
        if form is Form.MARKDOWN:
            from xmlsift.documents.converters.markdown import markdown_to_html

            return self._html(markdown_to_html(data), HTML_PROFILE)
        from xmlsift.documents.converters import docx, odt

        return self.parse_plain(docx.docx_to_xml(data) if form is Form.DOCX else odt.odt_to_xml(data), "office")

    def parse_plain(self, xml: bytes, profile: str) -> Document:
        return self.parser.parse(self._supplier(profile).supply(xml), profile)

    def _html(self, page: bytes, profile: str) -> Document:
        """A record in another vocabulary is given no head."""
        for slowly in (False, True):
            xml = html_to_xml(page, slowly)
            if profile != HTML_PROFILE:
                xml = xml[xml.index(b"<body") : xml.rindex(b"</html>")]
            try:
                return self.parse_plain(xml, profile)
            except NotPlainError:
                pass
            except DocumentError as error:
                if slowly or str(error) != limits.TOO_DEEP:  # the slow way flattens, as browsers do
                    raise
        raise DocumentError("its markup is beyond repair")

    def _expand(self, xml: bytes, doctype: bytes, frame: Frame) -> bytes:
        if not doctype:
            return xml
        allowance = min(self._allowance + limits.ENTITY_BYTES_A_BYTE * len(xml), limits.MAX_ENTITY_BYTES)
        entities, outcome = self._entities(doctype, os.path.dirname(frame.path)), self.log.outcome
        try:
            expanded = entities.with_default_language(entities.expand(xml, allowance))
        finally:
            for path in entities.asked_for.keys() - outcome.needs.keys() - {frame.path}:
                outcome.needs[path] = entities.asked_for[path]
                if outcome.needs[path] and parse_name(path).kind is not Kind.OTHER:
                    outcome.includes += (path,)
        self._allowance = allowance - (len(expanded) - len(xml))
        return expanded

    def _xml(self, piece: Piece) -> Document:
        frame, xml = piece.frame, inherit(piece.data, dict(piece.frame.inherited))
        try:
            xml.isascii() or xml.decode()
        except UnicodeDecodeError as error:
            if not frame.is_lenient:
                line = piece.line + xml.count(b"\n", 0, error.start)
                raise _MalformedError(f"line {line}: not UTF-8, and it declares no other encoding") from None
            xml = decode(xml, is_markup=True).encode()
        xml = self._expand(xml, frame.doctype, frame)
        try:
            return self.parse_plain(xml, frame.profile)
        except NotPlainError:
            xml, slips = repair(xml)
        try:
            document = self.parse_plain(xml, frame.profile)
        except NotPlainError:
            if not frame.is_lenient or (not piece.number and next(self._cutter.documents_in(piece), None)):
                raise _MalformedError(str(explain(xml, piece.line))) from None
            document = self._html(b"<body>" + xml, frame.profile)
            slips.append("unbalanced tags")
        where = f"the record at line {piece.line}: " if piece.number else ""
        self.log.warn(frame, f"{where}repaired {' and '.join(slips)}")
        return document


def _id_tags(settings: ReadSettings, profile: str) -> list[str]:
    own = [settings.id, f"@{settings.id}", tag_for(settings.id)] if settings.id else []
    return [*own, *settings.profiles[profile].get("id", []), *settings.profiles[DEFAULT_PROFILE]["id"]]
