"""Runs many independent tasks: in this process, on a process pool, or on a Dask or Ray cluster."""

import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any, TypeVar
from urllib.parse import urlsplit

from glassboard.errors import GlassboardError, InputError, ModelUnavailable
from glassboard.game.notation import quoted

T = TypeVar("T")
R = TypeVar("R")

Submit = Callable[[Callable[[], Any]], Future[Any]]

_MOST_JOBS = 1024
_CLUSTER_JOBS = 256
_CONNECT_SECONDS = 20


@dataclass(frozen=True)
class Compute:
    """Where work runs. `dask` and `ray` are addresses of clusters that already exist."""

    jobs: int | None = None
    """How many tasks run at once. By default one a core, or one in all for a heavy model."""
    dask: str | None = None
    ray: str | None = None


@dataclass(frozen=True)
class Workers:
    submit: Submit
    width: int

    def each(self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[tuple[T, R]]:
        """Every item with its result, as they finish. Both must pickle, and so must `work`."""
        waiting = iter(items)
        running: dict[Future[Any], T] = {}
        while True:
            with _failures_in_words():
                for item in islice(waiting, self.width - len(running)):
                    running[self.submit(partial(_guarded, work, item))] = item
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                with _failures_in_words():
                    result = future.result()
                if isinstance(result, GlassboardError):
                    raise result
                yield running.pop(future), result


@contextmanager
def workers(compute: Compute, heavy: bool) -> Iterator[Workers]:
    """Leaving ends this machine's workers at once, and hangs up on a cluster."""
    if compute.jobs is not None and not 1 <= compute.jobs <= _MOST_JOBS:
        raise InputError(f"The number of jobs must be from 1 to {_MOST_JOBS}.")
    if compute.dask and compute.ray:
        raise InputError("Name a Dask cluster or a Ray cluster, not both.")
    width = compute.jobs or _CLUSTER_JOBS
    opened: AbstractContextManager[Submit]
    if compute.dask:
        opened = _dask(compute.dask)
    elif compute.ray:
        opened = _ray(compute.ray)
    else:
        width = compute.jobs or (1 if heavy else _cores())
        opened = nullcontext(_here) if width == 1 else _processes(width)
    with opened as submit:
        yield Workers(submit, width)


@contextmanager
def _failures_in_words() -> Iterator[None]:
    """Each kind of cluster has errors of its own for a worker that died or lacks this package."""
    try:
        yield
    except Exception as error:
        cause = f"{type(error).__name__}: {str(error).strip()[-300:]}"
        raise ModelUnavailable(
            f"A worker failed ({cause}). If memory ran out, run this again with fewer jobs."
        ) from error


def _guarded(work: Callable[[T], R], item: T) -> R | GlassboardError:
    """Our own errors travel as values, since a cluster would bury their words in a traceback."""
    try:
        return work(item)
    except GlassboardError as error:
        return error


def _here(task: Callable[[], R]) -> Future[R]:
    future: Future[R] = Future()
    future.set_result(task())
    return future


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _processes(count: int) -> Iterator[Submit]:
    context = multiprocessing.get_context("spawn")
    leash, held = context.Pipe(duplex=False)
    # A worker's numerical libraries size their thread pools as it starts.
    ours = "OMP_NUM_THREADS" not in os.environ
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, _cores() // count)))
    try:
        with ProcessPoolExecutor(count, context, _stay_while, (leash,)) as executor, leash, held:
            yield executor.submit
    finally:
        if ours:
            del os.environ["OMP_NUM_THREADS"]


def _stay_while(leash: Connection) -> None:
    """End this worker when the parent lets go of the pipe, as it does even when it is killed."""

    def watch() -> None:
        leash.poll(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _dask(address: str) -> Iterator[Submit]:
    distributed = _extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {quoted(address)}.") from error
    with client:
        yield client.get_executor(pure=False).submit


@contextmanager
def _ray(address: str) -> Iterator[Submit]:
    ray = _extra("ray", "ray")
    try:
        # Ray would retry a wrong address for minutes, and take "local" as an order to start one.
        if address != "auto":
            parts = urlsplit(address if "://" in address else f"//{address}")
            if not parts.port:
                raise ValueError("no port")
            socket.create_connection((parts.hostname, parts.port), _CONNECT_SECONDS).close()
        ray.init(address, logging_level="error", log_to_driver=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Ray cluster answers at {quoted(address)}. Give HOST:PORT.") from error
    try:
        run = ray.remote(lambda task: task())
        yield lambda task: run.remote(task).future()
    finally:
        ray.shutdown()


def _extra(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise InputError(f"That needs the {extra} extra: pip install '.[{extra}]'.") from None
