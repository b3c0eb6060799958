# ruff: noqa: F821 (Slot and the inline functions come from buffers.pxd)
"""Growable memory and string interning."""

import os
from collections.abc import Iterable

import cython as cy
from cython.cimports.cpython.buffer import PyBuffer_FillInfo
from cython.cimports.libc.stdint import uint8_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc, realloc
from cython.cimports.libc.string import memcpy
from cython.cimports.xmlsift.kernels.processor import ask_for_huge_pages

# Unknown to any document, so that none can be written to make two strings collide.
SEED = int.from_bytes(os.urandom(8))
HUGE = cy.declare(cy.Py_ssize_t, 4 << 20)  # bytes, from which faulting in small pages costs much of the time


@cy.final
@cy.no_gc
@cy.freelist(64)
@cy.cclass
class Buffer:
    """Bytes that grow at the end. Growing moves them, so take pointers only afterwards.

    A numpy view stays safe: memory that was lent to one is kept for as long as the buffer.
    """

    def __dealloc__(self) -> None:
        free(self.data)

    def __getbuffer__(self, view: cy.pointer[cy.Py_buffer], flags: cy.int) -> None:
        self.reserve(0)
        self.is_lent = True
        PyBuffer_FillInfo(view, self, self.data, self.size, 0, flags)

    def _grow(self, count: cy.Py_ssize_t) -> cy.int:
        if self.is_lent:
            with cy.gil:
                self._retire()
        capacity: cy.Py_ssize_t = max(self.size + count + 64, 2 * self.capacity)
        data: cy.p_void = realloc(self.data, capacity)
        if data == cy.NULL:
            raise MemoryError
        if capacity >= HUGE:
            ask_for_huge_pages(data, capacity)
        self.data, self.capacity = cy.cast(cy.pointer[uint8_t], data), capacity
        return 0

    def _retire(self) -> cy.int:
        """Sets the memory that was lent aside, and goes on with a copy."""
        holder: Buffer = Buffer.__new__(Buffer)
        twin: cy.p_void = malloc(self.capacity)
        if twin == cy.NULL:
            raise MemoryError
        holder.data, holder.retired = self.data, self.retired
        self.data = cy.cast(cy.pointer[uint8_t], memcpy(twin, self.data, self.capacity))
        self.retired, self.is_lent = holder, False
        return 0

    def copy(self) -> "Buffer":
        twin: Buffer = Buffer()
        twin.append(self.data, self.size)
        return twin


def hash_bytes(key: cy.pointer[cy.const[uint8_t]], length: cy.Py_ssize_t, seed: uint64_t) -> uint64_t:
    """FNV-1a with a final mix. Term keys on disk are made of it, so it must never change."""
    code: uint64_t = seed ^ cy.cast(uint64_t, 0xCBF29CE484222325)
    for i in range(length):
        code = (code ^ key[i]) * cy.cast(uint64_t, 0x100000001B3)
    code = (code ^ (code >> 32)) * cy.cast(uint64_t, 0x9E3779B97F4A7C15)
    return code ^ (code >> 29)


@cy.final
@cy.cclass
class Interner:
    """Numbers byte strings from 0 in order of first sight. `keys` holds them all, each ended by a newline.

    Strings are told apart by their 64-bit hashes alone, as terms are, so a look-up touches memory once.
    """

    def __init__(self, known: Iterable[bytes] = ()) -> None:
        self.keys, self.slots, self.mask = Buffer(), Buffer(), 15
        self._grow()
        key: bytes
        for key in known:
            self.add(key, len(key))

    def _grow(self) -> cy.int:
        old: Buffer = self.slots
        grown: Buffer = Buffer()
        grown.zeros((self.mask + 1) * 2 * cy.sizeof(Slot))
        self.slots, self.mask = grown, self.mask * 2 + 1
        slot: cy.pointer[Slot]
        for slot in cy.cast(cy.pointer[Slot], old.data)[: old.size // cy.sizeof(Slot)]:
            if slot.count:
                self.slot_for(slot.code)[0] = slot[0]
        return 0

    def add_hashed(self, code: uint64_t, key: cy.pointer[cy.const[uint8_t]], length: cy.Py_ssize_t) -> cy.int:
        slot: cy.pointer[Slot] = self.slot_for(code)
        if slot.count:
            return slot.count - 1
        self.keys.append(key, length)
        self.keys.append(cy.cast(cy.p_char, b"\n"), 1)
        self.count += 1
        slot.code, slot.count = code, self.count
        if cy.cast(uint64_t, self.count) * 2 > self.mask:
            self._grow()
        return self.count - 1
