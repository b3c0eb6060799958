# ruff: noqa: F821 (C types and `checked` come from pages.pxd)
"""Verifies each page of a file when it is first used, so that a flipped bit is an error and never another answer."""

import zlib

import cython as cy
import numpy as np
from cython.cimports.libc.string import memset

from xmlsift.errors import DamagedIndexError


@cy.final
@cy.cclass
class Pages:
    def __init__(self, name: str, memory: memoryview, checksums: np.ndarray | None) -> None:
        """Without checksums, the memory is trusted."""
        self.name, self.memory, self.verified = name, memory, Buffer()
        count: int64_t = -(-len(memory) >> layout.PAGE_BITS)
        memset(self.verified.extend(count), checksums is None, count)
        if checksums is not None:
            self.checksums = checksums
            if len(checksums) != count:
                raise DamagedIndexError(f"{name} has a broken table of contents")

    def verify(self, page):
        start: int64_t = page << layout.PAGE_BITS
        size: int64_t = min(1 << layout.PAGE_BITS, self.memory.shape[0] - start)
        if zlib.crc32((cy.address(self.memory[start]))[:size]) != self.checksums[page]:
            raise DamagedIndexError(f"{self.name} does not match its checksum")
        self.verified.data[page] = True
        return 0


@cy.final
@cy.cclass
class Region:
    """A stretch of a file."""

    def __init__(self, pages: Pages, offset: int64_t, size: int64_t) -> None:
        if not 0 <= offset <= offset + size <= pages.memory.shape[0]:
            raise DamagedIndexError
        self.pages, self.offset, self.size = pages, offset, size
        self.data, self.verified = cy.address(pages.memory[0]) + offset, pages.verified.data

    def verify(self, start, stop):
        if not 0 <= start <= stop <= self.size:
            raise DamagedIndexError
        if start == stop:
            return 0
        last: int64_t = (self.offset + stop - 1) >> layout.PAGE_BITS
        page: int64_t
        for page in range((self.offset + start) >> layout.PAGE_BITS, last + 1):
            if not self.verified[page]:
                with cy.gil:
                    self.pages.verify(page)
        return 0

    def read(self, start: int64_t = 0, stop: int64_t = -1) -> np.ndarray:
        """These bytes, or all."""
        stop = self.size if stop < 0 else stop
        self.verify(start, stop)
        return np.frombuffer(self.pages.memory.base, np.uint8, stop - start, self.offset + start)


def region_of(data: object) -> Region:
    """Over memory that needs no verifying."""
    view = memoryview(data).cast("B")
    return Region(Pages("", view, None), 0, len(view))
