# What C has no standard name for.
from libc.stdint cimport uint64_t

cdef extern from *:
    """
    #if !defined(__GNUC__) && !defined(__builtin_prefetch)
    #include <intrin.h>
    #define __builtin_prefetch(address)
    #define __builtin_popcountll(bits) ((int)__popcnt64(bits))
    static int __builtin_ctzll(unsigned long long bits) { unsigned long at; _BitScanForward64(&at, bits); return at; }
    static int __builtin_clzll(unsigned long long bits) { unsigned long at; _BitScanReverse64(&at, bits); return 63 - at; }
    #endif
    #ifdef __linux__
    #include <sys/mman.h>
    #define ask_for_huge_pages(start, size) \\
        madvise((void *)((size_t)(start) & ~4095UL), (size) + ((size_t)(start) & 4095), MADV_HUGEPAGE)
    #else
    #define ask_for_huge_pages(start, size)
    #endif
    """
    void ask_for_huge_pages(void* start, size_t size) nogil
    void prefetch "__builtin_prefetch"(const void* address) nogil
    int count_ones "__builtin_popcountll"(uint64_t bits) nogil
    # These two need a bit that is set.
    int trailing_zeros "__builtin_ctzll"(uint64_t bits) nogil
    int leading_zeros "__builtin_clzll"(uint64_t bits) nogil
