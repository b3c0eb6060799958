from libc.stdint cimport uint8_t, uint64_t

from xmlsift.kernels.processor cimport prefetch


cdef class Buffer:
    cdef uint8_t* data
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity
    cdef bint is_lent
    cdef Buffer retired
    cdef int _move(self, Py_ssize_t capacity) except -1 nogil
    cdef int _retire(self) except -1
    cdef void* reserve(self, Py_ssize_t count) except NULL nogil
    cdef void* extend(self, Py_ssize_t count) except NULL nogil
    cdef void* zeros(self, Py_ssize_t count) except NULL nogil
    cdef int append(self, const void* source, Py_ssize_t count) except -1 nogil


cdef inline uint8_t* room_in(Buffer buffer, Py_ssize_t count) except NULL nogil:
    # As `reserve`, for the hottest loops.
    return buffer.data + buffer.size if buffer.size + count < buffer.capacity else <uint8_t*>buffer.reserve(count)


cdef packed struct Slot:
    uint64_t code
    int count  # the string's number plus 1; 0 in an empty slot


cdef class Interner:
    cdef readonly Buffer keys
    cdef readonly int count
    cdef Buffer slots
    cdef uint64_t mask
    cdef int _grow(self) except -1
    cdef int find(self, const uint8_t* key, Py_ssize_t length) noexcept
    cdef int add(self, const uint8_t* key, Py_ssize_t length) except -1
    cdef int add_hashed(self, uint64_t code, const uint8_t* key, Py_ssize_t length) except -1


cdef inline uint64_t mixed(uint64_t code) noexcept nogil:
    code *= <uint64_t>0x9E3779B97F4A7C15
    code = (code ^ (code >> 32)) * <uint64_t>0xD6E8FEB86659FD93
    return code ^ (code >> 32)


cdef inline Slot* slot_for(Interner interner, uint64_t code) noexcept:
    # The slot with this hash, or the empty one where it belongs.
    cdef Slot* slots = <Slot*>interner.slots.data
    cdef uint64_t at = code & interner.mask
    while slots[at].code != code and slots[at].count:
        at = (at + 1) & interner.mask
    return slots + at


cdef inline void expect(Interner interner, uint64_t code) noexcept:
    # Fetches the slot into the cache, for a look-up a little later.
    prefetch(<Slot*>interner.slots.data + (code & interner.mask))


cdef uint64_t SEED
cdef uint64_t hash_bytes(const uint8_t* key, Py_ssize_t length, uint64_t seed) noexcept
