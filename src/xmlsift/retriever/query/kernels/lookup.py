"""Finds the postings of a query's words in each of the collection's languages."""

import cython as cy
from cython.cimports.libc.math import log1p
from cython.cimports.xmlsift.store.kernels.collection import Collection, Postings

from xmlsift.retriever.query.kernels.union import any_of
from xmlsift.text.kernels.keys import term_key
from xmlsift.text.terms import fold


@cy.final
@cy.cclass
class Entry:
    """What a word leads to. `key` is that of its most frequent term, or 0 if the collection lacks the word."""

    postings = cy.declare(Postings, visibility="readonly")
    key = cy.declare(object, visibility="readonly")
    is_stop = cy.declare(cy.bint, visibility="readonly")
    keys: list
    parts: list

    def __cinit__(self) -> None:
        self.key, self.keys, self.parts = 0, [], []

    @cy.cfunc
    def add(self, collection: Collection, key: object) -> cy.int:
        """Returns the number of documents that have the term."""
        if key in self.keys:
            return 0
        postings: Postings = collection.postings(key)
        if postings.count:
            self.keys.append(key)
            self.parts.append(postings)
            if self.postings is None or (postings.count, key) > (self.postings.count, self.key):
                self.postings, self.key = postings, key
        return postings.count


def look_up(collection: Collection, words: list, analyzers: list) -> dict:
    """An Entry for each word. Stop words are those of the language in which the words are most at home."""
    entries: dict = {word: Entry.__new__(Entry) for word in words}
    words = list(entries)
    bare: list = [word if word.isascii() else fold(word) for word in words]
    spellings: list = words if bare == words else words + bare
    stop_words: frozenset = analyzers[0].stop_words
    best: cy.double = 0
    entry: Entry
    for analyzer in analyzers:
        stems: list = analyzer.stems(spellings)
        language, own_stop_words, needs_accents = analyzer.language, analyzer.stop_words, analyzer.needs_accents
        evidence: cy.double = 0
        for row in range(len(words)):
            entry = entries[words[row]]
            holders: cy.long = 0
            for at in range(row, len(spellings), len(words)):
                is_stop: cy.bint = spellings[at] in own_stop_words
                holders += entry.add(collection, term_key(spellings[at] if is_stop else stems[at], language, is_stop))
            if needs_accents:
                for key in collection.aliases(term_key(bare[row], language, False)):
                    holders += entry.add(collection, key)
            evidence += log1p(holders)
        if evidence > best:
            stop_words, best = own_stop_words, evidence
    for word, entry in entries.items():
        entry.is_stop = word in stop_words
        if len(entry.parts) != 1:
            entry.postings = any_of(entry.parts)
    return entries
