"""Scans plain XML into text and an element table, building no tree.

Plain means valid UTF-8 that starts at the root's tag, with balanced tags and no entities of its own.
Anything else raises NotPlainError, and is lxml's job.
"""

from collections.abc import Callable, Iterable

import cython as cy
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.libc.stdlib import strtol
from cython.cimports.libc.string import memchr, memcmp, strchr, strncmp, strstr
from cython.cimports.xmlsift.kernels.buffers import Buffer, Interner
from cython.cimports.xmlsift.kernels.structs import Element

from xmlsift.documents import limits, roles
from xmlsift.errors import DocumentError

Bytes = cy.typedef(cy.pointer[cy.const[uint8_t]])
Kind = cy.struct(name=cy.int, flow=cy.int, traits=cy.int, language=cy.int)

IDENTIFIED = cy.declare(cy.int, roles.IDENTIFIED)
NAMES_CHILDREN = cy.declare(cy.int, roles.NAMES_CHILDREN)
MAX_DEPTH = cy.declare(cy.int, limits.MAX_DEPTH)
MAX_ELEMENTS = cy.declare(cy.int, limits.MAX_ELEMENTS)

IS_TEXT = cy.declare(uint8_t[256], [byte in b"\t\n" or (32 <= byte < 128 and byte not in b"<&") for byte in range(256)])
IS_NAME = cy.declare(uint8_t[256], [byte > 32 and byte not in b"/>" for byte in range(256)])


class NotPlainError(Exception):
    pass


def element_fields() -> list[str]:
    row: Element = Element(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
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


@cy.final
@cy.cclass
class Scanner:
    """Not for use by two threads at once.

    `classify(parent, tag, conditions)` gives a tag's name number, flow, traits and language. It is asked once
    for each distinct tag, with those of its `attribute=value` pairs that are among `conditions`, and `lang`.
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
    is_identified: cy.bint

    def __init__(
        self,
        classify: Callable[[int, str, list[str]], tuple[int, int, int, int]],
        entity: Callable[[str], str | None],
        conditions: Iterable[str],
    ) -> None:
        self.classify, self.entity = classify, entity
        pairs = [condition.encode() for condition in conditions]
        self.conditions = Interner(pairs)
        self.attributes = Interner([b"lang", b"id", b"name"] + [pair.partition(b"=")[0] for pair in pairs])
        self.kinds, self.kind_rows, self.key = Interner(), Buffer(), Buffer()
        self.entities, self.replacements = Interner(), []

    def scan(self, xml: bytes, language: cy.int) -> tuple[Buffer, Buffer]:
        """The text as 32-bit characters, and the rows of Element in document order."""
        text: Buffer = Buffer()
        rows: Buffer = Buffer()
        self.source, self.rows = xml, rows
        self.text = cy.cast(cy.p_uint, text.reserve(4 * (len(xml) + 1)))
        self.length, self.count, self.current = 0, 0, -1
        self.unknown_entities = set()
        end: Bytes = self.source + len(xml)
        if self.source[0] != ord("<"):
            raise NotPlainError
        at: Bytes = self.open_element(self.source, language)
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
                at = self.close_element(at) if at[1] == ord("/") else self.open_element(at, language)
        at = skip_space(at)
        while at < end:
            at = skip_space(self.skip_aside(at))
        text.size = 4 * cy.cast(cy.Py_ssize_t, self.length)
        self.rows = None
        return text, rows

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
            name = at[: end - at].decode()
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
    def open_element(self, tag: Bytes, language: cy.int) -> Bytes:
        if tag[1] < ord("A"):
            raise NotPlainError
        context: cy.int = -1
        depth: cy.int = 0
        if self.current >= 0:
            parent: cy.pointer[Element] = self.element(self.current)
            depth, language = parent.depth + 1, parent.language
            if parent.traits & NAMES_CHILDREN:
                context = parent.name
        if depth >= MAX_DEPTH:
            raise DocumentError(limits.TOO_DEEP)
        if self.count == MAX_ELEMENTS:
            raise DocumentError(limits.TOO_MANY_ELEMENTS)

        at: Bytes = skip_name(tag + 1)
        self.key.size, self.is_identified = 0, False
        self.key.append(cy.address(context), 4)
        self.key.append(tag + 1, at - tag - 1)
        at = skip_space(at)
        while at[0] != ord(">") and at[0] != ord("/"):
            at = skip_space(self.read_attribute(at))
        kind: cy.pointer[Kind] = self.kind_of_key(context)

        row = cy.cast(cy.pointer[Element], self.rows.extend(cy.sizeof(Element)))
        row.name, row.flow, row.traits = kind.name, kind.flow, kind.traits | IDENTIFIED * self.is_identified
        row.language = kind.language if kind.language >= 0 else language
        row.parent, row.depth, row.ordinal, row.own_text = self.current, depth, 1, 0
        row.start, row.source_start = self.length, tag - self.source
        row.zone = row.first = row.stop = 0
        self.current = self.count
        self.count += 1
        return self.finish_element(at + 1) if at[0] == ord("/") else at + 1

    @cy.cfunc
    @cy.inline
    def read_attribute(self, name: Bytes) -> Bytes:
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
        self.is_identified |= watched in (1, 2)
        while watched >= 0 and value < end:
            word_end: Bytes = value
            while word_end < end and word_end[0] > 32:
                word_end += 1
            kept: cy.Py_ssize_t = self.key.size
            self.key.append(cy.cast(cy.p_char, b" "), 1)
            self.key.append(name, name_end - name)
            self.key.append(cy.cast(cy.p_char, b"="), 1)
            self.key.append(value, word_end - value)
            if watched > 0 and self.conditions.find(self.key.data + kept + 1, self.key.size - kept - 1) < 0:
                self.key.size = kept
            value = word_end + 1
        return end + 1

    @cy.cfunc
    @cy.inline
    def kind_of_key(self, context: cy.int) -> cy.pointer[Kind]:
        number: cy.int = self.kinds.find(self.key.data, self.key.size)
        if number < 0:
            tag, *conditions = self.key.data[4 : self.key.size].decode().split(" ")
            kind = cy.declare(Kind)
            kind.name, kind.flow, kind.traits, kind.language = self.classify(context, tag, conditions)
            self.kind_rows.append(cy.address(kind), cy.sizeof(Kind))
            number = self.kinds.add(self.key.data, self.key.size)
        return cy.cast(cy.pointer[Kind], self.kind_rows.data) + number

    @cy.cfunc
    @cy.inline
    def close_element(self, tag: Bytes) -> Bytes:
        opened: Bytes = self.source + self.element(self.current).source_start + 1
        length: cy.Py_ssize_t = skip_name(tag + 2) - tag - 2
        if memcmp(opened, tag + 2, length) or IS_NAME[opened[length]]:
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
