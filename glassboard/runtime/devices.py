"""The processor that heavy models use, and the threads on which networks take their turns."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from glassboard.players import cores
from glassboard.players.catalogue import Card
from glassboard.settings import settings
from glassboard.threads import spawn

T = TypeVar("T")

building = threading.Lock()
"""transformers changes process-wide state while it builds a model, so one is built at a time."""

_heavy, _light = cores.all_together("heavy-model"), cores.one_each("light-model")


def accelerator() -> str:
    """The best device that this process can use directly. ZeroGPU's is not one: see `zerogpu`."""
    host = settings()
    if host.zero_gpu:
        return "cpu"
    if host.device != "auto":
        return host.device
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def take_turn(card: Card, step: Callable[[], T]) -> T:
    """Run one short step of a model's thinking, first come, first served.

    Heavy models go one at a time on all cores, since two teams of threads on the same cores spend
    their time waiting for each other. Light networks get a core each and do not queue behind them.
    """
    if not card.uses_torch:
        return step()
    return take_heavy_turn(step) if card.heavy else _light.submit(step).result()


def take_heavy_turn(step: Callable[[], T]) -> T:
    """`take_turn` for a heavy network that is not a player."""
    return _heavy.submit(step).result()


def apart(work: Callable[[], T]) -> T:
    """Run `work` on a thread that ends with it.

    A thread that has used torch keeps a team of helpers. While there is a second team, even an idle
    one, OpenMP puts helpers to sleep between operations, and heavy models lose up to a quarter.
    """
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    spawn(run).join()
    return outcome.result()
