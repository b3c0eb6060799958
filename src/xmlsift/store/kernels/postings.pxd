from constants cimport layout
from libc.stdint cimport int64_t, uint8_t, uint64_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.blocks cimport Skip
from xmlsift.store.kernels.collection cimport Collection
from xmlsift.store.kernels.cursors cimport Cursor, Postings
from xmlsift.store.kernels.pages cimport checked
from xmlsift.store.kernels.reader cimport SegmentReader


cdef class Spelling:
    cdef readonly bint takes_joined
    cdef bint matches(self, const uint8_t* word, int size) except -1


# One term's postings in one segment.
cdef struct Part:
    int segment
    int documents
    int64_t start      # in bytes
    int64_t end
    int64_t first_spelling
    int spellings
    int64_t variants   # where their traits start among those of the postings
    int typed_bits     # those of a document's VARIANTS that were typed, or -1 for all


cdef inline const uint8_t* bytes_of(Collection collection, Part* part, int64_t start, int64_t end) except NULL nogil:
    return checked((<SegmentReader>collection.borrowed[part.segment]).postings, start, end)


cdef inline int block_count(Part* part) noexcept nogil:
    return (part.documents + layout.POSTINGS_BLOCK - 1) // layout.POSTINGS_BLOCK


cdef inline const Skip* skips_of(Collection collection, Part* part) except NULL nogil:
    return <const Skip*>bytes_of(collection, part, part.start, part.start + block_count(part) * sizeof(Skip))


cdef enum:
    TYPED = 128  # among a variant's traits. The rest is the number of words that it has after its first


cdef class TermPostings(Postings):
    cdef Collection owner
    cdef Spelling spelling
    cdef Buffer part_rows
    cdef Part* parts
    cdef int part_count
    cdef Buffer traits
    cdef int add_part(self, int segment, int64_t term) except -1
    cdef int describe_variants(self) except -1
    cdef int leave_out_deleted(self) except -1
    cdef Cursor cursor(self)
    cdef Cursor counting_cursor(self)


cpdef Postings postings_of(Collection collection, uint64_t key, Spelling spelling=*)
cdef TermPostings new_postings(Collection collection, Spelling spelling)
