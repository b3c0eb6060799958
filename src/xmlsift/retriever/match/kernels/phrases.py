"""Finds where some words follow each other."""

import cython as cy
import numpy as np
from cython.cimports.libc.stdint import int64_t, uint8_t
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.retriever.match.kernels.matches import Matches
from cython.cimports.xmlsift.store.kernels.collection import Collection
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, Cursor, Occurrence, Postings, advance
from cython.cimports.xmlsift.store.kernels.places import place_of

Occurrences = cy.typedef(cy.pointer[Occurrence])


def in_sequence(collection: Collection, words: list) -> Matches:
    """Only the occurrences that count as typed are taken."""
    cursors = [cy.cast(Postings, word).cursor() for word in words]
    by_rarity = sorted(range(len(words)), key=[word.count for word in words].__getitem__)
    memory: Buffer = Buffer.__new__(Buffer)
    count: cy.int = len(words)
    in_order = cy.cast(cy.pp_void, memory.extend(2 * count * cy.sizeof(cy.p_void)))
    rarest_first: cy.pp_void = in_order + count
    for i in range(count):
        in_order[i], rarest_first[i] = cy.cast(cy.p_void, cursors[i]), cy.cast(cy.p_void, cursors[by_rarity[i]])
    found, runs, following = Buffer.__new__(Buffer), Buffer.__new__(Buffer), Buffer.__new__(Buffer)
    find_runs(in_order, rarest_first, count, found, runs, following)
    firsts, lasts = np.frombuffer(found, np.int64).reshape(-1, 2).T
    return Matches(collection, firsts, lasts)


@cy.cfunc
@cy.exceptval(-1, check=False)
def find_runs(
    in_order: cy.pp_void, rarest_first: cy.pp_void, count: cy.int, found: Buffer, runs: Buffer, following: Buffer
) -> cy.int:
    word: cy.int
    i: cy.int
    with cy.nogil:
        doc: cy.int = next_shared(rarest_first, count, 0)
        while doc != NO_MORE:
            runs.size = 0
            left: cy.int = cy.cast(Cursor, in_order[0]).read(0, NO_MORE, runs)
            for word in range(1, count):
                following.size = 0
                size: cy.int = cy.cast(Cursor, in_order[word]).read(0, NO_MORE, following)
                left = extend(cy.cast(Occurrences, runs.data), left, cy.cast(Occurrences, following.data), size)
                if not left:
                    break
            for i in range(left):
                run: Occurrences = cy.cast(Occurrences, runs.data) + i
                if run.is_typed:
                    out = cy.cast(cy.pointer[int64_t], found.extend(16))
                    out[0], out[1] = place_of(doc, run.first), place_of(doc, run.last)
            doc = next_shared(rarest_first, count, doc + 1)
    return 0


@cy.cfunc
@cy.nogil
@cy.exceptval(-1, check=False)
def next_shared(cursors: cy.pp_void, count: cy.int, doc: cy.int) -> cy.int:
    """Leapfrogs to the first document from this one on that has all the words as typed."""
    agreed: cy.int = 0
    is_typed: uint8_t = 0
    while agreed < count:
        found: cy.int = advance(cy.cast(Cursor, cursors[agreed]), doc)
        if found == NO_MORE:
            return found
        row: cy.int = cy.cast(Cursor, cursors[agreed]).row
        if cy.cast(Cursor, cursors[agreed]).find_typed(row, row + 1, cy.address(is_typed)) and not is_typed:
            doc, agreed = found + 1, 0
        elif found > doc and agreed:
            doc, agreed = found, 0
        else:
            doc, agreed = found, agreed + 1
    return doc


@cy.cfunc
@cy.inline
@cy.nogil
@cy.exceptval(check=False)
def extend(runs: Occurrences, count: cy.int, words: Occurrences, size: cy.int) -> cy.int:
    """Keeps the runs that one of the words goes on, and returns their number."""
    kept: cy.int = 0
    at: cy.int = 0
    i: cy.int
    for i in range(count):
        wanted: cy.int = runs[i].last + 1
        while at + 1 < size and words[at].first < wanted:
            at += 1
        is_kept: cy.bint = runs[i].is_typed & words[at].is_typed & (words[at].first == wanted)
        runs[kept] = Occurrence(runs[i].first, words[at].last, True)
        kept += is_kept
    return kept
