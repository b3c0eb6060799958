"""Scans plain XML into text and an element table, building no tree.

Plain means valid UTF-8 that starts at the root's tag, with balanced tags and no entities of its own.
Anything else raises NotPlainError, and is lxml's job.
"""

from collections.abc import Callable, Iterable

import cython as cy
from cython.cimports.constants import limits, roles
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.libc.stdlib import strtol
from cython.cimports.libc.string import memchr, memset, strchr, strncmp, strstr
from cython.cimports.xmlsift.kernels.buffers import Buffer, Interner
from cython.cimports.xmlsift.kernels.structs import Element

from xmlsift.documents.limits import TOO_DEEP, TOO_MANY_ELEMENTS
from xmlsift.errors import DocumentError

Bytes = cy.typedef(cy.pointer[cy.const[uint8_t]])
Kind = cy.struct(name=cy.int, context=cy.int, flow=cy.int, kind=cy.int, traits=cy.int, language=cy.int)

# The attributes that the scanner looks at whatever the rules. Those of one group are numbered together.
_WATCHED = b"lang LANG language primaryLanguage id name colspan cols rowspan rows morerows namest colname".split()
LAST_LANGUAGE = cy.declare(cy.int, _WATCHED.index(b"primaryLanguage"))
LAST_ID = cy.declare(cy.int, _WATCHED.index(b"name"))
LAST_COLUMNS = cy.declare(cy.int, _WATCHED.index(b"cols"))
MORE_ROWS = cy.declare(cy.int, _WATCHED.index(b"morerows"))
LAST_WATCHED = cy.declare(cy.int, len(_WATCHED) - 1)
WIDEST_SPAN = cy.declare(cy.int, 1000)

IS_TEXT = cy.declare(uint8_t[256], [byte in b"\t\n" or (32 <= byte < 128 and byte not in b"<&") for byte in range(256)])
IS_NAME = cy.declare(uint8_t[256], [byte > 32 and byte not in b"/>" for byte in range(256)])


class NotPlainError(Exception):
    pass


def element_fields() -> list[str]:
    row = cy.declare(Element)
    memset(cy.address(row), 0, cy.sizeof(Element))
    return list(cy.cast(dict, row))


@cy.cfunc
@cy.inline
def skip_space(at: Bytes) -> Bytes:
    while at[0] == 32 or at[0] == 10 or at[0] == 9 or at[0] == 13:
        at += 1
    return at


@cy.cfunc
@cy.inline
def skip_name(at: Bytes) -> Bytes:
    while IS_NAME[at[0]]:
        at += 1
    return at


@cy.cfunc
@cy.inline
def starts(at: Bytes, prefix: cy.p_const_char, length: cy.int) -> cy.bint:
    return strncmp(cy.cast(cy.p_const_char, at), prefix, length) == 0


@cy.cfunc
def find(at: Bytes, ending: cy.p_const_char) -> Bytes:
    found = cy.cast(Bytes, strstr(cy.cast(cy.p_const_char, at), ending))
    if found == cy.NULL:
        raise NotPlainError
    return found


@cy.cfunc
@cy.exceptval(check=False)
def note_attribute(watched: cy.int, value: Bytes, row: cy.pointer[Element]) -> cy.void:
    if watched <= LAST_LANGUAGE or watched > LAST_WATCHED:
        return
    if watched <= LAST_ID:
        row.traits |= roles.IDENTIFIED
    elif watched > MORE_ROWS:
        row.traits |= roles.NAMED_COLUMNS
    else:
        span: cy.long = min(strtol(cy.cast(cy.p_const_char, value), cy.NULL, 10), WIDEST_SPAN)
        if watched <= LAST_COLUMNS:
            row.columns = max(span, 1)
        else:
            row.rows = max(span + (watched == MORE_ROWS), 1)


@cy.final
@cy.cclass
class Scanner:
    """Not for use by two threads at once.

    `classify(context, tag, conditions)` gives the fields of Kind. It is asked once for each distinct tag in each
    context, with its languages and those of its `attribute=value` pairs and attributes that are among `conditions`.
    `entity(name)` gives the characters of a named entity, or None.
    """

    classify: object
    entity: object
    attributes: Interner
    conditions: Interner
    kinds: Interner
    kind_rows: Buffer
    key: Buffer
    entities: Interner
    replacements: list
    unknown_entities = cy.declare(set, visibility="readonly")

    source: Bytes
    text: cy.p_uint
    length: cy.int
    rows: Buffer
    count: cy.int
    current: cy.int

    def __init__(
        self,
        classify: Callable[[int, str, list[str]], tuple[int, ...]],
        entity: Callable[[str], str | None],
        conditions: Iterable[str],
    ) -> None:
        self.classify, self.entity = classify, entity
        pairs = [condition.encode() for condition in conditions]
        self.conditions = Interner(pairs)
        self.attributes = Interner(_WATCHED + [pair.partition(b"=")[0] for pair in pairs])
        self.kinds, self.kind_rows, self.key = Interner(), Buffer(), Buffer()
        self.entities, self.replacements = Interner(), []

    def scan(self, xml: bytes) -> tuple[Buffer, Buffer]:
        """The text as 32-bit characters, and the rows of Element in document order."""
        text: Buffer = Buffer()
        at: Bytes = skip_space(self.read_root(xml, text))
        while at < self.source + len(xml):
            at = skip_space(self.skip_aside(at))
        return self.finish(text)

    def scan_start(self, xml: bytes) -> tuple[Buffer, Buffer]:
        """As much as can be read of XML that may be cut or broken. Elements left open end where that does."""
        text: Buffer = Buffer()
        try:
            self.read_root(xml, text)
        except NotPlainError:
            if not self.count:
                raise
        while self.current >= 0:
            row: cy.pointer[Element] = self.element(self.current)
            row.end, row.source_end, row.after = self.length, self.element(self.count - 1).source_start, self.count
            self.current = row.parent
        return self.finish(text)

    @cy.cfunc
    def finish(self, text: Buffer) -> tuple:
        rows: Buffer = self.rows
        text.size, self.rows = 4 * cy.cast(cy.Py_ssize_t, self.length), None
        rows.size = self.count * cy.sizeof(Element)
        return text, rows

    @cy.cfunc
    def read_root(self, xml: bytes, text: Buffer) -> Bytes:
        self.source, self.rows = xml, Buffer()
        self.text = cy.cast(cy.p_uint, text.reserve(4 * (len(xml) + 1)))
        self.length, self.count, self.current = 0, 0, -1
        self.unknown_entities = set()
        end: Bytes = self.source + len(xml)
        if self.source[0] != ord("<"):
            raise NotPlainError
        at: Bytes = self.open_element(self.source)
        node_start: cy.int = 0
        while self.current >= 0:
            at = self.copy_text(at, end, False)
            if at == end:
                raise NotPlainError
            if at[0] == ord("&"):
                at = self.copy_reference(at + 1)
            elif at[1] == ord("!") and starts(at, b"<![CDATA[", 9):
                at = self.copy_text(at + 9, find(at, b"]]>"), True) + 3
            elif at[1] == ord("!") or at[1] == ord("?"):
                at = self.skip_aside(at)
            else:
                self.end_text_node(node_start)
                node_start = self.length
                at = self.close_element(at) if at[1] == ord("/") else self.open_element(at)
        return at

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def element(self, number: cy.int) -> cy.pointer[Element]:
        return cy.cast(cy.pointer[Element], self.rows.data) + number

    @cy.cfunc
    def skip_aside(self, at: Bytes) -> Bytes:
        if starts(at, b"<!--", 4):
            end: Bytes = find(at + 4, b"--")
            while end[2] != ord(">"):
                # A comment that has lost its end would swallow the text up to the end of the next.
                if starts(end - 2, b"<!", 2):
                    raise NotPlainError
                end = find(end + 1, b"--")
            return end + 3
        if starts(at, b"<?", 2):
            return find(at + 2, b"?>") + 2
        raise NotPlainError

    @cy.cfunc
    @cy.inline
    def copy_text(self, at: Bytes, end: Bytes, literal: cy.bint) -> Bytes:
        """Copies up to `end` or, unless the text is literal, to the next tag or reference."""
        out: cy.p_uint = self.text + self.length
        while at < end:
            code: cy.uint = at[0]
            if IS_TEXT[code]:
                at += 1
            elif code == ord("<") or code == ord("&"):
                if not literal:
                    break
                at += 1
            elif code == 13:
                code = 10
                at += 2 if at[1] == 10 else 1
            else:
                width: cy.int = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
                if code < 0xC2 or at + width > end:
                    raise NotPlainError
                code &= 0x7F >> width
                for i in range(1, width):
                    code = code << 6 | (at[i] & 0x3F)
                code = min(code, 0x10FFFF)
                at += width
            out[0] = code
            out += 1
        self.length = out - self.text
        return at

    @cy.cfunc
    def copy_reference(self, at: Bytes) -> Bytes:
        end: Bytes = at
        if at[0] == ord("#"):
            hexadecimal: cy.bint = at[1] == ord("x")
            digits = cy.cast(cy.p_const_char, at + 1 + hexadecimal)
            code: cy.long = strtol(digits, cy.cast(cy.pp_char, cy.address(end)), 16 if hexadecimal else 10)
            if end[0] != ord(";") or code > 0x10FFFF or 0xD800 <= code < 0xE000:
                raise NotPlainError
            if code < 32 and code != 9 and code != 10 and code != 13:
                raise NotPlainError
            self.text[self.length] = code
            self.length += 1
            return end + 1
        while end[0] > 127 or cy.cast(cy.Py_UCS4, end[0]).isalnum() or end[0] in b"._-:":
            end += 1
        if end == at or end[0] != ord(";"):
            raise NotPlainError
        number: cy.int = self.entities.find(at, end - at)
        if number < 0:
            name = at[: end - at].decode(errors="replace")
            replacement = self.entity(name)
            if replacement is None:
                self.unknown_entities.add(name)
                self.text[self.length] = 32
                self.length += 1
                return end + 1
            self.replacements.append(replacement[: end - at])
            number = self.entities.add(at, end - at)
        character: cy.Py_UCS4
        for character in cy.cast(str, self.replacements[number]):
            self.text[self.length] = character
            self.length += 1
        return end + 1

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def end_text_node(self, start: cy.int) -> cy.void:
        end: cy.int = self.length
        while start < end and cy.cast(cy.Py_UCS4, self.text[start]).isspace():
            start += 1
        while start < end and cy.cast(cy.Py_UCS4, self.text[end - 1]).isspace():
            end -= 1
        owner: cy.pointer[Element] = self.element(self.current)
        owner.own_text = max(owner.own_text, end - start)

    @cy.cfunc
    def open_element(self, tag: Bytes) -> Bytes:
        if tag[1] < ord("A"):
            raise NotPlainError
        if self.count == limits.MAX_ELEMENTS:
            raise DocumentError(TOO_MANY_ELEMENTS)
        row = cy.cast(cy.pointer[Element], self.rows.zeros(cy.sizeof(Element)))
        row.parent, row.start, row.source_start = self.current, self.length, tag - self.source
        row.ordinal = row.columns = row.rows = 1
        context: cy.int = -1
        row.language = -1
        if self.current >= 0:
            parent: cy.pointer[Element] = self.element(self.current)
            row.depth, row.language, context = parent.depth + 1, parent.language, parent.context
        if row.depth >= limits.MAX_DEPTH:
            raise DocumentError(TOO_DEEP)

        at: Bytes = skip_name(tag + 1)
        self.key.size = 0
        self.key.append(cy.address(context), 4)
        self.key.append(tag + 1, at - tag - 1)
        at = skip_space(at)
        while at[0] != ord(">") and at[0] != ord("/"):
            at = skip_space(self.read_attribute(at, row))
        kind: cy.pointer[Kind] = self.kind_of_key(context)
        row.name, row.context, row.flow, row.kind = kind.name, kind.context, kind.flow, kind.kind
        row.traits |= kind.traits
        if kind.language >= 0:
            row.language = kind.language
        self.current = self.count
        self.count += 1
        return self.finish_element(at + 1) if at[0] == ord("/") else at + 1

    @cy.cfunc
    @cy.inline
    def read_attribute(self, name: Bytes, row: cy.pointer[Element]) -> Bytes:
        if not IS_NAME[name[0]]:
            raise NotPlainError
        name_end: Bytes = name + 1
        while IS_NAME[name_end[0]] and name_end[0] != ord("="):
            if name_end[0] == ord(":"):
                name = name_end + 1
            name_end += 1
        value: Bytes = skip_space(name_end)
        if value[0] != ord("="):
            raise NotPlainError
        quote: Bytes = skip_space(value + 1)
        if quote[0] != ord('"') and quote[0] != ord("'"):
            raise NotPlainError
        value = quote + 1
        end = cy.cast(Bytes, strchr(cy.cast(cy.p_const_char, value), quote[0]))
        # A value with a tag in it has lost its closing quote, and would swallow text.
        if end == cy.NULL or memchr(value, ord("<"), end - value):
            raise NotPlainError
        watched: cy.int = self.attributes.find(name, name_end - name)
        if watched >= 0:
            note_attribute(watched, value, row)
            self.add_condition(name, name_end, cy.NULL, cy.NULL, False)
        while watched >= 0 and value < end:
            word_end: Bytes = value
            while word_end < end and word_end[0] > 32:
                word_end += 1
            self.add_condition(name, name_end, value, word_end, watched <= LAST_LANGUAGE)
            value = word_end + 1
        return end + 1

    @cy.cfunc
    def add_condition(self, name: Bytes, name_end: Bytes, word: Bytes, word_end: Bytes, is_wanted: cy.bint) -> cy.int:
        """Adds `name=word`, or with no word the name, to the tag's key if some rule asks for it."""
        kept: cy.Py_ssize_t = self.key.size
        self.key.append(cy.cast(cy.p_char, b" "), 1)
        self.key.append(name, name_end - name)
        if word:
            self.key.append(cy.cast(cy.p_char, b"="), 1)
            self.key.append(word, word_end - word)
        if not is_wanted and self.conditions.find(self.key.data + kept + 1, self.key.size - kept - 1) < 0:
            self.key.size = kept
        return 0

    @cy.cfunc
    @cy.inline
    def kind_of_key(self, context: cy.int) -> cy.pointer[Kind]:
        number: cy.int = self.kinds.find(self.key.data, self.key.size)
        if number < 0:
            tag, *conditions = self.key.data[4 : self.key.size].decode(errors="replace").split(" ")
            kind = cy.declare(Kind)
            kind.name, kind.context, kind.flow, kind.kind, kind.traits, kind.language = self.classify(
                context, tag, conditions
            )
            self.kind_rows.append(cy.address(kind), cy.sizeof(Kind))
            number = self.kinds.add(self.key.data, self.key.size)
        return cy.cast(cy.pointer[Kind], self.kind_rows.data) + number

    @cy.cfunc
    @cy.inline
    def close_element(self, tag: Bytes) -> Bytes:
        opened: Bytes = self.source + self.element(self.current).source_start + 1
        length: cy.Py_ssize_t = skip_name(tag + 2) - tag - 2
        if not starts(opened, cy.cast(cy.p_const_char, tag + 2), length) or IS_NAME[opened[length]]:
            raise NotPlainError
        return self.finish_element(skip_space(tag + 2 + length))

    @cy.cfunc
    @cy.inline
    def finish_element(self, at: Bytes) -> Bytes:
        if at[0] != ord(">"):
            raise NotPlainError
        row: cy.pointer[Element] = self.element(self.current)
        row.end, row.source_end, row.after = self.length, at + 1 - self.source, self.count
        self.current = row.parent
        return at + 1
