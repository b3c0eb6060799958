"""Cuts runs of text into words and sentences."""

import cython as cy
import numpy as np
from cython.cimports.constants import marks, roles
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.xmlsift.kernels.buffers import SEED, Buffer, Interner, mixed
from cython.cimports.xmlsift.kernels.structs import Element, Run, Token
from cython.cimports.xmlsift.kernels.utf8 import put_characters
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

from xmlsift.text.kernels.forms import forms_of

FIRST_LANGUAGE = cy.declare(cy.int, 32)  # a key's first byte is this plus the language's number
ABBREVIATIONS = cy.declare(Interner, Interner(b"al approx cf dr eq fig figs mr mrs prof st vol vs".split()))

IS_ASCII_LETTER = cy.declare(uint8_t[128], [chr(code).isalnum() for code in range(128)])
Waiting = cy.struct(code=uint64_t, language=cy.int)


@cy.final
@cy.cclass
class Tokenizer:
    """Numbers the distinct words of all the texts that it is given. Not for use by two threads at once.

    A word's key in `words` is a language byte, then the word as written, in UTF-8.
    """

    words = cy.declare(Interner, visibility="readonly")
    text: cy.p_uint
    tokens: Buffer
    count: cy.int
    token: Token  # the word being read, or the last one
    is_open: cy.bint
    is_unspaced: cy.bint
    waiting: Waiting[8]  # the last words, by their numbers in the text, while their slots come from memory
    language: cy.int
    code: uint64_t  # a hash of the open word so far
    key: Buffer
    boundary: cy.int  # marks for the next word
    after_stop: cy.bint

    def __init__(self) -> None:
        self.words, self.key = Interner(), Buffer()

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
        self.token.end = -1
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
                at = self.take(at, end if kind == LETTER else at)
                continue
            if kind == MARK and self.is_open:
                self.take(at, at)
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
            and self.count
            and self.text[self.token.end - 1] > ord("9")
            and ord("0") <= self.text[at] <= ord("9")
        )
        self.token.start, self.token.end, self.token.marks = at, at, self.boundary | place
        self.code = SEED + (cy.cast(uint64_t, language) << 32)
        self.is_open, self.is_unspaced, self.language = True, unspaced, language
        self.boundary, self.after_stop = 0, is_citation
        self.count += 1

    @cy.cfunc
    @cy.inline
    @cy.exceptval(check=False)
    def take(self, at: cy.int, end: cy.int) -> cy.int:
        """Lengthens the open word to this character and the ASCII letters after it. Returns its new end."""
        text, code, taken = self.text, self.code, self.token.end
        while taken <= at or (taken < end and text[taken] < 128 and IS_ASCII_LETTER[text[taken]]):
            code = (code ^ text[taken] ^ code >> 40) * cy.cast(uint64_t, 0x9E3779B97F4A7C15)
            taken += 1
        self.code, self.token.end = code, taken
        return taken

    @cy.cfunc
    @cy.inline
    @cy.exceptval(-1, check=False)
    def close(self) -> cy.int:
        if not self.is_open:
            return 0
        self.is_open = False
        self.waiting[(self.count - 1) & 7] = Waiting(mixed(self.code), self.language)
        self.words.expect(mixed(self.code))
        cy.cast(cy.pointer[Token], self.tokens.reserve(cy.sizeof(Token)))[0] = self.token
        self.tokens.size += cy.sizeof(Token)
        return self.number(self.count - 8) if self.count >= 8 else 0

    @cy.cfunc
    @cy.inline
    @cy.exceptval(-1, check=False)
    def number(self, position: cy.int) -> cy.int:
        """A word is spelt out only if it is new."""
        token: cy.pointer[Token] = cy.cast(cy.pointer[Token], self.tokens.data) + position
        word: cy.pointer[Waiting] = cy.address(self.waiting[position & 7])
        token.word = self.words.slot_for(word.code).count - 1
        if token.word < 0:
            key: cy.pointer[uint8_t] = self.key.reserve(4 * cy.cast(cy.Py_ssize_t, token.end - token.start) + 1)
            key[0] = FIRST_LANGUAGE + word.language
            size: cy.Py_ssize_t = 1 + put_characters(key + 1, self.text + token.start, token.end - token.start)
            token.word = self.words.add_hashed(word.code, key, size)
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
        word = cy.declare(uint8_t[8])
        if at - start > cy.cast(cy.int, cy.sizeof(word)):
            return False
        for i in range(at - start):
            word[i] = min(self.text[start + i] | 32, 255)
        return ABBREVIATIONS.find(word, at - start) >= 0


def split_words(text: str) -> list[tuple[str, int, int]]:
    """The words of a query, each as its form (see forms.py), its start and its end."""
    characters: Buffer = Buffer()
    codes = cy.cast(cy.p_uint, characters.zeros(4 * (len(text) + 1)))
    for i in range(len(text)):
        codes[i] = text[i]
    tokenizer: Tokenizer = Tokenizer()
    tokens: Buffer = tokenizer.begin(codes)
    tokenizer.read(0, len(text), 0, 0)
    tokenizer.finish()
    forms: list = forms_of(tokenizer.words.keys, bytes(tokenizer.words.count), 1)
    token: cy.pointer[Token]
    words = []
    for token in cy.cast(cy.pointer[Token], tokens.data)[: tokenizer.count]:
        words.append((forms[token.word], token.start, token.end))
    return words


def key_columns(keys: Buffer) -> tuple[list[str], np.ndarray]:
    """The form and the language of each word, from keys such as a Tokenizer's."""
    packed = np.frombuffer(keys, np.uint8)
    starts = np.append(0, np.flatnonzero(packed == ord("\n")) + 1)
    languages = packed[starts[: len(starts) - 1]] - np.uint8(FIRST_LANGUAGE)
    return forms_of(keys, languages, 1), languages
