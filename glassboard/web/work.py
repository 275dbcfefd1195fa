"""Slow work for one open page, kept off the thread that draws it.

A view asks for the jobs that it needs each time it is drawn. A job that is new starts, one that is
running carries on across clicks, and one that nobody asks for any more is stopped. Nothing here is
a record of the game: losing a desk costs only time.
"""

import logging
import threading
import time
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Generator, Hashable, Iterable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from typing import Any, Generic, TypeVar

from glassboard.errors import GlassboardError
from glassboard.threads import spawn

T = TypeVar("T")

_KEPT_JOBS = 24
_KEPT_DESKS = 128

_log = logging.getLogger(__name__)


def message_of(error: Exception) -> str:
    """What a visitor is told. An error that was not written for visitors is only logged."""
    if isinstance(error, GlassboardError):
        return str(error)
    _log.error("The page met an unexpected error", exc_info=error)
    return "Something went wrong on the server."


class Job(Generic[T]):
    """An iterable of ever better results, consumed on a thread of its own."""

    def __init__(self) -> None:
        self.latest: T | None = None
        self.error: str | None = None
        self.done = False
        self._started = time.monotonic()
        self._source: Iterable[T] = ()
        self._cancelled = False
        self._hurried = False

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._started

    def hurry(self) -> None:
        """Ask for the final result now, where the source has a `hurry` method."""
        self._hurried = True
        if hurry := getattr(self._source, "hurry", None):
            hurry()

    def cancel(self) -> None:
        self._cancelled = True
        # A generator cannot be closed from another thread; it is left at its next result.
        if not isinstance(self._source, Generator):
            _close(self._source)

    def run(
        self,
        start: Callable[[], Iterable[T]],
        lane: AbstractContextManager[object],
        desk: "Desk",
    ) -> None:
        failure = None
        try:
            with lane:
                if not self._cancelled:
                    self._consume(start(), desk)
        except Exception as error:
            failure = message_of(error)
        # Under the lock, so that no job changes while a view is being drawn.
        with desk.lock:
            self.error, self.done = failure, True
            desk.finished += 1
            desk.lock.notify_all()

    def _consume(self, source: Iterable[T], desk: "Desk") -> None:
        self._source = source
        try:
            if self._hurried:
                self.hurry()
            for result in source:
                if self._cancelled:
                    break
                with desk.lock:
                    self.latest = result
                    desk.progress += 1
        finally:
            self._source = ()
            _close(source)


def _close(source: object) -> None:
    if close := getattr(source, "close", None):
        close()


class Desk:
    """The jobs of one page. Hold `lock` to use it."""

    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.turn = 0
        """The page's newest request. Streams of older ones end."""
        self.progress = 0
        self.finished = 0
        self._jobs: OrderedDict[Hashable, Job[Any]] = OrderedDict()
        self._wanted: set[Hashable] = set()
        self._lanes: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def job(
        self, key: Hashable, start: Callable[[], Iterable[T]], *, lane: str | None = None
    ) -> Job[T]:
        """The job known as `key`, started now if need be. `key` must cover all that it depends on.

        Jobs in one `lane` take turns, so holding an arrow key down searches only where it stops.
        """
        self._wanted.add(key)
        if key not in self._jobs:
            job = self._jobs[key] = Job[T]()
            spawn(partial(job.run, start, self._lanes[lane] if lane else nullcontext(), self))
        self._jobs.move_to_end(key)
        return self._jobs[key]

    def peek(self, key: Hashable) -> Job[Any] | None:
        """The job known as `key`, if there is one. Looking does not keep it running."""
        return self._jobs.get(key)

    def sweep(self) -> bool:
        """Stop what has not been asked for since the last sweep. Says if anything still runs."""
        for key, job in list(self._jobs.items()):
            if key not in self._wanted and (not job.done or len(self._jobs) > _KEPT_JOBS):
                self._jobs.pop(key).cancel()
        self._wanted.clear()
        return not all(job.done for job in self._jobs.values())

    def forget_failures(self) -> None:
        """Let failed jobs be tried again."""
        for key in [key for key, job in self._jobs.items() if job.error]:
            del self._jobs[key]


_desks: OrderedDict[str, Desk] = OrderedDict()
_desks_lock = threading.Lock()


def desk_of(page_id: str) -> Desk:
    """The desk of one open page. The longest unused are forgotten."""
    with _desks_lock:
        desk = _desks.setdefault(page_id, Desk())
        _desks.move_to_end(page_id)
        if len(_desks) > _KEPT_DESKS:
            _desks.popitem(last=False)
        return desk
