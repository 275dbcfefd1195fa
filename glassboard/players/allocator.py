"""Tells glibc's allocator to keep a network's scratch space, and to give back what loading left.

By default a thread's freed heaps go straight back to the system, so a pass may fault in the same
hundreds of megabytes again at every layer. Other C libraries are left as they are.
"""

import ctypes
import platform

_M_TOP_PAD, _M_MMAP_THRESHOLD = -2, -3
_HEAP_BYTES = 64 << 20

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def settle() -> None:
    """Call after loading a large network."""
    if _glibc:
        _glibc.mallopt(_M_TOP_PAD, _HEAP_BYTES)
        # Setting anything fixes this threshold, so put it where it would have climbed to.
        _glibc.mallopt(_M_MMAP_THRESHOLD, _HEAP_BYTES // 2)
    give_back()


def give_back() -> None:
    """Return freed memory to the system."""
    if _glibc:
        _glibc.malloc_trim(0)
