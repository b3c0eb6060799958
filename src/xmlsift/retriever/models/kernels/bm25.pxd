from libc.stdint cimport int64_t, uint8_t


cdef class Weights:
    cdef readonly double k1, b
    cdef double[4] zones   # what a word counts for in the body, a heading, the title and a minor part
    cdef double[4] extras  # what it counts for beyond 1 in the last three of those, and in an inline phrase
    cdef double other_forms  # the share of its score that a term keeps where it is never written as it was typed


cdef inline double saturation(double tf, double k1, double b, double relative_length) noexcept nogil:
    # The tiny term keeps 0 / 0 out when k1 is 0.
    return tf * (k1 + 1) / (tf + k1 * (1 - b + b * relative_length) + 1e-300)
