"""Threads that hold torch to one core, or to all of them, whatever other threads do."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_resizing = threading.Lock()


def one_each(name: str) -> ThreadPoolExecutor:
    """Up to a thread for each core. On them torch uses no helpers."""
    return ThreadPoolExecutor(max(2, os.cpu_count() or 1), name, _keep_to_one_core)


def all_together(name: str) -> ThreadPoolExecutor:
    """One thread, on which torch has a helper for each other core."""
    return ThreadPoolExecutor(1, name, _use_every_core)


def share_out(work: Callable[[list[T]], list[R]], items: list[T]) -> list[R]:
    """`work(items)`, done as an equal share on each of this thread's cores, then the rest here.

    Cores that work apart need not wait for each other at every operation.
    """
    import torch

    cores = torch.get_num_threads()
    each = len(items) // cores
    shares = [items[core * each : (core + 1) * each] for core in range(cores if each else 0)]
    done, rest = list(chain(*_sharers.map(work, shares))), items[cores * each :]
    return done + work(rest) if rest else done


def _keep_to_one_core() -> None:
    import torch

    with _resizing:
        default = torch.get_num_threads()
        torch.set_num_threads(1)
        # That call also set the default for threads yet to start; only another thread can put
        # the default back without undoing it here.
        restore = threading.Thread(target=torch.set_num_threads, args=(default,))
        restore.start()
        restore.join()


def _use_every_core() -> None:
    import torch

    with _resizing:
        torch.get_num_threads()  # A thread's first call fixes its count at the default.


_sharers = one_each("share")
