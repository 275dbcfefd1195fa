"""The one function that ZeroGPU runs, and the only module that imports `spaces`.

Each decorated function would get its own worker and load every model's weights again, so this
one runs whatever task it is handed. Off ZeroGPU the task simply runs in place.
"""

import logging
import math
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar, cast

import spaces

from glassboard.errors import ModelUnavailable

T = TypeVar("T")

_log = logging.getLogger(__name__)


class GpuRefused(ModelUnavailable):
    """ZeroGPU gave no GPU, or lost it."""


def stream(task: Callable[[], Iterator[T]], seconds: float) -> Generator[T, None, None]:
    """Yield what `task` yields on the GPU, spending one of the visitor's calls.

    The task and its results must pickle, and it must not use Stockfish, which hangs in a worker.
    The first result can take a minute to come. The visitor's token travels in the caller's
    context, so a new thread needs `contextvars.copy_context`.
    """
    try:
        yield from _on_gpu(task, seconds)
    except Exception as error:
        if isinstance(error, ModelUnavailable):
            raise
        _log.warning("The GPU call failed: %r", error)
        raise GpuRefused(_reason(error)) from error


# mypy takes the repository's `spaces/` folder for the package.
@cast(Any, spaces).GPU(duration=lambda task, seconds: math.ceil(seconds))  # type: ignore[untyped-decorator]
def _on_gpu(task: Callable[[], Iterator[Any]], seconds: float) -> Iterator[Any]:
    yield from task()


def _reason(error: Exception) -> str:
    """`spaces` raises Gradio errors, told apart by their titles."""
    title = getattr(error, "title", "")
    if "quota" in title or "credits" in title:
        return "Your ZeroGPU quota is used up for now."
    if "queue" in title:
        return "No GPU came free in time."
    return "The GPU call failed."
