# A term's postings in one segment are blocks of documents. If there are several, a Skip for each comes first.
#
# A block starts at a byte. Its head is a bit for each of the FIELDS that takes any room, and five bits of width for
# each of those. Then comes each field but the last, for every document. Then come each document's occurrences: a
# position, in as many bits as the document's length needs, and below that its variant. Where there are many, the
# positions lack their high bits, which follow as in Elias-Fano coding: the nth sets the bit n places past their value.
from libc.stdint cimport int64_t, uint8_t, uint32_t

from xmlsift.store.kernels.bits cimport bit_length

cdef enum:
    GAP        # from the document before, less one
    COUNT      # less one
    IN_ZONES   # four of them: headings, the title, minor parts, inline phrases
    VARIANTS = IN_ZONES + 4  # a bit for each variant that the document has, less one
    VARIANT
    FIELDS

cdef enum:
    FIELD_WIDTH_BITS = 5
    MANY = 8
    LAST_VARIANT_BIT = 7  # stands for all the later variants too
    # What bounds are kept of: all occurrences, and those in headings, the title and inline phrases.
    BOUNDED = 4
    STEPS_AN_OCTAVE = 8


# Bounds are rounded up to steps on a logarithmic scale, where 0 stands for no occurrence.
cdef packed struct Skip:
    uint32_t last_doc
    uint32_t end  # of the block, in bytes from the first block's start
    uint8_t[BOUNDED] most     # count, from 1 up
    uint8_t[BOUNDED] densest  # count over length, from 255 down


cdef inline int high_bits(int count) noexcept nogil:
    return bit_length(count) - 1 if count >= MANY else 0


cdef inline int64_t occurrence_bits(int64_t count, int width) noexcept nogil:
    # Of all of a document's, given the width of a whole position with its variant.
    cdef int high = high_bits(count)
    return count * (width - high + (high > 0)) + (1 << high) - 1
