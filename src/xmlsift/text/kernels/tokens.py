"""Cuts runs of text into words and sentences."""

import cython as cy
from cython.cimports.constants import marks, roles
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.xmlsift.kernels.buffers import Buffer, Interner
from cython.cimports.xmlsift.kernels.structs import Element, Run, Token
from cython.cimports.xmlsift.text.kernels.characters import (
    FULL_STOP,
    IGNORED,
    LETTER,
    MARK,
    PUNCTUATION,
    STOP,
    UNSPACED,
    WHITE,
    class_of,
)

# A word's key is cut after this many bytes, so that encoded data cannot swell the dictionary.
LONGEST_KEY = cy.declare(cy.int, 200)
FIRST_LANGUAGE = 32  # a key's first byte is this plus the language's number
_FIRST_LANGUAGE = cy.declare(cy.int, FIRST_LANGUAGE)
ABBREVIATIONS = cy.declare(Interner, Interner(b"al approx cf dr eq fig figs mr mrs prof st vol vs".split()))

ASCII_LETTERS = cy.declare(uint8_t[128], [ord(chr(code).lower()) * chr(code).isalnum() for code in range(128)])
Waiting = cy.struct(code=uint64_t, length=cy.int, key=uint8_t[256])


@cy.final
@cy.cclass
class Tokenizer:
    """Numbers the distinct words of all the texts that it is given. Not for use by two threads at once.

    A word's key in `words` is a language byte, then the word in UTF-8 with ASCII letters lowered.
    """

    words = cy.declare(Interner, visibility="readonly")
    text: cy.p_uint
    tokens: Buffer
    count: cy.int
    token: Token  # the word being read, or the last one
    is_open: cy.bint
    is_unspaced: cy.bint
    waiting: Waiting[8]  # the last words, by their numbers in the text, while their slots come from memory
    key: cy.pointer[uint8_t]
    length: cy.int
    boundary: cy.int  # marks for the next word
    after_stop: cy.bint

    def __init__(self) -> None:
        self.words = Interner()

    def tokenize(self, text: Buffer, table: Buffer, order: Buffer) -> Buffer:
        """Rows of Token, from the readable text. Each element's `first` and `stop` change from runs to words."""
        elements = cy.cast(cy.pointer[Element], table.data)
        runs = cy.cast(cy.pointer[Run], order.data)
        tokens: Buffer = self.begin(cy.cast(cy.p_uint, text.data))
        run: cy.pointer[Run]
        for run in runs[: order.size // cy.sizeof(Run) - 1]:
            if run.opens_block:
                self.close()
                self.boundary = marks.BLOCK | marks.SENTENCE | marks.CLAUSE
            continues: cy.bint = self.is_open and not self.is_unspaced and class_of(self.text[run.start]) == LETTER
            run.first = self.count - continues
            if run.element >= 0:
                owner: cy.pointer[Element] = elements + run.element
                place: cy.int = owner.zone << marks.ZONE_SHIFT | (marks.LINK if owner.traits & roles.LINK else 0)
                self.read(run.start, run[1].start, owner.language, place)
            else:
                self.close()
            run.stop = self.count
        self.finish()
        element: cy.pointer[Element]
        for element in elements[: elements.after]:
            if element.first < element.stop:
                element.first, element.stop = runs[element.first].first, runs[element.stop - 1].stop
            else:
                element.first = element.stop = 0
        return tokens

    @cy.cfunc
    def begin(self, text: cy.p_uint) -> Buffer:
        self.text, self.tokens, self.count = text, Buffer(), 0
        self.is_open = self.after_stop = False
        self.boundary = marks.BLOCK | marks.SENTENCE | marks.CLAUSE
        self.token.end, self.key, self.length = -1, self.waiting[0].key, 0
        return self.tokens

    @cy.cfunc
    @cy.exceptval(-1, check=True)
    def read(self, at: cy.int, end: cy.int, language: cy.int, place: cy.int) -> cy.int:
        text: cy.p_uint = self.text
        while at < end:
            code: cy.uint = text[at]
            kind: cy.int = class_of(code)
            if kind in (LETTER, UNSPACED):
                if self.is_unspaced or kind == UNSPACED:
                    self.close()
                if not self.is_open:
                    self.open(at, language, place, kind == UNSPACED)
                at = self.read_ascii(at, end) if code < 128 else self.read_character(at)
                continue
            if kind == MARK and self.is_open:
                self.read_character(at)
            elif kind != IGNORED and not (code == ord("^") and self.is_unit_power(at)):
                self.close()
                if kind == WHITE:
                    if self.after_stop:
                        self.boundary |= marks.SENTENCE
                elif kind == STOP:
                    self.boundary |= marks.CLAUSE
                    self.after_stop = code != ord(".") or not self.follows_abbreviation(at)
                elif kind == FULL_STOP:
                    self.boundary |= marks.SENTENCE | marks.CLAUSE
                elif kind == PUNCTUATION:
                    self.boundary |= marks.CLAUSE
                    if code in (ord(","), ord(";"), ord(":")):
                        self.after_stop = False
            at += 1
        return 0

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def open(self, at: cy.int, language: cy.int, place: cy.int, unspaced: cy.bint) -> cy.void:
        # Raised citation numbers straight after a full stop, as in "shown.12 Next", end the sentence too.
        is_citation: cy.bint = (
            self.after_stop
            and self.length
            and self.key[self.length - 1] >= ord("a")
            and ord("0") <= self.text[at] <= ord("9")
        )
        self.token.start, self.token.marks = at, self.boundary | place
        self.key = self.waiting[self.count & 7].key
        self.key[0], self.length = _FIRST_LANGUAGE + language, 1
        self.is_open, self.is_unspaced = True, unspaced
        self.boundary, self.after_stop = 0, is_citation
        self.count += 1

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def read_ascii(self, at: cy.int, end: cy.int) -> cy.int:
        text: cy.p_uint = self.text
        length: cy.int = self.length
        longest: cy.int = LONGEST_KEY
        while at < end and text[at] < 128 and ASCII_LETTERS[text[at]]:
            self.key[length] = ASCII_LETTERS[text[at]]
            length += length < longest
            at += 1
        self.length, self.token.end = length, at
        return at

    @cy.cfunc
    @cy.exceptval(check=False)
    def read_character(self, at: cy.int) -> cy.int:
        code: cy.uint = self.text[at]
        if self.length < LONGEST_KEY:
            width: cy.int = 2 if code < 0x800 else 3 if code < 0x10000 else 4
            for i in range(width - 1, 0, -1):
                self.key[self.length + i] = 0x80 | (code & 0x3F)
                code >>= 6
            self.key[self.length] = (0xF00 >> width) | code
            self.length += width
        self.token.end = at + 1
        return at + 1

    @cy.cfunc
    @cy.inline
    @cy.exceptval(-1, check=True)
    def close(self) -> cy.int:
        if self.is_open:
            self.is_open = False
            last: cy.pointer[Waiting] = cy.address(self.waiting[(self.count - 1) & 7])
            last.code, last.length = self.words.expect(self.key, self.length), self.length
            cy.cast(cy.pointer[Token], self.tokens.extend(cy.sizeof(Token)))[0] = self.token
            if self.count >= 8:
                self.number(self.count - 8)
        return 0

    @cy.cfunc
    @cy.inline
    @cy.exceptval(-1, check=True)
    def number(self, token: cy.int) -> cy.int:
        word: cy.pointer[Waiting] = cy.address(self.waiting[token & 7])
        cy.cast(cy.pointer[Token], self.tokens.data)[token].word = self.words.add_hashed(
            word.code, word.key, word.length
        )
        return 0

    @cy.cfunc
    def finish(self) -> cy.int:
        self.close()
        for token in range(max(self.count - 7, 0), self.count):
            self.number(token)
        return 0

    @cy.cfunc
    def is_unit_power(self, at: cy.int) -> cy.bint:
        """A digit raised after one or two letters stays in their word, so that m^2 is also found as m2."""
        if not self.is_open or at - self.token.start > 2 or not ord("0") <= self.text[at + 1] <= ord("9"):
            return False
        return (
            cy.cast(cy.Py_UCS4, self.text[self.token.start]).isalpha()
            and cy.cast(cy.Py_UCS4, self.text[at - 1]).isalpha()
        )

    @cy.cfunc
    def follows_abbreviation(self, at: cy.int) -> cy.bint:
        if self.token.end != at:
            return False
        start: cy.int = self.token.start
        if at - start == 1 and cy.cast(cy.Py_UCS4, self.text[start]).isalpha():
            is_initial: cy.bint = cy.cast(cy.Py_UCS4, self.text[start]).isupper()
            return is_initial or (start > 0 and self.text[start - 1] == ord("."))
        return ABBREVIATIONS.find(self.key + 1, self.length - 1) >= 0


def split_words(text: str) -> list[tuple[str, int, int]]:
    """The words of a query, each with its start and end."""
    characters: Buffer = Buffer()
    codes = cy.cast(cy.p_uint, characters.zeros(4 * (len(text) + 1)))
    for i in range(len(text)):
        codes[i] = text[i]
    tokenizer: Tokenizer = Tokenizer()
    tokens: Buffer = tokenizer.begin(codes)
    tokenizer.read(0, len(text), 0, 0)
    tokenizer.finish()
    keys: list = tokenizer.words.keys.data[: tokenizer.words.keys.size].decode().split("\n")
    token: cy.pointer[Token]
    words = []
    for token in cy.cast(cy.pointer[Token], tokens.data)[: tokenizer.count]:
        words.append((cy.cast(str, keys[token.word])[1:], token.start, token.end))
    return words
