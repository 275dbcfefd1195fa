"""The in-process LLM: where it runs, when it loads, and who may use it at once."""

import logging
import operator
import threading
from collections.abc import Generator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from glassboard.errors import ModelUnavailable
from glassboard.explain.llm import loop
from glassboard.explain.llm.chat import WriterFailed
from glassboard.explain.llm.loop import Progress
from glassboard.explain.llm.prompt import Brief
from glassboard.players import downloads
from glassboard.players.catalogue import Source
from glassboard.runtime import devices
from glassboard.settings import Settings, settings

if TYPE_CHECKING:
    from glassboard.explain.llm.generator import Loaded

ZERO_GPU_SECONDS = 30
SECONDS = 600

_log = logging.getLogger(__name__)
_loaded: dict[str, "Loaded"] = {}
_in_use = threading.Lock()


def name() -> str | None:
    """The model's name, without the host's folders; None where it is turned off."""
    chosen = settings().local_llm
    return None if chosen == "off" else Path(chosen).name


def on_gpu() -> bool:
    """Whether it is quick enough to run unasked."""
    host = settings()
    return host.local_llm in _loaded if host.zero_gpu else devices.accelerator() != "cpu"


def download() -> str | None:
    """What the first use will fetch, if it has not been loaded yet."""
    chosen = settings().local_llm
    if chosen in _loaded or Path(chosen).is_dir():
        return None
    size = "6.2 GB" if chosen == Settings.model_fields["local_llm"].default else "all its weights"
    return f"The first use downloads {chosen} ({size}) unless it is in the cache."


def preload() -> None:
    """On ZeroGPU, put the model on CUDA. Call it on the main thread before the app launches."""
    if settings().zero_gpu and name():
        try:
            _load("cuda")
        except ModelUnavailable as error:
            _log.warning("%s", error)


def write(brief: Brief) -> Generator[Progress, None, None]:
    """Run the whole loop. Raises `ModelUnavailable` if the model or a GPU cannot be had."""
    if settings().zero_gpu:
        from glassboard.runtime import zerogpu

        yield Progress("Waiting for a GPU…")
        yield from zerogpu.stream(partial(_in_worker, brief), ZERO_GPU_SECONDS)
        return
    if not _in_use.acquire(timeout=20 if on_gpu() else 0):
        raise WriterFailed(f"{name()} is writing for someone else. Try again in a few minutes.")
    try:
        yield Progress(f"Loading {name()}… {download() or ''}".strip())
        from glassboard.explain.llm.generator import LocalChat

        loaded = _load(devices.accelerator())
        yield from loop.write(LocalChat(loaded, SECONDS, devices.take_heavy_turn), brief)
    finally:
        _in_use.release()


def _in_worker(brief: Brief) -> Generator[Progress, None, None]:
    """A forked worker has none of the parent's threads, so each step runs in place."""
    from glassboard.explain.llm.generator import LocalChat

    chat = LocalChat(_loaded[settings().local_llm], ZERO_GPU_SECONDS - 3, operator.call)
    yield from loop.write(chat, brief)


def _load(device: str) -> "Loaded":
    from glassboard.explain.llm import generator

    chosen = settings().local_llm
    if chosen not in _loaded:
        try:
            folder = Path(chosen)
            if not folder.is_dir():
                source = Source(repository=chosen)
                folder = downloads.locate(
                    source, "llm", folder, generator.FILES, lambda done, total: None
                )
            with devices.building:
                _loaded[chosen] = generator.load(folder, device)
        except ModelUnavailable as error:
            raise WriterFailed(f"{name()} is unavailable. {error}") from error
        except Exception as error:
            _log.exception("%s did not load", chosen)
            raise WriterFailed(f"{name()} could not be loaded ({type(error).__name__}).") from error
    return _loaded[chosen]
