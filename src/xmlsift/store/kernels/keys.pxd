from libc.stdint cimport int64_t, uint64_t

from xmlsift.store.kernels.pages cimport Region, checked


cdef inline int64_t first_not_below(const uint64_t* keys, int64_t count, uint64_t key) noexcept nogil:
    cdef int64_t low = 0
    cdef int64_t half
    count += 1
    while count > 1:
        half = count >> 1
        low += half if keys[low + half - 1] < key else 0
        count -= half
    return low


cdef inline int64_t rows_for(uint64_t keys, int64_t count) noexcept nogil:
    # Keys are hashes, and so are evenly spread.
    return (keys >> 32) * count >> 32


cdef inline int64_t likely_row(Region region, uint64_t key, int corrections) noexcept nogil:
    cdef const uint64_t* keys = <const uint64_t*>region.data
    cdef int64_t count = region.size >> 3
    cdef int64_t row = rows_for(key, count)
    cdef int step
    for step in range(corrections if count else 0):
        row = min(max(row + rows_for(key, count) - rows_for(keys[row], count), 0), count - 1)
    return row


cdef inline int64_t find_key(Region region, uint64_t key) except -2 nogil:
    # The first row that has it in an array of sorted keys, or -1. Damage elsewhere can only mislead the search, so
    # its result is right if the two keys that it ends between are sound.
    cdef const uint64_t* keys = <const uint64_t*>region.data
    cdef int64_t count = region.size >> 3
    if not count:
        return -1
    cdef int64_t row = likely_row(region, key, 2)
    cdef int64_t reach = 4
    while (row > reach and keys[row - reach - 1] >= key) or (row + reach < count and keys[row + reach] < key):
        reach *= 4
    cdef int64_t low = max(row - reach, 0)
    row = low + first_not_below(keys + low, min(row + reach, count) - low, key)
    checked(region, 8 * max(row - 1, 0), 8 * min(row + 1, count))
    return row if row < count and keys[row] == key else -1
