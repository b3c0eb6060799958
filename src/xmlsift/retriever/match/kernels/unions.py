"""Several postings as one, as for a word that the collection has in several languages. Nothing is read ahead."""

import cython as cy
from cython.cimports.libc.stdint import uint8_t
from cython.cimports.libc.stdlib import qsort
from cython.cimports.xmlsift.kernels.buffers import Buffer
from cython.cimports.xmlsift.store.kernels.cursors import NO_MORE, Bounds, Cursor, Occurrence, Postings, advance


@cy.final
@cy.cclass
class Union(Postings):
    parts: list

    def __init__(self, parts: list) -> None:
        self.parts = parts
        largest: Postings = parts[0]
        part: Postings
        for part in parts:
            self.occurrences += part.occurrences
            largest = part if part.count > largest.count else largest
        self.collection, self.ranks, self.count = largest.collection, largest.ranks, largest.count
        known: Cursor = largest.counting_cursor()
        others: Cursor = union_cursor([part for part in parts if part is not largest], True)
        known.skips_counts = True
        doc: cy.int = advance(others, 0)
        while doc != NO_MORE:
            self.count += self.ranks[doc] >= 0 and advance(known, doc) != doc
            doc = advance(others, doc + 1)

    @cy.cfunc
    def cursor(self) -> Cursor:
        return union_cursor(self.parts, False)

    @cy.cfunc
    def counting_cursor(self) -> Cursor:
        return union_cursor(self.parts, True)

    def written(self) -> set[str]:
        return set().union(*[part.written() for part in self.parts])


@cy.cfunc
def union_cursor(parts: list, only_counts: cy.bint) -> Cursor:
    owned = []
    part: Postings
    for part in parts:
        owned.append(part.counting_cursor() if only_counts else part.cursor())
    if len(parts) == 1:
        return owned[0]
    cursor: UnionCursor = UnionCursor.__new__(UnionCursor)
    cursor.owned, cursor.memory = owned, Buffer.__new__(Buffer)
    cursor.cursors = cy.cast(cy.pp_void, cursor.memory.extend(2 * len(parts) * cy.sizeof(cy.p_void)))
    cursor.active, cursor.cursor_count, cursor.low = cursor.cursors + len(parts), len(parts), NO_MORE
    for number in range(len(parts)):
        cursor.cursors[number] = cy.cast(cy.p_void, cursor.owned[number])
    return cursor


@cy.cfunc
@cy.nogil
@cy.exceptval(check=False)
def by_position(one: cy.p_const_void, other: cy.p_const_void) -> cy.int:
    return cy.cast(cy.pointer[Occurrence], one).first - cy.cast(cy.pointer[Occurrence], other).first


@cy.final
@cy.cclass
class UnionCursor(Cursor):
    """A block is some rows of one part, up to the next document of another; or one document that several have."""

    owned: list
    memory: Buffer
    cursors: cy.pp_void
    cursor_count: cy.int
    active: cy.pp_void  # those that the block is made of
    active_count: cy.int
    first_row: cy.int  # of the first of those
    shared_count: cy.int

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def load(self, doc: cy.int) -> cy.int:
        first: cy.int = NO_MORE
        second: cy.int = NO_MORE
        self.active_count = 0
        part: cy.p_void
        for part in self.cursors[: self.cursor_count]:
            found: cy.int = advance(cy.cast(Cursor, part), doc)
            second = min(second, max(first, found))
            if found < first:
                first, self.active_count, self.shared_count = found, 0, 0
            if found == first:
                self.active[self.active_count] = part
                self.active_count += 1
                self.shared_count += cy.cast(Cursor, part).counts[cy.cast(Cursor, part).row] if found != NO_MORE else 0
        if first == NO_MORE:
            return Cursor.load(self, doc)
        part = self.active[0]
        self.low, self.row, self.size, self.first_row = doc, 0, 1, cy.cast(Cursor, part).row
        self.docs = cy.cast(Cursor, part).docs + self.first_row
        self.counts = cy.cast(Cursor, part).counts + self.first_row
        if self.active_count > 1:
            self.counts = cy.address(self.shared_count)
            return 0
        self.size = cy.cast(Cursor, part).size - self.first_row
        while self.docs[self.size - 1] >= second:
            self.size -= 1
        return 0

    @cy.cfunc
    @cy.inline
    @cy.nogil
    @cy.exceptval(check=False)
    def row_in(self, part: cy.p_void, row: cy.int) -> cy.int:
        return self.first_row + row if self.active_count == 1 else cy.cast(Cursor, part).row

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def add_zones(self, first: cy.int, stop: cy.int, extras: cy.p_const_double, tfs: cy.p_double) -> cy.int:
        part: cy.p_void
        for part in self.active[: self.active_count]:
            row: cy.int = self.row_in(part, first)
            cy.cast(Cursor, part).add_zones(row, row + stop - first, extras, tfs)
        return 0

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def find_typed(self, first: cy.int, stop: cy.int, out: cy.pointer[uint8_t]) -> cy.int:
        part: cy.p_void
        for part in self.active[: self.active_count]:
            row: cy.int = self.row_in(part, first)
            if not cy.cast(Cursor, part).find_typed(row, row + stop - first, out):
                return 0
            if out[0]:
                break
        return 1

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def read(self, low: cy.int, high: cy.int, out: Buffer) -> cy.int:
        count: cy.int = 0
        part: cy.p_void
        for part in self.active[: self.active_count]:
            cy.cast(Cursor, part).row = self.row_in(part, self.row)
            count += cy.cast(Cursor, part).read(low, high, out)
        if self.active_count > 1:
            found = cy.cast(cy.pointer[Occurrence], out.data + out.size) - count
            qsort(found, count, cy.sizeof(Occurrence), by_position)
        return count

    @cy.cfunc
    @cy.nogil
    @cy.exceptval(-1, check=False)
    def bound(self, first_doc: cy.int, stop_doc: cy.int, extras: cy.p_const_double, out: cy.pointer[Bounds]) -> cy.int:
        own = cy.declare(Bounds)
        out[0] = Bounds(0, 0, NO_MORE)
        part: cy.p_void
        for part in self.cursors[: self.cursor_count]:
            cy.cast(Cursor, part).bound(first_doc, stop_doc, extras, cy.address(own))
            out[0] = Bounds(out.tf + own.tf, out.density + own.density, min(out.stop, own.stop))
        return 0
