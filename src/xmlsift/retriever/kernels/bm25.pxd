from libc.stdint cimport int64_t, uint8_t

from xmlsift.store.kernels.postings cimport Posting


cdef class Weights:
    cdef readonly double k1, b
    cdef double inline
    cdef double[4] zones


cdef inline double saturation(double tf, double k1, double b, double relative_length) noexcept:
    return tf * (k1 + 1) / (tf + k1 * (1 - b + b * relative_length)) if tf > 0 else 0


cdef inline double article_tf(Weights weights, Posting* posting) noexcept:
    cdef int body = posting.count - posting.heading - posting.title - posting.minor
    return (
        body + weights.zones[1] * posting.heading + weights.zones[2] * posting.title
        + weights.zones[3] * posting.minor + weights.inline * posting.inline
    )
