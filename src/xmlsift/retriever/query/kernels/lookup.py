"""Finds the terms of a query's words in each of the collection's languages."""

import cython as cy
from cython.cimports.libc.math import log1p
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.cursors import Postings
from cython.cimports.xmlsift.store.kernels.postings import Spelling, postings_of
from cython.cimports.xmlsift.text.kernels.keys import term_key

from xmlsift.text.kernels.forms import form_of
from xmlsift.text.terms import bare


@cy.cclass
class AnyForm(Spelling):
    def __init__(self, takes_joined: cy.bint) -> None:
        self.takes_joined = takes_joined


@cy.cclass
class TypedForm(Spelling):
    """In any case. If no accent was typed, with any accents."""

    form: str
    encoded: bytes
    in_capitals: cy.bint

    def __init__(self, form: str, in_capitals: cy.bint = False) -> None:
        self.form, self.encoded, self.in_capitals = form, form.encode(), in_capitals

    @cy.cfunc
    @cy.exceptval(-1, check=False)
    def matches(self, word: cy.pointer[cy.const[uint8_t]], size: cy.int) -> cy.bint:
        typed: cy.p_const_char = self.encoded
        is_same: cy.bint = size == len(self.encoded)
        for i in range(size):
            if word[i] >= 128 or word[i] == ord("^"):
                return self.is_form_of(word[:size].decode())
            is_same = is_same and word[i] | 32 == typed[i]
        return is_same if self.form.isascii() else self.is_form_of(word[:size].decode())

    def is_form_of(self, written: str) -> bool:
        typed, form = self.form, form_of(written)
        if typed == form or bare(form) == typed.replace("ς", "σ"):
            return True
        # Capitals do not tell ß from ss, nor ı from i.
        if self.in_capitals or written.isupper():
            typed, form = typed.casefold(), form.casefold()
        if self.in_capitals or "I" in written:
            typed, form = typed.replace("ı", "i"), form.replace("ı", "i")
        return typed == form


@cy.final
@cy.cclass
class Entry:
    """What a word leads to. `key` is that of its most frequent term, or 0 if the collection lacks the word."""

    def __cinit__(self) -> None:
        self.key, self.is_stop, self.keys, self.parts = 0, False, [], []

    def add(self, collection: Collection, key: uint64_t) -> cy.int:
        """Returns the number of documents that have the term."""
        postings: Postings = postings_of(collection, key, self.spelling)
        if postings.count:
            if key in self.keys:
                return 0
            self.keys.append(key)
            self.parts.append(postings)
            if postings.count > self.most or (postings.count == self.most and key > self.key):
                self.most, self.key = postings.count, key
        return postings.count


def look_up(collection: Collection, words: list, analyzers: list) -> tuple[dict, int]:
    """An Entry for each form, and the language in which they are most at home, whose stop words count."""
    entries: dict = {}
    entry: Entry
    for word in words:
        entries[word] = entry = Entry.__new__(Entry)
        entry.spelling = TypedForm(word)
    words = list(entries)
    plain: list = [word if word.isascii() else bare(word) for word in words]
    spellings: list = words if plain == words else words + plain
    memory: Buffer = Buffer.__new__(Buffer)
    keys = cy.cast(cy.pointer[uint64_t], memory.extend(8 * len(spellings)))
    likeliest = analyzers[0]
    best: cy.double = 0
    for analyzer in analyzers:
        stems: list = analyzer.stems(spellings)
        language: cy.int = analyzer.language
        stop_words, needs_accents = analyzer.stop_words, analyzer.needs_accents
        for at in range(len(spellings)):
            is_stop: cy.bint = spellings[at] in stop_words
            keys[at] = term_key(spellings[at] if is_stop else stems[at], language, is_stop)
        collection.expect_keys(keys, len(spellings))
        evidence: cy.double = 0
        for row in range(len(words)):
            entry = entries[words[row]]
            holders: cy.long = 0
            for at in range(row, len(spellings), len(words)):
                holders += entry.add(collection, keys[at])
            if needs_accents:
                for key in collection.aliases(term_key(plain[row], language, False)):
                    holders += entry.add(collection, key)
            evidence += log1p(holders)
        if evidence > best:
            likeliest, best = analyzer, evidence
    stop_words = likeliest.stop_words
    for word, entry in entries.items():
        entry.is_stop = word in stop_words
    return entries, likeliest.language
