cimport cython
from constants cimport layout
from libc.stdint cimport int64_t, uint8_t, uint32_t

from xmlsift.kernels.buffers cimport Buffer
from xmlsift.kernels.utf8 cimport count_characters
from xmlsift.store.kernels.pages cimport Region, checked
from xmlsift.store.kernels.tables cimport Table

# Words are numbered by frequency and dealt into classes, each a power of two in size and about equally often used.
# A word is written as its class and its number within that. Gaps are numbered by their low marks, which are stored
# for every position, and then by frequency. A gap is written as its number among those, in Elias's gamma code.
cdef enum:
    CLASS_BITS = 4
    CLASSES = 1 << CLASS_BITS
    LOW_MARKS = 15  # sentence, block and zone
    STRIDE = 1 << layout.CHECKPOINT_BITS
    SPARE_BYTES = 8 * STRIDE  # after each stream and each list of strings; no less than a stride can take


cdef inline int low_marks(const uint8_t* marks, int64_t position) noexcept nogil:
    return marks[position >> 1] >> 4 * (position & 1) & LOW_MARKS


cdef struct Entry:
    const uint8_t* data
    int size
    int length  # characters


# Where a reading of the stream has got to.
cdef struct Walk:
    int64_t position  # of the next word
    int64_t word_bit
    int64_t gap_bit
    int64_t place     # where the last word ends
    int64_t start     # and where it starts
    int word
    int gap           # before it
    Entry gap_text
    Entry word_text


@cython.final
cdef class Lexicon:
    cdef Region data
    cdef Region starts
    cdef readonly int count
    cdef bint is_verified  # all of it, so that look-ups need no checks
    cdef int verify(self) except -1


cdef inline int find_bytes(Lexicon lexicon, int64_t number, Entry* entry) except -1 nogil:
    # A start is doubled, plus 1 if the string is not ASCII. Returns that bit.
    cdef const uint32_t* starts = <const uint32_t*>lexicon.starts.data + number
    if not (lexicon.is_verified and 0 <= number < lexicon.count):
        checked(lexicon.starts, 4 * number, 4 * number + 8)
        checked(lexicon.data, starts[0] >> 1, (starts[1] >> 1) + 1)
    entry.size = entry.length = (starts[1] >> 1) - (starts[0] >> 1)
    entry.data = lexicon.data.data + (starts[0] >> 1)
    return starts[0] & 1


cdef inline int look_up(Lexicon lexicon, int64_t number, Entry* entry) except -1 nogil:
    if find_bytes(lexicon, number, entry):
        entry.length = count_characters(entry.data, entry.size)
    return 0


@cython.final
cdef class Forward:
    cdef Region marks
    cdef Region word_stream
    cdef Region gap_stream
    cdef Table checkpoints
    cdef readonly Lexicon words
    cdef readonly Lexicon gaps
    cdef int[CLASSES] class_starts
    cdef int[CLASSES] class_widths
    cdef int[LOW_MARKS + 1] gap_starts
    cdef const uint8_t[::1] gap_marks
    cdef readonly int64_t count
    cdef int64_t characters_read
    cdef int enter(self, int64_t checkpoint, Walk* walk) except -1 nogil
    cdef int go_to(self, int64_t position, Walk* walk) except -1 nogil
    cdef int64_t checkpoint_before(self, int64_t place, int64_t low, int64_t high) except -1 nogil
    cdef int64_t position_at(self, int64_t place, int64_t low, int64_t high) except -1 nogil
    cdef int read_words(self, int64_t first, int64_t stop, uint32_t* out) except -1 nogil
    cdef int append_strides(self, int64_t first, int64_t stop, Buffer text) except -1 nogil
    cdef str between(self, int64_t start, int64_t end, int64_t low, int64_t high)
