from libc.stdint cimport int64_t, uint8_t


cdef inline int put_character(uint8_t* out, unsigned int code) noexcept nogil:
    # Writes up to four bytes, and returns how many. A surrogate becomes U+FFFD, as it does in Text.
    if code < 0x80:
        out[0] = code
        return 1
    if code - 0xD800 < 0x800:
        code = 0xFFFD
    cdef int width = 2 if code < 0x800 else 3 if code < 0x10000 else 4
    cdef int i
    for i in range(width - 1, 0, -1):
        out[i] = 0x80 | (code & 0x3F)
        code >>= 6
    out[0] = (0xF00 >> width) | code
    return width


cdef inline int64_t put_characters(uint8_t* out, const unsigned int* codes, int64_t count) noexcept nogil:
    cdef int64_t length = 0
    cdef int64_t i
    for i in range(count):
        length += put_character(out + length, codes[i])
    return length


cdef inline int64_t count_characters(const uint8_t* data, int64_t size) noexcept nogil:
    cdef int64_t count = 0
    cdef int64_t i
    for i in range(size):
        count += data[i] & 0xC0 != 0x80
    return count


cdef inline const uint8_t* skip_characters(const uint8_t* at, const uint8_t* end, int64_t count) noexcept nogil:
    while at < end and (count > 0 or at[0] & 0xC0 == 0x80):
        count -= at[0] & 0xC0 != 0x80
        at += 1
    return at
