"""Finds where a term's matches lie in a stretch of a document's readable text."""

import cython as cy
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.cursors import Cursor, Occurrence, Postings, advance
from cython.cimports.xmlsift.store.kernels.forward import Walk
from cython.cimports.xmlsift.store.kernels.stored_text import StoredText


def matches_in(terms: list, doc: cy.int, text: StoredText, stretches: list) -> list[list[tuple[int, int]]]:
    """For each of some postings, the starts and ends of its matches in these stretches."""
    ranges = [(text.position_at(start), text.position_at(end - 1) + 1) for start, end in stretches]
    memory: Buffer = Buffer.__new__(Buffer)
    walk = cy.declare(Walk)
    walk.position = -1
    found = []
    postings: Postings
    for postings in terms:
        cursor: Cursor = postings.cursor()
        memory.size = 0
        if advance(cursor, doc) == doc:
            for first, stop in ranges:
                cursor.read(first, stop, memory)
        own = []
        each: cy.pointer[Occurrence]
        for each in cy.cast(cy.pointer[Occurrence], memory.data)[: memory.size // cy.sizeof(Occurrence)]:
            text.forward.go_to(text.first_word + each.first, cy.address(walk))
            start: cy.int = walk.start - text.base
            text.forward.go_to(text.first_word + each.last, cy.address(walk))
            own.append((start, walk.place - text.base))
        found.append(own)
    return found
