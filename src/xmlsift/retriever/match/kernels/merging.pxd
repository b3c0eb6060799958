# Puts the occurrences of several terms in one document in order. Each becomes one number.
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memset

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.store.kernels.cursors cimport Occurrence


cdef inline int position_in(uint64_t entry) noexcept nogil:
    return entry >> 32


cdef inline int term_in(uint64_t entry) noexcept nogil:
    return <int>entry >> 1


cdef inline bint is_typed_in(uint64_t entry) noexcept nogil:
    return entry & 1


cdef inline uint64_t* merged(Buffer occurrences, const int* counts, int terms, int length) except NULL nogil:
    # They come term by term, and are dealt into buckets and then tidied. The result lies after them in the buffer.
    cdef int64_t count = occurrences.size // sizeof(Occurrence)
    cdef bint is_mixed = False
    cdef int term
    for term in range(terms):
        is_mixed |= 0 < counts[term] < count
    cdef int shift = 0 if is_mixed else 31
    while length >> shift > 2 * count:
        shift += 1
    cdef int64_t bucket_count = (length >> shift) + 2
    cdef uint64_t* entries = <uint64_t*>(occurrences.reserve(8 + 8 * count + 4 * bucket_count) + occurrences.size % 8)
    cdef Occurrence* found = <Occurrence*>occurrences.data
    cdef int* buckets = <int*>memset(entries + count, 0, 4 * bucket_count)
    cdef int64_t i, at = 0
    for i in range(count if is_mixed else 0):
        buckets[(found[i].first >> shift) + 1] += 1
    for i in range(1, bucket_count):
        buckets[i] += buckets[i - 1]
    for term in range(terms):
        for i in range(counts[term]):
            at = buckets[found.first >> shift] if is_mixed else i
            buckets[found.first >> shift] = at + 1
            entries[at] = <uint64_t>found.first << 32 | term << 1 | found.is_typed
            found += 1
    cdef uint64_t entry
    for i in range(1, count if is_mixed else 0):
        entry, at = entries[i], i
        while at and entries[at - 1] > entry:
            entries[at] = entries[at - 1]
            at -= 1
        entries[at] = entry
    return entries
