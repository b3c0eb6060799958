cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from xmlsift.kernels.processor cimport prefetch


@cython.final
cdef class Buffer:
    cdef uint8_t* data
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity
    cdef bint is_lent
    cdef Buffer retired
    cdef int _grow(self, Py_ssize_t count) except -1 nogil
    cdef int _retire(self) except -1

    cdef inline uint8_t* reserve(self, Py_ssize_t count) except NULL nogil:
        # Room for `count` more bytes, which the caller may fill and then add to `size`.
        if self.size + count >= self.capacity:
            self._grow(count)
        return self.data + self.size

    cdef inline uint8_t* extend(self, Py_ssize_t count) except NULL nogil:
        cdef uint8_t* added = self.reserve(count)
        self.size += count
        return added

    cdef inline uint8_t* zeros(self, Py_ssize_t count) except NULL nogil:
        return <uint8_t*>memset(self.extend(count), 0, count)

    cdef inline int append(self, const void* source, Py_ssize_t count) except -1 nogil:
        memcpy(self.extend(count), source, count)
        return 0


cdef packed struct Slot:
    uint64_t code
    int count  # the string's number plus 1; 0 in an empty slot


cdef uint64_t SEED
cdef uint64_t hash_bytes(const uint8_t* key, Py_ssize_t length, uint64_t seed) noexcept


cdef inline uint64_t mixed(uint64_t code) noexcept nogil:
    code *= <uint64_t>0x9E3779B97F4A7C15
    code = (code ^ (code >> 32)) * <uint64_t>0xD6E8FEB86659FD93
    return code ^ (code >> 32)


cdef inline uint64_t quick_hash(const uint8_t* key, Py_ssize_t length) noexcept nogil:
    # Eight bytes at a time, the last read overlapping the one before. It differs from process to process.
    cdef uint64_t code = (SEED + length) * <uint64_t>0xD6E8FEB86659FD93
    cdef uint64_t word = 0
    cdef uint32_t low, high
    cdef Py_ssize_t at
    if length >= 8:
        for at in range(0, length - 8, 8):
            memcpy(&word, key + at, 8)
            code = mixed(code ^ word)
        memcpy(&word, key + length - 8, 8)
    elif length >= 4:
        memcpy(&low, key, 4)
        memcpy(&high, key + length - 4, 4)
        word = <uint64_t>high << 32 | low
    elif length:
        word = key[0] << 16 | key[length >> 1] << 8 | key[length - 1]
    return mixed(code ^ word)


@cython.final
cdef class Interner:
    cdef readonly Buffer keys
    cdef readonly int count
    cdef Buffer slots
    cdef uint64_t mask
    cdef int _grow(self) except -1
    cdef int add_hashed(self, uint64_t code, const uint8_t* key, Py_ssize_t length) except -1

    cdef inline Slot* slot_for(self, uint64_t code) noexcept nogil:
        # The slot with this hash, or the empty one where it belongs.
        cdef Slot* slots = <Slot*>self.slots.data
        cdef uint64_t at = code & self.mask
        while slots[at].code != code and slots[at].count:
            at = (at + 1) & self.mask
        return slots + at

    cdef inline void expect(self, uint64_t code) noexcept nogil:
        # Fetches the slot into the cache, for a look-up a little later.
        prefetch(<Slot*>self.slots.data + (code & self.mask))

    cdef inline int find(self, const uint8_t* key, Py_ssize_t length) noexcept nogil:
        # The key's number, or -1.
        return self.slot_for(quick_hash(key, length)).count - 1

    cdef inline int add(self, const uint8_t* key, Py_ssize_t length) except -1:
        return self.add_hashed(quick_hash(key, length), key, length)
