cimport cython
from constants cimport layout
from libc.stdint cimport int64_t

from xmlsift.kernels.processor cimport prefetch
from xmlsift.store.kernels.collection cimport Collection
from xmlsift.store.kernels.places cimport COMPLETE
from xmlsift.store.kernels.reader cimport SegmentReader
from xmlsift.store.kernels.stored_text cimport StoredText
from xmlsift.store.kernels.tables cimport Row, Table, cell, find_row


# Where a document's units are. The first is its root.
cdef struct UnitRows:
    void* table
    int segment
    int count
    int64_t root


cdef struct Unit:
    int first
    int stop
    int reference    # of its span
    bint is_fit      # to be a hit
    int rows_within  # that follow it and have no word outside it
    int characters


cdef inline int find_units(Collection collection, int64_t doc, UnitRows* rows) except -1 nogil:
    rows.segment = collection.segment_of(doc)
    cdef void* reader = collection.borrowed[rows.segment]
    doc -= collection.bases[rows.segment]
    rows.table, rows.root = <void*>(<SegmentReader>reader).units, (<SegmentReader>reader).unit_starts[doc]
    rows.count = (<SegmentReader>reader).unit_starts[doc + 1] - rows.root
    return 0


cdef inline int expect_units(UnitRows* rows, int count) except -1 nogil:
    # Fetches about so many of the first into the cache, all at once.
    cdef Row row
    find_row(<Table>rows.table, rows.root, &row)
    cdef int line
    for line in range(min(count // 5, 24) + 1):
        prefetch(row.data + 64 * line)
    for line in range(min(count // 32, 6)):
        prefetch(row.columns + 8 * (line + 1))
    return 0


cdef inline int read_unit(UnitRows* rows, int number, Unit* unit) except -1 nogil:
    cdef Row row
    find_row(<Table>rows.table, rows.root + number, &row)
    cdef int fitness = cell(&row, layout.UNIT_FITNESS)
    unit.first = cell(&row, layout.UNIT_FIRST)
    unit.stop = unit.first + cell(&row, layout.UNIT_WORDS)
    unit.reference, unit.is_fit = number | (COMPLETE if fitness > 1 else 0), fitness and unit.first < unit.stop
    unit.rows_within, unit.characters = cell(&row, layout.UNIT_ROWS_WITHIN), cell(&row, layout.UNIT_LENGTH)
    return 0


@cython.final
cdef class Units:
    cdef Collection collection
    cdef list segments
    cdef list names
    cdef int find_unit(self, int64_t doc, int64_t unit, Row* row) except -1
    cpdef tuple extent(self, int64_t doc, int64_t unit)
    cpdef tuple shown(self, int64_t doc, int64_t unit, StoredText text)
    cdef list names_in(self, int segment)
    cpdef list names_around(self, int64_t doc, int first, int stop)
    cpdef str path(self, int64_t doc, int64_t unit)
