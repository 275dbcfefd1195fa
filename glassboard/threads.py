"""Starts the threads that work on a visitor's behalf."""

import threading
from collections.abc import Callable
from contextvars import copy_context


def spawn(work: Callable[[], None]) -> threading.Thread:
    """Start a thread in a copy of this context, which holds the visitor's ZeroGPU token."""
    thread = threading.Thread(target=copy_context().run, args=(work,), daemon=True)
    thread.start()
    return thread
