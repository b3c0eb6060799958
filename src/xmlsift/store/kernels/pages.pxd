cimport cython
from constants cimport layout
from libc.stdint cimport int64_t, uint8_t, uint32_t

from xmlsift.kernels.buffers cimport Buffer


@cython.final
cdef class Pages:
    cdef const uint8_t[::1] memory
    cdef const uint32_t[::1] checksums
    cdef Buffer verified
    cdef str name
    cdef int verify(self, int64_t page) except -1


@cython.final
cdef class Region:
    cdef Pages pages
    cdef const uint8_t* data
    cdef const uint8_t* verified  # a byte for each page of the file
    cdef int64_t offset
    cdef readonly int64_t size
    cdef int verify(self, int64_t start, int64_t stop) except -1 nogil


cdef inline const uint8_t* checked(Region region, int64_t start, int64_t stop) except NULL nogil:
    # The only way to a region's bytes.
    cdef int64_t first = (region.offset + start) >> layout.PAGE_BITS
    cdef int64_t last = (region.offset + stop - 1) >> layout.PAGE_BITS
    if not (0 <= start < stop <= region.size and last - first < 2 and region.verified[first] & region.verified[last]):
        region.verify(start, stop)
    return region.data + start
