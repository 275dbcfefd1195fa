"""Tells glibc's allocator to keep a network's scratch space, and to give back what loading left.

By default a thread's freed heaps go straight back to the system, so a pass may fault in the same
hundreds of megabytes again at every layer. Other C libraries are left as they are.
"""

import ctypes
import platform

_M_TOP_PAD, _M_MMAP_THRESHOLD = -2, -3
_HEAP_BYTES = 64 << 20


def settle() -> None:
    """Call after loading a large network."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_TOP_PAD, _HEAP_BYTES)
        # Setting anything fixes this threshold, so put it where it would have climbed to.
        libc.mallopt(_M_MMAP_THRESHOLD, _HEAP_BYTES // 2)
        libc.malloc_trim(0)
