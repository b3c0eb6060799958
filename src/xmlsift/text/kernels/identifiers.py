"""An element's id is a term too, so that `os.path.join` finds the definition that it names.

It must be that of a defined term, or share a word with the start of its element. That leaves out `sec1` and `content`.
"""

import html

import cython as cy
import numpy as np
from cython.cimports.constants import marks, roles
from cython.cimports.libc.stdint import int64_t, uint8_t, uint64_t
from cython.cimports.xmlsift.documents.kernels.attributes import Attribute, after_name, is_named, take_attribute
from cython.cimports.xmlsift.documents.kernels.tree import is_alnum, is_digit
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.kernels.structs import Element, Token
from cython.cimports.xmlsift.text.kernels.keys import term_key

LONGEST_ID = cy.declare(cy.int, 300)  # bytes
OPENING_WORDS = cy.declare(cy.int, 24)
LONGEST_LEAD = cy.declare(cy.int, 400)  # words of a block that may stand before an id within it
# In place of a language, which keeps these keys apart from those of words.
EXACT = cy.declare(cy.int, 1000)
LOOSE = cy.declare(cy.int, 1001)


def keys_to_try(query: str) -> list[tuple[int, str | None]]:
    """For the elements whose id it is, each with that id; then for those whose id it is in another case, or ends."""
    name: str = query.removesuffix("()")
    exact = [(term_key(each, EXACT, True), each) for each in ((query,) if name is query else (query, name))]
    return [*exact, (term_key(name.lower(), LOOSE, True), None)]


@cy.final
@cy.cclass
class Identifiers:
    """Those of a segment."""

    rows: Buffer
    text: cy.p_uint
    tokens: cy.pointer[Token]
    count: cy.int

    def __init__(self) -> None:
        self.rows = Buffer()

    def add(self, xml: bytes, table: Buffer, text: Buffer, token_rows: Buffer, position: int64_t) -> None:
        """Each stands at the start of its block, or of the run of terms that its own is among."""
        elements = cy.cast(cy.pointer[Element], table.data)
        self.text, self.tokens = cy.cast(cy.p_uint, text.data), cy.cast(cy.pointer[Token], token_rows.data)
        self.count = token_rows.size // cy.sizeof(Token)
        attribute = cy.declare(Attribute)
        terms_first: cy.int = 0
        terms_stop: cy.int = 0
        terms_parent: cy.int = -1
        element: cy.pointer[Element]
        for element in elements[: elements.after]:
            if element.kind == roles.TERM and element.first >= terms_stop:
                goes_on: cy.bint = element.first == terms_stop and element.parent == terms_parent
                terms_first = terms_first if goes_on else element.first
                terms_stop, terms_parent = element.stop, element.parent
            if not element.traits & roles.IDENTIFIED or not self.is_in_body(element):
                continue
            at: cy.pointer[cy.const[uint8_t]] = after_name(cy.cast(cy.p_const_uchar, xml) + element.source_start + 1)
            while take_attribute(cy.address(at), cy.address(attribute)):
                is_id: cy.bint = is_named(cy.address(attribute), b"id", 2) or is_named(
                    cy.address(attribute), b"name", 4
                )
                if not is_id or attribute.value_size > LONGEST_ID:
                    continue
                name: str = attribute.value[: attribute.value_size].decode()
                if element.first < terms_stop and (
                    element.kind == roles.TERM or self.shares_a_word(name, element.first)
                ):
                    self.add_keys(name, position + terms_first)
                elif self.shares_a_word(name, element.first):
                    self.add_keys(name, position + self.block_start(element.first))

    @cy.cfunc
    @cy.exceptval(check=False)
    def is_in_body(self, element: cy.pointer[Element]) -> cy.bint:
        if element.flow == roles.SKIP or not 0 <= element.first < self.count:
            return False
        return self.tokens[element.first].marks >> marks.ZONE_SHIFT & 3 != roles.MINOR_ZONE

    @cy.cfunc
    @cy.exceptval(check=False)
    def block_start(self, position: cy.int) -> cy.int:
        start: cy.int = position
        while start and position - start < LONGEST_LEAD and not self.tokens[start].marks & marks.BLOCK:
            start -= 1
        return start

    @cy.cfunc
    def shares_a_word(self, name: str, first: cy.int) -> cy.bint:
        """With the block that starts there. Numbers do not count."""
        for position in range(first, min(first + OPENING_WORDS, self.count)):
            token: cy.pointer[Token] = self.tokens + position
            if position > first and token.marks & marks.BLOCK:
                break
            is_number: cy.bint = is_digit(self.text[token.start]) and is_digit(self.text[token.end - 1])
            if not is_number and has_word(name, self.text + token.start, token.end - token.start):
                return True
        return False

    @cy.cfunc
    def add_keys(self, name: str, position: int64_t) -> cy.int:
        name = html.unescape(name) if "&" in name else name
        self.add_row(position, term_key(name, EXACT, True))
        ending: str = name.lower()
        self.add_row(position, term_key(ending, LOOSE, True))
        # One plain word would take a query such as `string` to some class's attribute of that name.
        ending = ending.partition(".")[2]
        while ending and not ending.isalnum():
            self.add_row(position, term_key(ending, LOOSE, True))
            ending = ending.partition(".")[2]
        return 0

    @cy.cfunc
    def add_row(self, position: int64_t, key: uint64_t) -> cy.int:
        self.rows.append(cy.address(position), 8)
        self.rows.append(cy.address(key), 8)
        return 0

    def keys(self) -> np.ndarray:
        """Rows of a position and a key, each once."""
        return np.unique(np.frombuffer(self.rows, np.uint64).reshape(-1, 2), axis=0)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def lowered(code: cy.uint) -> cy.uint:
    return code + 32 * (code - 65 < 26) if code < 128 else ord(cy.cast(cy.Py_UCS4, code).lower()[0])


@cy.cfunc
def has_word(name: str, word: cy.p_uint, length: cy.int) -> cy.bint:
    """In any letter case, and with no other Latin letter or digit beside it."""
    size: cy.int = len(name)
    for start in range(size - length + 1):
        at: cy.int = 0
        while at < length and lowered(name[start + at]) == lowered(word[at]):
            at += 1
        if (
            at == length
            and not (start and is_glue(name[start - 1]))
            and not (start + at < size and is_glue(name[start + at]))
        ):
            return True
    return False


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def is_glue(code: cy.uint) -> cy.bint:
    return code < 128 and is_alnum(code)
