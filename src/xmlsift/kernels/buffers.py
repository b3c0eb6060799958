# ruff: noqa: F821 (Slot and the inline functions come from buffers.pxd)
"""Growable memory and string interning."""

import os
from collections.abc import Iterable

import cython as cy
from cython.cimports.cpython.buffer import PyBuffer_FillInfo
from cython.cimports.libc.stdint import uint8_t, uint32_t, uint64_t
from cython.cimports.libc.stdlib import free, malloc, realloc
from cython.cimports.libc.string import memcpy, memset

# Unknown to any document, so that none can be written to make two strings collide.
SEED = int.from_bytes(os.urandom(8))


@cy.no_gc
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

    def reserve(self, count: cy.Py_ssize_t) -> cy.p_void:
        """Room for `count` more bytes, which the caller may fill and then add to `size`."""
        if self.size + count >= self.capacity:
            Buffer._move(self, max(self.size + count + 64, self.capacity + self.capacity // 2))
        return self.data + self.size

    def _move(self, capacity: cy.Py_ssize_t) -> cy.int:
        if self.is_lent:
            with cy.gil:
                Buffer._retire(self)
        data: cy.p_void = realloc(self.data, capacity)
        if data == cy.NULL:
            raise MemoryError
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

    def extend(self, count: cy.Py_ssize_t) -> cy.p_void:
        added: cy.p_void = Buffer.reserve(self, count)
        self.size += count
        return added

    def zeros(self, count: cy.Py_ssize_t) -> cy.p_void:
        return memset(Buffer.extend(self, count), 0, count)

    def append(self, source: cy.p_const_void, count: cy.Py_ssize_t) -> cy.int:
        memcpy(Buffer.extend(self, count), source, count)
        return 0


def hash_bytes(key: cy.pointer[cy.const[uint8_t]], length: cy.Py_ssize_t, seed: uint64_t) -> uint64_t:
    """FNV-1a with a final mix. Term keys on disk are made of it, so it must never change."""
    code: uint64_t = seed ^ cy.cast(uint64_t, 0xCBF29CE484222325)
    for i in range(length):
        code = (code ^ key[i]) * cy.cast(uint64_t, 0x100000001B3)
    code = (code ^ (code >> 32)) * cy.cast(uint64_t, 0x9E3779B97F4A7C15)
    return code ^ (code >> 29)


@cy.cfunc
@cy.inline
@cy.exceptval(check=False)
def quick_hash(key: cy.pointer[cy.const[uint8_t]], length: cy.Py_ssize_t) -> uint64_t:
    """Eight bytes at a time, the last read overlapping the one before. It differs from process to process."""
    code: uint64_t = mixed(SEED + length)
    word: uint64_t = 0
    if length >= 8:
        for at in range(0, length - 8, 8):
            memcpy(cy.address(word), key + at, 8)
            code = mixed(code ^ word)
        memcpy(cy.address(word), key + length - 8, 8)
    elif length >= 4:
        low: uint32_t = 0
        high: uint32_t = 0
        memcpy(cy.address(low), key, 4)
        memcpy(cy.address(high), key + length - 4, 4)
        word = cy.cast(uint64_t, high) << 32 | low
    elif length:
        word = key[0] << 16 | key[length >> 1] << 8 | key[length - 1]
    return mixed(code ^ word)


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
                slot_for(self, slot.code)[0] = slot[0]
        return 0

    def find(self, key: cy.pointer[cy.const[uint8_t]], length: cy.Py_ssize_t) -> cy.int:
        """The key's number, or -1."""
        return slot_for(self, quick_hash(key, length)).count - 1

    def add(self, key: cy.pointer[cy.const[uint8_t]], length: cy.Py_ssize_t) -> cy.int:
        return Interner.add_hashed(self, quick_hash(key, length), key, length)

    def add_hashed(self, code: uint64_t, key: cy.pointer[cy.const[uint8_t]], length: cy.Py_ssize_t) -> cy.int:
        slot: cy.pointer[Slot] = slot_for(self, code)
        if slot.count:
            return slot.count - 1
        self.keys.append(key, length)
        self.keys.append(cy.cast(cy.p_char, b"\n"), 1)
        self.count += 1
        slot.code, slot.count = code, self.count
        if cy.cast(uint64_t, self.count) * 2 > self.mask:
            self._grow()
        return self.count - 1
