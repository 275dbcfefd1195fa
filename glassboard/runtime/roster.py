"""Every model that the host offers, and their loading in the background."""

import difflib
import importlib
import sys
import threading
from functools import lru_cache

from glassboard.errors import InputError
from glassboard.paths import MODELS
from glassboard.players.catalogue import read_cards
from glassboard.runtime.seat import ModelStatus, Seat
from glassboard.settings import Settings, settings

_serving = threading.Event()


def seats() -> dict[str, Seat]:
    return _seats(settings())


@lru_cache(maxsize=1)
def _seats(host: Settings) -> dict[str, Seat]:
    cards = read_cards(MODELS, *([host.models] if host.models else []))
    return {id_: Seat(card) for id_, card in cards.items()}


def seat(model: str) -> Seat:
    """The seat of a model id, or `InputError`. An id is never taken as a path or a repository."""
    known = seats()
    name = str(model).strip().lower()[:60]
    if found := next((seat for id_, seat in known.items() if id_.lower() == name), None):
        return found
    close = difflib.get_close_matches(name, known, n=1)
    advice = f"Did you mean {close[0]}?" if close else f"The models are {', '.join(known)}."
    raise InputError(f"There is no model called {name!r}. {advice}")


def statuses() -> list[ModelStatus]:
    return [seat.status for seat in seats().values()]


def default_model() -> str:
    """The first published model that is ready and sound, else a miniature, else whatever works."""

    def merit(status: ModelStatus) -> tuple[bool, bool, bool]:
        card = status.card
        published = card.uses_torch and not card.miniature
        sound = status.state == "ready" and not status.failed_checks
        usable = status.state != "unavailable"
        return (published and sound, card.miniature and usable, usable)

    return max(statuses(), key=merit).card.id


def serving() -> bool:
    """Whether models load in the background, so that no request should wait long for one."""
    return _serving.is_set()


def start() -> None:
    """Load every model in the background, then run the self-checks.

    On ZeroGPU the heavy models load before this returns: weights reach the GPU only if the main
    thread moves them there before the app launches.
    """
    everyone = list(seats().values())
    heavy = [seat for seat in everyone if seat.card.heavy]
    if settings().zero_gpu:
        importlib.import_module("glassboard.runtime.zerogpu")
        for seat in heavy:
            seat.load()  # On another thread, as it must be: `spaces` intercepts this one's tensors.
            seat.load_gpu_copy()
    # A network gives up the interpreter lock at every operation. By default it would then wait
    # 5 ms each time for any thread that is busy drawing a page.
    sys.setswitchinterval(0.0005)
    _serving.set()

    def prepare(group: list[Seat]) -> None:
        for seat in group:
            seat.load()
        for seat in group:
            seat.run_checks()

    # What is on disk already never waits for a download.
    fetched = [s for s in everyone if s.card.weights.repository]
    by_url = [s for s in everyone if s.card.weights.urls]
    on_disk = [s for s in everyone if s not in fetched + by_url]
    on_disk.sort(key=lambda seat: seat.card.kind != "stockfish")
    for group in (on_disk, by_url, fetched):
        threading.Thread(target=prepare, args=(group,), daemon=True).start()


def doctor(models: list[str] | None = None) -> list[ModelStatus]:
    """Load the given models, or all, run their self-checks, and compare them with float32."""
    chosen = [seat(model) for model in models] if models else list(seats().values())
    for one in chosen:
        one.load()
        one.run_checks()
        one.check_precision()
    return [one.status for one in chosen]
