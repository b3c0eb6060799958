from libc.stdint cimport uint8_t, uint64_t

cdef extern from *:
    """
    #ifndef __GNUC__
    #define __builtin_prefetch(address)
    #endif
    """
    void prefetch "__builtin_prefetch"(const void* address)


cdef class Buffer:
    cdef uint8_t* data
    cdef readonly Py_ssize_t size
    cdef Py_ssize_t capacity
    cdef bint is_lent
    cdef Buffer retired
    cdef int _move(self, Py_ssize_t capacity) except -1
    cdef void* reserve(self, Py_ssize_t count) except NULL
    cdef void* extend(self, Py_ssize_t count) except NULL
    cdef void* zeros(self, Py_ssize_t count) except NULL
    cdef int append(self, const void* source, Py_ssize_t count) except -1


cdef packed struct Slot:
    uint64_t code
    int count  # the string's number plus 1; 0 in an empty slot


cdef class Interner:
    cdef readonly Buffer keys
    cdef readonly int count
    cdef Buffer slots
    cdef uint64_t mask
    cdef Slot* _slot(self, uint64_t code) noexcept
    cdef int _grow(self) except -1
    cdef int find(self, const uint8_t* key, Py_ssize_t length) noexcept
    cdef int add(self, const uint8_t* key, Py_ssize_t length) except -1
    cdef uint64_t expect(self, const uint8_t* key, Py_ssize_t length) noexcept
    cdef int add_hashed(self, uint64_t code, const uint8_t* key, Py_ssize_t length) except -1


cdef uint64_t hash_bytes(const uint8_t* key, Py_ssize_t length, uint64_t seed) noexcept
