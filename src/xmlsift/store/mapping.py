"""Maps a file into memory without keeping it open. A large index has more files than a process may open."""

import ctypes
import mmap
import os
import sys
import weakref

if sys.platform == "win32":

    def map_file(descriptor: int, size: int) -> memoryview:
        return memoryview(mmap.mmap(descriptor, size, access=mmap.ACCESS_READ))

else:
    # Before Python 3.13, its own mmap keeps a descriptor for each mapping.
    _libc = ctypes.CDLL(None, use_errno=True)
    _libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int, ctypes.c_int, ctypes.c_int, ctypes.c_long]
    _libc.mmap.restype = ctypes.c_ssize_t
    _libc.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
    _AnyMemory = ctypes.c_ubyte * sys.maxsize  # a type for each size would be garbage in a cycle

    def map_file(descriptor: int, size: int) -> memoryview:
        address = _libc.mmap(None, size, mmap.PROT_READ, mmap.MAP_SHARED, descriptor, 0)
        if address == -1:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        memory = _AnyMemory.from_address(address)
        # At exit, a thread may still be reading.
        weakref.finalize(memory, _libc.munmap, address, size).atexit = False
        return memoryview(memory).cast("B")[:size].toreadonly()
