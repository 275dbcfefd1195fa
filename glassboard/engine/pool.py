"""Stockfish processes, each lent to one caller at a time and replaced when it dies or freezes.

A shared process would not do: a second request silently cuts the first one's search short.
"""

import atexit
import contextlib
import os
import shutil
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import TypeVar

from chess.engine import EngineError, SimpleEngine

from glassboard.errors import Busy, ModelUnavailable
from glassboard.settings import settings

T = TypeVar("T")

GRACE_SECONDS = 2.0
"""How far past its time limit a search may run before the process counts as frozen."""

_QUEUE_SECONDS = 4.0
_SIZE = min(16, max(6, 2 * (os.cpu_count() or 1)))
_DEBIAN_GAMES = "/usr/games"
_FAULTS = (EngineError, TimeoutError, CancelledError)
"""Dead, frozen, or dying just as the request reached it."""

_free_slots = threading.BoundedSemaphore(_SIZE)
_idle: list[SimpleEngine] = []
_running: set[SimpleEngine] = set()


def executable() -> str:
    """The Stockfish program, or `ModelUnavailable` saying how to get it."""
    name = settings().stockfish or "stockfish"
    if found := shutil.which(name) or shutil.which(name, path=_DEBIAN_GAMES):
        return found
    raise ModelUnavailable(
        "Stockfish was not found. Install it (`apt install stockfish` or `brew install "
        "stockfish`), or set GLASSBOARD_STOCKFISH to the program's path."
    )


def run(job: Callable[[SimpleEngine], T]) -> T:
    """Give `job` a process of its own. If that one fails, `job` runs again on a fresh one.

    Every search in `job` needs a time limit, or a frozen process goes unnoticed.
    """
    if not _free_slots.acquire(timeout=_QUEUE_SECONDS):
        raise Busy("The server is busy. Try again in a moment.")
    try:
        with contextlib.suppress(*_FAULTS):
            return _lend(_take(), job)
        try:
            return _lend(_start(), job)
        except _FAULTS as error:
            raise ModelUnavailable("Stockfish stopped answering. Try again.") from error
    finally:
        _free_slots.release()


@atexit.register
def shut_down() -> None:
    """Kill every process. The next request starts a new one."""
    _idle.clear()
    for engine in list(_running):
        _kill(engine)


def _lend(engine: SimpleEngine, job: Callable[[SimpleEngine], T]) -> T:
    try:
        result = job(engine)
    except BaseException:
        _kill(engine)
        raise
    _idle.append(engine)
    return result


def _take() -> SimpleEngine:
    try:
        return _idle.pop()
    except IndexError:
        return _start()


def _start() -> SimpleEngine:
    command = executable()
    started: Future[SimpleEngine] = Future()

    def spawn() -> None:
        try:
            started.set_result(SimpleEngine.popen_uci(command))
        except (OSError, EngineError) as error:
            started.set_exception(error)

    # python-chess's I/O thread inherits its creator's daemon flag. Without the flag, an open
    # engine would keep the interpreter from exiting.
    threading.Thread(target=spawn, daemon=True).start()
    if error := started.exception():
        raise ModelUnavailable("Stockfish is installed but did not start.") from error
    engine = started.result()
    engine.timeout = GRACE_SECONDS
    _running.add(engine)
    return engine


def _kill(engine: SimpleEngine) -> None:
    _running.discard(engine)
    engine.close()
    with contextlib.suppress(TimeoutError):
        engine.returncode.result(timeout=1)
